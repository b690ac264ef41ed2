// The overlap of each unit's field before and after a change to the world.
#include <string.h>

#include "analysis/codes.h"
#include "analysis/maps.h"
#include "analysis/remapping.h"
#include "analysis/statistics.h"
#include "core/parts.h"

enum {
    FEWEST_BINS = 10
};

typedef struct {
    double both, either;
} overlap;

static void count_overlap(overlap *sets, bool in_one, bool in_other)
{
    sets->both += in_one && in_other;
    sets->either += in_one || in_other;
}

// The mean over the units that have a field at all. `each` may be NULL.
static size_t output_jaccard(const cm_study *study, const char *name, const overlap *sets,
                             double *each)
{
    size_t compared = 0;
    double sum = 0;
    for (size_t unit = 0; unit < study->walk->units; unit++) {
        const double jaccard = sets[unit].both / fmax(sets[unit].either, 1);
        compared += sets[unit].either > 0;
        sum += jaccard;
        if (each)
            each[unit] = jaccard;
    }
    cm_result_real(study->result, name, sum / (double)CM_MAX(compared, 1));
    return compared;
}

typedef struct {
    const cm_study *study;
    cm_rate_maps of[2];
    size_t *bins, count; // those that both walks visit
    overlap *sets;       // of each unit
    double *correlations;
} shared_maps;

static cogmap_status find_shared_bins(const cm_study *study, const cm_walk *const walks[2],
                                      shared_maps *maps)
{
    const cm_grid grid = cm_map_grid(study);
    maps->bins = CM_NEW(study->scratch, size_t, grid.count);
    for (size_t i = 0; i < 2; i++)
        CM_TRY(cm_build_rate_maps(study, walks[i], grid, 0, &maps->of[i]));
    for (size_t bin = 0; bin < grid.count; bin++)
        if (!isnan(maps->of[0].rates[bin] + maps->of[1].rates[bin]))
            maps->bins[maps->count++] = bin;
    if (maps->count < FEWEST_BINS)
        return CM_REFUSE(study, "the two walks share %zu bins, and at least %d are needed",
                         maps->count, FEWEST_BINS);
    return COGMAP_OK;
}

static float rate(const shared_maps *maps, size_t walk, size_t unit, size_t place)
{
    return (float)maps->of[walk].rates[unit * maps->of->grid.count + maps->bins[place]];
}

// A field is the bins above the threshold of the unit's own map.
static cogmap_status compare_maps(void *shared, cm_range units, cogmap_error *error)
{
    const shared_maps *maps = shared;
    CM_SCRATCH(arena);
    float *values = CM_NEW(arena, float, maps->count), thresholds[2];
    CM_TRY(cm_arena_check(arena, error));
    for (size_t unit = units.begin; unit < units.end; unit++) {
        for (size_t walk = 0; walk < 2; walk++) {
            for (size_t place = 0; place < maps->count; place++)
                values[place] = rate(maps, walk, unit, place);
            thresholds[walk] = cm_threshold_of(maps->study, values, maps->count);
        }
        cm_moments moments = {0};
        for (size_t place = 0; place < maps->count; place++) {
            const float before = rate(maps, 0, unit, place), after = rate(maps, 1, unit, place);
            count_overlap(&maps->sets[unit], before > thresholds[0], after > thresholds[1]);
            cm_moments_add(&moments, before, after);
        }
        maps->correlations[unit] = cm_moments_correlation(&moments);
    }
    return COGMAP_OK;
}

static cogmap_status compare_frames(const cm_study *study, const cm_walk *const walks[2])
{
    overlap *sets = CM_NEW(study->scratch, overlap, walks[0]->units);
    cm_codes before, after;
    CM_TRY(cm_encode_binary(study, walks[0], &before));
    CM_TRY(cm_encode_binary(study, walks[1], &after));
    for (size_t first = 0; first < walks[0]->frames * before.words; first += before.words)
        for (size_t word = 0, i = first; word < before.words; word++, i++)
            for (uint64_t bits = before.bits[i] | after.bits[i]; bits; bits &= bits - 1) {
                const size_t bit = (size_t)__builtin_ctzll(bits);
                count_overlap(&sets[word * 64 + bit], before.bits[i] >> bit & 1,
                              after.bits[i] >> bit & 1);
            }
    output_jaccard(study, "mean_frame_jaccard", sets, NULL);
    return COGMAP_OK;
}

// Each analyzer put its latitudes and longitudes about its own first fix.
static cogmap_status share_origin(const cm_study *study, cm_walk *changed)
{
    const cm_geodetic from = changed->origin, to = study->walk->origin;
    if (!cm_geodetic_is_known(from) || !cm_geodetic_is_known(to) ||
        (from.latitude == to.latitude && from.longitude == to.longitude))
        return COGMAP_OK;
    if (study->params->track.count)
        return CM_FAIL(study->error, COGMAP_ERROR_ARGUMENT,
                       "the two walks lay analysis.track about different origins; give both the "
                       "same poses.origin");
    changed->positions = cm_arena_copy(study->scratch, changed->positions, changed->frames,
                                       sizeof *changed->positions);
    CM_TRY(cm_study_check(study));
    for (size_t i = 0; i < changed->frames; i++) {
        double *position = changed->positions[i];
        const cm_pose moved = cm_pose_rebase((cm_pose){position[0], position[1], NAN}, from, to);
        position[0] = moved.x, position[1] = moved.y;
    }
    return COGMAP_OK;
}

static cogmap_status stability(const cm_study *study)
{
    cm_walk changed = *(const cm_walk *)study->argument;
    CM_TRY(share_origin(study, &changed));
    const cm_walk *const walks[2] = {study->walk, &changed};
    const size_t units = walks[0]->units;
    if (walks[1]->units != units)
        return CM_FAIL(study->error, COGMAP_ERROR_ARGUMENT,
                       "there are %zu units before the change but %zu after it", units,
                       walks[1]->units);
    if (walks[0]->unit_ids && walks[1]->unit_ids &&
        memcmp(walks[0]->unit_ids, walks[1]->unit_ids, units * sizeof(int64_t)) != 0)
        return CM_FAIL(
            study->error, COGMAP_ERROR_ARGUMENT,
            "the units before the change are not those after it; give both the same unit_ids");
    overlap *sets = CM_NEW(study->scratch, overlap, units);
    double *jaccard = CM_OUTPUT(study, "jaccard", units);
    double *correlations = CM_OUTPUT(study, "map_correlation", units);
    shared_maps maps = {study, .sets = sets, .correlations = correlations};
    CM_TRY(find_shared_bins(study, walks, &maps));
    CM_TRY(cm_run_shares(study->context, units, compare_maps, &maps, study->error));
    const size_t compared = output_jaccard(study, "mean_jaccard", sets, jaccard);
    if (compared == 0)
        return CM_REFUSE(study, "no unit has a field in either walk");

    // Two unrelated fields that each cover a share s have s^2 in common, of 2 s - s^2.
    const double share = 1 - study->params->field_quantile;
    cm_result_real(study->result, "chance_jaccard", share / (2 - share));
    cm_result_real(study->result, "mean_map_correlation",
                   cm_mean(correlations, units) * (double)units / (double)compared);
    cm_result_integer(study->result, "shared_bins", (int64_t)maps.count);
    cm_result_integer(study->result, "compared_units", (int64_t)compared);
    CM_TRY(cm_measure_remapping(study, walks[1]));
    const bool is_same_path = walks[0]->frames == walks[1]->frames &&
                              !memcmp(walks[0]->positions, walks[1]->positions,
                                      walks[0]->frames * sizeof *walks[0]->positions);
    return is_same_path ? compare_frames(study, walks) : COGMAP_OK;
}

const cm_analysis cm_stability_analysis = {"stability", stability, .scope = CM_OF_CODE};

cogmap_status cogmap_analyzer_stability(const cogmap_analyzer *analyzer,
                                        const cogmap_analyzer *changed, cogmap_result **result,
                                        cogmap_error *error)
{
    CM_REQUIRE(analyzer, error);
    CM_REQUIRE(changed, error);
    CM_REQUIRE(result, error);
    return cm_analyze(analyzer, stability, &changed->walk, result, error);
}
