// Laying the lattice over a site, and what is measured of each of its places.
#include "localize/observer.h"
#include "localize/survey.h"

#define FAINTEST_CORNER 0.01F // a node that no pose leans on more than this is not worth a place
#define SHARP_HITS 0.8 // the probability that a sharp network gives to the places around a pose
#define FEWEST_HITS 0.1
#define KEYFRAMES_IN_A_CELL 1.5 // on average, at the least: with fewer, places are frames
#define WIDEST_SPACING 4 // view distances, which keyframes resolve however blurred the network is

enum {
    HALVINGS = 12,
    MOST_DEFAULT_PLACES = 6000,
    MOST_OBSERVATIONS = 2000
};

static cm_lattice lattice_at(const cm_map_params *params, const cm_site *site, double spacing)
{
    return cm_lattice_of(site->origin, spacing, 1, params->period.values, (size_t)params->headings);
}

static bool try_lattice(const cm_lattice *lattice, const cm_posed_frames *posed,
                        const cm_site *site, cm_node_set *places)
{
    const double turn = cm_widest_turn(site->focal_length) / 2;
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

static bool share_cells(const cm_lattice *lattice, const cm_survey *survey, size_t keyframes,
                        cm_node_set *cells)
{
    cm_node_set_clear(cells);
    for (size_t k = 0; k < keyframes; k++) {
        const cm_pose pose = cm_to_local(lattice, survey->posed.poses[survey->keyframes[k]]);
        if (!cm_node_set_add(cells, (cm_node){{(float)floor(pose.x), (float)floor(pose.y), 0}, 1}))
            return false;
    }
    return true;
}

cogmap_status cm_count_places(const cm_survey *survey, const cm_map_params *params,
                              const cm_site *site, double view_distance, int64_t *places,
                              cogmap_error *error)
{
    CM_SCRATCH(scratch);
    cm_node_set nodes = cm_node_set_create(scratch, MOST_DEFAULT_PLACES);
    CM_TRY(cm_arena_check(scratch, error));
    const cm_lattice lattice = lattice_at(params, site, WIDEST_SPACING * view_distance);
    try_lattice(&lattice, &survey->posed, site, &nodes);
    *places = CM_MAX(params->places, (int64_t)nodes.count);
    return COGMAP_OK;
}

cogmap_status cm_lay_places(const cm_survey *survey, cogmap_context *context,
                            const cm_map_params *params, size_t keyframes, cm_site *site,
                            cm_node_set *places, cogmap_error *error)
{
    CM_SCRATCH(scratch);
    const cm_posed_frames *posed = &survey->posed;
    cm_node_set cells =
        cm_node_set_create(scratch, (size_t)((double)keyframes / KEYFRAMES_IN_A_CELL) + 1);
    CM_TRY(cm_arena_check(scratch, error));
    double fits = site->spacing, overflows = 2 * fits / CM_FARTHEST;
    for (int i = 0; i < HALVINGS; i++) {
        CM_TRY(cm_check_cancelled(context, error));
        const double spacing = sqrt(fits * overflows);
        const cm_lattice lattice = lattice_at(params, site, spacing);
        const bool is_fit = share_cells(&lattice, survey, keyframes, &cells) &&
                            try_lattice(&lattice, posed, site, places);
        *(is_fit ? &fits : &overflows) = spacing;
    }
    site->spacing = fits;
    const cm_lattice lattice = lattice_at(params, site, fits);
    if (!try_lattice(&lattice, posed, site, places))
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "%zu places cannot cover the poses; raise map.places or lower map.headings",
                       places->capacity);
    return COGMAP_OK;
}

void cm_weigh_frames(const cm_survey *survey)
{
    const cogmap_map *map = survey->layout;
    double total = 0;
    for (size_t i = 0; i < survey->posed.count; i++) {
        cm_node corners[CM_CORNERS];
        cm_lattice_corners(&map->lattice, cm_to_local(&map->lattice, survey->posed.poses[i]),
                           corners);
        double crowd = 1;
        for (size_t c = 0; c < CM_CORNERS; c++) {
            const cm_node *place = cm_node_set_find(&map->places, &corners[c]);
            crowd += place ? corners[c].weight * place->weight : 0;
        }
        survey->draw_totals[i] = total += survey->is_held_out[i] ? 0 : 1 / crowd;
    }
}

// A place that few frames lean on takes after the whole map.
cogmap_status cm_examine_map(cogmap_map *map, const cm_survey *survey, double *coarseness,
                             cogmap_error *error)
{
    const cm_posed_frames *posed = &survey->posed;
    CM_SCRATCH(scratch);
    double *sums = CM_NEW(scratch, double, map->places.count);
    double *frames = CM_NEW(scratch, double, map->places.count);
    cm_observation observation = cm_observation_create(map, scratch);
    cm_observer observer;
    CM_TRY(cm_observer_open(&observer, map, scratch, error));
    const size_t samples = CM_MIN(posed->count, MOST_OBSERVATIONS);
    double mean = 0, hits = 0;
    for (size_t sample = 0; sample < samples; sample++) {
        const size_t i = sample * posed->count / samples;
        cm_observe_places(&observer, cm_posed_frame(posed, i), &observation);
        const double novelty = observation.novelty;
        mean += novelty / (double)samples;
        cm_node corners[CM_CORNERS];
        cm_lattice_corners(&map->lattice, cm_to_local(&map->lattice, posed->poses[i]), corners);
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
    const double blur = SHARP_HITS / fmax(hits / (double)samples, FEWEST_HITS);
    *coarseness =
        fmax(1, fmin(blur, WIDEST_SPACING * map->route.view_distance / map->site.spacing));
    return COGMAP_OK;
}
