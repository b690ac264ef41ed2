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

// In this file `quads`, the width, is a constant once inlined, unless it is large.

CM_INLINE void add_block(const double *a, const double *b, size_t inner, size_t width, double *c,
                         const size_t quads)
{
    cm_quad sums[BLOCK];
    for (size_t q = 0; q < quads; q++)
        sums[q] = ((const cm_quad *)c)[q];
    for (size_t k = 0; k < inner; k++)
        for (size_t q = 0; q < quads; q++)
            sums[q] += a[k] * ((const cm_quad *)(b + k * width))[q];
    for (size_t q = 0; q < quads; q++)
        ((cm_quad *)c)[q] = sums[q];
}

CM_INLINE void add_product(const double *a, const double *b, size_t rows, size_t inner, double *c,
                           const size_t quads)
{
    const size_t width = quads * CM_QUAD;
    for (size_t i = 0; i < rows; i++, a += width, c += width) {
        size_t q = 0;
        for (; q + BLOCK <= quads; q += BLOCK)
            add_block(a, b + q * CM_QUAD, inner, width, c + q * CM_QUAD, BLOCK);
        if (q + 2 <= quads)
            add_block(a, b + q * CM_QUAD, inner, width, c + q * CM_QUAD, 2);
        if (quads % 2)
            add_block(a, b + width - CM_QUAD, inner, width, c + width - CM_QUAD, 1);
    }
}

void cm_kernel(cm_add_product)(const double *a, const double *b, size_t rows, size_t inner,
                               size_t width, double *c)
{
    if (width == CM_QUAD)
        add_product(a, b, rows, inner, c, 1);
    else
        add_product(a, b, rows, inner, c, width / CM_QUAD);
}

// to += gain from
CM_INLINE void add_row(double gain, const double *from, double *to, const size_t quads)
{
    for (size_t q = 0; q < quads; q++)
        ((cm_quad *)to)[q] += gain * ((const cm_quad *)from)[q];
}

CM_INLINE void clear_row(double *row, const size_t quads)
{
    for (size_t q = 0; q < quads; q++)
        ((cm_quad *)row)[q] = (cm_quad){0};
}

// The gradients of the other variables never change.
static void set_variables(const cm_kalman *k, const double *state, const double *control)
{
    const cm_gaussian *model = k->model;
    double *values = k->terms.values + 1, *gradients = k->terms.gradients + model->width;
    cm_write_variables(model, state, control, k->controls, values);
    for (size_t i = 0, sine = model->size + k->controls; sine < model->variables; i++)
        if (model->is_angle[i]) {
            gradients[i * model->width + i] = -values[sine];
            gradients[sine++ * model->width + i] = values[i];
        }
}

CM_INLINE double share_for_width(const cm_gaussian *model, const double *relevance,
                                 const double *moments)
{
    double relative = 0;
    for (size_t i = 0; i < model->size; i++)
        relative += relevance[i] * moments[(1 + i) * model->width + i];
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
                         size_t width)
{
    const size_t n = noise->correlated;
    for (size_t i = 0; i < noise->size; i++) {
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
                       double *predicted, double *cross, const size_t quads)
{
    const cm_gaussian *model = k->model;
    const size_t n = model->size, width = quads * CM_QUAD;
    set_variables(k, moments, control);
    linearize(k, &model->dynamics, share_for_width(model, model->relevance, moments),
              k->process_gain);

    // With J the Jacobian of the change: cross = P + P J^T, and then P = cross + J cross + Q.
    const double *jacobian = k->outputs.gradients;
    cm_transpose_square(jacobian, n, width, k->scratch);
    for (size_t i = 0; i < n; i++)
        predicted[i] = moments[i] + k->outputs.values[i];
    for (size_t q = 0; q < n * quads; q++)
        ((cm_quad *)cross)[q] = ((const cm_quad *)(moments + width))[q];
    add_product(moments + width, k->scratch, n, n, cross, quads);
    for (size_t q = 0; q < n * quads; q++)
        ((cm_quad *)(predicted + width))[q] = ((const cm_quad *)cross)[q];
    add_product(jacobian, cross, n, n, predicted + width, quads);
    add_noise(k, &model->dynamics.noise, predicted + width, width);
    if (model->variables > n + k->controls)
        wrap_angles(model, predicted);
}

void cm_kernel(cm_kalman_predict)(cm_kalman *kalman, const double *moments, const double *control,
                                  double *predicted, double *cross)
{
    if (kalman->model->width == CM_QUAD)
        predict(kalman, moments, control, predicted, cross, 1);
    else
        predict(kalman, moments, control, predicted, cross, kalman->model->width / CM_QUAD);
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
CM_INLINE double correct(const cm_kalman *k, double *restrict moments, const size_t quads)
{
    const size_t n = k->model->size, width = quads * CM_QUAD;
    double *restrict covariance = moments + width, *restrict seen = k->scratch, surprise = 0;
    for (size_t i = 0; i < k->model->emission.size; i++) {
        const double *row = k->outputs.gradients + i * width;
        double innovation = k->outputs.values[i], variance = 0;
        if (isnan(innovation))
            continue;
        clear_row(seen, quads);
        for (size_t j = 0; j < n; j++)
            if (quads == 1 || row[j] != 0)
                add_row(row[j], covariance + j * width, seen, quads);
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
                        double *moments, const size_t quads)
{
    const cm_gaussian *model = k->model;
    const size_t n = model->size, width = quads * CM_QUAD;
    const double *relevance = model->relevance + n, *centre = predicted;
    double *point = k->scratch + width, share = share_for_width(model, relevance, predicted);
    for (int iteration = 1;; iteration++, centre = moments) {
        set_variables(k, centre, inputs + model->emission.size);
        linearize(k, &model->emission, share, k->sensor_gain);
        find_innovations(k, inputs, width);
        for (size_t q = 0; q < quads; q++) {
            ((cm_quad *)point)[q] = ((const cm_quad *)centre)[q];
            ((cm_quad *)moments)[q] = ((const cm_quad *)predicted)[q] - ((cm_quad *)point)[q];
        }
        for (size_t q = quads; q < (1 + n) * quads; q++)
            ((cm_quad *)moments)[q] = ((const cm_quad *)predicted)[q];
        const double surprise = correct(k, moments, quads), used_share = share;
        double move = 0;
        for (size_t i = 0; i < n; i++)
            move += relevance[i] * moments[i] * moments[i];
        add_row(1, point, moments, quads);
        share = share_for_width(model, relevance, moments);
        if (iteration == MOST_ITERATIONS || !(move > SETTLED_MOVE || used_share > 2 * share + 1e-3))
            return surprise;
    }
}

double cm_kernel(cm_kalman_update)(cm_kalman *kalman, const double *predicted, const double *inputs,
                                   double *moments)
{
    if (kalman->model->width == CM_QUAD)
        return update(kalman, predicted, inputs, moments, 1);
    return update(kalman, predicted, inputs, moments, kalman->model->width / CM_QUAD);
}

// By Gauss and Jordan's elimination. A part of the state that the others determine is left out.
CM_INLINE void find_gain(const cm_kalman *k, const double *predicted, const double *cross,
                         double *gain, const size_t quads)
{
    const size_t n = k->model->size, width = quads * CM_QUAD;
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
    if (kalman->model->width == CM_QUAD)
        find_gain(kalman, predicted, cross, gain, 1);
    else
        find_gain(kalman, predicted, cross, gain, kalman->model->width / CM_QUAD);
}
