// Each unit's mean against heading.
#include "analysis/rates.h"
#include "analysis/statistics.h"
#include "analysis/totals.h"

static cogmap_status total_by_heading(const cm_study *study, const cm_walk *walk, size_t bins,
                                      cm_totals *totals)
{
    uint32_t *groups = CM_NEW(study->scratch, uint32_t, walk->frames);
    CM_TRY(cm_study_check(study));
    for (size_t i = 0; i < walk->frames; i++)
        groups[i] = isnan(walk->headings[i]) ? CM_NO_GROUP
                                             : (uint32_t)cm_heading_bin(walk->headings[i], bins);
    *totals = (cm_totals){.groups = groups, .group_count = bins};
    CM_TRY(cm_total_groups(study, walk, totals, 1));
    size_t visited = 0;
    for (size_t bin = 0; bin < bins; bin++)
        visited += totals->counts[bin] > 0;
    if (visited < 2)
        return CM_REFUSE(study, "%s, so there are no headings to compare",
                         walk->has_yaw ? "the yaw never changes"
                                       : "there is no yaw, and the path is straight or motionless");
    return COGMAP_OK;
}

// The bins' directions, averaged with the unit's rates as weights.
static cm_vector mean_vector(const cm_walk *walk, size_t unit, const cm_totals *rates,
                             const cm_vector *directions)
{
    const size_t bins = rates->group_count;
    cm_vector sum = {0, 0};
    double total = 0;
    for (size_t bin = 0; bin < bins && !cm_unit_is_constant(walk, unit); bin++) {
        const double rate = cm_group_mean(rates, bin, unit);
        if (isnan(rate))
            continue;
        sum = (cm_vector){sum.x + rate * directions[bin].x, sum.y + rate * directions[bin].y};
        total += rate;
    }
    return total > 0 ? (cm_vector){sum.x / total, sum.y / total} : (cm_vector){0, 0};
}

static cogmap_status heading_tuning(const cm_study *study)
{
    const size_t units = study->walk->units, bins = (size_t)study->params->heading_bins;
    double *curves = CM_OUTPUT(study, "curves", units, bins);
    double *preferred = CM_OUTPUT(study, "preferred_heading", units);
    double *lengths = CM_OUTPUT(study, "vector_length", units);
    cm_vector *directions = CM_NEW(study->scratch, cm_vector, bins);
    cm_walk rates;
    cm_totals totals, of_rates;
    CM_TRY(total_by_heading(study, study->walk, bins, &totals));
    CM_TRY(cm_as_rates(study, study->walk, &rates));
    of_rates = totals;
    if (rates.latents != study->walk->latents)
        CM_TRY(total_by_heading(study, &rates, bins, &of_rates));
    for (size_t bin = 0; bin < bins; bin++) {
        const double angle = 2 * CM_PI * ((double)bin + 0.5) / (double)bins - CM_PI;
        directions[bin] = (cm_vector){cos(angle), sin(angle)};
    }
    for (size_t unit = 0; unit < units; unit++) {
        double *curve = curves + unit * bins;
        for (size_t bin = 0; bin < bins; bin++)
            curve[bin] = cm_group_mean(&totals, bin, unit);
        const cm_vector mean = mean_vector(study->walk, unit, &of_rates, directions);
        preferred[unit] = atan2(mean.y, mean.x);
        lengths[unit] = cm_length(mean);
    }
    cm_output_edges(study, "edges", -CM_PI, CM_PI, bins);
    cm_result_copy(study->result, "occupancy", totals.counts, COGMAP_FLOAT64, CM_SHAPE(bins));
    cm_result_real(study->result, "mean_vector_length", cm_mean(lengths, units));
    cm_result_text(study->result, "heading_source", cm_heading_source(study->walk));
    return COGMAP_OK;
}

const cm_analysis cm_heading_analysis = {"heading", heading_tuning, .scope = CM_OF_UNITS};
