#include "analysis/cells.h"

#include "analysis/cell_scores.h"
#include "analysis/firing_fields.h"
#include "analysis/information.h"

static const double grid_threshold = 0.4, border_threshold = 0.5;

// A place cell's fields cover at most this share of the arena, which an interneuron's exceed.
static const double widest_fields = 0.5;

typedef struct {
    double *scores; // NULL if the maps are not planar
    cm_null null;
} tested_score;

typedef struct {
    uint8_t *is_active;
    double *coverage;
    cm_information information;
    tested_score grid, border;
} evidence;

static cogmap_status output_maps(const cm_cell_maps *maps)
{
    const cm_study *study = maps->study;
    const size_t units = maps->rates.units, bins = maps->grid.count;
    double *rates =
        CM_OUTPUT(study, "smoothed_maps", units, maps->grid.bins[0], maps->grid.bins[1]);
    double *peaks = CM_OUTPUT(study, "peak_rates", units);
    cm_output_extent(study);
    cm_output_unit_ids(study);
    cm_result_real(study->result, "map_smoothing", maps->smoothing);
    cm_result_integer(study->result, "is_open_field", maps->is_open_field);
    CM_TRY(cm_study_check(study));
    for (size_t unit = 0; unit < units; unit++) {
        const float *map = cm_cell_map(maps, unit);
        peaks[unit] = cm_map_peak(maps, map);
        for (size_t bin = 0; bin < bins; bin++)
            *rates++ = cm_is_inside(maps, bin) ? map[bin * CM_PADDING] : NAN;
    }
    return COGMAP_OK;
}

static cogmap_status output_activity(const cm_cell_maps *maps, uint8_t **is_active)
{
    const cm_study *study = maps->study;
    const cm_walk *walk = &maps->rates;
    const bool has_spikes = walk->spike_size > 0;
    double *means = CM_OUTPUT(study, "mean_rates", walk->units);
    double *spikes = has_spikes ? CM_OUTPUT(study, "spike_counts", walk->units) : NULL;
    *is_active = cm_result_array(study->result, "is_active", COGMAP_UINT8, CM_SHAPE(walk->units));
    cm_result_text(study->result, "signal", has_spikes ? "spikes" : "continuous");
    if (has_spikes)
        cm_result_text(study->result, "rate_unit",
                       fabs(walk->spike_size * walk->interval - 1) < 0.01 ? "Hz" : "a frame");
    CM_TRY(cm_study_check(study));
    int64_t active = 0;
    for (size_t unit = 0; unit < walk->units; unit++) {
        double sum = 0;
        for (size_t bin = 0; bin < maps->grid.count; bin++)
            sum += maps->totals.sums[bin * walk->stride + unit];
        means[unit] = sum / maps->totals.frames;
        if (spikes)
            spikes[unit] = round(sum / walk->spike_size);
        (*is_active)[unit] = !cm_unit_is_constant(walk, unit) &&
                             (!spikes || spikes[unit] >= (double)study->params->min_spikes);
        active += (*is_active)[unit];
    }
    cm_result_integer(study->result, "active_units", active);
    return COGMAP_OK;
}

typedef enum {
    GRID,
    BORDER,
    PLACE,
    TYPES
} cell_type;

// The first type that fits, or TYPES. A unit that looks like a grid or a border cell is no place
// cell, even if that score fails its test.
static cell_type type_of(const evidence *found, bool is_open_field, size_t unit)
{
    if (!found->is_active[unit])
        return TYPES;
    const bool is_grid = is_open_field && found->grid.scores[unit] > grid_threshold;
    const bool is_border = is_open_field && found->border.scores[unit] > border_threshold;
    if (is_grid && cm_passes_shuffles(&found->grid.null, unit))
        return GRID;
    if (is_border && cm_passes_shuffles(&found->border.null, unit))
        return BORDER;
    const bool has_fields = found->coverage[unit] > 0 && found->coverage[unit] <= widest_fields;
    return !is_grid && !is_border && has_fields &&
                   cm_passes_shuffles(&found->information.null, unit)
               ? PLACE
               : TYPES;
}

static void output_types(const cm_cell_maps *maps, const evidence *found)
{
    static const char *const names[TYPES][2] = {{"is_grid_cell", "grid_cells"},
                                                {"is_border_cell", "border_cells"},
                                                {"is_place_cell", "place_cells"}};
    const size_t units = maps->rates.units;
    for (cell_type type = 0; type < TYPES; type++) {
        uint8_t *flags =
            cm_result_array(maps->study->result, names[type][0], COGMAP_UINT8, CM_SHAPE(units));
        int64_t count = 0;
        for (size_t unit = 0; flags && unit < units; unit++)
            count += flags[unit] = type_of(found, maps->is_open_field, unit) == type;
        cm_result_integer(maps->study->result, names[type][1], count);
    }
}

static cogmap_status cells(const cm_study *study)
{
    cm_cell_maps maps;
    evidence found = {0};
    CM_TRY(cm_cell_maps_create(study, study->walk, &maps));
    CM_TRY(output_maps(&maps));
    CM_TRY(output_activity(&maps, &found.is_active));
    CM_TRY(cm_output_firing_fields(&maps, &found.coverage));
    if (cm_is_planar(&maps)) {
        CM_TRY(cm_score_gridness(&maps, &found.grid.scores, &found.grid.null));
        CM_TRY(cm_score_borders(&maps, &found.border.scores, &found.border.null));
    }
    const cm_grid grid = cm_map_grid(study); // so that the test is that of the rate maps
    cm_totals totals;
    CM_TRY(cm_total_bins(study, &grid, &maps.rates, &totals));
    CM_TRY(cm_measure_information(study, &maps.rates, &totals, &found.information));
    output_types(&maps, &found);
    return COGMAP_OK;
}

const cm_analysis cm_cells_analysis = {"cells", cells, CM_OF_UNITS, .is_ungrouped = true};

cogmap_status cm_rule_out_grid_and_border(const cm_study *study, uint8_t *flags, int64_t *ruled_out)
{
    cm_cell_maps maps;
    CM_TRY(cm_cell_maps_create(study, study->walk, &maps));
    if (!maps.is_open_field)
        return COGMAP_OK;
    double *grid, *border;
    CM_TRY(cm_score_gridness(&maps, &grid, NULL));
    CM_TRY(cm_score_borders(&maps, &border, NULL));
    for (size_t unit = 0; unit < study->walk->units; unit++)
        if (flags[unit] && (grid[unit] > grid_threshold || border[unit] > border_threshold)) {
            flags[unit] = false;
            ++*ruled_out;
        }
    return COGMAP_OK;
}
