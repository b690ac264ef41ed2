// The handle: the sizes and arrays that follow from the options, and describing them.
#include "ddc/ddc.h"

CM_DEFINE_HANDLE(ddc);

enum {
    LONG_CODE = 512 // random memory is made no longer than about this unless asked
};

static void destroy(void *object)
{
    const cogmap_ddc *ddc = object;
    cm_release(ddc->context);
}

static void archive_scaling(cm_scaling *scaling, const char *part, cm_archive *archive)
{
    const size_t size = scaling->size;
    double *rows = CM_ARCHIVE(archive, part, "scaling", scaling->mean, 4, size);
    if (rows)
        *scaling = (cm_scaling){
            size, rows, rows + size, rows + 2 * size, rows + 3 * size, scaling->is_angle};
}

void cm_ddc_archive(cogmap_ddc *ddc, cm_archive *archive)
{
    cm_code *code = &ddc->code;
    archive_scaling(&ddc->targets, "targets", archive);
    archive_scaling(&ddc->inputs, "inputs", archive);
    CM_ARCHIVE(archive, "code", "gamma", code->gamma.weights, code->gamma.inputs + 1,
               cm_padded(code->gamma.units));
    CM_ARCHIVE(archive, "code", "prior", code->prior, 1, ddc->belief_width);
    CM_ARCHIVE(archive, NULL, "held_out_rmse", ddc->held_out_rmse, cm_lag_count(ddc),
               ddc->targets.size);
    ddc->form->archive(ddc, archive);

    archive->is_optional = ddc->form == &cm_direct_form; // version 0.1 saved none of these
    CM_ARCHIVE(archive, "inputs", "usual", ddc->usual_inputs, ddc->inputs.size, 2);
    cm_calibration_archive(&ddc->calibration, archive);
}

static cm_code plan_code(cm_isa isa, const cm_ddc_params *params, size_t state_size, size_t targets)
{
    const bool is_delay = params->memory == CM_MEMORY_DELAY;
    const size_t units = (size_t)params->state_units;
    cm_code code = {.isa = isa,
                    .is_delay = is_delay,
                    .pairs = (size_t)params->pairs,
                    .gamma = {params->state_features, state_size, units, NULL}};
    code.carried = is_delay || params->linear_terms ? targets : 0;
    code.present = code.carried + units;
    const size_t remembered =
        CM_MIN((size_t)params->lags + 1, cm_divide_up(LONG_CODE, code.present));
    code.past = code.present + (size_t)params->pairs * state_size * units;
    if (is_delay)
        code.size = code.past + (size_t)params->lags * targets;
    else
        code.size = params->code_size ? (size_t)params->code_size : code.present * remembered;
    code.past = is_delay ? code.past : code.size;
    code.width = cm_padded(code.size);
    return code;
}

static cm_scaling plan_scaling(size_t size, const cm_list *angles, cm_arena *arena)
{
    const cm_scaling scaling = {size, .is_angle = CM_NEW(arena, bool, size)};
    for (size_t i = 0; scaling.is_angle && i < angles->count; i++)
        scaling.is_angle[(size_t)angles->values[i]] = true;
    return scaling;
}

cogmap_status cm_ddc_create(cogmap_context *context, const cm_ddc_params *params, uint64_t seed,
                            cm_step_sizes sizes, cogmap_ddc **ddc, cogmap_error *error)
{
    CM_TRY(cm_ddc_params_check(params, sizes, error));
    CM_OWNED cogmap_ddc *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    cm_arena *arena = &self->object.arena;
    self->context = cm_retain(context);
    self->isa = context->isa;
    self->params = *params;
    self->seed = seed;
    self->sizes = sizes;
    self->targets = plan_scaling(sizes.state + sizes.function, &params->state_angles, arena);
    self->inputs =
        plan_scaling(sizes.observation + sizes.control, &params->observation_angles, arena);
    self->code = plan_code(self->isa, params, sizes.state, self->targets.size);
    self->belief_width = cm_padded(self->code.size + CM_BELIEF_EXTRAS) + CM_PADDING;
    self->calibration = (cm_ddc_calibration){.size = sizes.state, .lags = (size_t)params->lags};
    self->form = params->update == CM_UPDATE_SURPRISE   ? &cm_gaussian_form
                 : params->update == CM_UPDATE_DIVISIVE ? &cm_divisive_form
                                                        : &cm_direct_form;
    CM_TRY(cm_arena_check(arena, error));
    CM_TRY(self->form->plan(self, error));
    cm_archive archive = {CM_ALLOCATING, arena, .error = error};
    cm_ddc_archive(self, &archive);
    CM_TRY(archive.status);
    *ddc = cm_retain(self);
    return COGMAP_OK;
}

// The other forms' parts are empty.
static size_t count_weights(const cogmap_ddc *ddc)
{
    const cm_divisive *d = &ddc->divisive;
    return ddc->direct.observed.terms * ddc->direct.observed.width +
           ddc->gaussian.dynamics.mean.weight_count + ddc->gaussian.emission.mean.weight_count +
           d->cells * (d->cells * CM_MAX(d->controls.units, 1) + d->noise.size);
}

static void describe_errors(const cogmap_ddc *ddc, cogmap_result *result)
{
    const size_t rows = cm_lag_count(ddc), size = ddc->targets.size;
    int64_t *lags = cm_result_array(result, "held_out.lags", COGMAP_INT64, CM_SHAPE(rows));
    for (size_t row = 0; lags && row < rows; row++)
        lags[row] = (int64_t)row - ddc->params.ahead;
    cm_result_copy(result, "held_out.rmse", ddc->held_out_rmse, COGMAP_FLOAT64,
                   CM_SHAPE(rows, size));
    double *baseline = cm_result_array(result, "held_out.baseline", COGMAP_FLOAT64, CM_SHAPE(size));
    for (size_t i = 0; baseline && i < size; i++)
        baseline[i] = ddc->targets.low[i] < ddc->targets.high[i] ? ddc->targets.deviation[i] : 0;
}

cogmap_status cogmap_ddc_describe(const cogmap_ddc *ddc, cogmap_result **description,
                                  cogmap_error *error)
{
    CM_REQUIRE(ddc, error);
    CM_REQUIRE(description, error);
    cogmap_result *result;
    CM_TRY(cm_result_create(&result, error));
    cm_describe_step_sizes(ddc->sizes, result);
    cm_result_integer(result, "code_size", (int64_t)ddc->code.size);
    cm_result_integer(result, "lags", ddc->params.lags);
    cm_result_integer(result, "ahead", ddc->params.ahead);
    cm_result_integer(result, "weights", (int64_t)count_weights(ddc));
    describe_errors(ddc, result);
    cm_config_record(&cm_ddc_options, &ddc->params, result);
    return cm_result_finish(result, COGMAP_OK, description, error);
}
