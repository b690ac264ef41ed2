// Laying the lattice over a site, and what is measured of each of its places.
#include "localize/observer.h"
#include "localize/survey.h"

#define FAINTEST_CORNER 0.01F // a node that no pose leans on more than this is not worth a place
#define SHARP_HITS 0.8 // the probability that a sharp network gives to the places around a pose
#define FEWEST_HITS 0.1
#define LAP_TOLERANCE 0.05

enum {
    FEWEST_LAPS = 3,
    HALVINGS = 12,
    MOST_OBSERVATIONS = 3000
};

static bool try_lattice(const cm_lattice *lattice, const cm_posed_frames *posed, double turn,
                        cm_node_set *places)
{
    cm_node_set_clear(places);
    for (size_t i = 0; i < 3 * posed->count; i++) {
        cm_node corners[CM_CORNERS];
        cm_pose pose = cm_to_local(lattice, posed->poses[i / 3]);
        pose.yaw += turn * ((double)(i % 3) - 1);
        cm_lattice_corners(lattice, pose, corners);
        for (size_t c = 0; c < CM_CORNERS; c++)
            if (corners[c].weight > FAINTEST_CORNER && !cm_node_set_add(places, corners[c]))
                return false;
    }
    return true;
}

static double along(cm_pose pose, size_t axis)
{
    return axis ? pose.y : pose.x;
}

static double extent_along(const cm_posed_frames *posed, size_t axis, double *low)
{
    double high = -INFINITY;
    *low = INFINITY;
    for (size_t i = 0; i < posed->count; i++) {
        *low = fmin(*low, along(posed->poses[i], axis));
        high = fmax(high, along(posed->poses[i], axis));
    }
    return high - *low;
}

double cm_measure_period(const cm_posed_frames *posed, size_t axis)
{
    double low, sum = 0, laps = 0;
    const double extent = extent_along(posed, axis, &low);
    for (size_t i = 1; i < posed->count; i++) {
        if (!posed->follows[i] || posed->frames[i] != posed->frames[i - 1] + 1)
            continue;
        const cm_pose expected =
            cm_pose_compose(posed->poses[i - 1], cm_dataset_step(posed->dataset, posed->frames[i]));
        const double jump = fabs(along(expected, axis) - along(posed->poses[i], axis));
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
        const cm_lattice lattice = cm_lattice_of(site->origin, spacing, 1, period, headings);
        *(try_lattice(&lattice, posed, turn, places) ? &fits : &overflows) = spacing;
    }
    site->spacing = fits;
    const cm_lattice lattice = cm_lattice_of(site->origin, fits, 1, period, headings);
    if (!try_lattice(&lattice, posed, turn, places))
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "%zu places cannot cover the poses; raise map.places or lower map.headings",
                       places->capacity);
    for (size_t i = 0; i < posed->count; i++)
        posed->poses[i] = cm_to_local(&lattice, posed->poses[i]);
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

// A place that few frames lean on takes after the whole map.
cogmap_status cm_examine_map(cogmap_map *map, const cm_posed_frames *posed, double *coarseness,
                             cogmap_error *error)
{
    CM_SCRATCH(scratch);
    double *sums = CM_NEW(scratch, double, map->places.count);
    double *frames = CM_NEW(scratch, double, map->places.count);
    cm_observer observer;
    CM_TRY(cm_observer_open(&observer, map, scratch, error));
    const size_t samples = CM_MIN(posed->count, MOST_OBSERVATIONS);
    double mean = 0, hits = 0;
    for (size_t sample = 0; sample < samples; sample++) {
        const size_t i = sample * posed->count / samples;
        const double novelty =
            cm_observe(&observer, cm_frame_at(posed->dataset, posed->frames[i])).novelty;
        mean += novelty / (double)samples;
        cm_node corners[CM_CORNERS];
        cm_lattice_corners(&map->lattice, posed->poses[i], corners);
        for (size_t c = 0; c < CM_CORNERS; c++) {
            const cm_node *place = cm_node_set_find(&map->places, &corners[c]);
            if (place) {
                hits += observer.probabilities[place - map->places.nodes];
                sums[place - map->places.nodes] += corners[c].weight * novelty;
                frames[place - map->places.nodes] += corners[c].weight;
            }
        }
    }
    for (size_t i = 0; i < map->places.count; i++)
        map->places.nodes[i].weight = (float)((sums[i] + mean) / (frames[i] + 1));
    *coarseness = fmax(1, SHARP_HITS / fmax(hits / (double)samples, FEWEST_HITS));
    return COGMAP_OK;
}
