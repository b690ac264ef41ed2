// The flash-lag effect: a moving target is seen ahead of a flash beside it. If the target turns, a
// percept that waits for more evidence turns early, and one that does not overshoots.
#include "experiment/postdiction.h"

#define TURN 0.75
#define SPEED 0.05

enum {
    PERIOD = 60, // of the target's path
    STEPS = 100,
    TRIALS = 200,
    LATENCY = 3, // the percept of a flash is of the target this many steps after it
    WAIT = 5
};

static double target_at(size_t step)
{
    return TURN - SPEED * fabs(remainder((double)step - PERIOD / 4.0, PERIOD));
}

// E[s_{t + LATENCY} | x_{1 : t + LATENCY + wait}] for a flash at t, over the trials.
static void record_percept(cogmap_experiment *experiment, const cm_postdiction *self, size_t wait)
{
    double percept[STEPS - LATENCY - WAIT] = {0}, peak = 0;
    for (size_t t = 0; t < CM_COUNT(percept); t++) {
        for (size_t trial = 0; trial < TRIALS; trial++)
            percept[t] +=
                *cm_mean_at(&self->learned, trial * STEPS + t + LATENCY + wait, wait) / TRIALS;
        peak = fmax(peak, fabs(percept[t]));
    }
    cm_result_copy(experiment->result,
                   cm_experiment_format(experiment, "flash_lag.tau_%zu.percept", wait), percept,
                   COGMAP_FLOAT64, CM_SHAPE(CM_COUNT(percept)));
    cm_result_real(experiment->result,
                   cm_experiment_format(experiment, "flash_lag.tau_%zu.peak", wait), peak);
    cm_text_printf(&experiment->summary,
                   "Waiting %zu steps, the percept peaks at %.3f; the target turns at %.2f\n", wait,
                   peak, TURN);
}

static cogmap_status test(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    cm_postdiction *self = state;
    double path[STEPS], states[STEPS][2] = {{0}};
    for (size_t t = 0; t < STEPS; t++)
        states[t][0] = path[t] = target_at(t);
    double *spikes = CM_NEW(&self->object.arena, double, (TRIALS * STEPS * CM_SYSTEM_PIXELS));
    if (!spikes)
        return CM_OUT_OF_MEMORY(error);
    cm_random random = cm_random_seeded(self->seed, "flash", 0);
    for (size_t step = 0; step < TRIALS * STEPS; step++)
        cm_system_observe(self->system, states[step % STEPS], &random,
                          spikes + step * CM_SYSTEM_PIXELS);
    const cm_sequences trials = cm_observed(TRIALS, STEPS, spikes, CM_SYSTEM_PIXELS, NULL, 0);
    cm_postdiction_clear(self);
    CM_TRY(cm_ddc_infer(self->ddc, &trials, false, &self->learned, error));

    cm_result_copy(experiment->result, "flash_lag.target", path, COGMAP_FLOAT64,
                   CM_SHAPE(STEPS - LATENCY - WAIT));
    record_percept(experiment, self, 0);
    record_percept(experiment, self, WAIT);
    return COGMAP_OK;
}

static cogmap_status plan(cogmap_experiment *experiment, const cm_yaml *root, cogmap_error *error)
{
    (void)root;
    return cm_postdiction_plan(experiment, "flash-lag", WAIT, test, error);
}

const cm_experiment_kind cm_flash_lag_kind = {"flash-lag", NULL, plan};
