#include "slam/calibration.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/statistics.h"
#include "slam/keyframes.h"

#define STEP_NOISE 0.008

// The lower the horizon, the more cells are free of the ground and can fit anything. Unless that is
// charged for, as a share of the fit, a ground with little texture lets it sink below the middle.
#define FREEDOM_COST 0.2

enum {
    RUN_LENGTH = 64,
    MOST_RUNS = 48,
    SAMPLE = 288, // pairs of keyframes, of which those that turn most are kept
    MOST_PAIRS = 48,
    FEWEST_PAIRS = 4
};

typedef struct {
    size_t before, after;
    cm_image_motion motion;
    double merit;
} frame_pair;

typedef struct {
    cogmap_context *context;
    const cogmap_dataset *dataset;
    cm_range *runs;
    size_t run_count, sampled_runs;
    cm_tracked_frame *frames;

    frame_pair *pairs;
    size_t sampled_pairs, pair_count; // the first of them are in use
    cm_pyramid (*pyramids)[2];
    cm_camera_model camera, trial;
    cm_image_motion tried[MOST_PAIRS];
} calibrator;

static cm_range sampled_run(const calibrator *self, size_t index)
{
    return self->runs[index * self->run_count / self->sampled_runs];
}

static void track_sample(void *job, size_t index, size_t worker)
{
    (void)worker;
    calibrator *self = job;
    cm_track_run(self->context->isa, self->dataset, &self->camera, sampled_run(self, index),
                 SAMPLE / self->sampled_runs, self->frames);
}

static int by_falling_merit(const void *a, const void *b)
{
    const frame_pair *x = a, *y = b;
    return x->merit != y->merit ? (x->merit < y->merit) * 2 - 1 : (x->after > y->after) * 2 - 1;
}

static void sample_pairs(calibrator *self)
{
    memset(self->frames, 0, self->dataset->count * sizeof *self->frames);
    self->sampled_pairs = 0;
    cm_parallel_for(self->context, self->sampled_runs, track_sample, self);
    for (size_t index = 0; index < self->sampled_runs; index++) {
        const cm_range run = sampled_run(self, index);
        for (size_t before = run.begin, i = before + 1; i < run.end; i++) {
            const cm_tracked_frame *frame = &self->frames[i];
            if (frame->is_keyframe && frame->motion.fit > CM_CHANCE_FIT &&
                frame->motion.shift > 0.08)
                self->pairs[self->sampled_pairs++] = (frame_pair){before, i, frame->motion, 0};
            before = frame->is_keyframe ? i : before;
        }
    }
}

static void build_pyramids(void *job, size_t i, size_t worker)
{
    (void)worker;
    const calibrator *self = job;
    cm_pyramid_of(self->context->isa, self->dataset, self->pairs[i].before, &self->pyramids[i][0]);
    cm_pyramid_of(self->context->isa, self->dataset, self->pairs[i].after, &self->pyramids[i][1]);
}

// Turns show the focal length, and steps ahead the horizon.
static void choose_pairs(calibrator *self, bool for_turns)
{
    for (frame_pair *pair = self->pairs; pair < self->pairs + self->sampled_pairs; pair++) {
        const cm_step step = pair->motion.step;
        pair->merit = pair->motion.fit * (for_turns ? fabs(step.turn) * pair->motion.fit
                                                    : 1 / (fabs(step.turn) + 0.05));
    }
    qsort(self->pairs, self->sampled_pairs, sizeof *self->pairs, by_falling_merit);
    self->pair_count = CM_MIN(self->sampled_pairs, MOST_PAIRS);
    cm_parallel_for(self->context, self->pair_count, build_pyramids, self);
}

static void align_pair(void *job, size_t i, size_t worker)
{
    (void)worker;
    calibrator *self = job;
    const double narrowing = self->camera.focal_length / self->trial.focal_length;
    cm_step guess = self->pairs[i].motion.step;
    guess.turn *= narrowing, guess.left *= narrowing;
    self->tried[i] = cm_dispatch(self->context->isa, cm_align_frames)(
        &self->trial, self->pyramids[i], self->pyramids[i] + 1, guess);
}

static double total_fit(calibrator *self, cm_camera_model trial)
{
    self->trial = trial;
    cm_parallel_for(self->context, self->pair_count, align_pair, self);
    double total = 0;
    for (size_t i = 0; i < self->pair_count; i++)
        total += self->tried[i].fit;
    return total;
}

/** Trials along a line: `reach` each way, `spacing` apart in log focal length or in horizon. */
typedef struct {
    double focal_spacing, horizon_spacing;
    int reach;
} line_search;

static cm_camera_model along(cm_camera_model camera, line_search line, double steps)
{
    return (cm_camera_model){camera.focal_length * exp(steps * line.focal_spacing),
                             camera.horizon + steps * line.horizon_spacing, 0};
}

// To the top of a parabola through the best trial and its neighbours, if it is a peak.
static void search(calibrator *self, line_search line)
{
    double fits[16], scores[16];
    int best = line.reach;
    choose_pairs(self, line.focal_spacing > 0);
    for (int i = 0; i <= 2 * line.reach; i++) {
        const cm_camera_model trial = along(self->camera, line, i - line.reach);
        fits[i] = total_fit(self, trial);
        scores[i] = fits[i] * (1 - FREEDOM_COST * fmax(trial.horizon, 0));
    }
    for (int i = 0; i <= 2 * line.reach; i++)
        best = scores[i] > scores[best] ? i : best;
    double steps = best - line.reach;
    if (abs(best - line.reach) < line.reach) {
        const double before = fits[best] - fits[best - 1], after = fits[best] - fits[best + 1];
        if (before >= 0 && after >= 0)
            steps += (before - after) / (2 * (before + after) + 1e-9);
    }
    total_fit(self, along(self->camera, line, steps));
    const double narrowing = self->camera.focal_length / self->trial.focal_length;
    for (size_t i = self->pair_count; i < self->sampled_pairs; i++)
        self->pairs[i].motion.step.turn *= narrowing, self->pairs[i].motion.step.left *= narrowing;
    self->camera = self->trial;
    for (size_t i = 0; i < self->pair_count; i++)
        self->pairs[i].motion = self->tried[i];
}

// From the lower quartile, as an alignment that fails does so sideways.
static double measure_sideways(const calibrator *self)
{
    float sizes[SAMPLE + MOST_RUNS];
    for (size_t i = 0; i < self->sampled_pairs; i++)
        sizes[i] = (float)fabs(self->pairs[i].motion.step.left);
    return self->sampled_pairs < MOST_PAIRS
               ? 0
               : CM_CLAMP(12 * (cm_quantile(sizes, self->sampled_pairs, 0.25) - STEP_NOISE), 0.04,
                          0.5);
}

cogmap_status cm_calibrate_camera(cogmap_context *context, const cogmap_dataset *dataset,
                                  double focal_length, cm_camera_model *camera, cogmap_error *error)
{
    static const line_search lines[] = {{0, 0.15, 4}, {0.22, 0, 4}, {0, 0.05, 3},
                                        {0.08, 0, 2}, {0, 0.03, 2}, {0.04, 0, 2}};
    CM_SCRATCH(arena);
    calibrator self = {.context = context,
                       .dataset = dataset,
                       .frames = CM_NEW(arena, cm_tracked_frame, dataset->count),
                       .pairs = CM_NEW(arena, frame_pair, SAMPLE + MOST_RUNS),
                       .pyramids = cm_arena_alloc(arena, MOST_PAIRS, sizeof *self.pyramids),
                       .camera = focal_length ? (cm_camera_model){.focal_length = focal_length}
                                              : CM_USUAL_CAMERA};
    const size_t length = CM_MAX(RUN_LENGTH, dataset->count / MOST_RUNS);
    self.run_count = cm_cut_into_runs(dataset, length, arena, &self.runs);
    self.sampled_runs = CM_MIN(self.run_count, MOST_RUNS);
    CM_TRY(cm_arena_check(arena, error));
    sample_pairs(&self);
    for (size_t i = 0; i < CM_COUNT(lines) && self.sampled_pairs >= FEWEST_PAIRS; i++) {
        CM_TRY(cm_check_cancelled(context, error));
        if (!focal_length || !lines[i].focal_spacing)
            search(&self, lines[i]);
    }
    sample_pairs(&self); // afresh, as a wrong field of view reads part of each turn as a side-step
    *camera = self.camera;
    camera->sideways = measure_sideways(&self);
    return COGMAP_OK;
}
