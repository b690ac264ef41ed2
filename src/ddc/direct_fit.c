// Learning the direct form: place the features, choose the settings left open, sleep, read out.
#include <string.h>

#include "ddc/learning.h"
#include "ddc/readout.h"
#include "ddc/sleep.h"

typedef struct {
    double scale, ridge;
} setting;

// The first is taken without a trial. The others suit systems that are far from linear, and nearly
// so.
static const setting candidates[] = {{1.5, 10}, {4, 10}, {0.5, 10}, {0.5, 150}};

enum {
    PROJECTED_POINTS = 16000,
    ROUNDS = 80,
    TRIAL_ROUNDS = 20,
    TRIAL_SAMPLES = 14000,
    TRIAL_HELD_OUT = 8000,
    TRIAL_LAG = 2 // further lags take more rounds to settle than a trial has
};

// Up to `most` steps, spread evenly over those learned from.
static cm_points spread_points(const cm_training_set *set, const float *values, size_t size,
                               size_t most)
{
    const size_t steps = cm_steps_in(set, set->learned).end;
    const size_t period = cm_sampling_period(steps, most);
    return (cm_points){values, cm_divide_up(steps, period), period * size};
}

static cogmap_status place_gamma(cogmap_ddc *ddc, const cm_training_set *set, cogmap_error *error)
{
    const cm_points states =
        spread_points(set, set->targets, ddc->targets.size, CM_CLUSTERED_POINTS);
    return cm_features_place(ddc->context, &ddc->code.gamma, states, ddc->params.state_scale,
                             ddc->params.centers == CM_CENTERS_BOX,
                             cm_random_seeded(ddc->seed, "gamma", 0), error);
}

static cogmap_status place_sigma(cogmap_ddc *ddc, cm_update *update, size_t observed,
                                 cm_points inputs, cm_points features, cm_arena *arena,
                                 cogmap_error *error)
{
    const size_t present = ddc->targets.size + ddc->code.gamma.units;
    inputs.values += ddc->sizes.observation - observed;
    CM_TRY(cm_features_project(&update->projection, observed, inputs, features, present, error));
    const size_t period = CM_MAX(cm_divide_up(inputs.count, CM_CLUSTERED_POINTS), 1);
    cm_points points = {inputs.values, cm_divide_up(inputs.count, period), period * inputs.stride};
    if (update->projection.units) {
        const size_t width = cm_padded(update->projection.units);
        float *projected = CM_NEW(arena, float, cm_times(points.count, width));
        CM_TRY(cm_arena_check(arena, error));
        cm_features_apply_kernel *apply = cm_dispatch(ddc->isa, cm_features_apply);
        for (size_t n = 0; n < points.count; n++)
            apply(&update->projection, points.values + n * points.stride, projected + n * width);
        points = (cm_points){projected, points.count, width};
    }
    return cm_features_place(ddc->context, &update->sigma, points, ddc->params.observation_scale,
                             ddc->params.centers == CM_CENTERS_BOX,
                             cm_random_seeded(ddc->seed, "sigma", observed), error);
}

static cogmap_status place_sigmas(cogmap_ddc *ddc, const cm_training_set *set, cm_arena *arena,
                                  cogmap_error *error)
{
    const size_t steps = cm_steps_in(set, set->learned).end;
    const size_t size = ddc->inputs.size, carried = ddc->targets.size;
    const size_t stride = carried + cm_padded(ddc->code.gamma.units);
    const size_t most = CM_MIN(steps, PROJECTED_POINTS);
    float *inputs = CM_NEW(arena, float, cm_times(most, size));
    float *features = CM_NEW(arena, float, cm_times(most, stride));
    CM_TRY(cm_arena_check(arena, error));
    cm_features_apply_kernel *apply = cm_dispatch(ddc->isa, cm_features_apply);
    size_t count = 0;
    for (size_t step = 0; step < steps && count < most; step++) {
        if (!set->is_seen[step])
            continue;
        const float *targets = set->targets + step * carried;
        memcpy(inputs + count * size, set->inputs + step * size, size * sizeof *inputs);
        memcpy(features + count * stride, targets, carried * sizeof *features);
        apply(&ddc->code.gamma, targets, features + count++ * stride + carried);
    }
    const cm_points seen = {inputs, count, size}, coded = {features, count, stride};
    CM_TRY(
        place_sigma(ddc, &ddc->direct.observed, ddc->sizes.observation, seen, coded, arena, error));
    return place_sigma(ddc, &ddc->direct.unobserved, 0, seen, coded, arena, error);
}

static void choose_support(cogmap_ddc *ddc, const cm_training_set *set)
{
    const size_t steps = cm_steps_in(set, set->learned).end, size = ddc->sizes.state;
    cm_random random = cm_random_seeded(ddc->seed, "support", 0);
    for (size_t n = 0; n < CM_SUPPORT_POINTS; n++)
        memcpy(ddc->direct.support + n * size,
               set->targets + cm_random_below(&random, steps) * ddc->targets.size,
               size * sizeof *ddc->direct.support);
}

static void adopt(cogmap_ddc *ddc, setting chosen)
{
    ddc->params.state_scale = chosen.scale;
    ddc->params.ridge = chosen.ridge;
}

// Short fits, each judged on the held-out windows.
typedef struct {
    const cogmap_ddc *ddc;
    const cm_training_set *set;
    setting settings[CM_COUNT(candidates)];
    double losses[CM_COUNT(candidates)];
} search;

// The squared error of the targets that a delay line holds, now and at one lag.
static double delay_line_loss(const cogmap_ddc *ddc, const cm_training_set *set,
                              const cm_replay *replay)
{
    const size_t size = ddc->targets.size, lags = (size_t)CM_MIN(ddc->params.lags, TRIAL_LAG);
    const size_t oldest = lags ? ddc->code.past + (lags - 1) * size : 0;
    double loss = 0;
    for (size_t window = replay->windows.begin; window < replay->windows.end; window++)
        for (size_t step = set->windows[window].begin + lags; step < set->windows[window].end;
             step++) {
            const float *belief = cm_replay_at(replay, step), *now = set->targets + step * size;
            for (size_t i = 0; i < size; i++)
                loss += pow(belief[i] - now[i], 2) +
                        pow(belief[oldest + i] - (now - lags * size)[i], 2);
        }
    return loss;
}

static cogmap_status sleep_briefly(cogmap_ddc *ddc, const cm_training_set *set, size_t threads,
                                   cogmap_error *error)
{
    const size_t samples = CM_MIN(TRIAL_SAMPLES, (size_t)ddc->params.samples);
    return cm_sleep(ddc, set, (cm_sleep_plan){set->learned, samples, TRIAL_ROUNDS, threads, 0},
                    error);
}

// A trial shares with the DDC all but the arrays that it learns.
static cogmap_status run_trial(void *data, size_t index, cogmap_error *error)
{
    search *job = data;
    const cm_training_set *set = job->set;
    CM_SCRATCH(arena);
    cogmap_ddc trial = *job->ddc, *ddc = &trial;
    cm_code *code = &ddc->code;
    code->gamma.weights =
        CM_NEW(arena, float, (code->gamma.inputs + 1) * cm_padded(code->gamma.units));
    code->low = CM_NEW(arena, float, code->width);
    code->high = CM_NEW(arena, float, code->width);
    code->prior = CM_NEW(arena, float, ddc->belief_width);
    ddc->direct.observed.weights =
        CM_NEW(arena, float, (ddc->direct.observed.terms * ddc->direct.observed.width));
    ddc->direct.unobserved.weights =
        CM_NEW(arena, float, (ddc->direct.unobserved.terms * ddc->direct.unobserved.width));
    CM_TRY(cm_arena_check(arena, error));
    adopt(ddc, job->settings[index]);
    cm_replay replay;
    CM_TRY(place_gamma(ddc, set, error));
    CM_TRY(sleep_briefly(ddc, set, 1, error));
    CM_TRY(cm_replay_create(ddc, set, cm_first_windows(set, set->held_out, TRIAL_HELD_OUT), 0,
                            arena, &replay, error));
    job->losses[index] = delay_line_loss(ddc, set, &replay);
    return COGMAP_OK;
}

static setting unless_asked(const cm_ddc_params *asked, setting candidate)
{
    return (setting){asked->state_scale > 0 ? asked->state_scale : candidate.scale,
                     asked->ridge > 0 ? asked->ridge : candidate.ridge};
}

static cogmap_status choose_setting(cogmap_ddc *ddc, const cm_training_set *set,
                                    const cm_ddc_params *asked, cogmap_error *error)
{
    if ((asked->state_scale > 0 && asked->ridge > 0) || asked->memory != CM_MEMORY_DELAY ||
        asked->training != CM_TRAINING_CLOSED_FORM)
        return COGMAP_OK;
    search job = {.ddc = ddc, .set = set};
    for (size_t i = 0; i < CM_COUNT(candidates); i++)
        job.settings[i] = unless_asked(asked, candidates[i]);
    CM_TRY(cm_run_parts(ddc->context, CM_COUNT(candidates), run_trial, &job, error));
    size_t best = 0;
    for (size_t i = 1; i < CM_COUNT(candidates); i++)
        best = job.losses[i] < job.losses[best] ? i : best;
    adopt(ddc, job.settings[best]);
    return place_gamma(ddc, set, error);
}

cogmap_status cm_direct_fit(cogmap_ddc *ddc, const cm_split *split, bool is_trial,
                            cogmap_error *error)
{
    CM_SCRATCH(arena);
    const cm_ddc_params asked = ddc->params;
    adopt(ddc, unless_asked(&asked, candidates[0]));

    cm_training_set set;
    CM_TRY(cm_training_set_create(ddc, split, arena, &set, error));
    CM_TRY(cm_code_make_memory(&ddc->code, ddc->seed, error));
    CM_TRY(place_gamma(ddc, &set, error));
    CM_TRY(place_sigmas(ddc, &set, arena, error));
    if (is_trial)
        return sleep_briefly(ddc, &set, ddc->context->threads, error);
    choose_support(ddc, &set);
    CM_TRY(choose_setting(ddc, &set, &asked, error));
    const cm_sleep_plan plan = {set.learned, (size_t)asked.samples, ROUNDS, ddc->context->threads,
                                asked.gaps};
    return cm_sleep(ddc, &set, plan, error);
}

cogmap_status cm_direct_fit_readouts(cogmap_ddc *ddc, const cm_split *split, cogmap_error *error)
{
    CM_SCRATCH(arena);
    cm_training_set set;
    CM_TRY(cm_training_set_create(ddc, split, arena, &set, error));
    return cm_readouts_fit(ddc, &set, error);
}
