#include "experiment/features.h"

#include "analysis/controls.h"

enum {
    PIXEL_SIDE = 16,
    PATCH_FRAME_SIDE = 32,
    PATCH_SIDE = 8,
    MOST_STACKED_VALUES = 8192, // a frame; the paper's own latent has this many
};

static void destroy(void *object)
{
    cm_release(((cm_encoding *)object)->control);
}

bool cm_has_grids(const cm_representation *representation)
{
    const cm_value *latent = representation->listed->model->network.latent;
    return representation->role <= CM_STACKED && latent->height * latent->width > 1;
}

static cogmap_status encode(cm_encoding *self, cogmap_model *model, const cogmap_dataset *dataset,
                            bool as_grids, cogmap_error *error)
{
    const cm_value *latent = model->network.latent;
    self->height = as_grids ? latent->height : 1;
    self->width = as_grids ? latent->width : 1;
    self->units = latent->channels;
    const size_t count = cm_times(dataset->count, self->height * self->width * self->units);
    float *values = CM_NEW(&self->object.arena, float, count);
    self->values = values;
    CM_TRY(cm_arena_check(&self->object.arena, error));
    return (as_grids ? cogmap_model_encode_grids : cogmap_model_encode)(model, dataset, values,
                                                                        count, error);
}

// Sum each block of 2 x 2 cells.
static cogmap_status pool(cm_encoding *self, size_t frames, cogmap_error *error)
{
    const size_t height = cm_divide_up(self->height, 2), width = cm_divide_up(self->width, 2);
    float *sums = CM_NEW(&self->object.arena, float, frames *height *width * self->units);
    CM_TRY(cm_arena_check(&self->object.arena, error));
    const float *value = self->values;
    for (size_t frame = 0; frame < frames; frame++)
        for (size_t y = 0; y < self->height; y++)
            for (size_t x = 0; x < self->width; x++)
                for (size_t unit = 0; unit < self->units; unit++)
                    sums[((frame * height + y / 2) * width + x / 2) * self->units + unit] +=
                        *value++;
    self->values = sums, self->height = height, self->width = width;
    return COGMAP_OK;
}

// Each cell gets its recent past. The cells are laid in one row, for which the decoder's first
// layer is 1 x 1: with so many channels, 3 x 3 would take longer than training the model.
static cogmap_status stack(cm_encoding *self, size_t depth, const cogmap_dataset *dataset,
                           cogmap_error *error)
{
    while (self->height * self->width > CM_MAX(1, MOST_STACKED_VALUES / (depth * self->units)))
        CM_TRY(pool(self, dataset->count, error));
    self->width *= self->height, self->height = 1;
    return cm_stack_grids(self->values, dataset->count, self->width, self->units, self->episodes,
                          depth, &self->control, error);
}

static cogmap_status fill(cm_encoding *self, const cogmap_experiment *experiment,
                          const cm_representation *representation, const cogmap_dataset *dataset,
                          bool as_grids, cogmap_error *error)
{
    const cm_listed_model *listed = representation->listed;
    const cm_role role = representation->role;
    if (role <= CM_SHUFFLED)
        CM_TRY(encode(self, role == CM_UNTRAINED ? listed->untrained : listed->model, dataset,
                      as_grids, error));
    if (role == CM_STACKED)
        return stack(self, (size_t)experiment->params.stack, dataset, error);
    if (role == CM_SHUFFLED)
        return cogmap_control_shuffle(listed->config, self->values, dataset->count, self->units,
                                      &self->control, error);
    if (role == CM_PIXELS)
        return cogmap_control_pixels(experiment->context, dataset, PIXEL_SIDE, &self->control,
                                     error);
    if (role == CM_PATCHES)
        return cogmap_control_patches(experiment->context, dataset, PATCH_FRAME_SIDE, PATCH_SIDE,
                                      &self->control, error);
    return COGMAP_OK;
}

cogmap_status cm_encoding_of(const cogmap_experiment *experiment,
                             const cm_representation *representation, const cogmap_dataset *dataset,
                             bool as_grids, cm_encoding **features, cogmap_error *error)
{
    CM_OWNED cm_encoding *self = cm_object_create(sizeof *self, destroy);
    if (!self || !(self->episodes = CM_NEW(&self->object.arena, int64_t, dataset->count)))
        return CM_OUT_OF_MEMORY(error);
    cm_dataset_number_episodes(dataset, self->episodes);
    self->height = self->width = 1;
    CM_TRY(fill(self, experiment, representation, dataset, as_grids, error));
    if (self->control) {
        const cm_entry *only = self->control->entries;
        self->values = only->data;
        self->units = only->shape[1] / self->width;
    }
    *features = cm_retain(self);
    return COGMAP_OK;
}
