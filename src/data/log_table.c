// A log from a table's cells.
#include "data/columns.h"

typedef struct {
    cm_labelled_table labelled;
    const cm_table_params *params;
    cm_arena *scratch, *arena;
    size_t count;
} table_reader;

static bool has(const table_reader *self, cm_column_role role)
{
    return self->labelled.columns[role].is_present;
}

static size_t index_of(const table_reader *self, cm_column_role role)
{
    return self->labelled.columns[role].index;
}

static const char *cell_of(const table_reader *self, size_t row, cm_column_role role)
{
    return cm_table_cell(&self->labelled.table, row, index_of(self, role));
}

// A spreadsheet saves a blank line as ",,". But if a table has no other columns, that is also how
// pandas saves a missing pose, and the first row of differences.
static void drop_empty_rows(table_reader *self)
{
    cm_table *table = &self->labelled.table;
    size_t pose_columns = has(self, CM_COLUMN_YAW), kept = 0;
    for (cm_column_role role = CM_COLUMN_X; role <= CM_COLUMN_QW; role++)
        pose_columns += has(self, role);
    const bool is_bare_odometry = has(self, CM_COLUMN_DYAW) && table->column_count == 3;
    for (size_t row = 0; row < table->cells.row_count; row++)
        if (!cm_table_row_is_empty(table, row) || pose_columns == table->column_count ||
            (row == 0 && is_bare_odometry))
            table->cells.rows[kept++] = table->cells.rows[row];
    self->count = table->cells.row_count = kept;
}

// Fill every `stride`th value; with NaN if there is no such column.
static cogmap_status read_numbers(const table_reader *self, cm_column_role role, double *values,
                                  size_t stride, cogmap_error *error)
{
    if (!values)
        return CM_OUT_OF_MEMORY(error);
    for (size_t row = 0; row < self->count; row++) {
        values[row * stride] = NAN;
        if (has(self, role))
            CM_TRY(cm_table_number(&self->labelled.table, row, index_of(self, role),
                                   &values[row * stride], error));
    }
    return COGMAP_OK;
}

static cogmap_status read_angles(const table_reader *self, cm_column_role role, double *angles,
                                 size_t stride, cogmap_error *error)
{
    CM_TRY(read_numbers(self, role, angles, stride, error));
    const size_t row =
        cm_to_radians(angles, self->count, stride, self->labelled.columns[role].unit);
    if (row < self->count)
        return CM_TABLE_FAIL(&self->labelled.table, row, index_of(self, role), CM_ANGLE_ADVICE,
                             error);
    return COGMAP_OK;
}

static cogmap_status refuse_gaps(const table_reader *self, cm_column_role role,
                                 const double *values, size_t stride, cogmap_error *error)
{
    for (size_t row = 0; row < self->count; row++)
        if (isnan(values[row * stride]))
            return CM_TABLE_FAIL(&self->labelled.table, row, index_of(self, role),
                                 "this column needs a number in every row", error);
    return COGMAP_OK;
}

// Where a frame's axis points in the world. Dividing by the norm forgives rounded quaternions.
static void rotate_axis(const double q[4], size_t axis, double direction[3])
{
    const size_t next = (axis + 1) % 3, last = (axis + 2) % 3;
    const double scale = 2 / (q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    direction[axis] = 1 - scale * (q[next] * q[next] + q[last] * q[last]);
    direction[next] = scale * (q[axis] * q[next] + q[3] * q[last]);
    direction[last] = scale * (q[axis] * q[last] - q[3] * q[next]);
}

// A robot's y axis lies level. A camera's points down the image, and its x axis lies level.
static bool is_camera_frame(const double *quaternions, size_t count, size_t up)
{
    double tilts[2] = {0}, known = 0;
    for (size_t row = 0; row < count; row++) {
        for (size_t axis = 0; axis < 2; axis++) {
            double direction[3];
            rotate_axis(&quaternions[4 * row], axis, direction);
            tilts[axis] += isnan(direction[up]) ? 0 : fabs(direction[up]);
            known += axis && !isnan(direction[up]);
        }
    }
    return tilts[1] > tilts[0] && tilts[1] > 0.25 * known;
}

static cogmap_status read_quaternions(const table_reader *self, double *poses, cogmap_error *error)
{
    double *quaternions = CM_NEW(self->scratch, double, 4 * self->count);
    CM_TRY(cm_arena_check(self->scratch, error));
    for (size_t i = 0; i < 4; i++)
        CM_TRY(read_numbers(self, CM_COLUMN_QX + i, quaternions + i, 4, error));
    for (size_t row = 0; row < self->count; row++) {
        const double *q = &quaternions[4 * row], norm = hypot(hypot(q[0], q[1]), hypot(q[2], q[3]));
        if (norm > 0 && fabs(norm - 1) > 0.1)
            return CM_TABLE_FAIL(&self->labelled.table, row, index_of(self, CM_COLUMN_QW),
                                 "that ends no unit quaternion; set table.x, table.y and table.yaw "
                                 "to the right columns",
                                 error);
    }
    const bool y_is_up =
        has(self, CM_COLUMN_Z) && index_of(self, CM_COLUMN_Z) == index_of(self, CM_COLUMN_Y);
    const bool is_camera = self->params->forward
                               ? self->params->forward == CM_FORWARD_Z
                               : is_camera_frame(quaternions, self->count, y_is_up ? 1 : 2);
    for (size_t row = 0; row < self->count; row++) {
        double ahead[3];
        rotate_axis(&quaternions[4 * row], is_camera ? 2 : 0, ahead);
        poses[3 * row + 2] = atan2(ahead[y_is_up ? 2 : 1], ahead[0]);
    }
    return COGMAP_OK;
}

static double extent(const double *values, size_t count)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < count; i++)
        low = fmin(low, values[3 * i]), high = fmax(high, values[3 * i]);
    return high - low;
}

// Game engines and visual SLAM have y up, so that x and y would be a view from the side.
static cogmap_status check_z_is_up(const table_reader *self, double *poses, cogmap_error *error)
{
    if (!has(self, CM_COLUMN_Z) || *self->params->y)
        return COGMAP_OK;
    CM_TRY(read_numbers(self, CM_COLUMN_Z, poses + 2, 3, error));
    const double x = extent(poses, self->count), y = extent(poses + 1, self->count);
    const double z = extent(poses + 2, self->count);
    if (!(z > 5 * y && 5 * z > x))
        return COGMAP_OK;
    return CM_FAIL(
        error, COGMAP_ERROR_FORMAT,
        "%s: y spans %g and z spans %g, so y may be the height; set table.y to %zu if the "
        "ground is x and z, or to %zu if it is x and y",
        self->labelled.table.path, y, z, index_of(self, CM_COLUMN_Z) + 1,
        index_of(self, CM_COLUMN_Y) + 1);
}

static cogmap_status read_poses(const table_reader *self, cm_log *log, cogmap_error *error)
{
    double *poses = log->poses = CM_NEW(self->arena, double, 3 * self->count);
    CM_TRY(read_numbers(self, CM_COLUMN_X, poses, 3, error));
    CM_TRY(read_numbers(self, CM_COLUMN_Y, poses + 1, 3, error));
    CM_TRY(check_z_is_up(self, poses, error));
    if (has(self, CM_COLUMN_QW) && !has(self, CM_COLUMN_YAW) && !*self->params->yaw)
        return read_quaternions(self, poses, error);
    return read_angles(self, CM_COLUMN_YAW, poses + 2, 3, error);
}

static cogmap_status read_odometry(const table_reader *self, cm_log *log, cogmap_error *error)
{
    double *odometry = log->odometry = CM_NEW(self->arena, double, 3 * self->count);
    CM_TRY(read_numbers(self, CM_COLUMN_DX, odometry, 3, error));
    CM_TRY(read_numbers(self, CM_COLUMN_DY, odometry + 1, 3, error));
    CM_TRY(read_angles(self, CM_COLUMN_DYAW, odometry + 2, 3, error));
    // Differences leave the first row of an episode empty.
    for (size_t row = 0; row < self->count; row++)
        if (row == 0 || (log->episodes && log->episodes[row] != log->episodes[row - 1]))
            for (double *value = &odometry[3 * row]; value < &odometry[3 * row + 3]; value++)
                *value = isnan(*value) ? 0 : *value;
    for (size_t i = 0; i < 3; i++)
        CM_TRY(refuse_gaps(self, CM_COLUMN_DX + i, odometry + i, 3, error));
    return COGMAP_OK;
}

static cogmap_status read_frame_numbers(const table_reader *self, cm_log *log, cogmap_error *error)
{
    double *numbers = CM_NEW(self->scratch, double, self->count);
    CM_TRY(read_numbers(self, CM_COLUMN_FRAME, numbers, 1, error));
    for (size_t row = 0; row < self->count; row++) {
        if (!(fabs(numbers[row]) < 1e15))
            return CM_TABLE_FAIL(&self->labelled.table, row, index_of(self, CM_COLUMN_FRAME),
                                 "it must be a frame's number", error);
        log->frame_numbers[row] = (int64_t)numbers[row];
    }
    return COGMAP_OK;
}

// Times, episodes, frame numbers and images: what says which frame a row is about.
static cogmap_status read_labels(const table_reader *self, cm_log *log, cogmap_error *error)
{
    cm_arena *arena = self->arena;
    const size_t count = self->count;
    log->times = has(self, CM_COLUMN_T) ? CM_NEW(arena, int64_t, count) : NULL;
    log->episodes = has(self, CM_COLUMN_EPISODE) ? CM_NEW(arena, int64_t, count) : NULL;
    log->frame_numbers = has(self, CM_COLUMN_FRAME) ? CM_NEW(arena, int64_t, count) : NULL;
    log->images = has(self, CM_COLUMN_IMAGE) ? CM_NEW(arena, const char *, count) : NULL;
    const int power = cm_time_power(self->labelled.columns[CM_COLUMN_T].unit);
    for (size_t row = 0; row < count; row++) {
        if (log->times)
            CM_TRY(cm_table_time(&self->labelled.table, row, index_of(self, CM_COLUMN_T), power,
                                 &log->times[row], error));
        if (log->episodes && row)
            log->episodes[row] =
                log->episodes[row - 1] + (strcmp(cell_of(self, row, CM_COLUMN_EPISODE),
                                                 cell_of(self, row - 1, CM_COLUMN_EPISODE)) != 0);
        if (log->images)
            log->images[row] = cm_arena_string(arena, cell_of(self, row, CM_COLUMN_IMAGE));
    }
    CM_TRY(cm_arena_check(arena, error));
    return log->frame_numbers ? read_frame_numbers(self, log, error) : COGMAP_OK;
}

static cogmap_status read_log(table_reader *self, cm_log_purpose purpose, cm_log *log,
                              cogmap_error *error)
{
    drop_empty_rows(self);
    *log = (cm_log){.path = cm_arena_string(self->arena, self->labelled.table.path),
                    .count = self->count};
    if (!self->count)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: has no rows of numbers",
                       self->labelled.table.path);
    CM_TRY(read_labels(self, log, error));
    if (has(self, CM_COLUMN_X) && has(self, CM_COLUMN_Y) && purpose != CM_LOG_ODOMETRY)
        CM_TRY(read_poses(self, log, error));
    if (purpose == CM_LOG_POSES)
        return COGMAP_OK;
    if (has(self, CM_COLUMN_DX) && has(self, CM_COLUMN_DY) && has(self, CM_COLUMN_DYAW))
        CM_TRY(read_odometry(self, log, error));
    if (!has(self, CM_COLUMN_COMPASS))
        return COGMAP_OK;
    log->compass = CM_NEW(self->arena, double, self->count);
    CM_TRY(read_angles(self, CM_COLUMN_COMPASS, log->compass, 1, error));
    return refuse_gaps(self, CM_COLUMN_COMPASS, log->compass, 1, error);
}

cogmap_status cm_log_from_table(const char *path, cm_bytes text, const cm_table_params *params,
                                cm_log_purpose purpose, cm_arena *arena, cm_log *log,
                                cogmap_error *error)
{
    CM_SCRATCH(scratch);
    table_reader self = {.params = params, .scratch = scratch, .arena = arena};
    CM_TRY(cm_label_table(path, text, params, purpose, scratch, &self.labelled, error));
    return read_log(&self, purpose, log, error);
}
