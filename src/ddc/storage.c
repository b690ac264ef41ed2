// Saving and loading a DDC, and a filter's state.
#include <string.h>
#include <zlib.h>

#include "ddc/filter.h"

#define DDC_KIND "ddc"
#define STATE_KIND "filter_state"

static cogmap_status pack(const cogmap_ddc *ddc, cm_section *file, cogmap_error *error)
{
    CM_TRY(cm_container_create(DDC_KIND, file, error));
    cm_put_options(*file, &cm_ddc_options, &ddc->params);
    cm_put_integer(*file, "seed", (int64_t)ddc->seed);
    cm_put_integer(*file, "state_size", (int64_t)ddc->sizes.state);
    cm_put_integer(*file, "observation_size", (int64_t)ddc->sizes.observation);
    cm_put_integer(*file, "control_size", (int64_t)ddc->sizes.control);
    cm_put_integer(*file, "function_size", (int64_t)ddc->sizes.function);
    cogmap_ddc copy = *ddc; // as listing its arrays assigns them
    cm_ddc_archive(&copy, &(cm_archive){CM_SAVING, .file = *file});
    return COGMAP_OK;
}

cogmap_status cogmap_ddc_save(const cogmap_ddc *ddc, const char *path, cogmap_error *error)
{
    CM_REQUIRE(ddc, error);
    CM_REQUIRE(path, error);
    cm_section file;
    CM_TRY(pack(ddc, &file, error));
    return cm_container_save(file, NULL, path, error);
}

cogmap_status cogmap_ddc_save_bytes(const cogmap_ddc *ddc, cogmap_result **bytes,
                                    cogmap_error *error)
{
    CM_REQUIRE(ddc, error);
    CM_REQUIRE(bytes, error);
    cm_section file;
    CM_TRY(pack(ddc, &file, error));
    return cm_container_save_bytes(file, bytes, error);
}

// Releases the file.
static cogmap_status unpack(cogmap_context *context, cm_section file, cogmap_ddc **ddc,
                            cogmap_error *error)
{
    CM_OWNED cm_container *container = file.container;
    cm_ddc_params params;
    int64_t seed, state, observation, control, function;
    CM_TRY(cm_get_options(file, &cm_ddc_options, &params, error));
    CM_TRY(cm_get_integer(file, "seed", 0, INT64_MAX, &seed, error));
    CM_TRY(cm_get_integer(file, "state_size", 1, CM_MOST_DDC_SIZE, &state, error));
    CM_TRY(cm_get_integer(file, "observation_size", 1, CM_MOST_DDC_SIZE, &observation, error));
    CM_TRY(cm_get_integer(file, "control_size", 0, CM_MOST_DDC_SIZE, &control, error));
    CM_TRY(cm_get_integer(file, "function_size", 0, CM_MOST_DDC_SIZE, &function, error));
    const cm_step_sizes sizes = {state, observation, control, function};
    CM_OWNED cogmap_ddc *self = NULL;
    const cogmap_status status =
        cm_ddc_create(context, &params, (uint64_t)seed, sizes, &self, error);
    CM_TRY(cm_error_at(error, status, "%s", cm_container_name(file)));
    cm_archive archive = {CM_LOADING, &self->object.arena, file, .error = error};
    cm_ddc_archive(self, &archive);
    CM_TRY(archive.status);
    *ddc = cm_retain(self);
    return COGMAP_OK;
}

cogmap_status cogmap_ddc_load(cogmap_context *context, const char *path, cogmap_ddc **ddc,
                              cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(path, error);
    CM_REQUIRE(ddc, error);
    cm_section file;
    CM_TRY(cm_container_open(NULL, path, DDC_KIND, &file, error));
    return unpack(context, file, ddc, error);
}

cogmap_status cogmap_ddc_load_bytes(cogmap_context *context, const void *bytes, size_t size,
                                    cogmap_ddc **ddc, cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(bytes, error);
    CM_REQUIRE(ddc, error);
    cm_section file;
    CM_TRY(cm_container_open_bytes(bytes, size, DDC_KIND, &file, error));
    return unpack(context, file, ddc, error);
}

// A belief means nothing under other weights, even of the same shape.
static int64_t fingerprint(const cogmap_ddc *ddc)
{
    if (ddc->form == &cm_direct_form)
        return (int64_t)crc32_z(0, (const Bytef *)ddc->direct.observed.weights,
                                ddc->direct.observed.terms * ddc->direct.observed.width *
                                    sizeof(float));
    const size_t errors = cm_lag_count(ddc) * ddc->targets.size;
    return (int64_t)crc32_z(0, (const Bytef *)ddc->held_out_rmse, errors * sizeof(double));
}

cogmap_status cogmap_filter_save_state(const cogmap_filter *filter, cogmap_result **bytes,
                                       cogmap_error *error)
{
    CM_REQUIRE(filter, error);
    CM_REQUIRE(bytes, error);
    cm_section file;
    CM_TRY(cm_container_create(STATE_KIND, &file, error));
    cm_put_integer(file, "ddc", fingerprint(filter->ddc));
    cm_put_integer(file, "steps", filter->steps);
    cm_put_integer(file, "newest", (int64_t)filter->newest);
    cm_put_tensor(file, "random", &filter->random.state, COGMAP_INT64, CM_SHAPE(1));
    cm_put_tensor(file, "beliefs", filter->beliefs, filter->belief_type,
                  CM_SHAPE(filter->slots, filter->belief_width));
    cm_put_integer(file, "gap", filter->gap);
    cm_put_integer(file, "out_of_range", filter->is_out_of_range);
    cm_put_real(file, "widening", filter->widening);
    cm_put_tensor(file, "inputs", filter->inputs, COGMAP_FLOAT64,
                  CM_SHAPE(filter->ddc->inputs.size));
    return cm_container_save_bytes(file, bytes, error);
}

cogmap_status cogmap_filter_restore_state(cogmap_filter *filter, const void *bytes, size_t size,
                                          cogmap_error *error)
{
    CM_REQUIRE(filter, error);
    CM_REQUIRE(bytes, error);
    cm_section file;
    CM_TRY(cm_container_open_bytes(bytes, size, STATE_KIND, &file, error));
    CM_OWNED cm_container *container = file.container;
    int64_t saved_by, steps, newest;
    cm_random random;
    CM_TRY(cm_get_integer(file, "ddc", 0, UINT32_MAX, &saved_by, error));
    if (saved_by != fingerprint(filter->ddc))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "this state was saved by a filter of another DDC; load that DDC first");
    CM_TRY(cm_get_integer(file, "steps", 0, INT64_MAX / 2, &steps, error));
    CM_TRY(cm_get_integer(file, "newest", 0, (int64_t)filter->slots - 1, &newest, error));
    CM_TRY(cm_copy_tensor(file, "random", &random.state, COGMAP_INT64, CM_SHAPE(1), error));
    int64_t gap = 0, is_out_of_range = 0;
    double widening = 0;
    const double *inputs = NULL;
    if (cm_find_text(file, "gap")) { // version 0.1 saved none of these
        CM_TRY(cm_get_integer(file, "gap", 0, steps, &gap, error));
        CM_TRY(cm_get_integer(file, "out_of_range", 0, 1, &is_out_of_range, error));
        CM_TRY(cm_get_real(file, "widening", &widening, error));
        CM_TRY(cm_get_tensor(file, "inputs", &inputs, COGMAP_FLOAT64,
                             CM_SHAPE(filter->ddc->inputs.size), error));
    }
    CM_TRY(cm_copy_finite(file, "beliefs", filter->beliefs, filter->belief_type, filter->slots,
                          filter->belief_width, error));
    filter->missing = 0;
    for (size_t i = 0; i < filter->ddc->inputs.size; i++) {
        filter->inputs[i] = inputs ? inputs[i] : NAN;
        filter->missing += i < filter->ddc->sizes.observation && isnan(filter->inputs[i]);
    }
    filter->gap = gap;
    filter->is_out_of_range = is_out_of_range;
    filter->widening = widening;
    filter->revision += filter->slots;
    filter->steps = steps;
    filter->newest = (size_t)newest;
    filter->random = random;
    return COGMAP_OK;
}
