#include "experiment/postdiction.h"

#include "ddc/fit.h"

static void destroy(void *object)
{
    cm_postdiction *self = object;
    cm_postdiction_clear(self);
    cm_release(self->ddc);
    cm_release(self->system);
}

static cogmap_status fit(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    cm_postdiction *self = state;
    cm_ddc_params params = cm_ddc_params_read(experiment->config);
    if (params.update == CM_UPDATE_AUTO) // these experiments are the poster's, and so is their form
        params.update = CM_UPDATE_BILINEAR;
    if (!self->ddc)
        CM_TRY(cm_ddc_fit_system(self->system, &params, self->seed, &self->ddc, error));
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
    cm_postdiction *self = experiment->state = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->lags = (size_t)params.lags;
    self->seed = cm_config_seed(experiment->config);
    self->output = cm_experiment_output(experiment, "ddc.safetensors");
    cm_experiment_add_stage(experiment, fit, self, "Fitting the DDC");
    cm_experiment_add_stage(experiment, test, self, "Testing the DDC");
    CM_TRY(cogmap_system_create(experiment->context, system, &self->system, error));
    return cm_ddc_params_check(&params, self->system->sizes, error);
}

void cm_postdiction_clear(cm_postdiction *self)
{
    cm_release(self->samples.owner);
    cm_release(self->learned.owner);
    cm_release(self->reference.owner);
    self->samples.owner = self->learned.owner = self->reference.owner = NULL;
}
