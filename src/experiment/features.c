#include "experiment/features.h"

enum {
    PIXEL_SIDE = 16,
    PATCH_FRAME_SIDE = 32,
    PATCH_SIDE = 8,
    MOST_STACKED_VALUES = 8192, // a frame; the paper's own latent has this many
};

static cogmap_model *model_of(const cm_contender *contender)
{
    return contender->role == CM_UNTRAINED ? contender->candidate->untrained
                                           : contender->candidate->model;
}

static const int64_t *add_episodes(cogmap_result *result, const cogmap_dataset *dataset)
{
    int64_t *episodes = cm_result_array(result, "episodes", COGMAP_INT64, CM_SHAPE(dataset->count));
    for (size_t i = 0; episodes && i < dataset->episode_count; i++) {
        const cm_range frames = cm_dataset_episode(dataset, i);
        for (size_t frame = frames.begin; frame < frames.end; frame++)
            episodes[frame] = (int64_t)i;
    }
    return episodes;
}

// Put a control's features in place of any that the result has.
static cogmap_status adopt(cogmap_result *result, cogmap_result *control, cogmap_error *error)
{
    cm_result_merge(result, "", control);
    cm_release(control);
    return cm_arena_check(&result->object.arena, error);
}

static cogmap_status add_pixels(const cogmap_experiment *experiment, cm_role role,
                                const cogmap_dataset *dataset, cogmap_result *result,
                                cogmap_error *error)
{
    cogmap_result *control;
    CM_TRY(role == CM_PIXELS
               ? cogmap_control_pixels(experiment->context, dataset, PIXEL_SIDE, &control, error)
               : cogmap_control_patches(experiment->context, dataset, PATCH_FRAME_SIDE, PATCH_SIDE,
                                        &control, error));
    return adopt(result, control, error);
}

static cogmap_status add_latents(const cogmap_experiment *experiment, const cm_contender *contender,
                                 const cogmap_dataset *dataset, const int64_t *episodes,
                                 cogmap_result *result, cogmap_error *error)
{
    const size_t frames = dataset->count, units = cogmap_model_units(model_of(contender));
    float *latents = cm_result_array(result, "features", COGMAP_FLOAT32, CM_SHAPE(frames, units));
    CM_TRY(cm_arena_check(&result->object.arena, error));
    CM_TRY(cogmap_model_encode(model_of(contender), dataset, latents, frames * units, error));
    cogmap_result *control;
    if (contender->role == CM_STACKED)
        CM_TRY(cogmap_control_stack(latents, frames, units, episodes, frames,
                                    (size_t)experiment->params.stack, &control, error));
    else if (contender->role == CM_SHUFFLED)
        CM_TRY(cogmap_control_shuffle(contender->candidate->config, latents, frames, units,
                                      &control, error));
    else
        return COGMAP_OK;
    return adopt(result, control, error);
}

static cogmap_status deliver(cogmap_result *result, cogmap_status status, const int64_t *episodes,
                             cm_encoding *features, cogmap_error *error)
{
    const cm_entry *entry = cm_result_find(result, "features");
    if (entry)
        *features = (cm_encoding){NULL,
                                  entry->data,
                                  episodes,
                                  entry->rank == 4 ? entry->shape[1] : 1,
                                  entry->rank == 4 ? entry->shape[2] : 1,
                                  entry->shape[entry->rank - 1]};
    return cm_result_finish(result, status, &features->owner, error);
}

cogmap_status cm_features_of(const cogmap_experiment *experiment, const cm_contender *contender,
                             const cogmap_dataset *dataset, cm_encoding *features,
                             cogmap_error *error)
{
    cogmap_result *result;
    CM_TRY(cm_result_create(&result, error));
    const int64_t *episodes = add_episodes(result, dataset);
    const cogmap_status status =
        contender->role == CM_PIXELS || contender->role == CM_PATCHES
            ? add_pixels(experiment, contender->role, dataset, result, error)
            : add_latents(experiment, contender, dataset, episodes, result, error);
    return deliver(result, status, episodes, features, error);
}

typedef struct {
    size_t height, width, units;
} grid_shape;

static grid_shape latent_shape(const cm_candidate *candidate)
{
    return (grid_shape){(size_t)cm_candidate_number(candidate, "latent_height"),
                        (size_t)cm_candidate_number(candidate, "latent_width"),
                        cogmap_model_units(candidate->model)};
}

bool cm_has_grids(const cm_contender *contender)
{
    const grid_shape shape = latent_shape(contender->candidate);
    return contender->role <= CM_STACKED && shape.height * shape.width > 1;
}

// Add a grid into one of `depth` slots of each cell of a grid that is `pool` times coarser.
static void add_to_stack(const float *grid, grid_shape shape, size_t pool, size_t depth,
                         size_t slot, float *stack)
{
    for (size_t y = 0; y < shape.height; y++) {
        for (size_t x = 0; x < shape.width; x++, grid += shape.units) {
            const size_t cell = y / pool * cm_divide_up(shape.width, pool) + x / pool;
            for (size_t unit = 0; unit < shape.units; unit++)
                stack[(cell * depth + slot) * shape.units + unit] += grid[unit];
        }
    }
}

// Each cell gets its recent past. The cells are laid in one row, for which the decoder's first
// layer is 1 x 1: with so many channels, 3 x 3 would take longer than training the model.
static cogmap_status stack_grids(size_t depth, const cogmap_dataset *dataset, const float *grids,
                                 grid_shape shape, cogmap_result *result, cogmap_error *error)
{
    const size_t size = shape.height * shape.width * shape.units;
    size_t pool = 1, cells = shape.height * shape.width;
    while (cells > 1 && cells * depth * shape.units > MOST_STACKED_VALUES) {
        pool *= 2;
        cells = cm_divide_up(shape.height, pool) * cm_divide_up(shape.width, pool);
    }
    float *stacks = cm_result_array(result, "features", COGMAP_FLOAT32,
                                    CM_SHAPE(dataset->count, 1, cells, depth * shape.units));
    for (size_t i = 0; stacks && i < dataset->episode_count; i++) {
        const cm_range frames = cm_dataset_episode(dataset, i);
        for (size_t frame = frames.begin; frame < frames.end; frame++)
            for (size_t lag = 0; lag < depth; lag++)
                add_to_stack(grids + (frame - CM_MIN(lag, frame - frames.begin)) * size, shape,
                             pool, depth, lag, stacks + frame * cells * depth * shape.units);
    }
    return cm_arena_check(&result->object.arena, error);
}

static cogmap_status add_grids(const cogmap_experiment *experiment, const cm_contender *contender,
                               const cogmap_dataset *dataset, cogmap_result *result,
                               cogmap_error *error)
{
    const grid_shape shape = latent_shape(contender->candidate);
    float *grids =
        cm_result_array(result, "features", COGMAP_FLOAT32,
                        CM_SHAPE(dataset->count, shape.height, shape.width, shape.units));
    CM_TRY(cm_arena_check(&result->object.arena, error));
    CM_TRY(cogmap_model_encode_grids(model_of(contender), dataset, grids,
                                     dataset->count * shape.height * shape.width * shape.units,
                                     error));
    return contender->role == CM_STACKED
               ? stack_grids((size_t)experiment->params.stack, dataset, grids, shape, result, error)
               : COGMAP_OK;
}

cogmap_status cm_grids_of(const cogmap_experiment *experiment, const cm_contender *contender,
                          const cogmap_dataset *dataset, cm_encoding *features, cogmap_error *error)
{
    cogmap_result *result;
    CM_TRY(cm_result_create(&result, error));
    const int64_t *episodes = add_episodes(result, dataset);
    return deliver(result, add_grids(experiment, contender, dataset, result, error), episodes,
                   features, error);
}
