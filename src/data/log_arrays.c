// A log from the arrays of a .npy or .npz file.
#include <strings.h>

#include "data/log.h"
#include "io/path.h"

typedef struct {
    const cm_array_file *file;
    const cm_table_params *params;
    cm_arena *arena;
    cm_log *log;
} array_reader;

// An array with a row for each of the log's, as exact numbers of any type.
typedef struct {
    const char *name; // NULL if the file has none
    size_t width;
    bool is_integer;
    long double *values;
} matrix;

static cogmap_status refuse(const array_reader *self, const char *name, const char *complaint,
                            cogmap_error *error)
{
    return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: \"%.80s\" %s", self->file->path, name,
                   complaint);
}

static cogmap_status load(const array_reader *self, const cm_stored_array *stored, matrix *out,
                          cogmap_error *error)
{
    cm_entry array;
    cm_mapping *storage;
    CM_TRY(cm_array_file_read(self->file, stored, &array, &storage, error));
    *out = (matrix){stored->name, array.rank == 2 ? array.shape[1] : 1, array.type == COGMAP_INT64,
                    CM_NEW(self->arena, long double, array.count)};
    bool is_finite = true;
    for (size_t i = 0; out->values && i < array.count; i++) {
        out->values[i] = out->is_integer ? (long double)((const int64_t *)array.data)[i]
                                         : cm_entry_value(&array, i);
        is_finite &= !isinf(out->values[i]);
    }
    cm_release(storage);
    CM_TRY(cm_arena_check(self->arena, error));
    return is_finite ? COGMAP_OK : refuse(self, stored->name, "holds an infinity", error);
}

// `choice` is an option's value, which if set replaces the usual names.
static cogmap_status find(const array_reader *self, const char *choice, const char *names,
                          size_t min_width, size_t max_width, matrix *out, cogmap_error *error)
{
    *out = (matrix){0};
    const cm_stored_array *stored = cm_array_file_find(self->file, *choice ? choice : names);
    if (!stored)
        return !*choice || strcasecmp(choice, "none") == 0
                   ? COGMAP_OK
                   : refuse(self, choice, "is not among its arrays", error);
    const cm_entry *array = &stored->layout.array;
    const size_t width = array->rank == 2 ? array->shape[1] : 1, rows = self->log->count;
    if (array->rank < 1 || array->rank > 2 || !array->count || width < min_width ||
        width > max_width || (rows && array->shape[0] != rows))
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s: \"%.80s\" has %zu dimensions, %zu rows and %zu columns; it must have a "
                       "row for each frame, and %zu to %zu columns",
                       self->file->path, stored->name, array->rank, array->shape[0], width,
                       min_width, max_width);
    self->log->count = array->shape[0];
    return load(self, stored, out, error);
}

static void copy_column(const array_reader *self, const matrix *from, size_t column, double *to,
                        size_t stride)
{
    for (size_t row = 0; row < self->log->count; row++)
        to[row * stride] =
            column < from->width ? (double)from->values[row * from->width + column] : NAN;
}

static cogmap_status copy_angles(const array_reader *self, const matrix *from, size_t column,
                                 double *to, size_t stride, cogmap_error *error)
{
    copy_column(self, from, column, to, stride);
    const size_t row = cm_to_radians(to, self->log->count, stride, self->params->angle_unit);
    if (row == self->log->count)
        return COGMAP_OK;
    return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: \"%.80s\" has an angle of %g in row %zu; %s",
                   self->file->path, from->name, to[row * stride], row, CM_ANGLE_ADVICE);
}

static cogmap_status read_yaw(const array_reader *self, const matrix *poses, cogmap_error *error)
{
    double *yaws = self->log->poses + 2;
    matrix yaw;
    CM_TRY(find(self, self->params->yaw, "yaw theta heading agent_dir", 1, 2, &yaw, error));
    if (yaw.width == 2) { // a direction
        for (size_t row = 0; row < self->log->count; row++)
            yaws[3 * row] = atan2((double)yaw.values[2 * row + 1], (double)yaw.values[2 * row]);
        return COGMAP_OK;
    }
    return yaw.name || *self->params->yaw ? copy_angles(self, &yaw, 0, yaws, 3, error)
                                          : copy_angles(self, poses, 2, yaws, 3, error);
}

static cogmap_status read_poses(const array_reader *self, const char *names, cogmap_error *error)
{
    matrix poses = {0}, x, y;
    CM_TRY(find(self, self->params->x, "x", 1, 3, &x, error));
    CM_TRY(find(self, self->params->y, "y", 1, 1, &y, error));
    if (!x.name)
        CM_TRY(find(self, "", names, 2, 3, &poses, error));
    if (!x.name && !poses.name) // a third column of these is the height
        CM_TRY(find(self, "", "positions position pos agent_pos xy", 2, 3, &x, error));
    x = poses.name ? poses : x;
    if (x.width < 2 && !(x.name && y.name))
        return COGMAP_OK;

    double *values = self->log->poses = CM_NEW(self->arena, double, 3 * self->log->count);
    CM_TRY(cm_arena_check(self->arena, error));
    copy_column(self, &x, 0, values, 3);
    copy_column(self, x.width > 1 ? &x : &y, x.width > 1, values + 1, 3);
    return read_yaw(self, &poses, error);
}

// Minecraft's x runs east and its z south; its yaw is in degrees, clockwise from south.
static cogmap_status read_minecraft_states(const array_reader *self, cogmap_error *error)
{
    matrix states;
    CM_TRY(find(self, "arr_0", "", 3, 3, &states, error));
    cm_log *log = self->log;
    log->poses = CM_NEW(self->arena, double, 3 * log->count);
    log->frame_numbers = CM_NEW(self->arena, int64_t, log->count);
    CM_TRY(cm_arena_check(self->arena, error));
    for (size_t row = 0; row < log->count; row++) {
        const long double *state = &states.values[3 * row];
        log->poses[3 * row] = (double)state[0];
        log->poses[3 * row + 1] = (double)-state[1];
        log->poses[3 * row + 2] = (double)(-90 - state[2]);
        log->frame_numbers[row] = (int64_t)row;
    }
    cm_to_radians(log->poses + 2, log->count, 3, CM_DEGREES);
    return COGMAP_OK;
}

static cogmap_status read_motion(const array_reader *self, const char *names, cogmap_error *error)
{
    cm_log *log = self->log;
    matrix odometry, compass;
    CM_TRY(find(self, "", names, 3, 3, &odometry, error));
    CM_TRY(find(self, "", "compass", 1, 1, &compass, error));
    log->odometry = odometry.name ? CM_NEW(self->arena, double, 3 * log->count) : NULL;
    log->compass = compass.name ? CM_NEW(self->arena, double, log->count) : NULL;
    CM_TRY(cm_arena_check(self->arena, error));
    if (log->odometry) {
        copy_column(self, &odometry, 0, log->odometry, 3);
        copy_column(self, &odometry, 1, log->odometry + 1, 3);
        CM_TRY(copy_angles(self, &odometry, 2, log->odometry + 2, 3, error));
    }
    return log->compass ? copy_angles(self, &compass, 0, log->compass, 1, error) : COGMAP_OK;
}

// Integers named "times" are a data set's own nanoseconds.
static cogmap_status read_times(const array_reader *self, cogmap_error *error)
{
    matrix times;
    CM_TRY(find(self, self->params->t, "times t time timestamps timestamp", 1, 1, &times, error));
    if (!times.name)
        return COGMAP_OK;
    int unit = self->params->time_unit;
    if (!unit &&
        ((times.is_integer && strcmp(times.name, "times") == 0) || times.values[0] >= 1e17))
        unit = CM_NANOSECONDS;
    if (!(self->log->times = CM_NEW(self->arena, int64_t, self->log->count)))
        return CM_OUT_OF_MEMORY(error);
    for (size_t row = 0; row < self->log->count; row++) {
        const long double nanoseconds = times.values[row] * pow(10, cm_time_power(unit));
        if (!(fabsl(nanoseconds) < 9e18))
            return refuse(
                self, times.name,
                "holds NaN or is too large for its unit; set table.time_unit to ms, us or ns",
                error);
        self->log->times[row] = llroundl(nanoseconds);
    }
    return COGMAP_OK;
}

static cogmap_status read_episodes(const array_reader *self, cogmap_error *error)
{
    cm_log *log = self->log;
    matrix labels, starts = {0};
    const cm_stored_array *stored = cm_array_file_find(self->file, "episode_starts");
    CM_TRY(find(self, "", "episodes episode", 1, 1, &labels, error));
    if (!log->count || (!labels.name && !stored))
        return COGMAP_OK;
    if (!(log->episodes = CM_NEW(self->arena, int64_t, log->count)))
        return CM_OUT_OF_MEMORY(error);
    if (!labels.name)
        CM_TRY(load(self, stored, &starts, error));

    const bool are_flags = stored && stored->layout.kind == 'b';
    for (size_t i = 0; starts.name && i < stored->layout.array.count; i++) {
        const long double row = are_flags ? (long double)i * starts.values[i] : starts.values[i];
        if (!(row >= 0 && row < log->count))
            return refuse(self, starts.name, "points outside the frames", error);
        log->episodes[(size_t)row] = row > 0;
    }
    for (size_t row = 1; row < log->count; row++)
        log->episodes[row] +=
            log->episodes[row - 1] + (labels.name && labels.values[row] != labels.values[row - 1]);
    return COGMAP_OK;
}

cogmap_status cm_log_from_arrays(const cm_array_file *file, const cm_table_params *params,
                                 cm_log_purpose purpose, cm_arena *arena, cm_log *log,
                                 cogmap_error *error)
{
    const array_reader self = {file, params, arena, log};
    *log = (cm_log){.path = cm_arena_string(arena, file->path)};
    const cm_stored_array *lone = file->count == 1 ? file->arrays : NULL;
    if (lone && purpose == CM_LOG_ANY && lone->layout.array.rank > 2) // frames
        return COGMAP_OK;
    if (lone && strcmp(lone->name, "arr_0") == 0 &&
        strcmp(cm_path_name(file->path), "state.npz") == 0)
        return read_minecraft_states(&self, error);

    // An array with no name of its own is what the caller asks for.
    const bool is_odometry = purpose == CM_LOG_ODOMETRY;
    const bool takes_lone = lone && (purpose != CM_LOG_ANY || lone->layout.array.rank == 2);
    if (!is_odometry)
        CM_TRY(read_poses(&self, takes_lone ? "poses pose array arr_0" : "poses pose", error));
    if (purpose != CM_LOG_POSES)
        CM_TRY(read_motion(&self, is_odometry && takes_lone ? "odometry array arr_0" : "odometry",
                           error));
    CM_TRY(read_times(&self, error));
    CM_TRY(read_episodes(&self, error));
    if ((purpose == CM_LOG_POSES && !log->poses) || (is_odometry && !log->odometry))
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: has no array named %s", file->path,
                       is_odometry
                           ? "odometry"
                           : "poses or positions; set table.x to the name of one with x and y");
    return cm_arena_check(arena, error);
}
