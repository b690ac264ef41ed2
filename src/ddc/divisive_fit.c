// Learning the divisive form: cluster the states into cells, and count what happens in each.
#include "ddc/learning.h"

#define VELOCITY_WEIGHT 0.5 // against the state, in placing cells of the second order
#define TELLING_MOVE 0.1    // a squared distance, over which a velocity is measured
#define PRIOR_JUMPS 0.1     // from each cell, to anywhere: a lost belief can be found again
#define POOLED_JUMPS 0.03   // from each cell under one control, as under any
#define PRIOR_COUNTS 3.0    // steps at a sensor's mean rate, in each cell
#define MOST_DISPERSION 10.0
#define LEAST_VARIANCE 1e-4 // of a sensor
#define LEAST_SPREAD 1e-12  // of the states in a cell

enum {
    STEPS_A_CELL = 80,
    STEPS_A_TRANSITION_ROW = 60,
    FEWEST_CELLS = 8,
    CELLS_A_DIMENSION = 64,
    USUAL_MOST_CELLS = 256,
    POINTS_A_CELL = 48,
    LONGEST_REACH = 16,
    NOISE_VALUES = 2000000
};

typedef struct {
    cogmap_ddc *ddc;
    cm_rows rows;
    size_t *cells, *controls; // of each row
    double *members;          // of each cell
} fitting;

static double move_of(const fitting *job, size_t from, size_t to, size_t i)
{
    const cm_scaling *targets = &job->ddc->targets;
    return cm_difference(targets->is_angle[i], job->rows.targets[to * targets->size + i],
                         job->rows.targets[from * targets->size + i]);
}

// The move from up to `reach` steps before a row to as many after it.
static double velocity_at(const fitting *job, size_t row, size_t reach, size_t i)
{
    size_t last = row;
    while (last < row + reach && last + 1 < job->rows.count && job->rows.history[last + 1] > 0)
        last++;
    const size_t first = row - CM_MIN(reach, job->rows.history[row]);
    return move_of(job, first, last, i) * (double)(2 * reach) / (double)CM_MAX(last - first, 1);
}

// Returns the reach at which the state has moved enough to tell, and the mean squares of those
// moves.
static size_t measure_velocities(const fitting *job, double *squares)
{
    const size_t n = job->ddc->sizes.state, period = cm_sampling_period(job->rows.count, 4000);
    const double count = (double)cm_divide_up(job->rows.count, period);
    for (size_t reach = 1;; reach++) {
        double total = 0;
        for (size_t i = 0; i < n; i++) {
            squares[i] = 0;
            for (size_t row = 0; row < job->rows.count; row += period)
                squares[i] += pow(velocity_at(job, row, reach, i), 2) / count;
            total += squares[i] / (double)n;
        }
        if (total > TELLING_MOVE || reach == LONGEST_REACH)
            return reach;
    }
}

// A point for each row, and the cells that they are put in.
typedef struct {
    const cogmap_ddc *ddc;
    const double *points;
    size_t stride;
    cm_features *features; // a unit for each cell
    size_t *cells;
} clustering;

static cogmap_status name_cells(void *data, cm_range rows, cogmap_error *error)
{
    const clustering *c = data;
    const size_t size = c->features->inputs;
    CM_SCRATCH(arena);
    float *point = cm_new_vector(arena, size), *scratch = cm_new_vector(arena, c->features->units);
    CM_TRY(cm_arena_check(arena, error));
    for (size_t row = rows.begin; row < rows.end; row++) {
        for (size_t i = 0; i < size; i++)
            point[i] = (float)c->points[row * c->stride + i];
        c->cells[row] = cm_nearest_cell(c->ddc->isa, c->features, point, scratch);
    }
    return cm_check_cancelled(c->ddc->context, error);
}

static cogmap_status cluster(clustering c, size_t rows, cogmap_error *error)
{
    const size_t size = c.features->inputs;
    CM_SCRATCH(arena);
    const cm_points spread = cm_spread_rows(c.points, rows, c.stride, size,
                                            POINTS_A_CELL * CM_MAX(c.features->units, 128), arena);
    CM_TRY(cm_arena_check(arena, error));
    CM_TRY(cm_features_place(c.ddc->context, c.features, spread, 1, false,
                             cm_random_seeded(c.ddc->seed, "cells", size), error));
    return cm_run_shares(c.ddc->context, rows, name_cells, &c, error);
}

// A point has the state, with an angle's cosine; then the sines; then at the second order the
// velocity.
static cogmap_status assign_cells(const fitting *job, cogmap_error *error)
{
    const cogmap_ddc *ddc = job->ddc;
    const size_t n = ddc->sizes.state, order = ddc->params.order == 2 ? 2 : 1;
    const size_t size = order * n + ddc->params.state_angles.count;
    const size_t usual = CM_CLAMP(job->rows.count / STEPS_A_CELL, FEWEST_CELLS,
                                  CM_MIN(CELLS_A_DIMENSION * order * n * n, USUAL_MOST_CELLS));
    const size_t count = ddc->params.cells ? (size_t)ddc->params.cells : usual;
    CM_SCRATCH(arena);
    double *points = CM_NEW(arena, double, (job->rows.count * size)),
           *squares = CM_NEW(arena, double, n);
    size_t *names = CM_NEW(arena, size_t, count);
    cm_features features = {CM_FEATURES_LINEAR, size, count,
                            CM_NEW(arena, float, (size + 1) * cm_padded(count))};
    CM_TRY(cm_arena_check(arena, error));
    const size_t reach = order == 2 ? measure_velocities(job, squares) : 0;
    for (size_t row = 0; row < job->rows.count; row++) {
        double *point = points + row * size, *added = point + n;
        for (size_t i = 0; i < n; i++) {
            const double value = job->rows.targets[row * ddc->targets.size + i];
            point[i] = ddc->targets.is_angle[i] ? cos(value) : value;
            if (ddc->targets.is_angle[i])
                *added++ = sin(value);
            if (reach)
                *added++ = VELOCITY_WEIGHT * velocity_at(job, row, reach, i) /
                           sqrt(squares[i] + LEAST_SPREAD);
        }
    }
    CM_TRY(cluster((clustering){ddc, points, size, &features, job->cells}, job->rows.count, error));

    // Discrete states leave some cells empty, so the others are named afresh.
    size_t *used = &job->ddc->divisive.cells;
    for (size_t row = 0; row < job->rows.count; row++) {
        size_t *name = &names[job->cells[row]];
        *name = *name ? *name : ++*used;
        job->cells[row] = *name - 1;
        job->members[*name - 1]++;
    }
    return COGMAP_OK;
}

static void measure_cells(const fitting *job)
{
    const cogmap_ddc *ddc = job->ddc;
    const cm_divisive *d = &ddc->divisive;
    const size_t n = ddc->sizes.state, size = ddc->targets.size;
    const bool *is_angle = ddc->targets.is_angle;
    // A running mean, so that an angle's is taken the short way round.
    for (size_t row = 0; row < job->rows.count; row++) {
        const size_t k = job->cells[row];
        d->prior[k]++;
        for (size_t i = 0; i < size; i++)
            d->targets[k * size + i] +=
                cm_difference(is_angle[i], job->rows.targets[row * size + i],
                              d->targets[k * size + i]) /
                d->prior[k];
    }
    for (size_t row = 0; row < job->rows.count; row++) {
        const size_t k = job->cells[row];
        const double *state = job->rows.targets + row * size, *mean = d->targets + k * size;
        for (size_t i = 0; i < n; i++)
            for (size_t j = 0; j < n; j++)
                d->covariances[(k * n + i) * n + j] +=
                    (cm_difference(is_angle[i], state[i], mean[i]) *
                         cm_difference(is_angle[j], state[j], mean[j]) +
                     (i == j) * LEAST_SPREAD) /
                    job->members[k];
    }
    for (size_t k = 0; k < d->cells; k++)
        d->prior[k] /= (float)job->rows.count;
}

// Add some of another distribution to a row of counts, and make it a distribution.
static void normalize_counts(float *counts, const float *prior, double weight, size_t cells)
{
    double total = weight;
    for (size_t k = 0; k < cells; k++)
        total += counts[k];
    for (size_t k = 0; k < cells; k++)
        counts[k] = (float)((counts[k] + weight * prior[k]) / total);
}

static void count_transitions(const fitting *job)
{
    const cm_divisive *d = &job->ddc->divisive;
    const size_t table = d->cells * d->width, tables = d->controls.units;
    float *pooled = d->forwards + tables * table;
    for (size_t row = 0; row < job->rows.count; row++) {
        if (job->rows.history[row] == 0)
            continue;
        const size_t at = job->cells[row - 1] * d->width + job->cells[row];
        pooled[at]++;
        if (tables)
            d->forwards[job->controls[row] * table + at]++;
    }
    for (size_t control = tables + 1; control-- > 0;)
        for (size_t from = 0; from < d->cells; from++) {
            float *row = d->forwards + control * table + from * d->width;
            normalize_counts(row, control == tables ? d->prior : pooled + from * d->width,
                             control == tables ? PRIOR_JUMPS : POOLED_JUMPS, d->cells);
            for (size_t to = 0; to < d->cells; to++)
                d->backwards[control * table + to * d->width + from] = row[to];
        }
}

// A sensor may be a count, in any unit, if its values are whole multiples of the least above 0.
static double find_quantum(const fitting *job, const cm_sequences *sequences, size_t sensor)
{
    const size_t m = job->ddc->sizes.observation;
    double least = INFINITY;
    for (int is_checking = 0; is_checking < 2; is_checking++)
        for (size_t row = 0; row < job->rows.count; row++) {
            const double value = sequences->observations[job->rows.steps[row] * m + sensor];
            if (value < 0 || (is_checking && fabs(value / least - nearbyint(value / least)) > 1e-3))
                return 0;
            if (value > 0 && value < least)
                least = value;
        }
    return isfinite(least) ? least : 0;
}

static cogmap_status measure_sensors(const fitting *job, const cm_sequences *sequences,
                                     cogmap_error *error)
{
    cogmap_ddc *ddc = job->ddc;
    cm_divisive *d = &ddc->divisive;
    const size_t m = ddc->sizes.observation, stride = ddc->inputs.size;
    const size_t period = cm_sampling_period(job->rows.count * m, NOISE_VALUES),
                 rows = cm_divide_up(job->rows.count, period);
    CM_SCRATCH(arena);
    double *sums = CM_NEW(arena, double, (d->cells * m)),
           *counts = CM_NEW(arena, double, (d->cells * m));
    double *residuals = CM_NEW(arena, double, (rows * m));
    CM_TRY(cm_arena_check(arena, error));
    for (size_t row = 0; row < job->rows.count; row++)
        for (size_t i = 0, at = job->cells[row] * m; i < m; i++, at++) {
            const double value = job->rows.inputs[row * stride + i];
            sums[at] += isnan(value) ? 0 : value;
            counts[at] += !isnan(value);
        }
    for (size_t n = 0; n < rows; n++)
        for (size_t i = 0, at = job->cells[n * period] * m; i < m; i++, at++)
            residuals[n * m + i] =
                job->rows.inputs[n * period * stride + i] - sums[at] / fmax(counts[at], 1);
    CM_TRY(cm_noise_measure(&d->noise, residuals, rows, LEAST_VARIANCE, &ddc->object.arena, error));

    for (size_t i = 0; i < m; i++) {
        // Whole numbers that vary far less or more than counts do are a coarse reading of something
        // else.
        const double quantum = find_quantum(job, sequences, i),
                     variance = d->noise.variances[i] * pow(ddc->inputs.deviation[i], 2);
        const double dispersion = variance / (ddc->inputs.mean[i] * quantum);
        const bool is_count =
            quantum > 0 && dispersion < MOST_DISPERSION && dispersion > 1 / MOST_DISPERSION;
        d->quanta[i] = is_count ? quantum : 0;
        for (size_t k = 0; k < d->cells; k++)
            d->expected[i * d->width + k] =
                (float)(sums[k * m + i] / fmax(counts[k * m + i] + is_count * PRIOR_COUNTS, 1));
        for (size_t j = 0; is_count && j < d->noise.correlated; j++)
            d->noise.correlations[i * m + j] = d->noise.correlations[j * m + i] = i == j;
    }
    size_t gaussians = 0;
    for (size_t i = 0; i < m; i++)
        gaussians += d->quanta[i] == 0 && ddc->inputs.low[i] < ddc->inputs.high[i];
    d->noise.correlated = gaussians > 1 ? d->noise.correlated : 0;
    return COGMAP_OK;
}

cogmap_status cm_divisive_fit(cogmap_ddc *ddc, const cm_split *split, cogmap_error *error)
{
    cm_divisive *d = &ddc->divisive;
    CM_SCRATCH(arena);
    fitting job = {.ddc = ddc,
                   .cells = CM_NEW(arena, size_t, split->steps),
                   .controls = CM_NEW(arena, size_t, split->steps),
                   .members = CM_NEW(arena, double, CM_MOST_CELLS)};
    CM_TRY(cm_rows_create(ddc, split, arena, &job.rows, error));
    CM_TRY(cm_place_gamma_on(ddc, &job.rows, error));
    CM_TRY(assign_cells(&job, error));

    const size_t affordable = job.rows.count / (STEPS_A_TRANSITION_ROW * d->cells);
    d->controls.units = ddc->sizes.control ? CM_CLAMP(affordable, 4, CM_MOST_CONTROL_CELLS) : 0;
    cm_archive archive = {CM_ALLOCATING, &ddc->object.arena, .error = error};
    ddc->form->archive(ddc, &archive);
    CM_TRY(archive.status);
    if (d->controls.units)
        CM_TRY(cluster((clustering){ddc, job.rows.inputs + ddc->sizes.observation, ddc->inputs.size,
                                    &d->controls, job.controls},
                       job.rows.count, error));
    measure_cells(&job);
    count_transitions(&job);
    return measure_sensors(&job, split->sequences, error);
}
