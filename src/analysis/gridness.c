// The grid score of Langston and others (2010). An annulus of the autocorrelogram scores its lower
// correlation with itself turned by 60 and 120 degrees, less its highest at 30, 90 and 150. Annuli
// begin outside the central peak, and the score is the best mean of three consecutive outer radii.
#include "analysis/cell_scores.h"
#include "analysis/grid_peaks.h"
#include "analysis/statistics.h"

enum {
    RADII_AVERAGED = 3,
    RING_SIZE = CM_RING_SUMS * CM_PADDING
};

typedef struct {
    float *sums; // rings x RING_SIZE
    bool *is_seen;
    uint32_t *rim;
} grid_room;

// Ring 2 k is the lags at a distance of exactly k, and ring 2 k + 1 those between k and k + 1.
typedef struct {
    cm_correlator correlator;
    cm_correlator_room *correlator_rooms;
    size_t radius;
    cm_ring_point *points;
    size_t *ring_starts;
    grid_room *rooms;
    double *scores, *spacings, *orientations;
    float *autocorrelograms; // these three are NULL unless they are to be given
} grid_job;

static size_t ring_of(const cm_correlator *correlator, size_t lag)
{
    const double distance = cm_length(cm_lag_vector(correlator, lag)) + 1e-6;
    return 2 * (size_t)distance + (distance - floor(distance) > 2e-6);
}

static cm_ring_point turn_lag(const cm_correlator *correlator, size_t lag)
{
    const size_t *sides = correlator->sides;
    const cm_vector from = cm_lag_vector(correlator, lag);
    const cm_vector bin = cm_lag_vector(correlator, correlator->lags / 2 + sides[1] + 1);
    cm_ring_point point = {.lag = (uint32_t)lag};
    for (size_t turn = 0; turn < CM_TURNS; turn++) {
        const cm_pose to = cm_pose_compose((cm_pose){.yaw = (double)(turn + 1) * CM_PI / 6},
                                           (cm_step){from.x, from.y, 0});
        const double x = to.x / bin.x + (double)correlator->reach[0];
        const double y = to.y / bin.y + (double)correlator->reach[1];
        const size_t left = CM_MIN((size_t)fmax(x, 0), sides[0] - 2);
        const size_t below = CM_MIN((size_t)fmax(y, 0), sides[1] - 2);
        const double across = x - (double)left, up = y - (double)below;
        point.corners[turn] = (uint32_t)(left * sides[1] + below);
        for (size_t i = 0; i < 4; i++)
            point.weights[turn][i] = (float)((i / 2 ? across : 1 - across) * (i % 2 ? up : 1 - up));
    }
    return point;
}

// Half of the plane is enough, since an autocorrelogram is the same at opposite lags.
static void sort_into_rings(const grid_job *job)
{
    const cm_correlator *correlator = &job->correlator;
    const size_t rings = 2 * job->radius;
    size_t *ends = job->ring_starts;
    for (size_t lag = correlator->lags / 2; lag < correlator->lags; lag++)
        ends[CM_MIN(ring_of(correlator, lag), rings)]++;
    for (size_t ring = 1; ring <= rings; ring++)
        ends[ring] += ends[ring - 1];
    for (size_t lag = correlator->lags / 2; lag < correlator->lags; lag++) {
        const size_t ring = CM_MIN(ring_of(correlator, lag), rings), place = --ends[ring];
        if (ring < rings)
            job->points[place] = turn_lag(correlator, lag);
    }
}

static double score_annulus(double count, const double sums[CM_RING_SUMS])
{
    double r[CM_TURNS];
    for (size_t turn = 0; turn < CM_TURNS; turn++) {
        const double *turned = sums + 2 + 3 * turn;
        r[turn] = cm_moments_correlation(
            &(cm_moments){count, sums[0], turned[0], sums[1], turned[2], turned[1]});
    }
    return CM_MIN(r[1], r[3]) - CM_MAX(CM_MAX(r[0], r[2]), r[4]);
}

// 0 if the central peak is missing, or leaves no room for an annulus.
static double best_annuli(const grid_job *job, const float *ring_sums, size_t inner)
{
    double sums[CM_RING_SUMS] = {0}, recent[RADII_AVERAGED] = {0}, best = -INFINITY;
    size_t ring = 2 * inner + 1, scored = 0;
    for (size_t outer = CM_MAX(3, inner + 1); inner > 0 && outer < job->radius; outer++) {
        for (; ring < 2 * outer; ring++)
            for (size_t i = 0; i < CM_RING_SUMS; i++)
                sums[i] += ring_sums[ring * RING_SIZE + i * CM_PADDING];
        const size_t count = job->ring_starts[ring] - job->ring_starts[2 * inner + 1];
        recent[scored++ % RADII_AVERAGED] = score_annulus((double)count, sums);
        if (scored >= RADII_AVERAGED)
            best = fmax(best, cm_mean(recent, RADII_AVERAGED));
    }
    return isfinite(best) ? best : 0;
}

static void score_maps(const grid_job *job, const float *maps, size_t worker,
                       float scores[CM_PADDING], size_t central_radii[CM_PADDING])
{
    const cm_correlator *correlator = &job->correlator;
    const cm_isa isa = correlator->maps->study->context->isa;
    const grid_room *room = &job->rooms[worker];
    const float *autocorrelograms = job->correlator_rooms[worker].autocorrelograms;
    cm_dispatch(isa, cm_autocorrelate)(correlator, maps, &job->correlator_rooms[worker]);
    for (size_t ring = 0; ring < 2 * job->radius; ring++) {
        const size_t *start = job->ring_starts + ring;
        cm_dispatch(isa, cm_sum_ring)(autocorrelograms, correlator->sides[1], job->points + *start,
                                      start[1] - *start, room->sums + ring * RING_SIZE);
    }
    for (size_t i = 0; i < CM_PADDING; i++) {
        central_radii[i] =
            cm_central_radius(correlator, autocorrelograms + i, room->is_seen, room->rim);
        scores[i] = (float)best_annuli(job, room->sums + i, central_radii[i]);
    }
}

static void score_group(void *shared, size_t group, size_t worker)
{
    const grid_job *job = shared;
    const cm_cell_maps *maps = job->correlator.maps;
    const size_t first = group * CM_PADDING, lags = job->correlator.lags;
    float scores[CM_PADDING];
    size_t central_radii[CM_PADDING];
    if (cm_study_is_cancelled(maps->study))
        return;
    score_maps(job, cm_cell_map(maps, first), worker, scores, central_radii);
    for (size_t i = 0, unit = first; i < CM_PADDING && unit < maps->rates.units; i++, unit++) {
        job->scores[unit] = scores[i];
        if (!job->autocorrelograms)
            continue;
        const float *own = job->correlator_rooms[worker].autocorrelograms + i;
        const cm_grid_lattice lattice =
            cm_fit_grid_lattice(&job->correlator, own, central_radii[i]);
        job->spacings[unit] = lattice.spacing;
        job->orientations[unit] = lattice.orientation;
        for (size_t lag = 0; lag < lags; lag++)
            job->autocorrelograms[unit * lags + lag] = own[lag * CM_PADDING];
    }
}

static void score_shuffled(const void *shared, const cm_shuffled_sums *sums, size_t worker,
                           float scores[CM_PADDING])
{
    const grid_job *job = shared;
    size_t central_radii[CM_PADDING];
    score_maps(job, cm_shuffled_maps(job->correlator.maps, sums, worker), worker, scores,
               central_radii);
}

static cogmap_status prepare(const cm_cell_maps *maps, grid_job *job)
{
    cm_arena *scratch = maps->study->scratch;
    const size_t threads = maps->study->context->threads;
    const cm_correlator *correlator = &job->correlator;
    CM_TRY(cm_correlator_create(maps, &job->correlator, &job->correlator_rooms));
    const cm_vector corner = cm_lag_vector(correlator, correlator->lags - 1);
    job->radius = (size_t)(fmin(corner.x, corner.y) + 1e-6);
    job->points = CM_NEW(scratch, cm_ring_point, correlator->lags / 2 + 1);
    job->ring_starts = CM_NEW(scratch, size_t, 2 * job->radius + 1);
    job->scores = CM_NEW(scratch, double, maps->rates.units);
    job->rooms = CM_NEW(scratch, grid_room, threads);
    for (size_t i = 0; job->rooms && i < threads; i++)
        job->rooms[i] = (grid_room){CM_NEW(scratch, float, 2 * job->radius * RING_SIZE),
                                    CM_NEW(scratch, bool, correlator->lags),
                                    CM_NEW(scratch, uint32_t, correlator->lags)};
    return cm_study_check(maps->study);
}

static void add_outputs(const cm_cell_maps *maps, grid_job *job)
{
    const cm_study *study = maps->study;
    const size_t units = maps->rates.units, *sides = job->correlator.sides;
    job->spacings = CM_OUTPUT(study, "grid_spacings", units);
    job->orientations = CM_OUTPUT(study, "grid_orientations", units);
    job->autocorrelograms = cm_result_array(study->result, "autocorrelograms", COGMAP_FLOAT32,
                                            CM_SHAPE(units, sides[0], sides[1]));
    double *extent = CM_OUTPUT(study, "autocorrelogram_extent", 4);
    for (size_t axis = 0; extent && axis < 2; axis++) {
        extent[2 * axis + 1] = (double)sides[axis] * cm_bin_width(&maps->grid, axis) / 2;
        extent[2 * axis] = -extent[2 * axis + 1];
    }
}

cogmap_status cm_score_gridness(const cm_cell_maps *maps, double **scores, cm_null *null)
{
    const cm_study *study = maps->study;
    grid_job job = {0};
    CM_TRY(prepare(maps, &job));
    if (null)
        add_outputs(maps, &job);
    CM_TRY(cm_study_check(study));
    sort_into_rings(&job);
    cm_parallel_for(study->context, maps->rates.stride / CM_PADDING, score_group, &job);
    *scores = job.scores;
    if (!null)
        return cm_study_check(study);
    CM_TRY(cm_shuffle_test(study, &maps->rates, &maps->totals,
                           (cm_statistic){score_shuffled, &job, .stops_early = true}, null));
    cm_output_values(study, "grid_scores", job.scores, maps->rates.units);
    cm_output_null(study, "grid", null);
    return COGMAP_OK;
}
