// How the camera moved while the map was made, and how much of that its pictures give away.
#include <stdlib.h>
#include <string.h>

#include "localize/survey.h"
#include "tensor/linalg.h"

#define SMALLEST_STEP 0.1 // of the mean step; below it the camera stands still
#define LARGEST_STEP 10   // of the usual long step; above it the poses jumped
#define LARGEST_PERSISTENCE 0.98
#define READABLE_CHANGE 0.9 // beyond it, pictures have too little in common for flow
#define RIDGE 1e-3

enum {
    MOST_STEPS = 6000,
    RUN_LENGTH = 100,
    FEWEST_STEPS_TO_READ = 4 * CM_FLOW_SIZE
};

typedef struct {
    double motion[3], size;
    size_t frame;   // where it ends
    bool is_single; // from the frame before
} step;

static int by_size(const void *a, const void *b)
{
    const double left = ((const step *)a)->size, right = ((const step *)b)->size;
    return (left > right) - (left < right);
}

// Across frames that have no pose, the motion is shared out evenly.
static step step_to(const cogmap_map *map, const cm_posed_frames *posed, size_t i)
{
    step s = {.frame = posed->frames[i]};
    if (!posed->follows[i])
        return s;
    s.is_single = posed->frames[i] == posed->frames[i - 1] + 1;
    cm_step_store(cm_lattice_step(&map->lattice, posed->poses[i - 1], posed->poses[i]), s.motion);
    for (size_t axis = 0; axis < 3; axis++)
        s.motion[axis] /= (double)(posed->frames[i] - posed->frames[i - 1]);
    s.size = hypot(s.motion[0], s.motion[1]) + fabs(s.motion[CM_YAW]);
    return s;
}

// Keeps the steps of a moving camera, in order, and returns their number.
static size_t keep_moving_steps(step *steps, size_t count, step *sorted)
{
    memcpy(sorted, steps, count * sizeof *steps);
    qsort(sorted, count, sizeof *sorted, by_size);
    size_t still = 0, kept = 0;
    while (still + 1 < count && sorted[still].size == 0)
        still++;
    const double longest = LARGEST_STEP * sorted[still + (count - still) * 95 / 100].size;
    double mean = 0;
    for (size_t i = 0; i < count; i++)
        mean += fmin(steps[i].size, longest) / (double)count;
    for (size_t i = 0; i < count; i++)
        if (steps[i].size > SMALLEST_STEP * mean && steps[i].size <= longest)
            steps[kept++] = steps[i];
    return kept;
}

static cm_step_statistics statistics_of(const step *steps, size_t count)
{
    cm_step_statistics statistics = {0};
    double means[3];
    for (size_t axis = 0; axis < 3; axis++) {
        double mean = 0, variance = 0, covariance = 0;
        for (size_t i = 0; i < count; i++)
            mean += steps[i].motion[axis] / (double)count;
        for (size_t i = 0; i < count; i++) {
            const double departure = steps[i].motion[axis] - mean;
            variance += departure * departure;
            covariance += i ? departure * (steps[i - 1].motion[axis] - mean) : 0;
        }
        means[axis] = mean;
        statistics.deviation[axis] = sqrt(variance / (double)count);
        if (variance > 0)
            statistics.persistence[axis] = CM_CLAMP(covariance / variance, 0, LARGEST_PERSISTENCE);
    }
    statistics.mean = cm_step_from(means);
    return statistics;
}

static cogmap_status watch_steps(const cogmap_map *map, const cogmap_dataset *dataset,
                                 const step *steps, size_t count, cm_arena *arena,
                                 cm_change *changes, cogmap_error *error)
{
    const cm_isa isa = map->context->isa;
    const size_t size = cm_value_size(map->frames);
    uint8_t *rgb = CM_NEW(arena, uint8_t, size);
    float *pictures = CM_NEW(arena, float, 3 * size);
    CM_TRY(cm_arena_check(arena, error));
    for (size_t i = 0; i < count; i++) {
        for (size_t later = 0; later < 2; later++)
            cm_standardize_frame(isa, &map->site.colours,
                                 cm_frame_at(dataset, steps[i].frame - 1 + later), map->frames, rgb,
                                 pictures + later * size);
        changes[i] =
            cm_measure_change(isa, map->frames, pictures, pictures + size, pictures + 2 * size);
    }
    return COGMAP_OK;
}

// By ridge regression. The steps are left as the errors of their readings.
static cogmap_status learn_to_read(step *steps, const cm_change *changes, size_t count,
                                   cm_arena *arena, cm_motion_model *model, cogmap_error *error)
{
    double(*gram)[CM_FLOW_SIZE] = cm_arena_alloc(arena, CM_FLOW_SIZE, sizeof *gram);
    double reading[3];
    CM_TRY(cm_arena_check(arena, error));
    for (size_t n = 0; n < count; n++) {
        const float *flow = changes[n].flow;
        for (size_t i = 0; i < CM_FLOW_SIZE; i++) {
            for (size_t j = 0; j < CM_FLOW_SIZE; j++)
                gram[i][j] += (double)flow[i] * flow[j];
            for (size_t axis = 0; axis < 3; axis++)
                model->weights[i][axis] += flow[i] * steps[n].motion[axis];
        }
    }
    CM_TRY(cm_solve_ridge(CM_FLOW_SIZE, 3, *gram, RIDGE * (double)count, *model->weights, error));
    for (size_t n = 0; n < count; n++) {
        cm_step_store(cm_step_from_flow(model, &changes[n]), reading);
        for (size_t axis = 0; axis < 3; axis++)
            steps[n].motion[axis] -= reading[axis];
    }
    model->flow_error = statistics_of(steps, count);
    model->readable_change = READABLE_CHANGE;
    return COGMAP_OK;
}

static cogmap_status relate_to_pictures(const cogmap_map *map, const cogmap_dataset *dataset,
                                        step *steps, size_t count, cm_arena *arena,
                                        cm_motion_model *model, cogmap_error *error)
{
    cm_change *changes = CM_NEW(arena, cm_change, count);
    CM_TRY(watch_steps(map, dataset, steps, count, arena, changes, error));
    size_t readable = 0;
    model->usual_change = 0;
    for (size_t i = 0; i < count; i++) {
        model->usual_change += changes[i].amount / (double)count;
        if (steps[i].is_single && changes[i].amount < READABLE_CHANGE) {
            steps[readable] = steps[i];
            changes[readable++] = changes[i];
        }
    }
    return readable < FEWEST_STEPS_TO_READ
               ? COGMAP_OK
               : learn_to_read(steps, changes, readable, arena, model, error);
}

cogmap_status cm_fit_motion_model(const cogmap_map *map, const cm_posed_frames *posed,
                                  cm_arena *arena, cm_motion_model *model, cogmap_error *error)
{
    step *steps = CM_NEW(arena, step, posed->count), *sorted = CM_NEW(arena, step, posed->count);
    CM_TRY(cm_arena_check(arena, error));
    for (size_t i = 0; i < posed->count; i++)
        steps[i] = step_to(map, posed, i);
    const size_t count = keep_moving_steps(steps, posed->count, sorted);

    // Separate photographs say nothing of motion, so any small step is then as likely as another.
    *model = (cm_motion_model){.steps.deviation = {0.2, 0.2, 0.2}, .usual_change = 1};
    if (count == 0)
        return COGMAP_OK;
    model->steps = statistics_of(steps, count);

    // A sample of runs, within which steps still follow one another.
    const size_t runs_apart = cm_divide_up(count, MOST_STEPS);
    size_t sampled = 0;
    for (size_t i = 0; i < count; i++)
        if (i / RUN_LENGTH % runs_apart == 0)
            steps[sampled++] = steps[i];
    return relate_to_pictures(map, posed->dataset, steps, sampled, arena, model, error);
}

static void rescale(cm_step_statistics *steps, double factor)
{
    steps->mean.ahead /= factor, steps->mean.left /= factor;
    steps->deviation[0] /= factor, steps->deviation[1] /= factor;
}

void cm_rescale_motion_model(cm_motion_model *model, double factor)
{
    rescale(&model->steps, factor);
    rescale(&model->flow_error, factor);
    for (size_t i = 0; i < 2 * CM_FLOW_SIZE; i++)
        model->weights[i / 2][i % 2] /= factor;
}
