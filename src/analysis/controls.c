// Features that a model's latents must beat.
#include "analysis/controls.h"

#include <string.h>

#include "analysis/analyzer.h"
#include "analysis/statistics.h"
#include "core/config.h"
#include "data/dataset.h"
#include "data/resize.h"

enum {
    LARGEST_SIDE = 256
};

static cogmap_status create_features(size_t frames, size_t width, cogmap_result **result,
                                     float **features, cogmap_error *error)
{
    CM_TRY(cm_result_create(result, error));
    *features = cm_result_array(*result, "features", COGMAP_FLOAT32, CM_SHAPE(frames, width));
    if (*features)
        return COGMAP_OK;
    cm_release(*result);
    return CM_OUT_OF_MEMORY(error);
}

typedef struct {
    cogmap_context *context;
    const cogmap_dataset *dataset;
    size_t side, patch; // a patch of 0 keeps the colours
    size_t width;       // of a frame's features
    uint8_t *resized;   // a frame for each worker
    float *features;
    cm_watch *watch;
} pixel_job;

// Patches at the right and bottom edges may be smaller. An even patch becomes 0.
static void standardize_patch(const pixel_job *job, size_t top, size_t left, float *grey)
{
    const size_t side = job->side;
    const size_t bottom = CM_MIN(top + job->patch, side), right = CM_MIN(left + job->patch, side);
    cm_moments moments = {0};
    for (size_t y = top; y < bottom; y++)
        for (size_t x = left; x < right; x++)
            cm_moments_add(&moments, grey[y * side + x], 0);
    const double mean = moments.x / moments.count, variance = cm_moments_covariance(&moments).xx;
    const double scale = variance > 0 ? 1 / sqrt(variance) : 0;
    for (size_t y = top; y < bottom; y++)
        for (size_t x = left; x < right; x++)
            grey[y * side + x] = (float)((grey[y * side + x] - mean) * scale);
}

static void convert_frame(void *shared, size_t index, size_t worker)
{
    const pixel_job *job = shared;
    if (cm_watch_says_stop(job->watch))
        return;
    const cogmap_dataset *dataset = job->dataset;
    const size_t side = job->side, pixels = side * side;
    const cm_frame frame =
        cm_rgb_frame(cm_dataset_frame(dataset, index), dataset->height, dataset->width);
    uint8_t *rgb = job->resized + worker * pixels * 3;
    float *features = job->features + index * job->width;
    cm_resize(job->context->isa, &frame, rgb, side, side);
    if (job->patch == 0) {
        for (size_t i = 0; i < pixels * 3; i++)
            features[i] = (float)rgb[i] / 255;
        return;
    }
    for (size_t i = 0; i < pixels; i++, rgb += 3) // the luma of ITU-R BT.601
        features[i] = (float)(299 * rgb[0] + 587 * rgb[1] + 114 * rgb[2]);
    for (size_t top = 0; top < side; top += job->patch)
        for (size_t left = 0; left < side; left += job->patch)
            standardize_patch(job, top, left, features);
}

static cogmap_status convert_frames(cogmap_context *context, const cogmap_dataset *dataset,
                                    size_t side, size_t patch, cogmap_result **features,
                                    cogmap_error *error)
{
    if (side == 0 || side > LARGEST_SIDE)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "side is %zu; it must be from 1 to %d", side,
                       LARGEST_SIDE);
    pixel_job job = {.context = context,
                     .dataset = dataset,
                     .side = side,
                     .patch = patch,
                     .width = side * side * (patch ? 1 : 3),
                     .watch = &(cm_watch){.context = context}};
    cogmap_result *result;
    CM_TRY(create_features(dataset->count, job.width, &result, &job.features, error));
    job.resized = CM_NEW(&result->object.arena, uint8_t, context->threads * side * side * 3);
    if (job.resized)
        cm_parallel_for(context, dataset->count, convert_frame, &job);
    return cm_result_finish(result, cm_watch_check(job.watch, error), features, error);
}

cogmap_status cogmap_control_pixels(cogmap_context *context, const cogmap_dataset *dataset,
                                    size_t side, cogmap_result **features, cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(dataset, error);
    CM_REQUIRE(features, error);
    return convert_frames(context, dataset, side, 0, features, error);
}

cogmap_status cogmap_control_patches(cogmap_context *context, const cogmap_dataset *dataset,
                                     size_t side, size_t patch, cogmap_result **features,
                                     cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(dataset, error);
    CM_REQUIRE(features, error);
    if (patch < 2 || patch > side)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "patch is %zu; it must be from 2 to the side, %zu", patch, side);
    return convert_frames(context, dataset, side, patch, features, error);
}

cogmap_status cm_stack_grids(const float *grids, size_t frames, size_t cells, size_t units,
                             const int64_t *episodes, size_t depth, cogmap_result **features,
                             cogmap_error *error)
{
    cogmap_result *result;
    float *stacked;
    CM_TRY(create_features(frames, cm_times(depth, cells * units), &result, &stacked, error));
    for (size_t frame = 0, start = 0; frame < frames; frame++) {
        if (episodes && episodes[frame] != episodes[start])
            start = frame;
        for (size_t cell = 0; cell < cells; cell++)
            for (size_t age = 0; age < depth; age++, stacked += units)
                memcpy(stacked,
                       grids + ((frame - CM_MIN(age, frame - start)) * cells + cell) * units,
                       units * sizeof *stacked);
    }
    return cm_result_finish(result, COGMAP_OK, features, error);
}

cogmap_status cogmap_control_stack(const float *latents, size_t frames, size_t units,
                                   const int64_t *episodes, size_t episode_count, size_t depth,
                                   cogmap_result **features, cogmap_error *error)
{
    CM_REQUIRE(latents, error);
    CM_REQUIRE(features, error);
    CM_TRY(cm_check_column("episode numbers", episodes, episode_count, frames, error));
    if (depth == 0 || units == 0)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "%s is 0; a stack needs at least 1",
                       depth ? "units" : "depth");
    return cm_stack_grids(latents, frames, 1, units, episodes, depth, features, error);
}

cogmap_status cogmap_control_shuffle(const cogmap_config *config, const float *latents,
                                     size_t frames, size_t units, cogmap_result **features,
                                     cogmap_error *error)
{
    CM_REQUIRE(latents, error);
    CM_REQUIRE(features, error);
    cogmap_result *result;
    float *shuffled;
    CM_TRY(create_features(frames, units, &result, &shuffled, error));
    size_t *order = CM_NEW(&result->object.arena, size_t, frames);
    if (order) {
        cm_random random = cm_random_seeded(cm_config_seed(config), "shuffled latents", 0);
        cm_random_permutation(&random, order, frames);
        for (size_t i = 0; i < frames; i++)
            memcpy(shuffled + i * units, latents + order[i] * units, units * sizeof *shuffled);
    }
    return cm_result_finish(result, COGMAP_OK, features, error);
}
