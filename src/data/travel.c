#include "data/travel.h"

enum {
    MOST_ROWS = 10000,
    LONGEST_STRIDE = 4 // beyond which a body may turn too far between rows
};

cogmap_status cm_sample_create(const cm_log *log, cm_arena *arena, cm_sample *sample,
                               cogmap_error *error)
{
    const size_t stride = CM_CLAMP(log->count / MOST_ROWS, 1, (size_t)LONGEST_STRIDE);
    const size_t count = CM_MIN(log->count / stride, (size_t)MOST_ROWS);
    *sample = (cm_sample){log, CM_NEW(arena, cm_rigid, count), count, stride};
    return cm_arena_check(arena, error);
}

static double extent(const cm_sample *sample)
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

cm_travel cm_measure_travel(const cm_sample *sample)
{
    const int64_t *episodes = sample->log->episodes;
    cm_travel travel = {.extent = extent(sample)};
    cm_vec3 in_body = {{0}}, in_world = {{0}}, course = {{0}};
    for (size_t i = 1; i < sample->count; i++) {
        const cm_rigid *from = &sample->poses[i - 1], *to = from + 1;
        const cm_vec3 step = cm_plus3(to->position, -1, from->position);
        cm_vec3 seen;
        for (size_t axis = 0; axis < 3; axis++)
            seen.v[axis] = cm_dot3(step, cm_plus3(from->axes[axis], 1, to->axes[axis]));
        if (!isfinite(cm_dot3(seen, seen)) ||
            (episodes && episodes[i * sample->stride] != episodes[(i - 1) * sample->stride]))
            continue;
        in_body = cm_plus3(in_body, 1, seen);
        in_world = cm_plus3(in_world, 1, step);
        const double length = cm_norm3(in_world);
        if (length > travel.extent / 50) {
            travel.way = cm_plus3(travel.way, 1 / (cm_norm3(in_body) + 1e-300), in_body);
            course = cm_plus3(course, 1 / length, in_world);
            travel.legs++;
            in_body = in_world = (cm_vec3){{0}};
        }
    }
    const double legs = fmax((double)travel.legs, 1);
    travel.way = cm_scaled3(1 / legs, travel.way);
    travel.misfit = 1 - cm_norm3(travel.way);
    travel.spread = 1 - cm_norm3(course) / legs;
    return travel;
}

// With few legs a good fit may be chance, so that nine prove nothing.
bool cm_fits_far_better(cm_travel better, cm_travel worse)
{
    const double share = 0.5 * (1 - 3 / sqrt(fmax(1, (double)CM_MIN(better.legs, worse.legs))));
    const double bar = fmin(worse.misfit, better.spread);
    return bar > 1e-4 && better.misfit < share * bar;
}
