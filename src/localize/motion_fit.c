// How the camera moved while the map was made, and how much of that its pictures give away.

#include "analysis/statistics.h"
#include "localize/observer.h"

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
    double motion[3], progress;
    size_t frame;   // where it ends
    bool is_single; // from the frame before
    cm_change change;
} step;

// Across frames that have no pose, the motion is shared out evenly.
static step step_to(const cm_posed_frames *posed, double view_distance, size_t i)
{
    step s = {.frame = posed->frames[i]};
    if (!posed->follows[i])
        return s;
    s.is_single = posed->frames[i] == posed->frames[i - 1] + 1;
    cm_step_store(cm_posed_step(posed, i - 1, i), s.motion);
    for (size_t axis = 0; axis < 3; axis++)
        s.motion[axis] /= (double)(posed->frames[i] - posed->frames[i - 1]);
    s.progress = cm_progress_of(cm_step_from(s.motion), view_distance);
    return s;
}

// A sample of the steps of a moving camera, in runs. Returns their number.
static size_t find_moving_steps(const cm_posed_frames *posed, double view_distance, step *steps,
                                float *sizes)
{
    size_t moving = 0, kept = 0;
    for (size_t i = 0; i < posed->count; i++) {
        steps[i] = step_to(posed, view_distance, i);
        sizes[moving] = (float)steps[i].progress;
        moving += steps[i].progress > 0;
    }
    const double longest = moving ? LARGEST_STEP * cm_quantile(sizes, moving, 0.95) : 0;
    double mean = 0;
    for (size_t i = 0; i < posed->count; i++)
        mean += fmin(steps[i].progress, longest) / (double)posed->count;
    for (size_t i = 0; i < posed->count; i++)
        if (steps[i].progress > SMALLEST_STEP * mean && steps[i].progress <= longest)
            steps[kept++] = steps[i];
    size_t count = 0;
    for (size_t i = 0; i < kept; i++)
        if (i / RUN_LENGTH % cm_divide_up(kept, MOST_STEPS) == 0)
            steps[count++] = steps[i];
    return count;
}

static cm_step_statistics statistics_of(const step *steps, size_t count)
{
    cm_step_statistics statistics = {0};
    double means[3] = {0};
    for (size_t axis = 0; axis < 3; axis++) {
        double variance = 0, covariance = 0;
        for (size_t i = 0; i < count; i++)
            means[axis] += steps[i].motion[axis] / (double)count;
        for (size_t i = 0; i < count; i++) {
            const double departure = steps[i].motion[axis] - means[axis];
            variance += departure * departure;
            covariance += i ? departure * (steps[i - 1].motion[axis] - means[axis]) : 0;
        }
        statistics.deviation[axis] = sqrt(variance / (double)count);
        if (variance > 0)
            statistics.persistence[axis] = CM_CLAMP(covariance / variance, 0, LARGEST_PERSISTENCE);
    }
    statistics.mean = cm_step_from(means);
    return statistics;
}

static double median_interval(const cm_posed_frames *posed, const step *steps, size_t count,
                              float *intervals)
{
    const int64_t *times = posed->dataset->times;
    for (size_t i = 0; i < count; i++) {
        const size_t frame = steps[i].frame;
        intervals[i] =
            (float)(1e-9 * (double)(int64_t)((uint64_t)times[frame] - (uint64_t)times[frame - 1]));
    }
    return fmax(cm_quantile(intervals, count, 0.5), 0);
}

static cogmap_status measure_changes(const cogmap_map *map, const cogmap_dataset *dataset,
                                     step *steps, size_t count, cogmap_error *error)
{
    CM_SCRATCH(scratch);
    const size_t size = cm_value_size(map->frames);
    uint8_t *rgb = CM_NEW(scratch, uint8_t, size);
    float *pictures = CM_NEW(scratch, float, 3 * size);
    CM_TRY(cm_arena_check(scratch, error));
    for (size_t i = 0; i < count; i++) {
        const size_t frame = steps[i].frame;
        float *before = pictures + (frame - 1) % 2 * size, *after = pictures + frame % 2 * size;
        if (i == 0 || steps[i - 1].frame != frame - 1)
            cm_prepare_picture(map, cm_frame_at(dataset, frame - 1), rgb, before);
        cm_prepare_picture(map, cm_frame_at(dataset, frame), rgb, after);
        steps[i].change =
            cm_measure_change(map->context->isa, map->frames, before, after, pictures + 2 * size);
    }
    return COGMAP_OK;
}

// By ridge regression. The steps are left as the errors of their readings.
static cogmap_status learn_to_read(step *steps, size_t count, cm_motion_model *model,
                                   cogmap_error *error)
{
    double gram[CM_FLOW_SIZE][CM_FLOW_SIZE] = {0}, reading[3];
    for (size_t n = 0; n < count; n++) {
        const float *flow = steps[n].change.flow;
        for (size_t i = 0; i < CM_FLOW_SIZE; i++) {
            for (size_t j = 0; j < CM_FLOW_SIZE; j++)
                gram[i][j] += (double)flow[i] * flow[j];
            for (size_t axis = 0; axis < 3; axis++)
                model->weights[i][axis] += flow[i] * steps[n].motion[axis];
        }
    }
    CM_TRY(cm_solve_ridge(CM_FLOW_SIZE, 3, *gram, RIDGE * (double)count, *model->weights, error));
    for (size_t n = 0; n < count; n++) {
        cm_step_store(cm_step_from_flow(model, &steps[n].change), reading);
        for (size_t axis = 0; axis < 3; axis++)
            steps[n].motion[axis] -= reading[axis];
    }
    model->flow_error = statistics_of(steps, count);
    model->readable_change = READABLE_CHANGE;
    return COGMAP_OK;
}

cogmap_status cm_fit_motion_model(cogmap_map *map, const cm_posed_frames *posed,
                                  cogmap_error *error)
{
    CM_SCRATCH(scratch);
    step *steps = CM_NEW(scratch, step, posed->count);
    float *values = CM_NEW(scratch, float, posed->count);
    CM_TRY(cm_arena_check(scratch, error));
    const double view_distance = map->route.view_distance;
    const size_t count = find_moving_steps(posed, view_distance, steps, values);

    // Separate photographs say nothing of motion, so any small step is then as likely as another.
    cm_motion_model *model = &map->site.motion_model;
    *model = (cm_motion_model){.steps.deviation = {view_distance / 2, view_distance / 2, 0.2},
                               .usual_change = 1};
    if (count == 0)
        return COGMAP_OK;
    *model = (cm_motion_model){.steps = statistics_of(steps, count)};
    map->site.interval = median_interval(posed, steps, count, values);

    CM_TRY(measure_changes(map, posed->dataset, steps, count, error));
    size_t readable = 0;
    for (size_t i = 0; i < count; i++) {
        model->usual_change += steps[i].change.amount / (double)count;
        if (steps[i].is_single && steps[i].change.amount < READABLE_CHANGE)
            steps[readable++] = steps[i];
    }
    return readable < FEWEST_STEPS_TO_READ ? COGMAP_OK
                                           : learn_to_read(steps, readable, model, error);
}
