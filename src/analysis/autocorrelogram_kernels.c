#include "analysis/autocorrelogram.h"
#include "tensor/gemm.h"
#include "tensor/simd.h"

enum {
    VECTORS = CM_PADDING / CM_LANES,
    FEWEST_OVERLAPPING = 20
};

// For each of `count` blocks of k x CM_PADDING: to = matrix (m x k) times from.
static void transform(const float *matrix, size_t m, size_t k, size_t count, const float *from,
                      float *to)
{
    for (size_t i = 0; i < count; i++)
        cm_kernel(cm_gemm)(&(cm_product){m, CM_PADDING, k, matrix, from + i * k * CM_PADDING,
                                         to + i * m * CM_PADDING, k, CM_PADDING,
                                         .c_stride = CM_PADDING});
}

static void take_spectrum(const cm_correlator *correlator, const cm_correlator_room *room)
{
    const size_t *bins = correlator->maps->grid.bins;
    transform(correlator->forward, correlator->terms, bins[1], bins[0], room->values,
              room->spectrum);
}

// The sum of conj(a) b over `count` rows, at one frequency.
CM_INLINE void multiply_rows(const float *a, const float *b, size_t count, size_t stride, float *to)
{
    cm_vec sums[4][VECTORS] = {0};
    for (size_t row = 0; row < count; row++, a += stride, b += stride) {
        CM_UNROLL
        for (size_t i = 0; i < VECTORS; i++) {
            const cm_vec a_real = cm_load(a + i * CM_LANES), b_real = cm_load(b + i * CM_LANES);
            const cm_vec a_imaginary = cm_load(a + CM_PADDING + i * CM_LANES);
            const cm_vec b_imaginary = cm_load(b + CM_PADDING + i * CM_LANES);
            sums[0][i] += a_real * b_real;
            sums[1][i] += a_imaginary * b_imaginary;
            sums[2][i] += a_real * b_imaginary;
            sums[3][i] += a_imaginary * b_real;
        }
    }
    CM_UNROLL
    for (size_t i = 0; i < VECTORS; i++) {
        cm_store(to + i * CM_LANES, sums[0][i] + sums[1][i]);
        cm_store(to + CM_PADDING + i * CM_LANES, sums[2][i] - sums[3][i]);
    }
}

// The sum of a(p) b(p + lag), where a's spectrum is the room's, for the rows of lags from `first`.
static void correlate(const cm_correlator *correlator, const cm_correlator_room *room,
                      const float *b, size_t first, float *sums)
{
    const size_t stride = correlator->terms * CM_PADDING, reach = correlator->reach[0];
    const size_t width = correlator->maps->grid.bins[0], *sides = correlator->sides;
    for (size_t term = 0; term < stride; term += 2 * CM_PADDING)
        for (size_t row = first; row < sides[0]; row++) {
            const size_t behind = reach - CM_MIN(row, reach), ahead = CM_MAX(row, reach) - reach;
            multiply_rows(room->spectrum + behind * stride + term, b + ahead * stride + term,
                          width - behind - ahead, stride, room->products + row * stride + term);
        }
    transform(correlator->inverse, sides[1], correlator->terms, sides[0] - first,
              room->products + first * stride, sums + first * sides[1] * CM_PADDING);
}

void cm_kernel(cm_measure_overlaps)(const cm_correlator *correlator, const cm_correlator_room *room)
{
    take_spectrum(correlator, room);
    correlate(correlator, room, room->spectrum, 0, room->sums);
}

// To a mean of 0 and a sum of squares of 1, which tells rounding error from variance later.
static void standardize(const cm_cell_maps *arena, const float *maps, float *values)
{
    const size_t size = arena->smoother.size;
    for (size_t lane = 0; lane < CM_PADDING; lane += CM_LANES) {
        cm_vec mean = {0}, squares = {0};
        for (size_t i = lane; i < size; i += CM_PADDING)
            mean += cm_load(maps + i);
        mean /= (float)arena->inside;
        for (size_t i = lane; i < size; i += CM_PADDING) {
            const cm_vec deviation =
                (cm_load(maps + i) - mean) * (float)cm_is_inside(arena, i / CM_PADDING);
            cm_store(values + i, deviation);
            squares += deviation * deviation;
        }
        const cm_vec scale = cm_select(squares > 1e-8F * (float)arena->inside * mean * mean,
                                       1 / cm_sqrt(squares), cm_splat(0));
        for (size_t i = lane; i < size; i += CM_PADDING)
            cm_store(values + i, cm_load(values + i) * scale);
    }
}

// One side of the overlap at a lag is the other side at the opposite lag.
static void to_pearson(const cm_correlator *correlator, const cm_correlator_room *room)
{
    const float rounding = 1e-5F;
    for (size_t lag = correlator->lags / 2; lag < correlator->lags; lag++) {
        const float count = correlator->overlaps[lag];
        const float each = count < FEWEST_OVERLAPPING ? NAN : 1 / count;
        for (size_t lane = 0; lane < CM_PADDING; lane += CM_LANES) {
            const size_t here = lag * CM_PADDING + lane;
            const size_t opposite = (correlator->lags - 1 - lag) * CM_PADDING + lane;
            const cm_vec a = cm_load(room->sums + here), b = cm_load(room->sums + opposite);
            const cm_vec aa = cm_load(room->squares + here) - a * a * each;
            const cm_vec bb = cm_load(room->squares + opposite) - b * b * each;
            const cm_vec ab = cm_load(room->autocorrelograms + here) - a * b * each;
            const cm_vec r = cm_max(cm_min(ab / cm_sqrt(aa * bb), cm_splat(1)), cm_splat(-1));
            const cm_vec known = cm_select((aa > rounding) & (bb > rounding), r, cm_splat(0));
            cm_store(room->autocorrelograms + here, known);
            cm_store(room->autocorrelograms + opposite, known);
        }
    }
}

void cm_kernel(cm_autocorrelate)(const cm_correlator *correlator, const float *maps,
                                 const cm_correlator_room *room)
{
    standardize(correlator->maps, maps, room->values);
    take_spectrum(correlator, room);
    correlate(correlator, room, room->spectrum, correlator->reach[0], room->autocorrelograms);
    correlate(correlator, room, correlator->arena_spectrum, 0, room->sums);
    for (size_t i = 0; i < correlator->maps->smoother.size; i += CM_LANES)
        cm_store(room->values + i, cm_load(room->values + i) * cm_load(room->values + i));
    take_spectrum(correlator, room);
    correlate(correlator, room, correlator->arena_spectrum, 0, room->squares);
    to_pearson(correlator, room);
}

void cm_kernel(cm_sum_ring)(const float *autocorrelograms, size_t row, const cm_ring_point *points,
                            size_t count, float *sums)
{
    for (size_t lane = 0; lane < CM_PADDING; lane += CM_LANES) {
        cm_vec totals[CM_RING_SUMS] = {0};
        for (const cm_ring_point *point = points; point < points + count; point++) {
            const cm_vec a = cm_load(autocorrelograms + (size_t)point->lag * CM_PADDING + lane);
            totals[0] += a;
            totals[1] += a * a;
            CM_UNROLL
            for (size_t turn = 0; turn < CM_TURNS; turn++) {
                const float *near =
                    autocorrelograms + (size_t)point->corners[turn] * CM_PADDING + lane;
                const float *far = near + row * CM_PADDING, *weights = point->weights[turn];
                const cm_vec b = weights[0] * cm_load(near) +
                                 weights[1] * cm_load(near + CM_PADDING) +
                                 weights[2] * cm_load(far) + weights[3] * cm_load(far + CM_PADDING);
                totals[2 + 3 * turn] += b;
                totals[3 + 3 * turn] += b * b;
                totals[4 + 3 * turn] += a * b;
            }
        }
        for (size_t i = 0; i < CM_RING_SUMS; i++)
            cm_store(sums + i * CM_PADDING + lane, totals[i]);
    }
}
