// A raw log from the arrays of a .npy or .npz file.
#include <strings.h>

#include "data/columns.h"
#include "io/path.h"

typedef struct {
    const cm_array_file *file;
    cm_raw_log *raw;
} array_reader;

// An array with a row for each of the log's, as exact numbers of any type.
typedef struct {
    const cm_stored_array *stored; // NULL if the file has none
    size_t width;
    long double *values;
} matrix;

static cogmap_status refuse(const array_reader *self, const char *name, const char *complaint,
                            cogmap_error *error)
{
    return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: \"%.80s\" %s", self->file->path, name,
                   complaint);
}

// A matrix for each row counts as its rows, side by side.
static size_t width_of(const cm_stored_array *stored)
{
    const cm_entry *array = &stored->layout.array;
    return array->count && array->rank && array->rank <= 3 ? array->count / array->shape[0] : 0;
}

static cogmap_status load(const array_reader *self, const cm_stored_array *stored, matrix *out,
                          cogmap_error *error)
{
    cm_entry array;
    CM_OWNED cm_mapping *storage = NULL;
    CM_TRY(cm_array_file_read(self->file, stored, &array, &storage, error));
    *out = (matrix){stored, width_of(stored), CM_NEW(self->raw->scratch, long double, array.count)};
    CM_TRY(cm_arena_check(self->raw->scratch, error));
    for (size_t i = 0; i < array.count; i++) {
        out->values[i] = array.type == COGMAP_INT64 ? (long double)((const int64_t *)array.data)[i]
                                                    : cm_entry_value(&array, i);
        if (isinf(out->values[i]))
            return refuse(self, stored->name, "holds an infinity", error);
    }
    return COGMAP_OK;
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
    const size_t width = width_of(stored), rows = self->raw->log.count;
    if (width < min_width || width > max_width || (rows && array->shape[0] != rows))
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s: \"%.80s\" has %zu dimensions, %zu rows and %zu columns; it must have a "
                       "row for each frame, and %zu to %zu columns",
                       self->file->path, stored->name, array->rank, array->shape[0], width,
                       min_width, max_width);
    self->raw->log.count = array->shape[0];
    return load(self, stored, out, error);
}

static cogmap_status take_column(const array_reader *self, const matrix *from, size_t column,
                                 cm_column_role role, cogmap_error *error)
{
    double *values = self->raw->values[role] =
        CM_NEW(self->raw->scratch, double, self->raw->log.count);
    for (size_t row = 0; values && row < self->raw->log.count; row++)
        values[row] = (double)from->values[row * from->width + column];
    return cm_arena_check(self->raw->scratch, error);
}

// Find an array whose columns are `first` and the roles after it.
static cogmap_status take(const array_reader *self, const char *choice, const char *names,
                          size_t min_width, size_t max_width, cm_column_role first,
                          cogmap_error *error)
{
    matrix found;
    CM_TRY(find(self, choice, names, min_width, max_width, &found, error));
    for (size_t column = 0; column < found.width; column++)
        CM_TRY(take_column(self, &found, column, first + column, error));
    return COGMAP_OK;
}

// Integers named "times" are a data set's own nanoseconds.
static cogmap_status take_times(const array_reader *self, const matrix *from, size_t column,
                                cogmap_error *error)
{
    cm_log *log = &self->raw->log;
    cm_reading *reading = &self->raw->conventions.reading;
    const cm_npy_layout *layout = &from->stored->layout;
    const long double *values = from->values + column;
    if (layout->tick || (!reading->stated[CM_TIME_UNIT] && layout->array.type == COGMAP_INT64 &&
                         strcmp(from->stored->name, "times") == 0))
        reading->stated[CM_TIME_UNIT] = CM_NANOSECONDS;
    const int unit = cm_choose_time_unit(
        reading, (double)fmaxl(fabsl(values[0]), fabsl(values[(log->count - 1) * from->width])));
    const double tick = layout->tick ? (double)layout->tick : pow(10, cm_time_power(unit));
    if (!(log->times = CM_NEW(self->raw->arena, int64_t, log->count)))
        return CM_OUT_OF_MEMORY(error);
    for (size_t row = 0; row < log->count; row++) {
        const long double nanoseconds = values[row * from->width] * tick;
        if (!(fabsl(nanoseconds) < 9e18))
            return refuse(
                self, from->stored->name,
                "holds NaN or is too large for its unit; set table.time_unit to ms, us or ns",
                error);
        log->times[row] = llroundl(nanoseconds);
    }
    return COGMAP_OK;
}

// One array of whole poses is a table with no header.
static cogmap_status take_table(const array_reader *self, const matrix *poses, cogmap_error *error)
{
    static const char *const usual[] = {
        [1] = "x", [2] = "x y", [3] = "x y yaw", [7] = "x y z qx qy qz qw"};
    cm_raw_log *raw = self->raw;
    char shape[32] = "";
    const cm_header header = {poses->width, .shape = memset(shape, 'n', poses->width),
                              .usual = poses->width < CM_COUNT(usual) ? usual[poses->width] : NULL};
    cm_column columns[CM_COLUMN_ROLES];
    // The options that choose columns here name other arrays.
    cm_raw_log plain = *raw;
    *plain.conventions.t = *plain.conventions.y = *plain.conventions.yaw = '\0';
    plain.purpose = CM_LOG_POSES;
    CM_TRY(cm_find_columns(&header, &plain, columns, error));
    raw->conventions.reading = plain.conventions.reading;
    raw->is_unlabelled = poses->width <= 3 && !*raw->conventions.columns;
    for (cm_column_role role = 0; role < CM_NUMERIC_ROLES; role++) {
        if (columns[role].is_present)
            CM_TRY(take_column(self, poses, columns[role].index, role, error));
        raw->units[role] = columns[role].unit;
    }
    return columns[CM_COLUMN_T].is_present && !*raw->conventions.t
               ? take_times(self, poses, columns[CM_COLUMN_T].index, error)
               : COGMAP_OK;
}

static cogmap_status read_positions(const array_reader *self, const char *pose_names,
                                    cogmap_error *error)
{
    cm_raw_log *raw = self->raw;
    matrix poses;
    CM_TRY(take(self, raw->conventions.x, "x", 1, 3, CM_COLUMN_X, error));
    if (raw->values[CM_COLUMN_X]) {
        CM_TRY(take(self, raw->conventions.y, "y", 1, 1, CM_COLUMN_Y, error));
        return *raw->conventions.y ? COGMAP_OK : take(self, "", "z", 1, 1, CM_COLUMN_Z, error);
    }
    CM_TRY(find(self, "", pose_names, 1, 16, &poses, error));
    if (poses.stored)
        return take_table(self, &poses, error);
    CM_TRY(take(self, "", "positions position pos agent_pos xy", 1, 3, CM_COLUMN_X, error));
    if (raw->values[CM_COLUMN_X])
        return COGMAP_OK;
    CM_TRY(take(self, "", "longitude lon", 1, 1, CM_COLUMN_X, error));
    if (raw->values[CM_COLUMN_X])
        raw->conventions.reading.stated[CM_POSITION] = CM_LON_LAT;
    return take(self, "", "latitude lat", 1, 1, CM_COLUMN_Y, error);
}

static cogmap_status read_headings(const array_reader *self, cogmap_error *error)
{
    cm_raw_log *raw = self->raw;
    double **values = raw->values;
    matrix yaw;
    CM_TRY(find(self, raw->conventions.yaw, "yaw theta heading agent_dir", 1, 2, &yaw, error));
    if (yaw.stored || *raw->conventions.yaw) {
        for (cm_column_role role = CM_COLUMN_QX; role <= CM_COLUMN_YAW; role++)
            values[role] = NULL;
        if (yaw.stored)
            CM_TRY(take_column(self, &yaw, 0, CM_COLUMN_YAW, error));
        for (size_t row = 0; yaw.width == 2 && row < raw->log.count; row++) // a direction
            values[CM_COLUMN_YAW][row] =
                atan2((double)yaw.values[2 * row + 1], (double)yaw.values[2 * row]);
        raw->units[CM_COLUMN_YAW] = yaw.width == 2 ? CM_RADIANS : 0;
        return COGMAP_OK;
    }
    static const char names[] =
        "quaternions quaternion quat rotations rotation orientations orientation";
    const cm_stored_array *stored = cm_array_file_find(self->file, names);
    const size_t width =
        stored && !values[CM_COLUMN_YAW] && !values[CM_COLUMN_QW] && !values[CM_COLUMN_R11]
            ? width_of(stored)
            : 0;
    return width == 4 || width == 9 ? take(self, "", names, width, width,
                                           width == 4 ? CM_COLUMN_QX : CM_COLUMN_R11, error)
                                    : COGMAP_OK;
}

// Minecraft's x runs east and its z south; its yaw is in degrees, clockwise from south.
static cogmap_status read_minecraft_states(const array_reader *self, cogmap_error *error)
{
    cm_raw_log *raw = self->raw;
    CM_TRY(take(self, "arr_0", "", 3, 3, CM_COLUMN_X, error));
    raw->values[CM_COLUMN_YAW] = raw->values[CM_COLUMN_Z], raw->values[CM_COLUMN_Z] = NULL;
    raw->conventions.yaw_offset = 90;
    raw->conventions.reading.stated[CM_ANGLE_UNIT] = CM_DEGREES;
    raw->conventions.reading.guessed[CM_HANDEDNESS] = CM_LEFT_HANDED;
    cm_believe(&raw->conventions.reading);
    raw->log.frame_numbers = CM_NEW(raw->arena, int64_t, raw->log.count);
    for (size_t row = 0; raw->log.frame_numbers && row < raw->log.count; row++)
        raw->log.frame_numbers[row] = (int64_t)row;
    return cm_arena_check(raw->arena, error);
}

static cogmap_status read_episodes(const array_reader *self, cogmap_error *error)
{
    cm_log *log = &self->raw->log;
    matrix labels, starts = {0};
    const cm_stored_array *stored = cm_array_file_find(self->file, "episode_starts");
    CM_TRY(find(self, "", "episodes episode", 1, 1, &labels, error));
    if (!log->count || (!labels.stored && !stored))
        return COGMAP_OK;
    if (!(log->episodes = CM_NEW(self->raw->arena, int64_t, log->count)))
        return CM_OUT_OF_MEMORY(error);
    for (size_t row = 0; labels.stored && row < log->count; row++) {
        if (!(fabsl(labels.values[row]) < 9e18))
            return refuse(self, labels.stored->name, "must hold whole numbers", error);
        log->episodes[row] = (int64_t)labels.values[row];
    }
    if (labels.stored)
        return COGMAP_OK;

    CM_TRY(load(self, stored, &starts, error));
    for (size_t i = 0; i < stored->layout.array.count; i++) {
        const long double row =
            stored->layout.kind == 'b' ? (long double)i * starts.values[i] : starts.values[i];
        if (!(row >= 0 && row < log->count))
            return refuse(self, stored->name, "points outside the frames", error);
        log->episodes[(size_t)row] = row > 0;
    }
    for (size_t row = 1; row < log->count; row++)
        log->episodes[row] += log->episodes[row - 1];
    return COGMAP_OK;
}

cogmap_status cm_raw_from_arrays(const cm_array_file *file, cm_raw_log *raw, cogmap_error *error)
{
    const array_reader self = {file, raw};
    const cm_stored_array *lone = file->count == 1 ? file->arrays : NULL;
    if (lone && raw->purpose == CM_LOG_ANY && lone->layout.array.rank > 2) // frames
        return COGMAP_OK;
    if (lone && strcmp(lone->name, "arr_0") == 0 &&
        strcmp(cm_path_name(file->path), "state.npz") == 0)
        return read_minecraft_states(&self, error);

    // An array with no name of its own is what the caller asks for.
    const bool is_odometry = raw->purpose == CM_LOG_ODOMETRY;
    double **values = raw->values;
    matrix times;
    if (raw->purpose != CM_LOG_POSES) {
        CM_TRY(take(&self, "", is_odometry && lone ? "odometry array arr_0" : "odometry", 3, 3,
                    CM_COLUMN_DX, error));
        CM_TRY(take(&self, "", "compass", 1, 1, CM_COLUMN_COMPASS, error));
    }
    if (!is_odometry)
        CM_TRY(read_positions(&self, lone ? "poses pose array arr_0" : "poses pose", error));
    if (strcasecmp(raw->conventions.y, "none") == 0)
        values[CM_COLUMN_Y] = NULL;
    else if (!values[CM_COLUMN_Y] && raw->purpose == CM_LOG_ANY)
        values[CM_COLUMN_X] = NULL;
    if (values[CM_COLUMN_X])
        CM_TRY(read_headings(&self, error));
    CM_TRY(
        find(&self, raw->conventions.t, "times t time timestamps timestamp", 1, 1, &times, error));
    if (times.stored)
        CM_TRY(take_times(&self, &times, 0, error));
    CM_TRY(read_episodes(&self, error));
    if ((raw->purpose == CM_LOG_POSES && !values[CM_COLUMN_X]) ||
        (is_odometry && !values[CM_COLUMN_DX]))
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: has no array named %s", file->path,
                       is_odometry
                           ? "odometry"
                           : "poses or positions; set table.x to the name of one with x and y");
    return COGMAP_OK;
}
