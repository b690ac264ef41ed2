// An unscented Kalman filter and fixed-lag smoother that know a problem's true model. On a linear
// problem they are Kalman's. The sigma points are those of Julier's kappa = 3 - n, or 0 if that is
// less.
#pragma once

#include "problems.h"

#if defined(__x86_64__) && !defined(__clang__) // which cannot flatten a clone
#define VECTORIZED __attribute__((target_clones("fma", "default"), flatten))
#else
#define VECTORIZED
#endif

enum {
    MOST_POINTS = 2 * MOST_SIZE + 1,
    MOST_ENTRIES = MOST_SIZE * MOST_SIZE
};

typedef struct {
    double mean[MOST_SIZE], covariance[MOST_ENTRIES];
} normal;

typedef struct {
    const problem *p;
    bool smooths;
    size_t steps;
    normal prior, belief;
    double noise[MOST_ENTRIES];
    struct {
        double before[MOST_SIZE], predicted[MOST_SIZE], gain[MOST_ENTRIES];
    } history[LAGS];
} unscented;

// The upper factor, in place.
static inline void cholesky(size_t n, double *a)
{
    for (size_t j = 0; j < n; j++) {
        double *restrict row = a + j * n;
        for (size_t k = 0; k < j; k++)
            for (size_t i = j; i < n; i++)
                row[i] -= a[k * n + j] * a[k * n + i];
        const double inverse = 1 / sqrt(row[j]);
        for (size_t i = 0; i < n; i++)
            row[i] *= i < j ? 0 : inverse;
    }
}

// b (n x width) = factor^-T b
static inline void solve_lower(size_t n, const double *factor, double *b, size_t width)
{
    for (size_t j = 0; j < n; j++) {
        double *restrict row = b + j * width;
        for (size_t k = 0; k < j; k++)
            for (size_t i = 0; i < width; i++)
                row[i] -= factor[k * n + j] * b[k * width + i];
        const double inverse = 1 / factor[j * n + j];
        for (size_t i = 0; i < width; i++)
            row[i] *= inverse;
    }
}

// c (m x n) += gain a^T b, for a of k x m and b of k x n
static inline void add_products(double gain, const double *a, const double *b, size_t k, size_t m,
                                size_t n, double *restrict c)
{
    for (size_t i = 0; i < m; i++)
        for (size_t l = 0; l < k; l++)
            for (size_t j = 0; j < n; j++)
                c[i * n + j] += gain * a[l * m + i] * b[l * n + j];
}

// The moments of a map's result, and unless NULL its covariance (size x n) with the argument.
// Bearings are taken the short way round from `near`.
static inline void transform(const problem *p, const normal *from, problem_map *map, size_t size,
                             const double *near, normal *to, double *cross)
{
    const size_t n = p->n;
    const double kappa = n < 3 ? 3 - (double)n : 0, weight = 0.5 / ((double)n + kappa),
                 reach = sqrt((double)n + kappa);
    const size_t count = 2 * n + (kappa > 0);
    double root[MOST_ENTRIES], point[MOST_SIZE], results[MOST_POINTS * MOST_SIZE];
    memcpy(root, from->covariance, n * n * sizeof *root);
    cholesky(n, root);
    memset(to->mean, 0, size * sizeof *to->mean);
    for (size_t k = 0; k < count; k++) {
        const double side = k < n       ? reach
                            : k < 2 * n ? -reach
                                        : 0,
                     *row = root + (k < n       ? k
                                    : k < 2 * n ? k - n
                                                : 0) *
                                       n;
        double *result = results + k * size;
        for (size_t i = 0; i < n; i++)
            point[i] = from->mean[i] + side * row[i];
        map(p, point, result);
        for (size_t i = 0; near && map == sense_bearings && i < size; i++)
            result[i] = near[i] + cm_wrap_angle(result[i] - near[i]);
        for (size_t i = 0; i < size; i++)
            to->mean[i] += (k < 2 * n ? weight : 2 * kappa * weight) * result[i];
    }
    for (size_t k = 0; k < count; k++)
        for (size_t i = 0; i < size; i++)
            results[k * size + i] -= to->mean[i];
    memset(to->covariance, 0, size * size * sizeof *to->covariance);
    add_products(weight, results, results, 2 * n, size, size, to->covariance);
    add_products(2 * kappa * weight, results + 2 * n * size, results + 2 * n * size, count - 2 * n,
                 size, size, to->covariance);
    if (!cross)
        return;
    for (size_t i = 0; i < n * size; i++)
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): `map` wrote 2 n rows
        results[i] -= results[n * size + i];
    memset(cross, 0, size * n * sizeof *cross);
    add_products(weight * reach, results, root, n, size, n, cross);
}

static inline void unscented_predict(unscented *u)
{
    const size_t n = u->p->n, slot = u->steps++ % LAGS;
    double *gain = u->history[slot].gain, factor[MOST_ENTRIES];
    normal predicted;
    transform(u->p, &u->belief, u->p->move, n, NULL, &predicted, u->smooths ? gain : NULL);
    for (size_t i = 0; i < n * n; i++)
        u->belief.covariance[i] = predicted.covariance[i] + u->noise[i];
    memcpy(u->history[slot].before, u->belief.mean, n * sizeof(double));
    memcpy(u->history[slot].predicted, predicted.mean, n * sizeof(double));
    memcpy(u->belief.mean, predicted.mean, n * sizeof(double));
    if (!u->smooths)
        return;
    memcpy(factor, u->belief.covariance, n * n * sizeof *factor);
    cholesky(n, factor);
    solve_lower(n, factor, gain, n);
    for (size_t j = n; j-- > 0;) {
        for (size_t k = j + 1; k < n; k++)
            for (size_t i = 0; i < n; i++)
                gain[j * n + i] -= factor[j * n + k] * gain[k * n + i];
        for (size_t i = 0; i < n; i++)
            gain[j * n + i] /= factor[j * n + j];
    }
}

/** A sensor that is NaN is missing, which is to have boundless noise. */
VECTORIZED static void unscented_step(unscented *u, const double *observation)
{
    const size_t n = u->p->n, m = u->p->m;
    double cross[MOST_ENTRIES];
    normal seen;
    unscented_predict(u);
    transform(u->p, &u->belief, u->p->sense, m, observation, &seen, cross);
    for (size_t i = 0; i < m; i++) {
        seen.covariance[i * m + i] += isnan(observation[i]) ? 1e30 : u->p->sensor * u->p->sensor;
        seen.mean[i] = isnan(observation[i]) ? 0 : observation[i] - seen.mean[i];
    }
    cholesky(m, seen.covariance);
    solve_lower(m, seen.covariance, cross, n);
    solve_lower(m, seen.covariance, seen.mean, 1);
    add_products(1, seen.mean, cross, m, 1, n, u->belief.mean);
    add_products(-1, cross, cross, m, n, n, u->belief.covariance);
}

/** The mean LAGS steps ago, once there have been more steps than that. */
VECTORIZED static void unscented_revise(const unscented *u, double *mean)
{
    const size_t n = u->p->n;
    double change[MOST_SIZE];
    memcpy(mean, u->belief.mean, n * sizeof *mean);
    for (size_t lag = 1; lag <= LAGS; lag++) {
        const size_t slot = (u->steps - lag) % LAGS;
        for (size_t i = 0; i < n; i++) {
            change[i] = mean[i] - u->history[slot].predicted[i];
            mean[i] = u->history[slot].before[i];
        }
        add_products(1, change, u->history[slot].gain, n, 1, n, mean);
    }
}

static inline void unscented_reset(unscented *u)
{
    u->steps = 0;
    u->belief = u->prior;
}

/** It knows where sequences start; on an attractor, the moments of the test set's states. Free it.
 */
static inline unscented *unscented_for(const problem *p, const test_set *set, bool smooths)
{
    unscented *u = calloc(1, sizeof *u);
    const size_t n = p->n, count = p->burn_in ? set->sequences * set->steps : 0;
    *u = (unscented){.p = p, .smooths = smooths};
    add_products(1 / (double)count, set->states, set->states, count, n, n, u->prior.covariance);
    for (size_t at = 0; at < count * n; at++)
        u->prior.mean[at % n] += set->states[at] / (double)count;
    add_products(-1, u->prior.mean, u->prior.mean, 1, n, n, u->prior.covariance);
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++)
            u->noise[i * n + j] = process_covariance(p, i, j);
        if (!count) {
            u->prior.mean[i] = p->start[i] + (i < p->m ? p->offset : 0);
            u->prior.covariance[i * n + i] = p->spread[i] * p->spread[i];
        }
    }
    unscented_reset(u);
    return u;
}

/** A DDC's RMSE over the unscented filter's and smoother's, on the whole state. */
static inline ratios ratios_to_unscented(const cogmap_ddc *ddc, const problem *p,
                                         const test_set *set)
{
    unscented *u = unscented_for(p, set, true);
    cogmap_filter *filter = filter_of(ddc);
    double squares[2][2] = {{0}}, means[2][2][MOST_SIZE];
    for (size_t step = 0; step < set->sequences * set->steps; step++) {
        const size_t t = step % set->steps;
        if (t == 0) {
            unscented_reset(u);
            cogmap_filter_reset(filter);
        }
        unscented_step(u, set->observations + step * p->m);
        MUST(cogmap_filter_step(filter, set->observations + step * p->m, p->m, &bench_error));
        memcpy(means[0][1], u->belief.mean, sizeof u->belief.mean);
        for (size_t is_past = 0; is_past < 2 && t >= p->unscored + is_past * LAGS; is_past++) {
            MUST(cogmap_filter_mean(filter, (int64_t)is_past * LAGS, means[is_past][0], p->n,
                                    &bench_error));
            if (is_past)
                unscented_revise(u, means[1][1]);
            for (size_t k = 0; k < 2 * p->n; k++)
                squares[is_past][k % 2] +=
                    pow(means[is_past][k % 2][k / 2] -
                            set->states[(step - is_past * LAGS) * p->n + k / 2],
                        2);
        }
    }
    cogmap_filter_release(filter);
    free(u);
    return (ratios){sqrt(squares[0][0] / squares[0][1]), sqrt(squares[1][0] / squares[1][1])};
}
