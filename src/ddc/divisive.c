// The divisive form's filter. The past is revised by a backward pass, when it is asked for.
#include <string.h>

#include "ddc/filter.h"

#define NO_CELL (-1e30F) // the log likelihood of the padding
#define NEGLIGIBLE 1e-7F // a probability that no read-out notices

enum {
    MOST_STATE = 16,
    MOST_SENSORS = 4096
};

// A belief is the probabilities, then their prediction, and then the cell of its control.

typedef struct {
    // The log likelihood is the evidence times the slopes, for the sensors that are present.
    cm_whitener whitener;
    float *slopes;    // a row for each sensor, and then one for the constant
    float *evidence;  // each sensor's count, or whitened value; then 1
    double *whitened; // room for a row of sensors, or for one of each cell
    float *scratch;
    uint64_t revision;
    int64_t furthest, ahead; // the lags that `estimates` holds
    float *estimates;        // probabilities at each lag, from the furthest ahead
} workspace;

static cogmap_status plan(cogmap_ddc *ddc, cogmap_error *error)
{
    cm_divisive *d = &ddc->divisive;
    if (ddc->sizes.state > MOST_STATE || ddc->inputs.size > MOST_SENSORS ||
        ddc->params.observation_angles.count)
        return CM_FAIL(
            error, COGMAP_ERROR_OPTION,
            "ddc.update=divisive takes a state of at most %d numbers, an observation of %d, "
            "and no ddc.observation_angles",
            MOST_STATE, MOST_SENSORS);
    d->controls = (cm_features){CM_FEATURES_LINEAR, ddc->sizes.control, 0, NULL};
    d->noise.size = ddc->sizes.observation;
    return COGMAP_OK;
}

static void archive(cogmap_ddc *ddc, cm_archive *to)
{
    cm_divisive *d = &ddc->divisive;
    const size_t n = ddc->sizes.state, m = ddc->sizes.observation;
    cm_archive_count(to, "cells", "count", &d->cells, CM_MOST_CELLS);
    cm_archive_count(to, "cells", "control_count", &d->controls.units, CM_MOST_CONTROL_CELLS);
    if (cm_archive_has_loaded(to) && d->cells == 0)
        cm_archive_refuse(to, "cells.count");
    d->width = cm_padded(d->cells);
    const size_t rows = (d->controls.units + 1) * d->cells;
    CM_ARCHIVE(to, "cells", "controls", d->controls.weights, d->controls.inputs + 1,
               cm_padded(d->controls.units));
    CM_ARCHIVE(to, "cells", "prior", d->prior, 1, d->width);
    CM_ARCHIVE(to, "cells", "forwards", d->forwards, rows, d->width);
    CM_ARCHIVE(to, "cells", "backwards", d->backwards, rows, d->width);
    CM_ARCHIVE(to, "cells", "targets", d->targets, d->cells, ddc->targets.size);
    CM_ARCHIVE(to, "cells", "covariances", d->covariances, d->cells * n, n);
    CM_ARCHIVE(to, "emission", "expected", d->expected, m, d->width);
    CM_ARCHIVE(to, "emission", "quanta", d->quanta, 1, m);
    cm_noise_archive(&d->noise, "emission", to);
}

static void prepare(cogmap_filter *filter, cm_arena *arena)
{
    const cogmap_ddc *ddc = filter->ddc;
    const size_t width = ddc->divisive.width, m = ddc->sizes.observation;
    filter->belief_type = COGMAP_FLOAT32;
    filter->belief_width = 2 * width + CM_PADDING;
    const workspace work = {
        .whitener = cm_whitener_create(&ddc->divisive.noise, arena),
        .slopes = CM_NEW(arena, float, (m + 1) * width),
        .evidence = cm_new_vector(arena, ddc->inputs.size),
        .whitened = CM_NEW(arena, double, (m * CM_PADDING)),
        .scratch = cm_new_vector(
            arena, CM_MAX(width + ddc->sizes.state, ddc->code.gamma.units + width) + CM_PADDING),
        .estimates = CM_NEW(arena, float, ((size_t)ddc->params.ahead + filter->slots) * width),
    };
    filter->work = cm_arena_copy(arena, &work, 1, sizeof work);
}

static void write_prior(cogmap_filter *filter, void *belief)
{
    const cm_divisive *d = &filter->ddc->divisive;
    memset(belief, 0, filter->belief_bytes);
    memcpy(belief, d->prior, d->width * sizeof *d->prior);
}

// A standardised value of a sensor that counts, as a number of events.
static double count_of(const cogmap_ddc *ddc, size_t sensor, double value)
{
    return fmax(cm_unstandardize(&ddc->inputs, sensor, value) / ddc->divisive.quanta[sensor], 0);
}

// Sensors that count have no correlations, so whitening leaves them alone.
static void whiten(const cogmap_filter *filter, size_t width)
{
    const workspace *work = filter->work;
    const cm_noise *noise = work->whitener.noise;
    for (size_t i = 0; i < noise->size; i++) {
        const double gain = 1 / sqrt(noise->variances[i]);
        for (size_t k = 0; k < width; k++)
            work->whitened[i * width + k] *= gain;
    }
    cm_whiten(&work->whitener, work->whitened, width);
}

// Gaussian sensors give x mean - mean^2 / 2, once whitened. Counts give n log rate - rate, over
// their dispersion, which is the ratio of their variance to their mean.
static void set_slopes(const cogmap_filter *filter, size_t first_cell)
{
    const cogmap_ddc *ddc = filter->ddc;
    const cm_divisive *d = &ddc->divisive;
    const workspace *work = filter->work;
    const size_t m = ddc->sizes.observation;
    float *constants = work->slopes + m * d->width + first_cell;
    for (size_t at = 0; at < m * CM_PADDING; at++)
        work->whitened[at] = d->expected[at / CM_PADDING * d->width + first_cell + at % CM_PADDING];
    whiten(filter, CM_PADDING);
    for (size_t k = 0; k < CM_PADDING; k++)
        constants[k] = first_cell + k < d->cells ? 0 : NO_CELL;
    for (size_t i = 0; i < m; i++) {
        const bool is_count = d->quanta[i] > 0;
        const double variance = d->noise.variances[i] * pow(ddc->inputs.deviation[i], 2);
        const double weight = is_count ? ddc->inputs.mean[i] * d->quanta[i] / variance : 0;
        for (size_t k = 0; k < CM_PADDING && !work->whitener.missing[i]; k++) {
            const size_t at = i * d->width + first_cell + k;
            const double mean = is_count ? count_of(ddc, i, d->expected[at]) + 1e-9
                                         : work->whitened[i * CM_PADDING + k];
            work->slopes[at] = (float)(is_count ? weight * log(mean) : mean);
            constants[k] -= (float)(is_count ? weight * mean : mean * mean / 2);
        }
    }
}

static void find_log_likelihoods(const cogmap_filter *filter, float *log_likelihoods)
{
    const cogmap_ddc *ddc = filter->ddc;
    const cm_divisive *d = &ddc->divisive;
    workspace *work = filter->work;
    const size_t m = ddc->sizes.observation;
    const bool is_changed = cm_whitener_select(&work->whitener, filter->inputs);
    for (size_t cell = 0; is_changed && cell < d->width; cell += CM_PADDING)
        set_slopes(filter, cell);
    for (size_t i = 0; i < m; i++)
        work->whitened[i] = cm_bounded(&ddc->inputs, i, filter->inputs[i]);
    whiten(filter, 1);
    for (size_t i = 0; i < m; i++) {
        const double value =
            d->quanta[i] > 0
                ? round(count_of(ddc, i, fmin(filter->inputs[i], ddc->usual_inputs[2 * i + 1])))
                : work->whitened[i];
        work->evidence[i] = work->whitener.missing[i] ? 0 : (float)value;
    }
    work->evidence[m] = 1;
    cm_dispatch(ddc->isa, cm_apply_sparse)(work->slopes, m + 1, d->width, work->evidence,
                                           log_likelihoods);
}

static void propagate(const cogmap_ddc *ddc, const float *transitions, size_t control,
                      const float *from, float *to)
{
    const cm_divisive *d = &ddc->divisive;
    cm_dispatch(ddc->isa, cm_apply_sparse)(transitions + control * d->cells * d->width, d->cells,
                                           d->width, from, to);
}

static cogmap_status advance(cogmap_filter *filter, void *belief, cogmap_error *error)
{
    (void)error;
    const cogmap_ddc *ddc = filter->ddc;
    const cm_divisive *d = &ddc->divisive;
    const workspace *work = filter->work;
    const size_t m = ddc->sizes.observation;
    float *posterior = belief, *predicted = posterior + d->width;
    for (size_t i = m; i < ddc->inputs.size; i++)
        work->evidence[i - m] = (float)cm_bounded(&ddc->inputs, i, filter->inputs[i]);
    const size_t control = cm_nearest_cell(ddc->isa, &d->controls, work->evidence, work->scratch);
    predicted[d->width] = (float)control;
    propagate(ddc, d->forwards, control, cm_filter_belief(filter, 0), predicted);
    if (filter->missing < m)
        find_log_likelihoods(filter, work->scratch);
    else
        memset(work->scratch, 0, d->width * sizeof *work->scratch);
    cm_dispatch(ddc->isa, cm_weigh_cells)(predicted, work->scratch, (float)ddc->params.temper,
                                          d->width, posterior);
    return COGMAP_OK;
}

// Each sensor is judged alone, by its mean and variance under the prediction.
static double surprise(cogmap_filter *filter)
{
    const cm_divisive *d = &filter->ddc->divisive;
    const float *predicted = (const float *)cm_filter_belief(filter, 0) + d->width;
    double sum = 0;
    for (size_t i = 0; i < d->noise.size; i++) {
        const float *expected = d->expected + i * d->width;
        float means[CM_PADDING] = {0}, squares[CM_PADDING] = {0}, mean = 0, square = 0;
        for (size_t first = 0; first < d->width; first += CM_PADDING)
            for (size_t k = 0; k < CM_PADDING; k++) {
                means[k] += predicted[first + k] * expected[first + k];
                squares[k] += predicted[first + k] * expected[first + k] * expected[first + k];
            }
        for (size_t k = 0; k < CM_PADDING; k++) {
            mean += means[k];
            square += squares[k];
        }
        if (!isnan(filter->inputs[i]))
            sum += pow(filter->inputs[i] - mean, 2) /
                   (fmaxf(square - mean * mean, 0) + d->noise.variances[i]);
    }
    return sum;
}

static float *estimate_at(const cogmap_filter *filter, int64_t lag)
{
    const workspace *work = filter->work;
    return lag == 0 ? cm_filter_belief(filter, 0)
                    : work->estimates +
                          (size_t)(lag + filter->ddc->params.ahead) * filter->ddc->divisive.width;
}

// p(before | all) = p(before | then) sum_j T(before, j) p(j | all) / p(j | then)
static void revise(const cogmap_filter *filter, int64_t lag)
{
    const cm_divisive *d = &filter->ddc->divisive;
    const float *later = estimate_at(filter, lag),
                *then = cm_filter_belief(filter, (size_t)lag + 1);
    const float *predicted = (const float *)cm_filter_belief(filter, (size_t)lag) + d->width;
    float *ratios = ((workspace *)filter->work)->scratch, *revised = estimate_at(filter, lag + 1);
    for (size_t k = 0; k < d->cells; k++)
        ratios[k] = (later[k] > NEGLIGIBLE ? later[k] : 0) / (predicted[k] + 1e-30F);
    const size_t control = (size_t)CM_CLAMP(predicted[d->width], 0, (float)d->controls.units);
    propagate(filter->ddc, d->backwards, control, ratios, revised);
    for (size_t k = 0; k < d->cells; k++)
        revised[k] *= then[k];
}

static const float *probabilities_at(const cogmap_filter *filter, int64_t lag)
{
    const cm_divisive *d = &filter->ddc->divisive;
    workspace *work = filter->work;
    if (work->revision != filter->revision)
        work->furthest = work->ahead = 0;
    work->revision = filter->revision;
    for (; work->ahead < -lag; work->ahead++)
        propagate(filter->ddc, d->forwards, d->controls.units, estimate_at(filter, -work->ahead),
                  estimate_at(filter, -work->ahead - 1));
    for (; work->furthest < lag; work->furthest++)
        revise(filter, work->furthest);
    return estimate_at(filter, lag);
}

static void expect(cogmap_filter *filter, int64_t lag, cm_range columns, double *expectations)
{
    const cogmap_ddc *ddc = filter->ddc;
    const float *probabilities = probabilities_at(filter, lag);
    for (size_t i = columns.begin; i < columns.end; i++) {
        const double *values = ddc->divisive.targets + i;
        const bool is_angle = ddc->targets.is_angle[i];
        double sum = 0, cosines = 0;
        for (size_t k = 0; k < ddc->divisive.cells; k++, values += ddc->targets.size)
            if (probabilities[k] > NEGLIGIBLE) {
                sum += probabilities[k] * (is_angle ? sin(*values) : *values);
                cosines += is_angle ? probabilities[k] * cos(*values) : 0;
            }
        *expectations++ = is_angle ? atan2(sum, cosines) : sum;
    }
}

static void covariance(cogmap_filter *filter, int64_t lag, double *matrix)
{
    const cogmap_ddc *ddc = filter->ddc;
    const cm_divisive *d = &ddc->divisive;
    const size_t n = ddc->sizes.state;
    const float *probabilities = probabilities_at(filter, lag);
    double centre[MOST_STATE], offsets[MOST_STATE];
    expect(filter, lag, (cm_range){0, n}, centre);
    memset(matrix, 0, n * n * sizeof *matrix);
    for (size_t k = 0; k < d->cells; k++)
        for (size_t i = 0; probabilities[k] > NEGLIGIBLE && i < n; i++) {
            offsets[i] = cm_difference(ddc->targets.is_angle[i],
                                       d->targets[k * ddc->targets.size + i], centre[i]);
            for (size_t j = 0; j <= i; j++)
                matrix[j * n + i] = matrix[i * n + j] +=
                    probabilities[k] *
                    (offsets[i] * offsets[j] + d->covariances[(k * n + i) * n + j]);
        }
}

static void code(cogmap_filter *filter, double *entries)
{
    const cogmap_ddc *ddc = filter->ddc;
    const cm_features *gamma = &ddc->code.gamma;
    const float *probabilities = cm_filter_belief(filter, 0);
    float state[MOST_STATE], *units = ((workspace *)filter->work)->scratch;
    cm_read_delay_line(filter, entries);
    entries += ddc->code.carried;
    memset(entries, 0, gamma->units * sizeof *entries);
    for (size_t k = 0; k < ddc->divisive.cells; k++) {
        for (size_t i = 0; i < gamma->inputs; i++)
            state[i] = (float)ddc->divisive.targets[k * ddc->targets.size + i];
        cm_dispatch(ddc->isa, cm_features_apply)(gamma, state, units);
        for (size_t unit = 0; unit < gamma->units; unit++)
            entries[unit] += probabilities[k] * units[unit];
    }
}

static cogmap_status density(cogmap_filter *filter, int64_t lag, const cm_histogram *histogram,
                             cogmap_error *error)
{
    (void)error;
    const cogmap_ddc *ddc = filter->ddc;
    const cm_divisive *d = &ddc->divisive;
    const size_t n = ddc->sizes.state, i = histogram->dimension;
    const float *probabilities = probabilities_at(filter, lag);
    double total = 0;
    for (size_t k = 0; k < d->cells; k++)
        total += probabilities[k];
    for (size_t k = 0; k < d->cells; k++)
        if (probabilities[k] > 0)
            cm_histogram_add_normal(histogram, ddc->targets.is_angle[i],
                                    d->targets[k * ddc->targets.size + i],
                                    d->covariances[(k * n + i) * n + i], probabilities[k] / total);
    return COGMAP_OK;
}

const cm_form cm_divisive_form = {plan,     archive, prepare,    write_prior, advance,
                                  surprise, expect,  covariance, code,        density};
