// Saving and loading a DDC, and a filter's state.
#include <string.h>
#include <zlib.h>

#include "ddc/filter.h"
#include "io/safetensors.h"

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
    for (const cm_ddc_array *array = ddc->arrays; array < ddc->arrays + ddc->array_count; array++)
        cm_put_tensor(*file, array->name, array->data, array->type,
                      CM_SHAPE(array->rows, array->columns));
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

// Copy a tensor, but only if all of it is finite.
static cogmap_status load_array(cm_section file, const cm_ddc_array *array, cogmap_error *error)
{
    cm_entry entry = {.type = array->type, .count = array->rows * array->columns};
    CM_TRY(cm_get_tensor(file, array->name, &entry.data, array->type,
                         CM_SHAPE(array->rows, array->columns), error));
    for (size_t i = 0; i < entry.count; i++)
        if (!isfinite(cm_entry_value(&entry, i)))
            return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: %s is not finite",
                           cm_container_name(file), array->name);
    if (entry.count)
        memcpy(array->data, entry.data, entry.count * cm_type_size(array->type));
    return COGMAP_OK;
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
    for (size_t i = 0; i < self->array_count; i++)
        CM_TRY(load_array(file, &self->arrays[i], error));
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
    const cm_update *update = &ddc->observed;
    return (int64_t)crc32_z(0, (const Bytef *)update->weights,
                            update->terms * update->width * sizeof(float));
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
    cm_put_tensor(file, "beliefs", filter->beliefs, COGMAP_FLOAT32,
                  CM_SHAPE(filter->slots, filter->ddc->belief_width));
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
    const cm_ddc_array beliefs = {"beliefs", filter->beliefs, COGMAP_FLOAT32, filter->slots,
                                  filter->ddc->belief_width};
    CM_TRY(load_array(file, &beliefs, error));
    filter->steps = steps;
    filter->newest = (size_t)newest;
    filter->random = random;
    return COGMAP_OK;
}
