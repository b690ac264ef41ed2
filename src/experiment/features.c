#include "experiment/features.h"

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

// Add a grid into one of `depth` slots of each cell of a grid that is `pool` times coarser.
static void add_to_stack(const cm_encoding *self, size_t frame, size_t pool, size_t depth,
                         size_t slot, float *stack)
{
    const float *grid = self->values + frame * self->height * self->width * self->units;
    for (size_t y = 0; y < self->height; y++) {
        for (size_t x = 0; x < self->width; x++, grid += self->units) {
            const size_t cell = y / pool * cm_divide_up(self->width, pool) + x / pool;
            for (size_t unit = 0; unit < self->units; unit++)
                stack[(cell * depth + slot) * self->units + unit] += grid[unit];
        }
    }
}

// Each cell gets its recent past. The cells are laid in one row, for which the decoder's first
// layer is 1 x 1: with so many channels, 3 x 3 would take longer than training the model.
static cogmap_status stack(cm_encoding *self, size_t depth, const cogmap_dataset *dataset,
                           cogmap_error *error)
{
    size_t pool = 1, cells = self->height * self->width;
    while (cells > 1 && cells * depth * self->units > MOST_STACKED_VALUES) {
        pool *= 2;
        cells = cm_divide_up(self->height, pool) * cm_divide_up(self->width, pool);
    }
    const size_t size = cells * depth * self->units;
    float *stacks = CM_NEW(&self->object.arena, float, cm_times(dataset->count, size));
    CM_TRY(cm_arena_check(&self->object.arena, error));
    for (size_t frame = 0; frame < dataset->count; frame++) {
        const size_t past = frame - (size_t)dataset->episode_starts[self->episodes[frame]];
        for (size_t lag = 0; lag < depth; lag++)
            add_to_stack(self, frame - CM_MIN(lag, past), pool, depth, lag, stacks + frame * size);
    }
    self->values = stacks;
    self->height = 1, self->width = cells, self->units *= depth;
    return COGMAP_OK;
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
    for (size_t frame = 0, episode = 0; frame < dataset->count; frame++) {
        episode += frame == cm_dataset_episode(dataset, episode).end;
        self->episodes[frame] = (int64_t)episode;
    }
    CM_TRY(fill(self, experiment, representation, dataset, as_grids, error));
    if (self->control) {
        const cm_entry *only = self->control->entries;
        self->values = only->data;
        self->height = self->width = 1, self->units = only->shape[1];
    }
    *features = cm_retain(self);
    return COGMAP_OK;
}
