// Placing a population's units where the data is.
#include <float.h>
#include <string.h>

#include "core/parts.h"
#include "core/quantile.h"
#include "ddc/features.h"

#define NARROWEST_BUMP 0.02
#define SAME_POINT 1e-6 // a squared distance

enum {
    LLOYD_ROUNDS = 10
};

typedef struct {
    const cogmap_context *context;
    cm_points points;
    size_t size, count;
    double *centres, *sums, *members; // count x size, count x size, count
    double *distances;                // of each point from the centres so far
    float *spacings;                  // of each centre from the next
    size_t *nearest;                  // centre to each point
} clustering;

static const float *point_at(cm_points points, size_t index)
{
    return points.values + index * points.stride;
}

static double squared_distance(const float *point, const double *centre, size_t size)
{
    double sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += (point[i] - centre[i]) * (point[i] - centre[i]);
    return sum;
}

// k-means++: each centre is a point drawn by its squared distance from those before it.
static void seed_centres(clustering *c, cm_random *random)
{
    size_t chosen = cm_random_below(random, c->points.count);
    for (size_t k = 0; k < c->count; k++) {
        double *centre = c->centres + k * c->size, total = 0;
        for (size_t i = 0; i < c->size; i++)
            centre[i] = point_at(c->points, chosen)[i];
        for (size_t n = 0; n < c->points.count; n++) {
            const double distance = squared_distance(point_at(c->points, n), centre, c->size);
            c->distances[n] = k == 0 ? distance : CM_MIN(distance, c->distances[n]);
            total += c->distances[n];
        }
        double left = total * cm_random_uniform(random);
        for (chosen = 0; chosen + 1 < c->points.count && left >= c->distances[chosen]; chosen++)
            left -= c->distances[chosen];
    }
}

static cogmap_status assign_points(void *data, cm_range points, cogmap_error *error)
{
    const clustering *c = data;
    for (size_t n = points.begin; n < points.end; n++) {
        const float *point = point_at(c->points, n);
        size_t nearest = 0;
        double least = DBL_MAX;
        for (size_t k = 0; k < c->count; k++) {
            const double distance = squared_distance(point, c->centres + k * c->size, c->size);
            nearest = distance < least ? k : nearest;
            least = CM_MIN(distance, least);
        }
        c->nearest[n] = nearest;
    }
    return cm_check_cancelled(c->context, error);
}

static void move_centres(clustering *c)
{
    memset(c->sums, 0, c->count * c->size * sizeof *c->sums);
    memset(c->members, 0, c->count * sizeof *c->members);
    for (size_t n = 0; n < c->points.count; n++) {
        c->members[c->nearest[n]]++;
        for (size_t i = 0; i < c->size; i++)
            c->sums[c->nearest[n] * c->size + i] += point_at(c->points, n)[i];
    }
    for (size_t i = 0; i < c->count * c->size; i++)
        if (c->members[i / c->size] > 0)
            c->centres[i] = c->sums[i] / c->members[i / c->size];
}

static void scatter_in_box(clustering *c, cm_random *random)
{
    for (size_t i = 0; i < c->size; i++) {
        double low = DBL_MAX, high = -DBL_MAX;
        for (size_t n = 0; n < c->points.count; n++) {
            low = CM_MIN(low, point_at(c->points, n)[i]); // fmin here crashes GCC 12 for aarch64
            high = CM_MAX(high, point_at(c->points, n)[i]);
        }
        for (size_t k = 0; k < c->count; k++)
            c->centres[k * c->size + i] = cm_random_between(random, low, high);
    }
}

// The median distance to the nearest other centre. Discrete data puts several on one point.
static double typical_spacing(clustering *c)
{
    for (size_t k = 0; k < c->count; k++) {
        double least = DBL_MAX;
        for (size_t other = 0; other < c->count; other++) {
            double distance = 0;
            for (size_t i = 0; i < c->size; i++)
                distance += pow(c->centres[k * c->size + i] - c->centres[other * c->size + i], 2);
            if (distance > SAME_POINT)
                least = fmin(least, distance);
        }
        c->spacings[k] = least < DBL_MAX ? (float)sqrt(least) : 1;
    }
    return cm_select_share(c->spacings, c->count, 0.5);
}

// -|v - c|^2 / 2 w^2 is affine in v, but for a term that normalising removes.
void cm_features_set_bumps(cm_features *features, const double *centres, double width)
{
    const size_t size = features->inputs, stride = cm_padded(features->units);
    for (size_t k = 0; k < features->units; k++) {
        double bias = 0;
        for (size_t i = 0; i < size; i++) {
            const double centre = centres[k * size + i];
            features->weights[i * stride + k] = (float)(centre / (width * width));
            bias -= centre * centre / (2 * width * width);
        }
        features->weights[size * stride + k] = (float)bias;
    }
}

// In a small population, weights of random length leave some units useless, so `even` gives every
// unit the same length.
static void set_tanh(cm_features *features, const double *centres, double scale, bool even,
                     cm_random *random)
{
    const size_t size = features->inputs, stride = cm_padded(features->units);
    for (size_t k = 0; k < features->units; k++) {
        float *weights = features->weights + k;
        double squares = 0, bias = 0;
        for (size_t i = 0; i < size; i++) {
            weights[i * stride] = (float)cm_random_normal(random);
            squares += pow(weights[i * stride], 2);
        }
        for (size_t i = 0; i < size; i++) {
            weights[i * stride] *= (float)(scale / sqrt(even ? squares : (double)size));
            bias -= weights[i * stride] * centres[k * size + i];
        }
        weights[size * stride] = (float)bias;
    }
}

cogmap_status cm_features_place(cogmap_context *context, cm_features *features, cm_points points,
                                double scale, bool in_box, cm_random random, cogmap_error *error)
{
    const size_t size = features->inputs, count = features->units;
    if (count == 0)
        return COGMAP_OK;
    CM_SCRATCH(arena);
    clustering c = {context,
                    points,
                    size,
                    count,
                    CM_NEW(arena, double, cm_times(count, size)),
                    CM_NEW(arena, double, cm_times(count, size)),
                    CM_NEW(arena, double, count),
                    CM_NEW(arena, double, points.count),
                    CM_NEW(arena, float, count),
                    CM_NEW(arena, size_t, points.count)};
    CM_TRY(cm_arena_check(arena, error));
    const bool is_tanh = features->kind == CM_FEATURES_TANH;
    if (is_tanh && in_box) {
        scatter_in_box(&c, &random);
    } else {
        seed_centres(&c, &random);
        for (int round = 0; round < LLOYD_ROUNDS; round++) {
            CM_TRY(cm_run_shares(context, points.count, assign_points, &c, error));
            move_centres(&c);
        }
    }
    if (is_tanh)
        set_tanh(features, c.centres, scale, !in_box, &random);
    else
        cm_features_set_bumps(features, c.centres,
                              fmax(typical_spacing(&c) / scale, NARROWEST_BUMP));
    return COGMAP_OK;
}
