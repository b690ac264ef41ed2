// Occluded tracking: the belief spreads while the target is hidden, and is mended once it is seen.
#include "experiment/postdiction.h"

#define EDGE 2.0 // the pixels, and the bins, span this either side of 0

enum {
    SEQUENCES = 50,
    STEPS = 100,
    PARTICLES = 5000,
    SHOWN_STEPS = 60,
    SHOWN_LAGS = 3,
    BINS = 32
};

static double error_at(const cm_beliefs *beliefs, const cm_sequences *truth, size_t lag)
{
    double sum = 0, count = 0;
    for (size_t step = 0; step < truth->count * truth->steps; step++)
        if (step % truth->steps >= lag) {
            const double place = truth->states[(step - lag) * truth->sizes.state];
            sum += pow(*cm_mean_at(beliefs, step, lag) - place, 2);
            count++;
        }
    return sqrt(sum / count);
}

static void record_errors(cogmap_experiment *experiment, const cm_postdiction *self,
                          const cm_sequences *truth)
{
    cogmap_result *result = experiment->result;
    const size_t lags = self->lags;
    double *learned = cm_result_array(result, "tracking.rmse", COGMAP_FLOAT64, CM_SHAPE(lags + 1));
    double *sampled =
        cm_result_array(result, "tracking.particle_rmse", COGMAP_FLOAT64, CM_SHAPE(lags + 1));
    if (!learned || !sampled)
        return;
    for (size_t lag = 0; lag <= lags; lag++) {
        learned[lag] = error_at(&self->learned, truth, lag);
        sampled[lag] = error_at(&self->reference, truth, lag);
    }
    cm_result_real(result, "tracking.live_ratio", learned[0] / sampled[0]);
    cm_result_real(result, "tracking.revised_ratio", learned[lags] / sampled[lags]);
    cm_text_printf(&experiment->summary,
                   "RMSE %.3f live and %.3f after %zu steps; %d particles give %.3f and %.3f\n",
                   learned[0], learned[lags], lags, PARTICLES, sampled[0], sampled[lags]);
}

// Follow the first sequence, and decode the belief about each step at a few lags.
static cogmap_status record_densities(cogmap_result *result, const cm_postdiction *self,
                                      cogmap_filter *filter, const cm_sequences *truth,
                                      cogmap_error *error)
{
    const int64_t lags[SHOWN_LAGS] = {0, (int64_t)cm_divide_up(self->lags, 4), (int64_t)self->lags};
    cm_result_copy(result, "tracking.lags", lags, COGMAP_INT64, CM_SHAPE(SHOWN_LAGS));
    cm_result_copy(result, "tracking.pixels", truth->observations, COGMAP_FLOAT64,
                   CM_SHAPE(SHOWN_STEPS, CM_SYSTEM_PIXELS));
    cm_result_copy(result, "tracking.states", truth->states, COGMAP_FLOAT64,
                   CM_SHAPE(SHOWN_STEPS, truth->sizes.state));
    double *densities = cm_result_array(result, "tracking.densities", COGMAP_FLOAT64,
                                        CM_SHAPE(SHOWN_LAGS, SHOWN_STEPS, BINS));
    CM_TRY(cm_arena_check(&result->object.arena, error));
    for (size_t t = 0; t < SHOWN_STEPS + self->lags; t++) {
        CM_TRY(cogmap_filter_step(filter, cm_observation_of(truth, t), CM_SYSTEM_PIXELS, error));
        for (size_t i = 0; i < SHOWN_LAGS; i++) {
            const size_t lag = (size_t)lags[i];
            if (t >= lag && t - lag < SHOWN_STEPS)
                CM_TRY(cogmap_filter_density(filter, lags[i], 0, -EDGE, EDGE,
                                             densities + (i * SHOWN_STEPS + t - lag) * BINS, BINS,
                                             error));
        }
    }
    return COGMAP_OK;
}

static cogmap_status test(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    cm_postdiction *self = state;
    cm_postdiction_clear(self);
    CM_TRY(cm_system_sample(self->system, NULL, SEQUENCES, STEPS + self->lags, self->seed,
                            &self->samples, error));
    CM_TRY(cm_ddc_infer(self->ddc, &self->samples, false, &self->learned, error));
    CM_TRY(cm_infer_by_particles(self->system, &self->samples, self->lags, PARTICLES, self->seed,
                                 &self->reference, error));

    CM_OWNED cogmap_filter *filter = NULL;
    CM_TRY(cogmap_filter_create(self->ddc, &filter, error));
    CM_TRY(record_densities(experiment->result, self, filter, &self->samples, error));
    record_errors(experiment, self, &self->samples);
    return COGMAP_OK;
}

static cogmap_status plan(cogmap_experiment *experiment, const cm_yaml *root, cogmap_error *error)
{
    (void)root;
    return cm_postdiction_plan(experiment, "tracking", 2, test, error);
}

const cm_experiment_kind cm_tracking_kind = {"tracking", NULL, plan};
