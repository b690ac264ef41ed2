// Linearising at the mean suits a narrow belief. For one as wide as the prior, the best
// linearisation is the plain regression over all the data, with its larger noise. Between them the
// two are mixed by the square of the belief's relative variance, as the error of linearising a
// quadratic grows so. A long gap therefore ends at the prior, even in a chaotic system.
#include "ddc/kalman.h"

#include "tensor/simd.h"

#define NEGLIGIBLE_SHARE 1e-6
#define SETTLED_MOVE 2e-3     // squared, of the prior's variance
#define LEAST_REMAINDER 1e-14 // of a variance, after one sensor: less would be rounding
#define UNIFORM_ANGLE (CM_PI * CM_PI / 3)
#define LEAST_PIVOT 1e-11 // of a variance before elimination
#define WIDEST_EXCESS 1e3

enum {
    MOST_ITERATIONS = 6,
    BLOCK = 4 // quads that a product sums at once
};

// Of the hidden state. Small ones are constants once inlined, so that their loops are unrolled.
typedef struct {
    size_t n, quads;
} extent;

#define FOR_EXTENT(size, function, ...)                        \
    ((size) == 1    ? function(__VA_ARGS__, (extent){1, 1})    \
     : (size) == 2  ? function(__VA_ARGS__, (extent){2, 1})    \
     : (size) == 3  ? function(__VA_ARGS__, (extent){3, 1})    \
     : (size) == 4  ? function(__VA_ARGS__, (extent){4, 1})    \
     : (size) <= 8  ? function(__VA_ARGS__, (extent){size, 2}) \
     : (size) <= 12 ? function(__VA_ARGS__, (extent){size, 3}) \
                    : function(__VA_ARGS__, (extent){size, cm_divide_up(size, CM_QUAD)}))

// The places in a row that are worth multiplying by: a large Jacobian is mostly zeros.
typedef struct {
    size_t count;
    uint8_t places[CM_MOST_GAUSSIAN_STATE];
} support;

CM_INLINE void add_block(const double *row, const support *used, const double *b,
                         const double *from, double *to, const extent size, const size_t quads)
{
    cm_quad sums[BLOCK];
    for (size_t q = 0; q < quads; q++)
        sums[q] = ((const cm_quad *)from)[q];
    for (size_t i = 0; i < (used ? used->count : size.n); i++) {
        const size_t k = used ? used->places[i] : i;
        for (size_t q = 0; q < quads; q++)
            sums[q] += row[k] * ((const cm_quad *)b)[k * size.quads + q];
    }
    for (size_t q = 0; q < quads; q++)
        ((cm_quad *)to)[q] = sums[q];
}

// to = from + row b
CM_INLINE void add_row_product(const double *row, const double *b, const double *from, double *to,
                               const extent size)
{
    if (size.quads < BLOCK) {
        add_block(row, NULL, b, from, to, size, size.quads);
        return;
    }
    support used;
    used.count = 0;
    for (size_t k = 0; k < size.n; k++) {
        used.places[used.count] = (uint8_t)k;
        used.count += row[k] != 0;
    }
    const size_t width = size.quads * CM_QUAD;
    size_t i = 0;
    for (; i + BLOCK * CM_QUAD <= width; i += BLOCK * CM_QUAD)
        add_block(row, &used, b + i, from + i, to + i, size, BLOCK);
    for (; i + 2 * CM_QUAD <= width; i += 2 * CM_QUAD)
        add_block(row, &used, b + i, from + i, to + i, size, 2);
    if (i < width)
        add_block(row, &used, b + i, from + i, to + i, size, 1);
}

// to = from + a b
CM_INLINE void add_product(const double *a, size_t rows, const double *b, const double *from,
                           double *to, const extent size)
{
    const size_t width = size.quads * CM_QUAD;
    for (size_t i = 0; i < rows * width; i += width)
        add_row_product(a + i, b, from + i, to + i, size);
}

void cm_kernel(cm_add_product)(const double *a, const double *b, size_t rows, size_t n, double *c)
{
    FOR_EXTENT(n, add_product, a, rows, b, c, c);
}

// to += gain from
CM_INLINE void add_row(double gain, const double *from, double *to, const size_t quads)
{
    for (size_t q = 0; q < quads; q++)
        ((cm_quad *)to)[q] += gain * ((const cm_quad *)from)[q];
}

// The gradients of the other variables never change.
CM_INLINE void set_variables(const cm_kalman *k, const double *state, const double *control,
                             const size_t n)
{
    const cm_gaussian *model = k->model;
    double *values = k->terms.values + 1, *gradients = k->terms.gradients + model->width;
    if (model->variables == n) {
        memcpy(values, state, n * sizeof *values);
        return;
    }
    cm_write_variables(model, state, control, k->controls, values);
    for (size_t i = 0, sine = n + k->controls; sine < model->variables; i++)
        if (model->is_angle[i]) {
            gradients[i * model->width + i] = -values[sine];
            gradients[sine++ * model->width + i] = values[i];
        }
}

CM_INLINE double share_for_width(const double *relevance, const double *moments, const extent size)
{
    double relative = 0;
    for (size_t i = 0; i < size.n; i++)
        if (relevance[i] > 0) // so that a linear model does not wait for the variances
            relative += relevance[i] * moments[(1 + i) * size.quads * CM_QUAD + i];
    return CM_MIN(relative * relative, 1);
}

// Write a conditional's mean, Jacobian and variances, at the variables.
CM_INLINE void linearize(cm_kalman *k, const cm_conditional *c, double share, double noise_scale)
{
    const double *variables = k->terms.values + 1;
    const double excess = cm_expansion_excess(&c->mean, variables);
    k->excess = CM_MAX(k->excess, excess);
    const double error = excess > 0 ? CM_MAX(share, cm_extrapolation_error(excess)) : share;
    share = excess > 0 ? CM_MAX(share, cm_linear_share(excess)) : share;
    cm_kernel(cm_expansion_apply)(&c->mean, share > NEGLIGIBLE_SHARE ? share : 0, &k->terms,
                                  &k->outputs);
    if (c->angles)
        cm_fold_angles(c, &k->outputs);
    if (c->scale.weight_count)
        cm_kernel(cm_expansion_apply)(&c->scale,
                                      cm_linear_share(cm_expansion_excess(&c->scale, variables)),
                                      &k->terms, &(cm_jets){k->departures, k->departures, 0});

    // Beyond the data, the linear fit's error grows as a quadratic would.
    const double reach = 1 + 2 * CM_MIN(excess, WIDEST_EXCESS),
                 growth = reach * reach * reach * reach;
    for (size_t i = 0; i < c->size; i++) {
        const double scale =
            c->scale.weight_count ? CM_MAX(1 + k->departures[i], CM_LEAST_SCALE) : 1;
        const double own = c->noise.variances[i] * scale * scale;
        k->variances[i] =
            noise_scale * own + error * CM_MAX(growth * c->linear_variances[i] - own, 0);
    }
}

CM_INLINE void add_noise(const cm_kalman *k, const cm_noise *noise, double *covariance,
                         const extent size)
{
    const size_t n = noise->correlated, width = size.quads * CM_QUAD;
    for (size_t i = 0; i < size.n; i++) {
        covariance[i * width + i] += k->variances[i];
        k->variances[i] = n ? sqrt(k->variances[i]) : 0;
        // Left alone, rounding's asymmetry can grow from step to step.
        for (size_t j = 0; j < i; j++)
            covariance[j * width + i] = covariance[i * width + j] +=
                n ? noise->correlations[i * n + j] * k->variances[i] * k->variances[j] : 0;
    }
}

// An angle can be no more uncertain than a uniform one.
static void wrap_angles(const cm_gaussian *model, double *moments)
{
    double *covariance = moments + model->width;
    for (size_t i = 0; i < model->size; i++) {
        if (!model->is_angle[i])
            continue;
        moments[i] = cm_wrap_angle(moments[i]);
        const double variance = covariance[i * model->width + i];
        for (size_t j = 0; variance > UNIFORM_ANGLE && j < model->size; j++) {
            covariance[i * model->width + j] *= sqrt(UNIFORM_ANGLE / variance);
            covariance[j * model->width + i] *= sqrt(UNIFORM_ANGLE / variance);
        }
    }
}

CM_INLINE void predict(cm_kalman *k, const double *moments, const double *control,
                       double *predicted, double *cross, const extent size)
{
    const cm_gaussian *model = k->model;
    const size_t n = size.n, width = size.quads * CM_QUAD;
    set_variables(k, moments, control, n);
    linearize(k, &model->dynamics, share_for_width(model->relevance, moments, size),
              k->process_gain);

    // With J the Jacobian of the change: cross = (P + J P)^T, and then P = cross + J cross + Q.
    const double *jacobian = k->outputs.gradients, *covariance = moments + width;
    for (size_t i = 0; i < n; i++)
        predicted[i] = moments[i] + k->outputs.values[i];
    add_product(jacobian, n, covariance, covariance, k->scratch, size);
    cm_transpose_square(k->scratch, n, width, cross);
    add_product(jacobian, n, cross, cross, predicted + width, size);
    add_noise(k, &model->dynamics.noise, predicted + width, size);
    if (model->variables > n + k->controls)
        wrap_angles(model, predicted);
}

void cm_kernel(cm_kalman_predict)(cm_kalman *kalman, const double *moments, const double *control,
                                  double *predicted, double *cross)
{
    FOR_EXTENT(kalman->model->size, predict, kalman, moments, control, predicted, cross);
}

// Turn the outputs into innovations whose noises are independent, with the rows that predict them.
CM_INLINE void find_innovations(cm_kalman *k, const double *observation, size_t width)
{
    const cm_conditional *emission = &k->model->emission;
    const size_t m = emission->size;
    double *innovations = k->outputs.values;
    for (size_t i = 0; i < m; i++)
        innovations[i] = cm_difference(emission->angles && emission->is_angle[i], observation[i],
                                       innovations[i]);
    if (!emission->noise.correlated)
        return;
    for (size_t i = 0; i < m; i++) {
        const double gain = 1 / sqrt(k->variances[i]);
        innovations[i] *= gain;
        for (size_t j = 0; j < width; j++)
            k->outputs.gradients[i * width + j] *= gain;
        k->variances[i] = 1;
    }
    cm_whitener_select(&k->whitener, observation);
    cm_whiten(&k->whitener, innovations, 1);
    cm_whiten(&k->whitener, k->outputs.gradients, width);
}

// Take the sensors one at a time, which needs no factorisation. The mean is an offset from the
// point of linearisation.
CM_INLINE double correct(const cm_kalman *k, double *restrict moments, const extent size)
{
    const size_t n = size.n, quads = size.quads, width = quads * CM_QUAD;
    static const double zeros[CM_MOST_GAUSSIAN_STATE];
    double *restrict covariance = moments + width, *restrict seen = k->scratch, surprise = 0;
    for (size_t i = 0; i < k->model->emission.size; i++) {
        const double *row = k->outputs.gradients + i * width;
        double innovation = k->outputs.values[i], variance = 0;
        if (isnan(innovation))
            continue;
        add_row_product(row, covariance, zeros, seen, size);
        for (size_t j = 0; j < n; j++) {
            innovation -= row[j] * moments[j];
            variance += row[j] * seen[j];
        }
        const double precision =
            1 / (CM_MAX(variance, 0) * (1 + LEAST_REMAINDER) + k->variances[i]);
        surprise += innovation * innovation * precision;
        add_row(innovation * precision, seen, moments, quads);
        for (size_t j = 0; j < n; j++)
            add_row(-precision * seen[j], seen, covariance + j * width, quads);
    }
    return surprise;
}

// Linearise again about the result, for as long as that would change it.
CM_INLINE double update(cm_kalman *k, const double *predicted, const double *inputs,
                        double *moments, const extent size)
{
    const cm_gaussian *model = k->model;
    const size_t n = size.n, quads = size.quads, width = quads * CM_QUAD;
    const double *relevance = model->relevance + n, *centre = predicted;
    double *point = k->scratch + width, share = share_for_width(relevance, predicted, size);
    for (int iteration = 1;; iteration++, centre = moments) {
        set_variables(k, centre, inputs + model->emission.size, n);
        linearize(k, &model->emission, share, k->sensor_gain);
        find_innovations(k, inputs, width);
        for (size_t q = 0; q < quads; q++) {
            ((cm_quad *)point)[q] = ((const cm_quad *)centre)[q];
            ((cm_quad *)moments)[q] = ((const cm_quad *)predicted)[q] - ((cm_quad *)point)[q];
        }
        for (size_t q = quads; q < (1 + n) * quads; q++)
            ((cm_quad *)moments)[q] = ((const cm_quad *)predicted)[q];
        const double surprise = correct(k, moments, size), used_share = share;
        double move = 0;
        for (size_t i = 0; i < n; i++)
            move += relevance[i] * moments[i] * moments[i];
        add_row(1, point, moments, quads);
        share = share_for_width(relevance, moments, size);
        if (iteration == MOST_ITERATIONS || !(move > SETTLED_MOVE || used_share > 2 * share + 1e-3))
            return surprise;
    }
}

double cm_kernel(cm_kalman_update)(cm_kalman *kalman, const double *predicted, const double *inputs,
                                   double *moments)
{
    return FOR_EXTENT(kalman->model->size, update, kalman, predicted, inputs, moments);
}

// By Gauss and Jordan's elimination. A part of the state that the others determine is left out.
CM_INLINE void find_gain(const cm_kalman *k, const double *predicted, const double *cross,
                         double *gain, const extent size)
{
    const size_t n = size.n, quads = size.quads, width = quads * CM_QUAD;
    double *matrix = k->scratch, *inverses = matrix + n * width;
    for (size_t q = 0; q < n * quads; q++)
        ((cm_quad *)matrix)[q] = ((const cm_quad *)(predicted + width))[q];
    cm_transpose_square(cross, n, width, gain);
    for (size_t j = 0; j < n; j++) {
        const double pivot = matrix[j * width + j];
        inverses[j] = pivot > LEAST_PIVOT * predicted[(1 + j) * width + j] ? 1 / pivot : 0;
        for (size_t i = 0; i < n; i++) {
            const double share = i == j ? 0 : -matrix[i * width + j] * inverses[j];
            add_row(share, matrix + j * width, matrix + i * width, quads);
            add_row(share, gain + j * width, gain + i * width, quads);
        }
    }
    for (size_t j = 0; j < n; j++)
        for (size_t q = 0; q < quads; q++)
            ((cm_quad *)gain)[j * quads + q] *= inverses[j];
}

void cm_kernel(cm_kalman_gain)(const cm_kalman *kalman, const double *predicted,
                               const double *cross, double *gain)
{
    FOR_EXTENT(kalman->model->size, find_gain, kalman, predicted, cross, gain);
}
