// The handle: the sizes and arrays that follow from the options, and describing them.
#include "ddc/ddc.h"

#include <string.h>

#include "ddc/belief.h"

CM_DEFINE_HANDLE(ddc);

enum {
    MOST_TERMS = 8192,
    MOST_WEIGHTS = 1 << 27,
    MOST_PROJECTED = 4096, // numbers in an observation; their directions then take minutes to find
    LONG_CODE = 512,       // random memory is made no longer than about this unless asked
    OBSERVATION_UNITS = 16,
    CONTROL_UNITS = 8,
    SPARE_DIRECTIONS = 4 // of the observation, beyond one for each target
};

static void destroy(void *object)
{
    const cogmap_ddc *ddc = object;
    cm_release(ddc->context);
}

static void *add_array(cogmap_ddc *ddc, const char *name, cogmap_type type, size_t rows,
                       size_t columns)
{
    void *data = cm_arena_alloc(&ddc->object.arena, cm_times(rows, columns), cm_type_size(type));
    ddc->arrays[ddc->array_count++] = (cm_ddc_array){name, data, type, rows, columns};
    return data;
}

static void add_scaling(cogmap_ddc *ddc, const char *name, cm_scaling *scaling)
{
    const size_t size = scaling->size;
    double *rows = add_array(ddc, name, COGMAP_FLOAT64, 4, size);
    if (rows)
        *scaling = (cm_scaling){size, rows, rows + size, rows + 2 * size, rows + 3 * size};
}

static void add_features(cogmap_ddc *ddc, const char *name, cm_features *features)
{
    features->weights =
        add_array(ddc, name, COGMAP_FLOAT32, features->inputs + 1, cm_padded(features->units));
}

static void add_arrays(cogmap_ddc *ddc)
{
    cm_code *code = &ddc->code;
    cm_update *observed = &ddc->observed, *unobserved = &ddc->unobserved;
    cm_readouts *readouts = &ddc->readouts;
    const size_t slots = readouts->slots, size = ddc->sizes.state;
    const size_t mixed = ddc->params.memory == CM_MEMORY_RANDOM ? code->size : 0;
    add_scaling(ddc, "targets.scaling", &ddc->targets);
    add_scaling(ddc, "inputs.scaling", &ddc->inputs);
    add_features(ddc, "code.gamma", &code->gamma);
    code->mixing = add_array(ddc, "code.mixing", COGMAP_FLOAT32, mixed, code->width);
    code->low = add_array(ddc, "code.low", COGMAP_FLOAT32, 1, code->width);
    code->high = add_array(ddc, "code.high", COGMAP_FLOAT32, 1, code->width);
    code->prior = add_array(ddc, "code.prior", COGMAP_FLOAT32, 1, ddc->belief_width);
    add_features(ddc, "seeing.projection", &observed->projection);
    add_features(ddc, "seeing.sigma", &observed->sigma);
    observed->weights =
        add_array(ddc, "seeing.weights", COGMAP_FLOAT32, observed->terms, observed->width);
    add_features(ddc, "blind.projection", &unobserved->projection);
    add_features(ddc, "blind.sigma", &unobserved->sigma);
    unobserved->weights =
        add_array(ddc, "blind.weights", COGMAP_FLOAT32, unobserved->terms, unobserved->width);
    readouts->mean_weights = add_array(ddc, "readouts.mean", COGMAP_FLOAT32,
                                       slots * readouts->mean_terms, readouts->mean_width);
    readouts->shape_weights = add_array(ddc, "readouts.shape", COGMAP_FLOAT32,
                                        slots * readouts->shape_terms, readouts->shape_width);
    readouts->variances = add_array(ddc, "readouts.variances", COGMAP_FLOAT64, slots, size);
    readouts->correlations =
        add_array(ddc, "readouts.correlations", COGMAP_FLOAT64, slots * size, size);
    readouts->least_eigenvalues = add_array(ddc, "readouts.leeway", COGMAP_FLOAT64, 1, slots);
    ddc->support = add_array(ddc, "support", COGMAP_FLOAT32, CM_SUPPORT_POINTS, size);
    ddc->held_out_rmse =
        add_array(ddc, "held_out_rmse", COGMAP_FLOAT64, slots - 1, ddc->targets.size);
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

static cm_update plan_update(const cogmap_ddc *ddc, int form, size_t observed, size_t units)
{
    const cm_ddc_params *params = &ddc->params;
    const cm_code *code = &ddc->code;
    const size_t inputs = observed + ddc->sizes.control;
    const size_t directions = CM_MIN(observed, ddc->targets.size + SPARE_DIRECTIONS);
    const size_t projected = params->linear_terms ? directions + ddc->sizes.control : 0;
    const size_t usually_gated = params->memory == CM_MEMORY_DELAY ? code->past : code->present;
    cm_update update = {
        .form = form,
        .projection = {CM_FEATURES_LINEAR, inputs, projected, NULL},
        .sigma = {params->observation_features, projected ? projected : inputs, units, NULL},
        .gated =
            params->gated_units ? CM_MIN((size_t)params->gated_units, code->size) : usually_gated,
        .width = form == CM_UPDATE_FORMAL ? units * (code->width + cm_padded(units)) : code->width,
    };
    update.terms = cm_update_count_terms(code, &update);
    return update;
}

static void plan(cogmap_ddc *ddc)
{
    cm_ddc_params *params = &ddc->params;
    const cm_step_sizes sizes = ddc->sizes;
    const size_t control_units = sizes.control ? CONTROL_UNITS : 0;
    if (params->observation_units == 0)
        params->observation_units = OBSERVATION_UNITS + (int64_t)control_units;
    ddc->targets.size = sizes.state + sizes.function;
    ddc->inputs.size = sizes.observation + sizes.control;
    ddc->code = plan_code(ddc->isa, params, sizes.state, ddc->targets.size);
    ddc->belief_width = cm_padded(ddc->code.size + CM_BELIEF_EXTRAS) + CM_PADDING;
    ddc->observed =
        plan_update(ddc, params->update, sizes.observation, (size_t)params->observation_units);
    const int unobserved_form =
        params->update == CM_UPDATE_FORMAL ? CM_UPDATE_BILINEAR : params->update;
    ddc->unobserved = plan_update(ddc, unobserved_form, 0, control_units);
    ddc->readouts = (cm_readouts){
        .slots = (size_t)(params->ahead + params->lags) + 2,
        .mean_terms = ddc->code.size + CM_BELIEF_EXTRAS,
        .mean_width = cm_padded(ddc->targets.size),
        .shape_terms = ddc->code.size + CM_BELIEF_EXTRAS + 3 * ddc->code.present,
        .shape_width = cm_padded(ddc->code.gamma.units + sizes.state * (sizes.state + 1) / 2),
    };
}

static cogmap_status check_plan(const cogmap_ddc *ddc, cogmap_error *error)
{
    const cm_readouts *readouts = &ddc->readouts;
    const size_t terms =
        CM_MAX(CM_MAX(ddc->observed.terms, ddc->unobserved.terms), readouts->shape_terms);
    if (ddc->code.size < ddc->code.present)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "ddc.code_size is %zu, but must hold the %zu features of one step",
                       ddc->code.size, ddc->code.present);
    if (ddc->params.linear_terms && ddc->sizes.observation > MOST_PROJECTED)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "an observation has %zu numbers, and the limit is %d; shrink it, or set "
                       "ddc.linear_terms=false",
                       ddc->sizes.observation, MOST_PROJECTED);
    if (terms > MOST_TERMS || ddc->observed.terms * ddc->observed.width > MOST_WEIGHTS ||
        readouts->slots * readouts->shape_terms * readouts->shape_width > MOST_WEIGHTS)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "a code of %zu numbers with %zu terms is too large to fit; use a smaller "
                       "state, or lower ddc.lags, ddc.gated_units or ddc.observation_units",
                       ddc->code.size, terms);
    return COGMAP_OK;
}

cogmap_status cm_ddc_create(cogmap_context *context, const cm_ddc_params *params, uint64_t seed,
                            cm_step_sizes sizes, cogmap_ddc **ddc, cogmap_error *error)
{
    CM_TRY(cm_ddc_params_check(params, error));
    CM_TRY(cm_check_step_sizes(sizes, CM_MOST_DDC_SIZE, error));
    cogmap_ddc *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->context = cm_retain(context);
    self->isa = context->isa;
    self->params = *params;
    self->seed = seed;
    self->sizes = sizes;
    plan(self);
    cogmap_status status = check_plan(self, error);
    if (status == COGMAP_OK) {
        add_arrays(self);
        status = cm_arena_check(&self->object.arena, error);
    }
    return CM_DELIVER(status, self, ddc);
}

cogmap_status cm_ddc_copy(const cogmap_ddc *ddc, cogmap_ddc **copy, cogmap_error *error)
{
    CM_TRY(cm_ddc_create(ddc->context, &ddc->params, ddc->seed, ddc->sizes, copy, error));
    for (size_t i = 0; i < ddc->array_count; i++) {
        const cm_ddc_array *array = &ddc->arrays[i];
        memcpy((*copy)->arrays[i].data, array->data,
               array->rows * array->columns * cm_type_size(array->type));
    }
    return COGMAP_OK;
}

void cm_standardize(const cm_scaling *scaling, size_t first, const double *values, size_t count,
                    float *to)
{
    for (size_t i = first; i < first + count; i++) {
        const double value = (values[i - first] - scaling->mean[i]) / scaling->deviation[i];
        // An outlier counts for no more than a value a little beyond any that was learned from.
        const double margin = (scaling->high[i] - scaling->low[i]) / 4;
        to[i] = (float)CM_CLAMP(value, scaling->low[i] - margin, scaling->high[i] + margin);
    }
}

static void describe_errors(const cogmap_ddc *ddc, cogmap_result *result)
{
    const size_t rows = ddc->readouts.slots - 1, size = ddc->targets.size;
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
    cm_result_integer(result, "weights", (int64_t)(ddc->observed.terms * ddc->observed.width));
    describe_errors(ddc, result);
    cm_config_record(&cm_ddc_options, &ddc->params, result);
    return cm_result_finish(result, COGMAP_OK, description, error);
}
