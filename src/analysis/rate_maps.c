// Occupancy, rate maps, and the information and sparsity of each.
#include "analysis/information.h"
#include "analysis/maps.h"
#include "analysis/rates.h"
#include "analysis/statistics.h"

static cogmap_status output_information(const cm_study *study, const cm_rate_maps *maps)
{
    const size_t units = study->walk->units;
    cm_walk rates;
    cm_totals totals = maps->totals;
    cm_information information;
    CM_TRY(cm_as_rates(study, study->walk, &rates));
    if (rates.latents != study->walk->latents)
        CM_TRY(cm_total_bins(study, &maps->grid, &rates, &totals));
    CM_TRY(cm_measure_information(study, &rates, &totals, &information));
    cm_output_values(study, "spatial_information", information.bits, units);
    cm_output_values(study, "sparsity", information.sparsity, units);
    cm_result_real(study->result, "mean_spatial_information", cm_mean(information.bits, units));
    cm_result_real(study->result, "mean_sparsity", cm_mean(information.sparsity, units));
    if (study->params->shuffles == 0)
        return COGMAP_OK;
    int64_t significant = 0;
    for (size_t unit = 0; unit < units; unit++)
        significant += cm_passes_shuffles(&information.null, unit);
    cm_output_values(study, "shuffled_information", information.null.means, units);
    cm_output_values(study, "information_p_value", information.null.p_values, units);
    cm_result_integer(study->result, "significant_units", significant);
    return COGMAP_OK;
}

static cogmap_status output_occupancy(const cm_study *study, const cm_rate_maps *maps)
{
    const cm_walk *walk = study->walk;
    const cm_grid *grid = &maps->grid;
    cm_output_extent(study);
    cm_output_edges(study, "x_edges", grid->low[0], grid->high[0], grid->bins[0]);
    cm_output_edges(study, "y_edges", grid->low[1], grid->high[1], grid->bins[1]);
    double *frames = CM_OUTPUT(study, "occupancy", grid->bins[0], grid->bins[1]);
    double *seconds =
        walk->seconds ? CM_OUTPUT(study, "occupancy_seconds", grid->bins[0], grid->bins[1]) : NULL;
    CM_TRY(cm_study_check(study));
    int64_t outside = 0;
    for (size_t i = 0; i < walk->frames; i++)
        if (maps->totals.groups[i] == CM_NO_GROUP)
            outside++;
        else
            frames[maps->totals.groups[i]]++;
    for (size_t bin = 0; seconds && bin < grid->count; bin++)
        seconds[bin] = maps->totals.counts[bin] * walk->interval;
    cm_result_integer(study->result, "outside_frames", outside);
    if (seconds)
        cm_result_real(study->result, "seconds", maps->totals.frames * walk->interval);
    return COGMAP_OK;
}

static void output_overview(const cm_study *study)
{
    const cm_walk *walk = study->walk;
    const size_t placed = walk->frames + walk->stray_frames + walk->filtered_frames;
    cogmap_result *result = study->result;
    int64_t constant = 0;
    for (size_t unit = 0; unit < walk->units; unit++)
        constant += cm_unit_is_constant(walk, unit);
    cm_result_integer(result, "frames", (int64_t)walk->frames);
    cm_result_integer(result, "missing_frames", (int64_t)(walk->given_frames - placed));
    cm_result_integer(result, "stray_frames", (int64_t)walk->stray_frames);
    cm_result_integer(result, "filtered_frames", (int64_t)walk->filtered_frames);
    cm_result_integer(result, "units", (int64_t)walk->units);
    cm_result_integer(result, "constant_units", constant);
    cm_result_integer(result, "shifted_units", (int64_t)cm_signed_units(walk));
    cm_result_real(result, "block", study->space->block);
    cm_result_integer(result, "poses_are_estimated", study->poses_are_estimated);
    cm_output_unit_ids(study);
}

static cogmap_status rate_maps(const cm_study *study)
{
    const cm_grid grid = cm_map_grid(study);
    cm_rate_maps maps;
    CM_TRY(cm_build_rate_maps(study, study->walk, grid, study->params->smoothing, &maps));
    CM_TRY(cm_check_visited(study, &maps.totals));
    output_overview(study);
    CM_TRY(output_occupancy(study, &maps));
    cm_result_copy(study->result, "rate_maps", maps.rates, COGMAP_FLOAT64,
                   CM_SHAPE(study->walk->units, grid.bins[0], grid.bins[1]));
    return output_information(study, &maps);
}

const cm_analysis cm_rate_maps_analysis = {"rate_maps", rate_maps, CM_OF_UNITS,
                                           .is_ungrouped = true};
