// Units that position explains on held-out frames, whichever way the agent faces.
#include <string.h>

#include "analysis/cells.h"
#include "analysis/split.h"
#include "analysis/statistics.h"
#include "analysis/totals.h"

enum {
    MOST_BINS = 16384,
    QUADRANTS = 4,
    FOLD_LABELS = 2 * CM_FOLDS, // the frames of each fold that are fitted to, then those in gaps
    FITTED = (1 << CM_FOLDS) - 1,
    FEWEST_VISITS = 3, // of a bin in each direction, for it to be compared
    FEWEST_BINS = 3
};

static const double passing_score = 0.5;

// Square bins from the extent's lower corner; the last may overhang.
static cogmap_status lay_bins(const cm_study *study, double size, cm_grid *grid)
{
    double bins[2];
    for (size_t axis = 0; axis < 2; axis++)
        bins[axis] = fmax(1, ceil(cm_space_side(study->space, axis) / size - 1e-9));
    if (bins[0] * bins[1] > MOST_BINS)
        return CM_REFUSE(study,
                         "bins of %g make a map of %.0f x %.0f, and at most %d are allowed; raise "
                         "analysis.block or analysis.place_bin",
                         size, bins[0], bins[1], MOST_BINS);
    for (size_t axis = 0; axis < 2; axis++) {
        const double *extent = study->space->extent[axis];
        grid->bins[axis] = (size_t)bins[axis];
        grid->low[axis] = extent[0];
        grid->high[axis] = fmax(extent[1], extent[0] + bins[axis] * size);
    }
    grid->count = grid->bins[0] * grid->bins[1];
    return COGMAP_OK;
}

// The totals' groups are bin * labels + label.
typedef struct {
    size_t bins, folds;
    cm_totals by_fold, by_quadrant, fitting;
} place_totals;

static cogmap_status total_walk(const cm_study *study, const cm_grid *grid, place_totals *totals)
{
    const cm_walk *walk = study->walk;
    const uint32_t *bins = cm_grid_locate(study, grid, walk);
    uint32_t *folds = CM_NEW(study->scratch, uint32_t, walk->frames);
    uint32_t *quadrants = CM_NEW(study->scratch, uint32_t, walk->frames);
    cm_totals groupings[] = {
        {.groups = folds, .group_count = grid->count * FOLD_LABELS, .wants_squares = true},
        {.groups = quadrants, .group_count = grid->count * QUADRANTS}};
    cm_split split;
    CM_TRY(cm_split_frames(study, &split));
    for (size_t i = 0; i < walk->frames; i++) {
        folds[i] = quadrants[i] = CM_NO_GROUP;
        if (bins[i] == CM_NO_GROUP)
            continue;
        const bool is_fitted = !study->training && split.fitting[i] != CM_IN_GAP;
        folds[i] = bins[i] * FOLD_LABELS + split.scored[i] + (is_fitted ? 0 : CM_FOLDS);
        if (!isnan(walk->headings[i]))
            quadrants[i] = bins[i] * QUADRANTS + cm_heading_bin(walk->headings[i], QUADRANTS);
    }
    CM_TRY(cm_total_groups(study, walk, groupings, CM_COUNT(groupings)));
    *totals = (place_totals){grid->count, split.folds, groupings[0], groupings[1], groupings[0]};
    return study->training ? cm_total_bins(study, grid, study->training, &totals->fitting)
                           : COGMAP_OK;
}

// The mean latent in some bins, over the labels whose bits are in `chosen`. Returns the number of
// frames; with none, the means are 0.
static double pool(const cm_totals *totals, cm_range bins, size_t labels, unsigned chosen,
                   double *restrict means)
{
    const size_t stride = totals->stride;
    double count = 0;
    memset(means, 0, stride * sizeof *means);
    for (size_t bin = bins.begin; bin < bins.end; bin++)
        for (size_t label = 0, group = bin * labels; label < labels; label++, group++) {
            if (!(chosen >> label & 1) || totals->counts[group] == 0)
                continue;
            count += totals->counts[group];
            for (size_t unit = 0; unit < stride; unit++)
                means[unit] += totals->sums[group * stride + unit];
        }
    const double scale = count > 0 ? 1 / count : 0;
    for (size_t unit = 0; unit < stride; unit++)
        means[unit] *= scale;
    return count;
}

static double pool_fitting(const cm_study *study, const place_totals *totals, cm_range bins,
                           size_t fold, double *means)
{
    return study->training
               ? pool(&totals->fitting, bins, 1, 1, means)
               : pool(&totals->fitting, bins, FOLD_LABELS, FITTED & ~(1U << fold), means);
}

// Answering m for n frames that sum to s errs by their sum of squares, less m (2 s - n m).
static void add_explained(const cm_totals *scored, size_t group, const double *answers,
                          double *restrict explained)
{
    const double *sums = scored->sums + group * scored->stride, count = scored->counts[group];
    for (size_t unit = 0; count > 0 && unit < scored->stride; unit++)
        explained[unit] += answers[unit] * (2 * sums[unit] - count * answers[unit]);
}

// A bin with no fitting frames is answered with the mean of them all.
static cogmap_status explain_by_position(const cm_study *study, const place_totals *totals,
                                         double *r2)
{
    const cm_totals *scored = &totals->by_fold;
    const cm_range everywhere = {0, totals->bins};
    double *explained = CM_NEW(study->scratch, double, scored->stride);
    double *overall = CM_NEW(study->scratch, double, scored->stride);
    double *local = CM_NEW(study->scratch, double, scored->stride);
    CM_TRY(cm_study_check(study));
    for (size_t fold = 0; fold < totals->folds; fold++) {
        pool_fitting(study, totals, everywhere, fold, overall);
        for (size_t bin = 0; bin < totals->bins; bin++) {
            const double visits =
                pool_fitting(study, totals, (cm_range){bin, bin + 1}, fold, local);
            for (size_t label = fold; label < FOLD_LABELS; label += CM_FOLDS)
                add_explained(scored, bin * FOLD_LABELS + label, visits > 0 ? local : overall,
                              explained);
        }
    }
    pool(scored, everywhere, FOLD_LABELS, ~0U, overall);
    for (size_t unit = 0; unit < study->walk->units; unit++) {
        const double squares = scored->squares[unit];
        const double spread = squares - scored->frames * overall[unit] * overall[unit];
        r2[unit] = spread > 1e-11 * squares ? 1 - (squares - explained[unit]) / spread : 0;
    }
    return COGMAP_OK;
}

// Each unit gets the lower of two correlations: southward against northward maps, and eastward
// against westward. So a preference for one heading shows, whichever that is.
static cogmap_status compare_headings(const cm_study *study, const place_totals *totals,
                                      double *correlations)
{
    static const unsigned halves[] = {0x3, 0x6}; // quadrants, counted from -pi
    const size_t units = study->walk->units;
    double *one = CM_NEW(study->scratch, double, study->walk->stride);
    double *other = CM_NEW(study->scratch, double, study->walk->stride);
    cm_moments *moments = CM_NEW(study->scratch, cm_moments, CM_COUNT(halves) * units);
    CM_TRY(cm_study_check(study));
    bool compared = false;
    for (size_t half = 0; half < CM_COUNT(halves); half++, moments += units) {
        for (size_t bin = 0; bin < totals->bins; bin++) {
            const cm_range here = {bin, bin + 1};
            if (pool(&totals->by_quadrant, here, QUADRANTS, halves[half], one) >= FEWEST_VISITS &&
                pool(&totals->by_quadrant, here, QUADRANTS, ~halves[half], other) >= FEWEST_VISITS)
                for (size_t unit = 0; unit < units; unit++)
                    cm_moments_add(&moments[unit], one[unit], other[unit]);
        }
        if (moments->count < FEWEST_BINS)
            continue;
        for (size_t unit = 0; unit < units; unit++)
            correlations[unit] =
                fmin(compared ? correlations[unit] : 1, cm_moments_correlation(&moments[unit]));
        compared = true;
    }
    if (!compared)
        return CM_REFUSE(study,
                         "fewer than %d bins were crossed in opposite directions, so place cannot "
                         "be told from heading",
                         FEWEST_BINS);
    return COGMAP_OK;
}

static cogmap_status place_units(const cm_study *study)
{
    const size_t units = study->walk->units;
    const double bin_size = study->params->place_bin * study->space->block;
    double *r2 = CM_OUTPUT(study, "position_r2", units);
    double *correlations = CM_OUTPUT(study, "heading_correlation", units);
    uint8_t *passes =
        cm_result_array(study->result, "is_place_unit", COGMAP_UINT8, CM_SHAPE(units));
    cm_grid grid = {0};
    place_totals totals;
    CM_TRY(lay_bins(study, bin_size, &grid));
    CM_TRY(total_walk(study, &grid, &totals));
    CM_TRY(explain_by_position(study, &totals, r2));
    CM_TRY(compare_headings(study, &totals, correlations));
    int64_t spatial = 0, count = 0;
    for (size_t unit = 0; unit < units; unit++) {
        passes[unit] = r2[unit] > passing_score && correlations[unit] > passing_score;
        spatial += r2[unit] > passing_score;
        count += passes[unit];
    }
    int64_t others = 0;
    if (count > 0)
        CM_TRY(cm_rule_out_grid_and_border(study, passes, &others));
    cm_result_integer(study->result, "count", count - others);
    cm_result_integer(study->result, "grid_or_border_units", others);
    cm_result_integer(study->result, "units", (int64_t)units);
    cm_result_integer(study->result, "spatial_units", spatial);
    cm_result_real(study->result, "bin_size", bin_size);
    cm_result_text(study->result, "heading_source", cm_heading_source(study->walk));
    return COGMAP_OK;
}

const cm_analysis cm_place_units_analysis = {"place_units", place_units, .scope = CM_OF_CODE};
