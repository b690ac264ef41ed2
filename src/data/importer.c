// Filling a data set with the frames of the recordings that were found, a batch at a time.
#include <cogmap/files.h>

#include "data/check.h"
#include "data/recording.h"

static const cm_option import_rows[] = {
    CM_TEXT_OPTION(
        cm_import_params, poses, "",
        "The pose table: a name within each recording, a path, or none. By default it is "
        "looked for."),
    CM_TEXT_OPTION(
        cm_import_params, odometry, "",
        "The same for odometry, as steps or as poses. It applies to a saved data set too."),
    CM_TEXT_OPTION(cm_import_params, frames, "",
                   "The folder of images within each recording, or the array of frames in a .npz "
                   "file. By default it is looked for."),
    CM_CHOICE_OPTION(cm_import_params, match, "auto", "auto|order|time",
                     "Auto pairs frames with rows by file name, time, frame number or order: the "
                     "first that both have. Time accepts a match by time however few it pairs."),
    CM_INT_OPTION(cm_import_params, frame_offset, 0, -1e15, 1e15,
                  "Added to a table's frame numbers to give the images': 1 if it counts from 0 and "
                  "they from 1."),
    CM_REAL_OPTION(cm_import_params, time_offset, 0, -9e9, 9e9,
                   "Seconds added to the tables' times to give the frames'."),
    CM_REAL_OPTION(cm_import_params, tolerance, 0.02, 0, 1e6,
                   "Seconds by which a frame and its pose may differ."),
    CM_REAL_OPTION(cm_import_params, interpolate, 0, 0, 1e6,
                   "Interpolate between poses that are at most this many seconds apart."),
    CM_BOOL_OPTION(cm_import_params, skip_missing, false,
                   "Leave out a log's rows whose image is missing, rather than stop."),
};
const cm_option_table cm_import_options = CM_OPTION_TABLE("import", import_rows);

struct cogmap_importer {
    cm_object object;
    cm_import_plan plan;
    const cogmap_dataset **parts; // each recording's records
    size_t height, width;
    cm_mapping *frames;
    int64_t *times;        // that readers gave
    size_t done, capacity; // frames of all recordings
    size_t expected;
    size_t recording, first; // the one being read, and its first frame
    cm_reader *reader;
    bool has_ended; // that reader
    cogmap_dataset *dataset;
};

CM_DEFINE_HANDLE(importer);

static void destroy(void *object)
{
    cogmap_importer *self = object;
    cm_release(self->reader);
    for (size_t i = 0; i < self->plan.count; i++)
        cm_release(self->plan.recordings[i].records);
    cm_release(self->frames);
    cm_release(self->dataset);
    cm_release(self->plan.context);
}

static cogmap_status make_room(cogmap_importer *self, size_t capacity, cogmap_error *error)
{
    const size_t frame_size = self->height * self->width * 3;
    int64_t *times = CM_NEW(self->plan.arena, int64_t, capacity);
    cm_mapping *frames;
    if (!times)
        return CM_OUT_OF_MEMORY(error);
    CM_TRY(cm_scratch_create(cm_times(capacity, frame_size), &frames, error));
    if (self->done) {
        memcpy(frames->data, self->frames->data, self->done * frame_size);
        memcpy(times, self->times, self->done * sizeof *times);
    }
    cm_release(self->frames);
    self->frames = frames, self->times = times, self->capacity = capacity;
    return COGMAP_OK;
}

static cogmap_status size_frames(cogmap_importer *self, const cogmap_config *config,
                                 cogmap_error *error)
{
    const cm_import_plan *plan = &self->plan;
    size_t spare = 0; // for counts that are guesses, so that the frames seldom have to move
    self->parts = cm_arena_alloc(plan->arena, plan->count, sizeof(void *));
    CM_TRY(cm_arena_check(plan->arena, error));
    for (size_t i = 0; i < plan->count; i++) {
        self->parts[i] = plan->recordings[i].records;
        self->expected += plan->recordings[i].frames.count;
        spare += self->parts[i] ? 0 : 64;
    }
    CM_TRY(
        cm_joint_frame_size(config, self->parts, plan->count, &self->height, &self->width, error));
    const cogmap_dataset *only =
        plan->count == 1 && !plan->recordings->log_count && !plan->table.origin.count
            ? self->parts[0]
            : NULL;
    if (!only || !only->frames || only->height != self->height || only->width != self->width)
        return make_room(self, self->expected + spare, error);
    self->dataset = cm_retain(only);
    self->done = only->count;
    return COGMAP_OK;
}

static cogmap_status prepare(cogmap_importer *self, const cogmap_config *config,
                             const char *const *paths, size_t count, cogmap_error *error)
{
    cm_import_plan *plan = &self->plan;
    cm_config_read(config, NULL, &cm_import_options, &plan->import);
    plan->import.frame_offset_is_stated = cogmap_config_get(config, "import.frame_offset");
    plan->table = cm_table_conventions(config);
    for (size_t i = 0; i < count; i++) {
        const char *path = cm_arena_string(plan->arena, paths[i]);
        CM_TRY(cm_arena_check(plan->arena, error));
        CM_TRY(cm_plan_path(plan, path, error));
    }
    return size_frames(self, config, error);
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

static cogmap_status read_batch(cogmap_importer *self, const cm_recording *recording,
                                cogmap_error *error)
{
    if (!self->reader)
        CM_TRY(cm_recording_open(&self->plan, recording, &self->reader, error));
    if (self->done == self->capacity)
        CM_TRY(make_room(self, 2 * self->capacity, error));
    cm_frame_batch batch = {.rgb = self->frames->data + self->done * self->height * self->width * 3,
                            .times = self->times + self->done,
                            .capacity = self->capacity - self->done,
                            .height = self->height,
                            .width = self->width};
    CM_TRY(self->reader->next(self->reader, &batch, error));
    self->done += batch.count;
    self->has_ended = batch.is_last;
    return COGMAP_OK;
}

static cogmap_status close_recording(cogmap_importer *self, cm_recording *recording,
                                     cogmap_error *error)
{
    const size_t count = self->done - self->first;
    if (!recording->records) {
        self->expected += count - recording->frames.count;
        recording->frames.count = count;
        recording->frames.times = self->reader->has_times ? self->times + self->first : NULL;
        CM_TRY(cm_match_logs(recording, &self->plan.import, error));
    }
    if (count != recording->records->count)
        return CM_FAIL(error, COGMAP_ERROR_FILE, "%s: changed while it was being imported",
                       recording->frames.source);
    const uint8_t *first = self->frames->data + self->first * self->height * self->width * 3;
    if (recording->log_count)
        CM_TRY(cm_check_agreement(
            self->plan.context, recording->records, cm_rgb_frame(first, self->height, self->width),
            recording->reading,
            recording->pose_source ? recording->pose_source
                                   : recording->logs[recording->log_count - 1].path,
            COGMAP_ERROR_FORMAT, error));
    cm_release(self->reader);
    self->reader = NULL, self->has_ended = false, self->first = self->done;
    self->parts[self->recording++] = recording->records;
    return COGMAP_OK;
}

// Saved data sets have origins of their own, which a stated one replaces.
static void move_origin(cogmap_dataset *dataset, const cm_list *stated)
{
    if (stated->count != 2 || !cm_geodetic_is_known(dataset->origin))
        return;
    const cm_geodetic origin = {stated->values[0], stated->values[1]};
    for (size_t i = 0; dataset->poses && i < dataset->count; i++)
        cm_pose_store(cm_pose_rebase(cm_dataset_pose(dataset, i), dataset->origin, origin),
                      &dataset->poses[3 * i]);
    dataset->origin = origin;
}

cogmap_status cogmap_importer_step(cogmap_importer *importer, cogmap_error *error)
{
    CM_REQUIRE(importer, error);
    const cm_import_plan *plan = &importer->plan;
    if (importer->dataset)
        return COGMAP_OK;
    if (importer->recording < plan->count && !importer->has_ended)
        CM_TRY(read_batch(importer, &plan->recordings[importer->recording], error));
    if (importer->has_ended)
        CM_TRY(close_recording(importer, &plan->recordings[importer->recording], error));
    if (importer->recording < plan->count)
        return COGMAP_OK;
    CM_TRY(cm_dataset_join_records(importer->parts, plan->count, importer->frames, importer->height,
                                   importer->width, &importer->dataset, error));
    move_origin(importer->dataset, &plan->table.origin);
    return COGMAP_OK;
}

int32_t cogmap_importer_done(const cogmap_importer *importer)
{
    return !importer || importer->dataset;
}

void cogmap_importer_progress(const cogmap_importer *importer, int64_t *frames,
                              int64_t *total_frames)
{
    if (frames)
        *frames = importer ? (int64_t)importer->done : 0;
    if (total_frames)
        *total_frames = importer ? (int64_t)CM_MAX(importer->expected, importer->done) : 0;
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
