// Laying the lattice over a site, and measuring how the camera moved through it.
#include <stdlib.h>
#include <string.h>

#include "localize/survey.h"

#define FAINTEST_CORNER 0.01F // a node that no pose leans on more than this is not worth a place
#define SMALLEST_STEP 0.1     // of the mean step; below it the camera stands still
#define LARGEST_STEP 10       // of the usual long step; above it the poses jumped
#define LAP_TOLERANCE 0.05
#define LARGEST_PERSISTENCE 0.98

enum {
    FEWEST_LAPS = 3,
    HALVINGS = 12,
    MOST_CHANGES = 512
};

static bool try_lattice(const cm_lattice *lattice, const cm_posed_frames *posed, double turn,
                        cm_node_set *places)
{
    cm_node_set_clear(places);
    for (size_t i = 0; i < 3 * posed->count; i++) {
        double pose[3];
        cm_node corners[CM_CORNERS];
        cm_to_local(lattice, posed->poses[i / 3], pose);
        pose[CM_YAW] += turn * ((double)(i % 3) - 1);
        cm_lattice_corners(lattice, pose, corners);
        for (size_t c = 0; c < CM_CORNERS; c++)
            if (corners[c].weight > FAINTEST_CORNER && !cm_node_set_add(places, corners[c]))
                return false;
    }
    return true;
}

static double extent_along(const cm_posed_frames *posed, size_t axis, double *low)
{
    double high = -INFINITY;
    *low = INFINITY;
    for (size_t i = 0; i < posed->count; i++) {
        *low = fmin(*low, posed->poses[i][axis]);
        high = fmax(high, posed->poses[i][axis]);
    }
    return high - *low;
}

double cm_measure_period(const cm_posed_frames *posed, size_t axis)
{
    const cogmap_dataset *dataset = posed->dataset;
    double low, sum = 0, laps = 0;
    const double extent = extent_along(posed, axis, &low);
    for (size_t i = 1; dataset->odometry && i < posed->count; i++) {
        if (!posed->follows[i] || posed->frames[i] != posed->frames[i - 1] + 1)
            continue;
        double expected[3];
        memcpy(expected, posed->poses[i - 1], sizeof expected);
        cm_pose_advance(expected, dataset->odometry + 3 * posed->frames[i]);
        const double jump = fabs(expected[axis] - posed->poses[i][axis]);
        if (fabs(jump - extent) < LAP_TOLERANCE * extent) {
            sum += jump;
            laps++;
        }
    }
    return laps >= FEWEST_LAPS ? sum / laps : 0;
}

cogmap_status cm_lay_places(cogmap_context *context, const cm_map_params *params,
                            cm_posed_frames *posed, cm_site *site, cm_node_set *places,
                            cogmap_error *error)
{
    const double *period = params->period.values;
    double side = 0;
    for (size_t axis = 0; axis < 2; axis++)
        side = fmax(side, fmax(extent_along(posed, axis, &site->origin[axis]), period[axis]));
    if (side < 1 / CM_LARGEST_COORDINATE)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "every pose has the same position; a map needs a camera that moves");

    const size_t headings = (size_t)params->headings;
    const double turn = 0.5 * cm_widest_turn(site->focal_length);
    double fits = side, overflows = 2 * side / CM_FARTHEST;
    for (int i = 0; i < HALVINGS; i++) {
        CM_TRY(cm_check_cancelled(context, error));
        const double spacing = sqrt(fits * overflows);
        const cm_lattice lattice = cm_lattice_of(site->origin, spacing, period, headings);
        *(try_lattice(&lattice, posed, turn, places) ? &fits : &overflows) = spacing;
    }
    site->spacing = fits;
    const cm_lattice lattice = cm_lattice_of(site->origin, fits, period, headings);
    if (!try_lattice(&lattice, posed, turn, places))
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "%zu places cannot cover the poses; raise map.places or lower map.headings",
                       places->capacity);
    for (size_t i = 0; i < posed->count; i++)
        cm_to_local(&lattice, posed->poses[i], posed->poses[i]);
    return COGMAP_OK;
}

void cm_weigh_frames(const cogmap_map *map, const cm_posed_frames *posed, double *totals)
{
    double total = 0;
    for (size_t i = 0; i < posed->count; i++) {
        cm_node corners[CM_CORNERS];
        cm_lattice_corners(&map->lattice, posed->poses[i], corners);
        double crowd = 1;
        for (size_t c = 0; c < CM_CORNERS; c++) {
            const cm_node *place = cm_node_set_find(&map->places, &corners[c]);
            crowd += place ? corners[c].weight * place->weight : 0;
        }
        totals[i] = total += 1 / crowd;
    }
}

typedef struct {
    double motion[3], size;
    size_t frame; // where it ends
} step;

static int by_size(const void *a, const void *b)
{
    const double left = ((const step *)a)->size, right = ((const step *)b)->size;
    return (left > right) - (left < right);
}

// Across frames that have no pose, the motion is shared out evenly.
static step step_to(const cogmap_map *map, const cm_posed_frames *posed, size_t i)
{
    step s = {.frame = posed->frames[i]};
    if (!posed->follows[i])
        return s;
    cm_pose_motion(&map->lattice, posed->poses[i - 1], posed->poses[i], s.motion);
    for (size_t axis = 0; axis < 3; axis++)
        s.motion[axis] /= (double)(posed->frames[i] - posed->frames[i - 1]);
    s.size = hypot(s.motion[0], s.motion[1]) + fabs(s.motion[CM_YAW]);
    return s;
}

// Keeps the steps of a moving camera, in order, and returns their number.
static size_t keep_moving_steps(step *steps, size_t count, step *sorted)
{
    memcpy(sorted, steps, count * sizeof *steps);
    qsort(sorted, count, sizeof *sorted, by_size);
    size_t still = 0, kept = 0;
    while (still + 1 < count && sorted[still].size == 0)
        still++;
    const double longest = LARGEST_STEP * sorted[still + (count - still) * 95 / 100].size;
    double mean = 0;
    for (size_t i = 0; i < count; i++)
        mean += fmin(steps[i].size, longest) / (double)count;
    for (size_t i = 0; i < count; i++)
        if (steps[i].size > SMALLEST_STEP * mean && steps[i].size <= longest)
            steps[kept++] = steps[i];
    return kept;
}

static void measure_axis(const step *steps, size_t count, size_t axis, cm_gait *gait)
{
    double mean = 0, variance = 0, covariance = 0;
    for (size_t i = 0; i < count; i++)
        mean += steps[i].motion[axis] / (double)count;
    for (size_t i = 0; i < count; i++) {
        variance += pow(steps[i].motion[axis] - mean, 2);
        covariance += i ? (steps[i].motion[axis] - mean) * (steps[i - 1].motion[axis] - mean) : 0;
    }
    gait->mean[axis] = mean;
    gait->deviation[axis] = sqrt(variance / (double)count);
    gait->persistence[axis] =
        variance > 0 ? CM_CLAMP(covariance / variance, 0, LARGEST_PERSISTENCE) : 0;
}

static double usual_change(const cogmap_map *map, const cogmap_dataset *dataset, const step *steps,
                           size_t count, uint8_t *rgb, float *pictures)
{
    const cm_isa isa = map->context->isa;
    const size_t size = cm_value_size(map->frames), samples = CM_MIN(count, MOST_CHANGES);
    double sum = 0;
    for (size_t i = 0; i < samples; i++) {
        for (size_t back = 0; back < 2; back++)
            cm_standardize_frame(isa, &map->site.colours,
                                 cm_frame_at(dataset, steps[i * count / samples].frame - back),
                                 map->frames, rgb, pictures + back * size);
        sum += CM_DISPATCH(isa, cm_picture_change)(pictures + size, pictures, size / 3);
    }
    return sum / (double)samples;
}

cogmap_status cm_measure_gait(const cogmap_map *map, const cm_posed_frames *posed, cm_arena *arena,
                              cm_gait *gait, cogmap_error *error)
{
    step *steps = CM_NEW(arena, step, posed->count), *sorted = CM_NEW(arena, step, posed->count);
    uint8_t *rgb = CM_NEW(arena, uint8_t, cm_value_size(map->frames));
    float *pictures = CM_NEW(arena, float, 2 * cm_value_size(map->frames));
    CM_TRY(cm_arena_check(arena, error));
    for (size_t i = 0; i < posed->count; i++)
        steps[i] = step_to(map, posed, i);
    const size_t count = keep_moving_steps(steps, posed->count, sorted);

    // Separate photographs say nothing of motion, so any small step is then as likely as another.
    *gait = (cm_gait){.deviation = {0.2, 0.2, 0.2}, .change = 1};
    if (count == 0)
        return COGMAP_OK;
    for (size_t axis = 0; axis < 3; axis++)
        measure_axis(steps, count, axis, gait);
    gait->change = usual_change(map, posed->dataset, steps, count, rgb, pictures);
    return COGMAP_OK;
}
