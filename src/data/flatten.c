// Poses in space as poses on the ground: which way is up, which is ahead, and what a rotation
// means.
#include "data/raw_log.h"
#include "data/travel.h"
#include "tensor/linalg.h"

// A sample under one reading of its rotations.
typedef struct {
    cm_travel travel;
    cm_vec3 axes[3];     // the mean of each of the body's
    cm_vec3 normal;      // of the plane that it moves and turns in, with either sign
    double residuals[2]; // of that plane, and of the next best
} plane_fit;

static cm_vec3 axis_vector(int axis)
{
    cm_vec3 vector = {{0}};
    vector.v[(axis - 1) % 3] = axis <= CM_PLUS_Z ? 1 : -1;
    return vector;
}

static int nearest_axis(cm_vec3 vector)
{
    int best = CM_PLUS_X;
    for (int axis = CM_PLUS_Y; axis <= CM_MINUS_Z; axis++)
        best =
            cm_dot3(vector, axis_vector(axis)) > cm_dot3(vector, axis_vector(best)) ? axis : best;
    return best;
}

static cm_vec3 in_world(const cm_vec3 axes[3], int axis)
{
    return cm_scaled3(axis <= CM_PLUS_Z ? 1 : -1, axes[(axis - 1) % 3]);
}

static cm_vec3 in_body(const cm_vec3 axes[3], cm_vec3 vector)
{
    return (cm_vec3){
        {cm_dot3(axes[0], vector), cm_dot3(axes[1], vector), cm_dot3(axes[2], vector)}};
}

static bool has_rotations(const cm_raw_log *raw)
{
    return raw->values[CM_COLUMN_QW] || raw->values[CM_COLUMN_R11];
}

// Dividing by the norm forgives rounded quaternions, and makes one of zeros NaN.
static cm_vec3 rotate_axis(const double q[4], size_t axis)
{
    const size_t next = (axis + 1) % 3, last = (axis + 2) % 3;
    const double scale = 2 / (q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    cm_vec3 direction;
    direction.v[axis] = 1 - scale * (q[next] * q[next] + q[last] * q[last]);
    direction.v[next] = scale * (q[axis] * q[next] + q[3] * q[last]);
    direction.v[last] = scale * (q[axis] * q[last] - q[3] * q[next]);
    return direction;
}

// The columns were labelled in the order that was guessed. With no rotations the body never turns.
static cm_pose3 pose_at(const cm_raw_log *raw, size_t row, int order, int transform)
{
    double *const *values = raw->values;
    cm_pose3 pose = {{{values[CM_COLUMN_X][row], values[CM_COLUMN_Y][row],
                       values[CM_COLUMN_Z] ? values[CM_COLUMN_Z][row] : 0}},
                     {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}};
    const size_t shift = order == raw->conventions.reading.guessed[CM_QUATERNION] ? 0
                         : order == CM_WXYZ                                       ? 1
                                                                                  : 3;
    double q[4];
    for (size_t i = 0; values[CM_COLUMN_QW] && i < 4; i++)
        q[i] = values[CM_COLUMN_QX + (i + shift) % 4][row];
    for (size_t axis = 0; values[CM_COLUMN_QW] && axis < 3; axis++)
        pose.axes[axis] = rotate_axis(q, axis);
    for (size_t i = 0; values[CM_COLUMN_R11] && i < 9; i++)
        pose.axes[i % 3].v[i / 3] = values[CM_COLUMN_R11 + i][row];
    if (transform == CM_CAMERA_TO_WORLD)
        return pose;
    cm_pose3 inverse = {transform == CM_WORLD_TO_CAMERA
                            ? cm_scaled3(-1, in_body(pose.axes, pose.position))
                            : pose.position,
                        {{{0}}}};
    for (size_t i = 0; i < 9; i++)
        inverse.axes[i % 3].v[i / 3] = pose.axes[i / 3].v[i % 3];
    return inverse;
}

static cogmap_status check_rotations(const cm_raw_log *raw, cogmap_error *error)
{
    const bool is_quaternion = raw->values[CM_COLUMN_QW];
    const size_t first = is_quaternion ? CM_COLUMN_QX : CM_COLUMN_R11,
                 count = is_quaternion ? 4 : 9;
    for (size_t row = 0; has_rotations(raw) && row < raw->log.count; row++) {
        double squares = 0;
        for (size_t i = 0; i < count; i++)
            squares += raw->values[first + i][row] * raw->values[first + i][row];
        if (squares > 0 && fabs(sqrt(squares / (is_quaternion ? 1 : 3)) - 1) > 0.1)
            return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                           "%s: %s holds no %s; name the columns with table.columns, or set "
                           "table.yaw to a column or to none",
                           raw->log.path, cm_name_row(raw, row).text,
                           is_quaternion ? "unit quaternion" : "rotation matrix");
    }
    return COGMAP_OK;
}

static bool is_known(const cm_pose3 *pose)
{
    return isfinite(cm_dot3(pose->position, pose->axes[0]));
}

static void add_square(double matrix[9], double weight, cm_vec3 vector)
{
    for (size_t i = 0; i < 9; i++)
        matrix[i] += weight * vector.v[i / 3] * vector.v[i % 3];
}

// The normal n makes the least of: the share of the positions' variance that lies along it, plus
// the variance of n in the body's frame, plus a little for the tilt of an axis that should be
// level.
static cogmap_status fit_plane(const cm_raw_log *raw, const cm_path_sample *sample, int order,
                               int transform, plane_fit *self, cogmap_error *error)
{
    *self = (plane_fit){0};
    cm_vec3 centre = {{0}};
    double known = 0, cost[9] = {0}, values[3];
    for (size_t i = 0; i < sample->count; i++) {
        const cm_pose3 pose = sample->poses[i] = pose_at(raw, i * sample->stride, order, transform);
        if (!is_known(&pose))
            continue;
        const cm_vec3 offset = cm_plus3(pose.position, -1, centre);
        add_square(cost, known / (known + 1), offset);
        centre = cm_plus3(centre, 1 / ++known, offset);
        for (size_t axis = 0; axis < 3; axis++)
            self->axes[axis] = cm_plus3(self->axes[axis], 1 / known,
                                        cm_plus3(pose.axes[axis], -1, self->axes[axis]));
    }
    const double variance = cost[0] + cost[4] + cost[8];
    for (size_t i = 0; i < 9; i++)
        cost[i] = (isnormal(variance) ? cost[i] / variance : 0) + (i % 4 == 0);
    for (size_t axis = 0; axis < 3; axis++)
        add_square(cost, -1, self->axes[axis]);
    const cm_reading *reading = &raw->conventions.reading;
    if (cm_meaning(reading, CM_UP) == CM_FITTED_AXIS && cm_meaning(reading, CM_FORWARD))
        add_square(cost, 0.1, self->axes[cm_meaning(reading, CM_FORWARD) % 3 == CM_PLUS_X]);
    CM_TRY(cm_eigen_symmetric(3, cost, values, error));
    self->normal = (cm_vec3){{cost[0], cost[1], cost[2]}};
    self->residuals[0] = values[0], self->residuals[1] = values[1];
    self->travel = cm_measure_travel(sample);
    return COGMAP_OK;
}

// The axis that the body travels along, forwards more than backwards; or 0.
static int axis_of_travel(cm_travel travel, double least_cosine)
{
    const int axis = nearest_axis(travel.direction);
    const double length = cm_norm3(travel.direction);
    const bool keeps_direction = length > 0.8 || (length > 0.25 && travel.misfit.axial < 0.4);
    return travel.legs >= 10 && keeps_direction &&
                   cm_dot3(travel.direction, axis_vector(axis)) > least_cosine * length
               ? axis
               : 0;
}

// A camera that keeps near one spot, read inside out, circles the origin very neatly. So a reading
// may widen the path only somewhat, and then must have the body go along one of its axes.
static bool is_far_better(const cm_reading *reading, const plane_fit *other, const plane_fit *best)
{
    const bool is_straight = axis_of_travel(other->travel, 0.98) &&
                             other->travel.misfit.axial < 0.2 && !reading->may_look_aside;
    if (other->travel.extent > (is_straight ? 8 : 2) * best->travel.extent)
        return false;
    return cm_fits_far_better(other->travel, best->travel) ||
           (other->travel.legs >= 10 && best->residuals[0] > 0.03 &&
            other->residuals[0] < 0.02 * best->residuals[0] &&
            other->travel.misfit.directed < best->travel.misfit.directed + 0.1);
}

// Leaves the sample and the survey as the best reading has them.
static cogmap_status check_rotation_meaning(cm_raw_log *raw, const cm_path_sample *sample,
                                            plane_fit *best, cogmap_error *error)
{
    cm_reading *reading = &raw->conventions.reading;
    const int order = cm_meaning(reading, CM_QUATERNION),
              transform = cm_meaning(reading, CM_TRANSFORM);
    const bool may_reorder = raw->values[CM_COLUMN_QW] && !reading->stated[CM_QUATERNION];
    const bool may_invert = has_rotations(raw) && !reading->stated[CM_TRANSFORM];
    int best_order = order, best_transform = transform;
    CM_TRY(fit_plane(raw, sample, order, transform, best, error));
    if (!may_reorder && !may_invert)
        return COGMAP_OK;
    for (int i = 1; i < 6; i++) {
        const int other_order = (order - 1 + i) % 2 + 1,
                  other_transform = (transform - 1 + i / 2) % 3 + 1;
        plane_fit other;
        if ((other_order != order && !may_reorder) || (other_transform != transform && !may_invert))
            continue;
        CM_TRY(fit_plane(raw, sample, other_order, other_transform, &other, error));
        if (is_far_better(reading, &other, best))
            *best = other, best_order = other_order, best_transform = other_transform;
    }
    if (best_order != order)
        cm_doubt(reading, CM_QUATERNION, best_order,
                 "the quaternions follow the path only with w %s",
                 best_order == CM_WXYZ ? "first" : "last");
    if (best_transform != transform)
        cm_doubt(reading, CM_TRANSFORM, best_transform,
                 "the rotations follow the path only when they are inverted");
    return fit_plane(raw, sample, best_order, best_transform, best, error);
}

// Game engines and visual SLAM have y up or down, so that x and y would be a view from the side.
static void check_up(cm_raw_log *raw, const plane_fit *found)
{
    cm_reading *reading = &raw->conventions.reading;
    const int guess = reading->guessed[CM_UP], nearest = nearest_axis(found->normal);
    if (reading->stated[CM_UP] || guess == CM_FITTED_AXIS)
        return;
    if (found->travel.legs >= 10 && found->residuals[1] > 0.03 &&
        found->residuals[0] < 0.02 * found->residuals[1]) {
        const double tilt =
            acos(fmin(1, fabs(cm_dot3(found->normal, axis_vector(guess))))) / CM_DEGREE;
        const bool is_axis = cm_dot3(found->normal, axis_vector(nearest)) > cos(5 * CM_DEGREE);
        if (tilt > 10)
            cm_doubt(reading, CM_UP, is_axis ? nearest : CM_FITTED_AXIS,
                     "the path lies in a plane %.0f degrees from level, if %c is the height", tilt,
                     "xyz"[(guess - 1) % 3]);
        return;
    }
    const size_t height = (size_t)(guess - 1) % 3, flat = height == 2 ? 1 : 2;
    double spans[3];
    for (size_t axis = 0; axis < 3; axis++)
        spans[axis] = cm_span(raw->values[CM_COLUMN_X + axis], raw->log.count);
    if (spans[height] > 5 * spans[flat] && 5 * spans[height] > spans[0] &&
        cm_meaning(reading, CM_TRANSFORM) != CM_WORLD_TO_CAMERA)
        cm_doubt(reading, CM_UP, CM_PLUS_X + (int)flat,
                 "y spans %g and z spans %g, so %c may be the height", spans[1], spans[2],
                 "xyz"[flat]);
}

// The mean of |a . b| over a sample, for one of the body's axes and a direction in the world.
static double steepness(const cm_path_sample *sample, int axis, cm_vec3 up)
{
    double sum = 0, known = 0;
    for (const cm_pose3 *pose = sample->poses; pose < sample->poses + sample->count; pose++)
        if (is_known(pose))
            sum += fabs(cm_dot3(in_world(pose->axes, axis), up)), known++;
    return sum / fmax(known, 1);
}

static cm_vec3 levelled(cm_vec3 vector, cm_vec3 up)
{
    const cm_vec3 level = cm_plus3(vector, -cm_dot3(vector, up), up);
    return cm_scaled3(1 / fmax(cm_norm3(level), 1e-12), level);
}

// The mean cosine between the headings that two of the body's axes give.
static double likeness(const cm_path_sample *sample, int axis, int other, cm_vec3 up)
{
    double sum = 0, known = 0;
    for (const cm_pose3 *pose = sample->poses; pose < sample->poses + sample->count; pose++)
        if (is_known(pose))
            sum += cm_dot3(levelled(in_world(pose->axes, axis), up),
                           levelled(in_world(pose->axes, other), up)),
                known++;
    return sum / fmax(known, 1);
}

static void check_forward(cm_reading *reading, const cm_path_sample *sample, const plane_fit *found,
                          cm_vec3 up)
{
    // A robot's y axis lies level. A camera's points down the image, and its x axis lies level.
    const bool is_camera =
        steepness(sample, CM_PLUS_Y, up) > fmax(steepness(sample, CM_PLUS_X, up), 0.25);
    if (!reading->guessed[CM_FORWARD])
        reading->guessed[CM_FORWARD] = is_camera ? CM_PLUS_Z : CM_PLUS_X;
    if (reading->stated[CM_FORWARD])
        return;
    const int guess = reading->guessed[CM_FORWARD],
              travelled = nearest_axis(found->travel.direction);
    const bool keeps_direction =
        axis_of_travel(found->travel, 0.75) && steepness(sample, travelled, up) < 0.7;
    const bool is_placeholder = guess == CM_PLUS_X && cm_norm3(found->axes[0]) > 0.995;
    const double steep = steepness(sample, guess, up),
                 alike = likeness(sample, guess, travelled, up);
    if (keeps_direction ? steep > 0.7 && alike < 0.998 : steep > 0.9 && guess == CM_PLUS_X)
        cm_doubt(reading, CM_FORWARD, keeps_direction ? travelled : CM_PLUS_Z,
                 "the body's %c axis points up or down, so it gives no heading",
                 "xyz"[(guess - 1) % 3]);
    else if (keeps_direction && !is_placeholder && alike < (reading->may_look_aside ? -0.5 : 0.5))
        cm_doubt(reading, CM_FORWARD, travelled,
                 "the body would travel %s, if its %c axis looked ahead",
                 alike < -0.5 ? "backwards" : "sideways", "xyz"[(guess - 1) % 3]);
}

// Motion does not tell up from down, but a camera's y points down and a robot's z up. Failing that,
// the plan is x and y, or x and z, as they are written.
static cm_vec3 upright(cm_vec3 normal, const plane_fit *found, int forward)
{
    const int top = forward == CM_PLUS_Z ? CM_MINUS_Y : forward % 3 ? CM_PLUS_Z : 0;
    const double lean = top ? cm_dot3(normal, in_world(found->axes, top)) : 0;
    const int axis = nearest_axis(normal);
    const bool is_upright = forward && fabs(lean) > 0.2
                                ? lean > 0
                                : axis == CM_PLUS_X || axis == CM_MINUS_Y || axis == CM_PLUS_Z;
    return cm_scaled3(is_upright ? 1 : -1, normal);
}

static cogmap_status find_up(cm_raw_log *raw, cm_vec3 *up, cogmap_error *error)
{
    cm_reading *reading = &raw->conventions.reading;
    cm_path_sample sample;
    plane_fit found;
    CM_TRY(cm_path_sample_create(&raw->log, raw->scratch, &sample, error));
    CM_TRY(check_rotation_meaning(raw, &sample, &found, error));
    check_up(raw, &found);
    const bool is_fitted = cm_meaning(reading, CM_UP) == CM_FITTED_AXIS;
    const cm_vec3 snapped = axis_vector(nearest_axis(found.normal));
    *up = !is_fitted ? axis_vector(cm_meaning(reading, CM_UP))
          : cm_dot3(found.normal, snapped) > cos(CM_DEGREE) ? snapped
                                                            : found.normal;
    if (has_rotations(raw) && !raw->values[CM_COLUMN_YAW])
        check_forward(reading, &sample, &found, *up);
    if (is_fitted || reading->advised[CM_UP])
        *up = upright(*up, &found, has_rotations(raw) ? cm_meaning(reading, CM_FORWARD) : 0);
    if (!is_fitted && reading->advised[CM_UP])
        reading->advised[CM_UP] = nearest_axis(*up);
    return COGMAP_OK;
}

// A height that is not known must not spoil the position.
static double along(cm_vec3 position, cm_vec3 direction)
{
    double sum = 0;
    for (size_t axis = 0; axis < 3; axis++)
        sum += direction.v[axis] != 0 ? direction.v[axis] * position.v[axis] : 0;
    return sum;
}

cogmap_status cm_flatten(cm_raw_log *raw, cogmap_error *error)
{
    cm_reading *reading = &raw->conventions.reading;
    double **values = raw->values;
    cm_vec3 up;
    CM_TRY(check_rotations(raw, error));
    CM_TRY(find_up(raw, &up, error));
    const cm_vec3 east = levelled(axis_vector(fabs(up.v[0]) > 0.9 ? CM_PLUS_Y : CM_PLUS_X), up);
    const cm_vec3 north = cm_cross3(up, east);
    const int order = cm_meaning(reading, CM_QUATERNION),
              transform = cm_meaning(reading, CM_TRANSFORM);
    const bool gives_yaw = has_rotations(raw) && !values[CM_COLUMN_YAW];
    if (gives_yaw && !(values[CM_COLUMN_YAW] = CM_NEW(raw->scratch, double, raw->log.count)))
        return CM_OUT_OF_MEMORY(error);
    // A column of yaw runs between the file's own axes, so it is mirrored with them.
    const double sign = nearest_axis(north) > CM_PLUS_Z ? -1 : 1;
    for (size_t row = 0; row < raw->log.count; row++) {
        const cm_pose3 pose = pose_at(raw, row, order, transform);
        values[CM_COLUMN_X][row] = along(pose.position, east);
        values[CM_COLUMN_Y][row] = along(pose.position, north);
        if (gives_yaw) {
            const cm_vec3 ahead = in_world(pose.axes, cm_meaning(reading, CM_FORWARD));
            values[CM_COLUMN_YAW][row] = atan2(cm_dot3(ahead, north), cm_dot3(ahead, east));
        } else if (values[CM_COLUMN_YAW]) {
            values[CM_COLUMN_YAW][row] *= sign;
        }
    }
    if (gives_yaw)
        reading->stated[CM_ANGLE_UNIT] = CM_RADIANS,
        reading->stated[CM_ANGLES] = CM_COUNTERCLOCKWISE;
    return COGMAP_OK;
}
