// Units that position explains on held-out frames, whichever way the agent faces.
#include <string.h>

#include "analysis/grid.h"
#include "analysis/split.h"
#include "analysis/statistics.h"

enum {
    MOST_BINS = 16384,
    QUADRANTS = 4,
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

// Group bin * count + label. A frame whose label is `count` or more is left out.
static cogmap_status total_by_label(const cm_study *study, const cm_grid *grid, const cm_walk *walk,
                                    const uint8_t *labels, size_t count, cm_totals *totals)
{
    uint32_t *groups = cm_grid_locate(study, grid, walk);
    CM_TRY(cm_study_check(study));
    for (size_t i = 0; i < walk->frames; i++)
        groups[i] = groups[i] == CM_NO_GROUP || labels[i] >= count
                        ? CM_NO_GROUP
                        : (uint32_t)(groups[i] * count + labels[i]);
    return cm_total_groups(study, walk, groups, grid->count * count, totals);
}

// The mean latent over those groups, within a range of them, whose label's bit is in `chosen`.
// Returns their frames; with none, the means are 0.
static double pool(const cm_totals *totals, cm_range bins, size_t labels, unsigned chosen,
                   double *means)
{
    double count = 0;
    memset(means, 0, totals->stride * sizeof *means);
    for (size_t group = bins.begin * labels; group < bins.end * labels; group++) {
        if (!(chosen >> group % labels & 1) || totals->counts[group] == 0)
            continue;
        count += totals->counts[group];
        for (size_t unit = 0; unit < totals->stride; unit++)
            means[unit] += totals->sums[group * totals->stride + unit];
    }
    const double scale = 1 / fmax(count, 1);
    for (size_t unit = 0; unit < totals->stride; unit++)
        means[unit] *= scale;
    return count;
}

// Answering m for n frames that sum to s errs by their sum of squares, less m (2 s - n m).
static void add_explained(const cm_totals *scored, size_t group, const double *answers,
                          double *explained)
{
    const double *sums = scored->sums + group * scored->stride, count = scored->counts[group];
    for (size_t unit = 0; unit < scored->stride; unit++)
        explained[unit] += answers[unit] * (2 * sums[unit] - count * answers[unit]);
}

static cogmap_status explain_by_position(const cm_study *study, const cm_grid *grid, double *r2)
{
    const size_t stride = study->walk->stride;
    const cm_range everywhere = {0, grid->count};
    double *explained = CM_NEW(study->scratch, double, stride);
    double *overall = CM_NEW(study->scratch, double, stride);
    double *local = CM_NEW(study->scratch, double, stride);
    cm_split split;
    cm_totals fitting, scored;
    CM_TRY(cm_split_frames(study, &split));
    CM_TRY(total_by_label(study, grid, cm_fitting_walk(study), split.fitting, CM_FOLDS, &fitting));
    CM_TRY(total_by_label(study, grid, study->walk, split.scored, CM_FOLDS, &scored));
    for (size_t fold = 0; fold < split.folds; fold++) {
        pool(&fitting, everywhere, CM_FOLDS, ~(1U << fold), overall);
        for (size_t bin = 0; bin < grid->count; bin++) {
            if (scored.counts[bin * CM_FOLDS + fold] == 0)
                continue;
            const double visits =
                pool(&fitting, (cm_range){bin, bin + 1}, CM_FOLDS, ~(1U << fold), local);
            add_explained(&scored, bin * CM_FOLDS + fold, visits > 0 ? local : overall, explained);
        }
    }
    pool(&scored, everywhere, CM_FOLDS, ~0U, overall);
    for (size_t unit = 0; unit < study->walk->units; unit++) {
        const double squares = scored.squares[unit];
        const double spread = squares - scored.frames * overall[unit] * overall[unit];
        r2[unit] = spread > 1e-11 * squares ? 1 - (squares - explained[unit]) / spread : 0;
    }
    return COGMAP_OK;
}

static cogmap_status total_by_quadrant(const cm_study *study, const cm_grid *grid,
                                       cm_totals *totals)
{
    const cm_walk *walk = study->walk;
    uint8_t *quadrants = CM_NEW(study->scratch, uint8_t, walk->frames);
    CM_TRY(cm_study_check(study));
    for (size_t i = 0; i < walk->frames; i++)
        quadrants[i] = isnan(walk->headings[i])
                           ? QUADRANTS
                           : (uint8_t)cm_heading_bin(walk->headings[i], QUADRANTS);
    return total_by_label(study, grid, walk, quadrants, QUADRANTS, totals);
}

// Each unit gets the lower of two correlations: southward against northward maps, and eastward
// against westward. So a preference for one heading shows, whichever that is.
static cogmap_status compare_headings(const cm_study *study, const cm_grid *grid,
                                      double *correlations)
{
    static const unsigned halves[] = {0x3, 0x6}; // quadrants, counted from -pi
    const size_t units = study->walk->units;
    double *one = CM_NEW(study->scratch, double, study->walk->stride);
    double *other = CM_NEW(study->scratch, double, study->walk->stride);
    cm_moments *moments = CM_NEW(study->scratch, cm_moments, CM_COUNT(halves) * units);
    cm_totals totals;
    CM_TRY(total_by_quadrant(study, grid, &totals));
    bool compared = false;
    for (size_t half = 0; half < CM_COUNT(halves); half++, moments += units) {
        for (size_t bin = 0; bin < grid->count; bin++) {
            const cm_range here = {bin, bin + 1};
            if (pool(&totals, here, QUADRANTS, halves[half], one) >= FEWEST_VISITS &&
                pool(&totals, here, QUADRANTS, ~halves[half], other) >= FEWEST_VISITS)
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
    cm_grid grid;
    CM_TRY(lay_bins(study, bin_size, &grid));
    CM_TRY(explain_by_position(study, &grid, r2));
    CM_TRY(compare_headings(study, &grid, correlations));
    int64_t spatial = 0, count = 0;
    for (size_t unit = 0; unit < units; unit++) {
        passes[unit] = r2[unit] > passing_score && correlations[unit] > passing_score;
        spatial += r2[unit] > passing_score;
        count += passes[unit];
    }
    cm_result_integer(study->result, "count", count);
    cm_result_integer(study->result, "spatial_units", spatial);
    cm_result_real(study->result, "bin_size", bin_size);
    cm_result_text(study->result, "heading_source", cm_heading_source(study->walk));
    return COGMAP_OK;
}

CM_DEFINE_ANALYSIS(place_units);
