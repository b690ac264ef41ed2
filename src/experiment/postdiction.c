#include "experiment/postdiction.h"

#include "ddc/params.h"

const char *const cm_postdiction_keys[] = {NULL};

static void destroy(void *object)
{
    const cm_postdiction *self = object;
    cm_release(self->reference);
    cm_release(self->learned);
    cm_release(self->samples);
    cm_release(self->ddc);
    cm_release(self->system);
}

static cogmap_status fit(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    cm_postdiction *self = state;
    if (!self->ddc)
        CM_TRY(cogmap_ddc_fit_system(self->system, experiment->config, &self->ddc, error));
    cogmap_result *description;
    CM_TRY(cogmap_ddc_describe(self->ddc, &description, error));
    cm_experiment_take(experiment, description, "ddc");
    return self->output ? cogmap_ddc_save(self->ddc, self->output, error) : COGMAP_OK;
}

cogmap_status cm_postdiction_plan(cogmap_experiment *experiment, const char *system,
                                  size_t least_lags, cm_stage_step *test, cogmap_error *error)
{
    const cm_ddc_params params = cm_ddc_params_read(experiment->config);
    if ((size_t)params.lags < least_lags)
        return CM_FAIL(error, COGMAP_ERROR_OPTION, "%s: the kind %s needs ddc.lags of at least %zu",
                       experiment->path, system, least_lags);
    CM_TRY(cm_ddc_params_check(&params, error));
    cm_postdiction *self = experiment->state = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->lags = (size_t)params.lags;
    self->seed = cm_config_seed(experiment->config);
    self->output = cm_experiment_output(experiment, "ddc.safetensors");
    cm_experiment_add_stage(experiment, fit, self, "Fitting the DDC");
    cm_experiment_add_stage(experiment, test, self, "Testing the DDC");
    return cogmap_system_create(experiment->context, system, &self->system, error);
}

static cogmap_result **emptied(cogmap_result **result)
{
    cm_release(*result);
    *result = NULL;
    return result;
}

cogmap_status cm_postdiction_sample(cm_postdiction *self, size_t count, size_t steps,
                                    cm_sequences *sequences, cogmap_error *error)
{
    CM_TRY(cogmap_system_sample(self->system, count, steps, self->seed, emptied(&self->samples),
                                error));
    *sequences = cm_sequences_of(self->samples);
    return COGMAP_OK;
}

cogmap_status cm_postdiction_infer(cm_postdiction *self, const cm_sequences *sequences,
                                   cogmap_error *error)
{
    return cogmap_ddc_infer(self->ddc, sequences->count, sequences->steps, sequences->observations,
                            sequences->sizes.observation, NULL, 0, 0, emptied(&self->learned),
                            error);
}

cogmap_status cm_postdiction_refer(cm_postdiction *self, const cm_sequences *sequences,
                                   size_t particles, cogmap_error *error)
{
    const size_t size = sequences->sizes.observation;
    if (particles == 0)
        return cogmap_system_infer_exactly(self->system, sequences->count, sequences->steps,
                                           sequences->observations, size, self->lags,
                                           emptied(&self->reference), error);
    return cogmap_system_infer_by_particles(
        self->system, sequences->count, sequences->steps, sequences->observations, size, NULL, 0,
        self->lags, particles, self->seed, emptied(&self->reference), error);
}

const double *cm_belief_at(const cogmap_result *beliefs, const char *name, size_t step, size_t lag)
{
    const cm_entry *entry = cm_result_find(beliefs, name);
    return (const double *)entry->data + (step * entry->shape[2] + lag) * entry->shape[3];
}
