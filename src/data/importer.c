// Filling a data set with the frames of the recordings that were found, a batch at a time.
#include <cogmap/files.h>

#include "data/camera.h"
#include "data/frame_array.h"
#include "data/recording.h"
#include "io/image.h"

enum {
    IMAGES_A_THREAD = 64, // in a step
    ARRAY_BYTES_A_STEP = 64 << 20
};

static const cm_option import_rows[] = {
    CM_TEXT_OPTION(
        cm_import_params, poses, "",
        "The pose table: a name within each recording, a path, or none. By default it is "
        "looked for."),
    CM_TEXT_OPTION(cm_import_params, frames, "",
                   "The array of frames in a .npz file. By default it is looked for."),
    CM_CHOICE_OPTION(cm_import_params, match, "auto", "auto|order",
                     "Auto pairs frames with rows by file name, time, frame number or order: the "
                     "first that both have."),
    CM_REAL_OPTION(cm_import_params, tolerance, 0.02, 0, 1e6,
                   "Seconds by which a frame and its pose may differ."),
    CM_REAL_OPTION(cm_import_params, interpolate, 0, 0, 1e6,
                   "Interpolate between poses that are at most this many seconds apart."),
    CM_BOOL_OPTION(cm_import_params, skip_missing, false,
                   "Leave out a log's rows whose image is missing, rather than stop."),
};
const cm_option_table cm_import_options = CM_OPTION_TABLE("import", import_rows);

typedef struct {
    cm_image_reader reader;
    size_t failed_frame; // the first of this step, if `error` has a status
    cogmap_error error;
} worker_state;

struct cogmap_importer {
    cm_object object;
    cm_import_plan plan;
    cogmap_dataset *dataset;
    worker_state *workers;
    size_t recording, frame; // the next to import, and the next within it
    size_t done;             // frames of all recordings
    cm_mapping *array;       // the present recording's frames, if they are in one
    cm_frame first;          // of those
};

CM_DEFINE_HANDLE(importer);

static void destroy(void *object)
{
    cogmap_importer *self = object;
    for (size_t i = 0; self->workers && i < self->plan.context->threads; i++)
        cm_image_reader_free(&self->workers[i].reader);
    for (size_t i = 0; i < self->plan.count; i++)
        cm_release(self->plan.recordings[i].records);
    cm_release(self->array);
    cm_release(self->dataset);
    cm_release(self->plan.context);
}

static cogmap_status create_dataset(cogmap_importer *self, const cogmap_config *config,
                                    cogmap_error *error)
{
    const cm_import_plan *plan = &self->plan;
    const cogmap_dataset **parts = cm_arena_alloc(plan->arena, plan->count, sizeof(void *));
    CM_TRY(cm_arena_check(plan->arena, error));
    for (size_t i = 0; i < plan->count; i++)
        parts[i] = plan->recordings[i].records;
    size_t height, width;
    CM_TRY(cm_joint_frame_size(config, parts, plan->count, &height, &width, error));
    const cogmap_dataset *first = plan->recordings[0].records;
    if (plan->count > 1 || !first->frames || first->height != height || first->width != width)
        return cm_dataset_join_records(parts, plan->count, height, width, &self->dataset, error);

    self->dataset = cm_retain(first);
    self->done = first->count;
    return COGMAP_OK;
}

static cogmap_status prepare(cogmap_importer *self, const cogmap_config *config,
                             const char *const *paths, size_t count, cogmap_error *error)
{
    cm_import_plan *plan = &self->plan;
    cm_config_read(config, NULL, &cm_import_options, &plan->import);
    cm_config_read(config, NULL, &cm_table_options, &plan->table);
    self->workers = CM_NEW(plan->arena, worker_state, plan->context->threads);
    for (size_t i = 0; i < count; i++) {
        const char *path = cm_arena_string(plan->arena, paths[i]);
        CM_TRY(cm_arena_check(plan->arena, error));
        CM_TRY(cm_plan_path(plan, path, error));
    }
    return create_dataset(self, config, error);
}

cogmap_status cogmap_importer_create(cogmap_context *context, const cogmap_config *config,
                                     const char *const *paths, size_t count,
                                     cogmap_importer **importer, cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(importer, error);
    if (!count)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "there are no recordings to import");
    CM_REQUIRE(paths, error);
    for (size_t i = 0; i < count; i++)
        CM_REQUIRE(paths[i], error);
    cogmap_importer *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->plan.context = cm_retain(context);
    self->plan.arena = &self->object.arena;
    const cogmap_status status = prepare(self, config, paths, count, error);
    return CM_DELIVER(status, self, importer);
}

static void import_image(void *state, size_t index, size_t worker)
{
    const cogmap_importer *self = state;
    const cogmap_dataset *dataset = self->dataset;
    const cogmap_context *context = self->plan.context;
    const char *path = self->plan.recordings[self->recording].images[self->frame + index];
    worker_state *own = &self->workers[worker];
    cm_decoded_image image;
    cogmap_error error;
    if (cm_check_cancelled(context, &error) == COGMAP_OK &&
        cm_image_read(&own->reader, path, dataset->height, dataset->width, &image, &error) ==
            COGMAP_OK) {
        const cm_frame frame = cm_rgb_frame(image.pixels, image.height, image.width);
        cm_resize(context->isa, &frame, cm_dataset_frame(dataset, self->done + index),
                  dataset->height, dataset->width);
    } else if (!own->error.status || index < own->failed_frame) {
        own->error = error;
        own->failed_frame = index;
    }
}

// Reports the earliest failure, whichever thread met it.
static cogmap_status import_images(cogmap_importer *self, size_t *count, cogmap_error *error)
{
    const size_t threads = self->plan.context->threads;
    *count = CM_MIN(*count, IMAGES_A_THREAD * threads);
    for (size_t i = 0; i < threads; i++)
        self->workers[i].error.status = COGMAP_OK;
    cm_parallel_for(self->plan.context, *count, import_image, self);

    const worker_state *earliest = NULL;
    for (const worker_state *worker = self->workers; worker < self->workers + threads; worker++)
        if (worker->error.status && (!earliest || worker->failed_frame < earliest->failed_frame))
            earliest = worker;
    return earliest ? CM_FAIL(error, earliest->error.status, "%s", earliest->error.message)
                    : COGMAP_OK;
}

static cogmap_status load_array(cogmap_importer *self, const cm_recording *recording,
                                cogmap_error *error)
{
    cm_array_file *file;
    const cm_stored_array *stored;
    CM_TRY(cm_array_file_open(recording->array_path, &file, error));
    cogmap_status status = cm_find_frame_array(file, self->plan.import.frames, &stored, error);
    if (status == COGMAP_OK && stored->layout.array.shape[0] != recording->records->count)
        status = CM_FAIL(error, COGMAP_ERROR_FILE, "%s: changed while it was being imported",
                         file->path);
    if (status == COGMAP_OK)
        status = cm_read_frame_array(file, stored, &self->first, &self->array, error);
    cm_release(file);
    return status;
}

static cogmap_status import_array(cogmap_importer *self, const cm_recording *recording,
                                  size_t *count, cogmap_error *error)
{
    const cogmap_dataset *saved = recording->records, *dataset = self->dataset;
    if (recording->array_path && !self->array)
        CM_TRY(load_array(self, recording, error));
    cm_frame next = recording->array_path
                        ? self->first
                        : cm_rgb_frame(saved->frames, saved->height, saved->width);
    const size_t frame_size = next.height * next.stride;
    next.pixels += self->frame * frame_size;
    *count = CM_MIN(*count, ARRAY_BYTES_A_STEP / frame_size + self->plan.context->threads);
    return cm_resize_frames(self->plan.context, &next, *count,
                            cm_dataset_frame(dataset, self->done), dataset->height, dataset->width,
                            error);
}

cogmap_status cogmap_importer_step(cogmap_importer *importer, cogmap_error *error)
{
    CM_REQUIRE(importer, error);
    if (cogmap_importer_done(importer))
        return COGMAP_OK;
    const cm_recording *recording = &importer->plan.recordings[importer->recording];
    size_t count = recording->records->count - importer->frame;
    CM_TRY(recording->images ? import_images(importer, &count, error)
                             : import_array(importer, recording, &count, error));
    importer->done += count;
    importer->frame += count;
    if (importer->frame == recording->records->count) {
        cm_release(importer->array);
        importer->array = NULL;
        importer->recording++;
        importer->frame = 0;
    }
    return COGMAP_OK;
}

int32_t cogmap_importer_done(const cogmap_importer *importer)
{
    return !importer || importer->done == importer->dataset->count;
}

void cogmap_importer_progress(const cogmap_importer *importer, int64_t *frames,
                              int64_t *total_frames)
{
    if (frames)
        *frames = importer ? (int64_t)importer->done : 0;
    if (total_frames)
        *total_frames = importer ? (int64_t)importer->dataset->count : 0;
}

cogmap_status cogmap_importer_finish(cogmap_importer *importer, cogmap_dataset **dataset,
                                     cogmap_error *error)
{
    CM_REQUIRE(importer, error);
    CM_REQUIRE(dataset, error);
    while (!cogmap_importer_done(importer))
        CM_TRY(cogmap_importer_step(importer, error));
    *dataset = cm_retain(importer->dataset);
    return COGMAP_OK;
}

cogmap_status cogmap_dataset_import(cogmap_context *context, const cogmap_config *config,
                                    const char *const *paths, size_t count,
                                    cogmap_dataset **dataset, cogmap_error *error)
{
    CM_REQUIRE(dataset, error);
    cogmap_importer *importer;
    CM_TRY(cogmap_importer_create(context, config, paths, count, &importer, error));
    const cogmap_status status = cogmap_importer_finish(importer, dataset, error);
    cogmap_importer_release(importer);
    return status;
}
