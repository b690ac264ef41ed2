#include "experiment/parts.h"

#include <string.h>

enum {
    FITTING_STRETCH = 100, // frames
    WALK_TRACK = 1500,     // more frames than this would hide the world beneath them
    VIEWS = 9,
};

static void copy_rows(void *to, size_t to_row, const void *from, cm_range rows, size_t row_size)
{
    if (from)
        memcpy((char *)to + to_row * row_size, (const char *)from + rows.begin * row_size,
               (rows.end - rows.begin) * row_size);
}

static void copy_episode(cogmap_dataset *to, size_t episode, size_t at, const cogmap_dataset *from,
                         cm_range frames)
{
    to->episode_starts[episode] = (int64_t)at;
    copy_rows(to->frames, at, from->frames, frames, cm_dataset_frame_size(from));
    copy_rows(to->poses, at, from->poses, frames, 3 * sizeof(double));
    copy_rows(to->odometry, at, from->odometry, frames, 3 * sizeof(double));
    copy_rows(to->compass, at, from->compass, frames, sizeof(double));
    copy_rows(to->times, at, from->times, frames, sizeof(int64_t));
    if (to->odometry)
        memset(to->odometry + 3 * at, 0, 3 * sizeof(double));
}

// Measure the excerpt, and fill it too unless it is NULL.
static cm_dataset_layout gather(const cogmap_dataset *whole, const cm_range *stretches,
                                size_t count, cogmap_dataset *excerpt)
{
    cm_dataset_layout layout = {.height = whole->height,
                                .width = whole->width,
                                .has_poses = whole->poses,
                                .has_odometry = whole->odometry,
                                .has_compass = whole->compass};
    for (const cm_range *stretch = stretches; stretch < stretches + count; stretch++) {
        for (size_t i = 0; i < whole->episode_count; i++) {
            const cm_range episode = cm_dataset_episode(whole, i);
            const cm_range shared = {CM_MAX(episode.begin, stretch->begin),
                                     CM_MIN(episode.end, stretch->end)};
            if (shared.begin >= shared.end)
                continue;
            if (excerpt)
                copy_episode(excerpt, layout.episode_count, layout.count, whole, shared);
            layout.episode_count++;
            layout.count += shared.end - shared.begin;
        }
    }
    return layout;
}

cogmap_status cm_excerpt(const cogmap_dataset *whole, const cm_range *stretches, size_t count,
                         cogmap_dataset **excerpt, cogmap_error *error)
{
    const cm_dataset_layout layout = gather(whole, stretches, count, NULL);
    cogmap_dataset *self;
    CM_TRY(cm_dataset_create(&layout, &self, error));
    gather(whole, stretches, count, self);
    cm_dataset_inherit(self, whole);
    cm_result_merge(self->notes, "", whole->notes);
    return cm_dataset_finish(self, COGMAP_OK, excerpt, error);
}

cogmap_status cm_fit_to_training(const cogmap_experiment *experiment, cm_splits *splits,
                                 cogmap_error *error)
{
    const cogmap_dataset *training = splits->parts[CM_TRAINING];
    const size_t most = (size_t)experiment->params.fit_frames, count = most / FITTING_STRETCH;
    CM_REPLACE(splits->parts[CM_FITTING], training->count <= most ? cm_retain(training) : NULL);
    if (splits->parts[CM_FITTING])
        return COGMAP_OK;

    CM_SCRATCH(arena);
    cm_range *stretches = CM_NEW(arena, cm_range, count);
    if (!stretches)
        return CM_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        const size_t begin = cm_share(training->count, i, count).begin;
        stretches[i] = (cm_range){begin, begin + FITTING_STRETCH};
    }
    return cm_excerpt(training, stretches, count, &splits->parts[CM_FITTING], error);
}

// Whether the agent left by one edge of the world and came in at the other.
static bool wraps_around(const cm_entry *period, const double *from, const double *to)
{
    for (size_t axis = 0; period && axis < 2; axis++) {
        const double length = cm_entry_value(period, axis);
        if (length > 0 && fabs(to[axis] - from[axis]) > length / 2)
            return true;
    }
    return false;
}

// Positions to draw as a line, with NaN wherever it must break.
static void add_track(cogmap_experiment *experiment, const cogmap_dataset *dataset,
                      const char *part)
{
    cogmap_result *result = experiment->result;
    const cm_entry *period = cm_result_find(result, "world.period");
    const size_t frames = period ? CM_MIN(dataset->count, WALK_TRACK) : dataset->count;
    double *track = cm_result_array(result, cm_experiment_format(experiment, "data.%s.track", part),
                                    COGMAP_FLOAT64, CM_SHAPE(frames, 2));
    for (size_t i = 0, episode = 0; track && i < frames; i++) {
        const double *pose = dataset->poses + 3 * i;
        episode += i == cm_dataset_episode(dataset, episode).end;
        const bool breaks = i > 0 && (i == cm_dataset_episode(dataset, episode).begin ||
                                      wraps_around(period, pose - 3, pose));
        track[2 * i] = breaks ? NAN : pose[0];
        track[2 * i + 1] = breaks ? NAN : pose[1];
    }
}

static void add_views(cogmap_result *result, const cogmap_dataset *test)
{
    const size_t size = cm_dataset_frame_size(test);
    uint8_t *views = cm_result_array(result, "data.test.views", COGMAP_UINT8,
                                     CM_SHAPE(VIEWS, test->height, test->width, 3));
    for (size_t i = 0; views && i < VIEWS; i++)
        memcpy(views + i * size, cm_dataset_frame(test, test->count * (2 * i + 1) / VIEWS / 2),
               size);
}

cogmap_status cm_describe_parts(cogmap_experiment *experiment, const cm_splits *splits,
                                cogmap_error *error)
{
    static const char *const names[] = {[CM_TRAINING] = "training",
                                        [CM_VALIDATION] = "validation",
                                        [CM_FITTING] = "fitting",
                                        [CM_TEST] = "test"};
    for (size_t i = 0; i < CM_COUNT(names); i++) {
        const cogmap_dataset *part = splits->parts[i];
        if (!part)
            continue;
        cogmap_result *description;
        CM_TRY(cogmap_dataset_describe(part, &description, error));
        cm_experiment_take(experiment, description, "data.%s", names[i]);
        if (part->poses && (i == CM_TRAINING || i == CM_TEST))
            add_track(experiment, part, names[i]);
    }
    add_views(experiment->result, splits->parts[CM_TEST]);
    return COGMAP_OK;
}
