#include "data/travel.h"

enum {
    MOST_ROWS = 10000,
    LONGEST_STRIDE = 4 // beyond which a body may turn too far between rows
};

cogmap_status cm_path_sample_create(const cm_log *log, cm_arena *arena, cm_path_sample *sample,
                                    cogmap_error *error)
{
    const size_t stride = CM_CLAMP(log->count / MOST_ROWS, 1, (size_t)LONGEST_STRIDE);
    const size_t count = CM_MIN(log->count / stride, (size_t)MOST_ROWS);
    *sample = (cm_path_sample){log, CM_NEW(arena, cm_pose3, count), count, stride};
    return cm_arena_check(arena, error);
}

static double extent(const cm_path_sample *sample)
{
    cm_vec3 low = {{INFINITY, INFINITY, INFINITY}}, high = cm_scaled3(-1, low);
    for (size_t i = 0; i < sample->count; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            const double value = sample->poses[i].position.v[axis];
            low.v[axis] = value < low.v[axis] ? value : low.v[axis];
            high.v[axis] = value > high.v[axis] ? value : high.v[axis];
        }
    }
    return cm_norm3(cm_plus3(high, -1, low));
}

typedef struct {
    cm_vec3 sum, products[3];
} moments;

static void add_direction(moments *self, cm_vec3 leg)
{
    const cm_vec3 direction = cm_scaled3(1 / (cm_norm3(leg) + 1e-300), leg);
    self->sum = cm_plus3(self->sum, 1, direction);
    for (size_t axis = 0; axis < 3; axis++)
        self->products[axis] = cm_plus3(self->products[axis], direction.v[axis], direction);
}

// On a plane these are the circular variances of the angle, and of twice the angle.
static cm_scatter scatter_of(const moments *self, double count)
{
    double squares = 0;
    for (size_t axis = 0; axis < 3; axis++)
        squares += cm_dot3(self->products[axis], self->products[axis]);
    return (cm_scatter){1 - cm_norm3(self->sum) / count,
                        1 - sqrt(fmax(2 * squares / (count * count) - 1, 0))};
}

cm_travel cm_measure_travel(const cm_path_sample *sample)
{
    const int64_t *episodes = sample->log->episodes;
    cm_travel travel = {.extent = extent(sample)};
    cm_vec3 in_body = {{0}}, in_world = {{0}};
    moments body = {0}, world = {0};
    for (size_t i = 1; i < sample->count; i++) {
        const cm_pose3 *from = &sample->poses[i - 1], *to = from + 1;
        const cm_vec3 step = cm_plus3(to->position, -1, from->position);
        cm_vec3 seen;
        for (size_t axis = 0; axis < 3; axis++)
            seen.v[axis] = cm_dot3(step, cm_plus3(from->axes[axis], 1, to->axes[axis]));
        if (!isfinite(cm_dot3(seen, seen)) ||
            (episodes && episodes[i * sample->stride] != episodes[(i - 1) * sample->stride]))
            continue;
        in_body = cm_plus3(in_body, 1, seen);
        in_world = cm_plus3(in_world, 1, step);
        if (cm_norm3(in_world) > travel.extent / 50) {
            add_direction(&body, in_body);
            add_direction(&world, in_world);
            travel.legs++;
            in_body = in_world = (cm_vec3){{0}};
        }
    }
    const double legs = fmax((double)travel.legs, 1);
    travel.direction = cm_scaled3(1 / legs, body.sum);
    travel.misfit = scatter_of(&body, legs), travel.spread = scatter_of(&world, legs);
    return travel;
}

// With few legs a good fit may be chance, so that nine prove nothing.
bool cm_fits_far_better(cm_travel better, cm_travel worse)
{
    const double share = 0.5 * (1 - 3 / sqrt(fmax(1, (double)CM_MIN(better.legs, worse.legs))));
    const double directed = fmin(worse.misfit.directed, better.spread.directed);
    const double axial = fmin(worse.misfit.axial, better.spread.axial);
    return (directed > 1e-4 && better.misfit.directed < share * directed) ||
           (axial > 0.1 && better.misfit.axial < share * axial &&
            better.misfit.directed < worse.misfit.directed + 0.1);
}
