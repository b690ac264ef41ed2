// How the camera moved while the map was made, and how much of that its pictures give away.

#include "analysis/statistics.h"
#include "localize/observer.h"
#include "localize/survey.h"
#include "tensor/linalg.h"

#define LARGEST_STEP 10 // of the usual long step; above it the poses jumped
#define LARGEST_PERSISTENCE 0.98
#define RIDGE 1e-3

enum {
    MOST_STEPS = 4000,
    RUN_LENGTH = 100,
    STEPS_FOR_EACH_CUE = 4
};

typedef struct {
    double motion[3], progress;
    size_t frame;   // where it ends
    bool is_single; // from the frame before
    cm_frame_pair pair;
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
        if (steps[i].progress > CM_SMALLEST_STEP * mean && steps[i].progress <= longest)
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

typedef struct {
    cm_appearance appearances[2]; // of even frames and of odd ones
    uint8_t *rgb;
    float *flow;
} workspace;

typedef struct {
    const cogmap_map *map;
    const cogmap_dataset *dataset;
    step *steps;
    size_t count;
    workspace *workspaces;
} job;

static void compare_run(void *argument, size_t run, size_t worker)
{
    const job *self = argument;
    const cogmap_map *map = self->map;
    const workspace *w = &self->workspaces[worker];
    const size_t first = run * RUN_LENGTH;
    for (size_t i = first; i < CM_MIN(first + RUN_LENGTH, self->count); i++) {
        const size_t frame = self->steps[i].frame;
        const cm_appearance before = w->appearances[(frame - 1) % 2],
                            after = w->appearances[frame % 2];
        if (i == first || self->steps[i - 1].frame != frame - 1)
            cm_take_appearance(map, cm_frame_at(self->dataset, frame - 1), w->rgb, before);
        cm_take_appearance(map, cm_frame_at(self->dataset, frame), w->rgb, after);
        self->steps[i].pair = (cm_frame_pair){
            cm_measure_change(map->context->isa, map->frames, before.picture, after.picture,
                              w->flow),
            cm_align_pair(map->context->isa, map->site.focal_length, &map->site.motion_model.steps,
                          before.pyramid, after.pyramid)};
    }
}

static cogmap_status compare_frames(job self, cogmap_error *error)
{
    CM_SCRATCH(scratch);
    const cogmap_map *map = self.map;
    const size_t size = cm_value_size(map->frames);
    self.workspaces = CM_NEW(scratch, workspace, map->context->threads);
    for (size_t i = 0; self.workspaces && i < map->context->threads; i++)
        self.workspaces[i] =
            (workspace){{cm_appearance_create(map, scratch), cm_appearance_create(map, scratch)},
                        CM_NEW(scratch, uint8_t, size),
                        CM_NEW(scratch, float, size / 3)};
    CM_TRY(cm_arena_check(scratch, error));
    cm_parallel_for(map->context, cm_divide_up(self.count, RUN_LENGTH), compare_run, &self);
    return cm_check_cancelled(map->context, error);
}

// By ridge regression, on the steps that have this set of cues, if there are enough.
static cogmap_status fit_regression(const step *steps, size_t count, cm_cue_set set,
                                    cm_step_regression *regression, cogmap_error *error)
{
    CM_SCRATCH(scratch);
    step *used = CM_NEW(scratch, step, count);
    CM_TRY(cm_arena_check(scratch, error));
    double cues[CM_MOTION_CUES], gram[CM_MOTION_CUES * CM_MOTION_CUES] = {0};
    cm_step_regression fit = {.is_fitted = 1};
    size_t size = 0, kept = 0;
    for (const step *s = steps; s < steps + count; s++) {
        const size_t listed = cm_list_cues(&s->pair, set, cues);
        if (!listed || !s->is_single)
            continue;
        size = listed, used[kept++] = *s;
        for (size_t i = 0; i < size; i++) {
            for (size_t j = i; j < size; j++)
                gram[i * size + j] += cues[i] * cues[j];
            for (size_t axis = 0; axis < 3; axis++)
                fit.weights[i][axis] += cues[i] * s->motion[axis];
        }
    }
    if (kept <= STEPS_FOR_EACH_CUE * size)
        return COGMAP_OK;
    CM_TRY(cm_solve_ridge(size, 3, gram, RIDGE * (double)kept, *fit.weights, error));
    for (step *s = used; s < used + kept; s++) {
        double estimate[3];
        cm_step_store(cm_regress_step(&fit, cues, cm_list_cues(&s->pair, set, cues)), estimate);
        for (size_t axis = 0; axis < 3; axis++)
            s->motion[axis] -= estimate[axis];
    }
    fit.errors = statistics_of(used, kept);
    *regression = fit;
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

    CM_TRY(compare_frames((job){map, posed->dataset, steps, .count = count}, error));
    for (size_t i = 0; i < count; i++)
        model->usual_change += steps[i].pair.change.amount / (double)count;
    for (cm_cue_set set = 0; set < CM_CUE_SETS; set++)
        CM_TRY(fit_regression(steps, count, set, &model->regressions[set], error));
    return COGMAP_OK;
}
