#include "analysis/grid_peaks.h"

#include <string.h>

#include "analysis/statistics.h"

enum {
    AXES = 3,
    MOST_PEAKS = 24,
    LONGEST_PLATEAU = 10 // steps of the threshold
};

static const double least_peak = 0.1;
static const double least_angle = 15 * CM_DEGREE; // between two axes

cm_vector cm_lag_vector(const cm_correlator *correlator, size_t lag)
{
    const cm_grid *grid = &correlator->maps->grid;
    const size_t x = lag / correlator->sides[1], y = lag % correlator->sides[1];
    const double stretch = cm_bin_width(grid, 0) / cm_lag_unit(grid);
    return (cm_vector){((double)x - (double)correlator->reach[0]) * stretch,
                       ((double)y - (double)correlator->reach[1]) / stretch};
}

// The peak is bounded as opexebo bounds a field, since scores of noisy cells depend on it: a
// threshold falls by fiftieths to a fifth of the peak's shoulder, or until the area stops growing.
size_t cm_central_radius(const cm_correlator *correlator, const float *autocorrelogram,
                         bool *is_seen, uint32_t *rim)
{
    const size_t centre = correlator->lags / 2, row = correlator->sides[1];
    const cm_grid lags = {.bins = {correlator->sides[0], row}};
    const float shoulder = fminf(autocorrelogram[(centre + 1) * CM_PADDING],
                                 autocorrelogram[(centre + row) * CM_PADDING]);
    memset(is_seen, 0, correlator->lags * sizeof *is_seen);
    is_seen[centre] = true;
    rim[0] = (uint32_t)centre;
    size_t rim_count = 1, area = 0;
    for (int step = 47, plateau = 0; step >= 10 && plateau < LONGEST_PLATEAU && shoulder > 0;
         step--) {
        plateau++;
        for (size_t i = 0; i < rim_count;) {
            const size_t lag = rim[i];
            if (autocorrelogram[lag * CM_PADDING] < shoulder * (float)step / 50) {
                i++;
                continue;
            }
            area++;
            plateau = 0;
            rim[i] = rim[--rim_count];
            size_t beside[4];
            for (size_t j = cm_neighbours(&lags, lag, beside); j-- > 0;)
                if (!is_seen[beside[j]]) {
                    is_seen[beside[j]] = true;
                    rim[rim_count++] = (uint32_t)beside[j];
                }
        }
    }
    return (size_t)sqrt((double)area / CM_PI);
}

typedef struct {
    cm_vector place;
    double distance, height;
} peak;

static bool is_highest_within(const cm_correlator *correlator, const float *autocorrelogram,
                              size_t lag, size_t radius)
{
    const size_t *sides = correlator->sides, x = lag / sides[1], y = lag % sides[1];
    bool is_highest = x > 0 && y > 0 && x + 1 < sides[0] && y + 1 < sides[1];
    for (size_t i = x - CM_MIN(x, radius); is_highest && i <= CM_MIN(x + radius, sides[0] - 1); i++)
        for (size_t j = y - CM_MIN(y, radius); j <= CM_MIN(y + radius, sides[1] - 1); j++)
            is_highest &= autocorrelogram[(i * sides[1] + j) * CM_PADDING] <=
                          autocorrelogram[lag * CM_PADDING];
    return is_highest;
}

static peak locate_peak(const cm_correlator *correlator, const float *autocorrelogram, size_t lag)
{
    const size_t row = correlator->sides[1];
    const float *top = autocorrelogram + lag * CM_PADDING;
    const cm_vector bin = cm_lag_vector(correlator, correlator->lags / 2 + row + 1);
    cm_vector place = cm_lag_vector(correlator, lag);
    place.x += bin.x * cm_parabola_top(*(top - row * CM_PADDING), *top, top[row * CM_PADDING]);
    place.y += bin.y * cm_parabola_top(top[-CM_PADDING], *top, top[CM_PADDING]);
    return (peak){place, cm_length(place), *top};
}

// Of one half of the plane, since the other mirrors it; the nearest first.
static size_t list_peaks(const cm_correlator *correlator, const float *autocorrelogram,
                         size_t central_radius, peak peaks[MOST_PEAKS + 1])
{
    size_t count = 0;
    for (size_t lag = correlator->lags / 2 + 1; lag < correlator->lags; lag++) {
        if (autocorrelogram[lag * CM_PADDING] < least_peak ||
            !is_highest_within(correlator, autocorrelogram, lag, 1) ||
            !is_highest_within(correlator, autocorrelogram, lag, CM_MAX(central_radius, 2)))
            continue;
        const peak found = locate_peak(correlator, autocorrelogram, lag);
        size_t place = count;
        for (; place > 0 && peaks[place - 1].distance > found.distance; place--)
            peaks[place] = peaks[place - 1];
        peaks[place] = found;
        count = CM_MIN(count + 1, MOST_PEAKS);
    }
    return count;
}

// A bump of noise is far lower than a true peak at about its distance.
static bool is_bump(const peak *peaks, size_t count, const peak *one)
{
    for (size_t i = 0; i < count && peaks[i].distance < 1.7 * one->distance; i++)
        if (peaks[i].height > 2.5 * one->height)
            return true;
    return false;
}

cm_grid_lattice cm_fit_grid_lattice(const cm_correlator *correlator, const float *autocorrelogram,
                                    size_t central_radius)
{
    peak peaks[MOST_PEAKS + 1];
    const size_t count = list_peaks(correlator, autocorrelogram, central_radius, peaks);
    double angles[AXES], distance = 0;
    cm_vector sixfold = {0, 0};
    size_t axes = 0;
    for (const peak *each = peaks; each < peaks + count && axes < AXES; each++) {
        const double angle = atan2(each->place.y, each->place.x);
        bool is_new = !is_bump(peaks, count, each);
        for (size_t i = 0; i < axes; i++)
            is_new &= fabs(remainder(angle - angles[i], CM_PI)) >= least_angle;
        if (!is_new)
            continue;
        angles[axes++] = angle;
        distance += each->distance;
        sixfold = (cm_vector){sixfold.x + cos(6 * angle), sixfold.y + sin(6 * angle)};
    }
    if (axes < AXES)
        return (cm_grid_lattice){0, 0};
    return (cm_grid_lattice){distance / AXES * cm_lag_unit(&correlator->maps->grid),
                             fmod(60 + atan2(sixfold.y, sixfold.x) * 30 / CM_PI, 60)};
}
