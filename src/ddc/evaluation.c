#include "ddc/evaluation.h"

#include <string.h>

#include "core/quantile.h"
#include "ddc/filter.h"
#include "ddc/standardize.h"

#define SHARED_ERROR \
    0.25 // of the mean error, added to each target's: one that is exact gains no more
#define INTERVAL 3.8415 // the square of the half-width of a 95 % interval, in deviations
#define LEAST_COVERAGE 0.935
#define MOST_COVERAGE 0.95
#define CHANCE 1.0 // standard errors of a coverage
#define LEAST_SHRINK 0.05
#define EVIDENCE 3.0 // standard errors, for a mean to be shrunk

enum {
    SCORED_STEPS = 12000,
    FEWEST_SCORED_STEPS = 2000,
    SCORED_VALUES = 72000,
    SCORED_READINGS = 3000,
    CALIBRATING_READINGS = 2500,
    SETTLING_PART = 10, // of a window, which is not scored
    GAP_RUNS = 400,
    COSTLY_CELLS = 128, // beyond which fewer gaps are run, as they are beyond
    COSTLY_STATE = 16,
    STEPS_A_RUN = 10,
    LONGEST_RUN_IN = 140,
    FEWEST_READINGS = 30
};

// What was believed of one dimension of the state, at one lead.
typedef struct {
    double mean, error, variance;
} reading;

// For each row of the calibration, `capacity` readings of each dimension.
typedef struct {
    size_t size, capacity, *counts;
    reading *readings;
} record;

// One thread's filter, which is compared with the truth on its part of the windows.
typedef struct {
    const cogmap_ddc *ddc;
    const cm_split *split;
    cogmap_filter *filter;
    double *truth, *estimate, *covariance;
    double *squares, *counts; // of the errors: a row of targets, and a number, for each lag
    double surprise, sensors;
    record record;
} trial;

typedef cogmap_status trial_task(trial *t, size_t part, size_t parts, cogmap_error *error);

// After `step` of a window, read the targets at a lag, and their truth. False if that is not known.
static bool read_lag(const trial *t, cm_range window, size_t step, int64_t lag)
{
    const cogmap_ddc *ddc = t->ddc;
    const size_t about = step - (size_t)lag;
    if (lag >= t->filter->steps || about >= window.end || !cm_is_known(t->split->sequences, about))
        return false;
    cm_standardize_targets(ddc, t->split->sequences, about, t->truth);
    ddc->form->expect(t->filter, lag, (cm_range){0, ddc->targets.size}, t->estimate);
    return true;
}

static double error_of(const trial *t, size_t i)
{
    return cm_difference(t->ddc->targets.is_angle[i], t->estimate[i], t->truth[i]);
}

// A large state costs more a step, and also says more.
static size_t affordable_steps(const cogmap_ddc *ddc)
{
    return CM_CLAMP(SCORED_VALUES / ddc->sizes.state, FEWEST_SCORED_STEPS, SCORED_STEPS);
}

typedef struct {
    const cm_range *begin, *end;
    size_t steps; // of all the parts together
} window_run;

// One part of the held-out windows that it takes to bring their steps to `most`.
static window_run held_out_part(const cm_split *split, size_t most, size_t part, size_t parts)
{
    const cm_range *windows = split->windows + split->held_out.begin;
    size_t count = 0, steps = 0;
    for (; split->held_out.begin + count < split->held_out.end && steps < most; count++)
        steps += windows[count].end - windows[count].begin;
    const cm_range share = cm_share(count, part, parts);
    return (window_run){windows + share.begin, windows + share.end, steps};
}

static reading *readings_of(const record *r, size_t row, size_t dimension)
{
    return r->readings + (row * r->size + dimension) * r->capacity;
}

static void note(const trial *t, int64_t lag, size_t row)
{
    const record *r = &t->record;
    if (r->counts[row] == r->capacity)
        return;
    t->ddc->form->covariance(t->filter, lag, t->covariance);
    for (size_t i = 0; i < r->size; i++)
        readings_of(r, row, i)[r->counts[row]] = (reading){
            t->estimate[i], error_of(t, i), t->covariance[i * r->size + i] + t->filter->widening};
    r->counts[row]++;
}

typedef struct {
    trial *trials;
    size_t parts;
    trial_task *task;
} trial_loop;

static cogmap_status run_trial(void *data, size_t part, cogmap_error *error)
{
    const trial_loop *loop = data;
    trial *t = &loop->trials[part];
    CM_OWNED cogmap_filter *filter = NULL;
    CM_TRY(cogmap_filter_create(t->ddc, &filter, error));
    t->filter = filter;
    return loop->task(t, part, loop->parts, error);
}

static void join_trial(trial *total, const trial *t)
{
    const size_t lags = cm_lag_count(t->ddc);
    for (size_t i = 0; i < lags * t->ddc->targets.size; i++)
        total->squares[i] += t->squares[i];
    for (size_t i = 0; i < lags; i++)
        total->counts[i] += t->counts[i];
    total->surprise += t->surprise;
    total->sensors += t->sensors;

    const record *from = &t->record, *to = &total->record;
    for (size_t row = 0; row < cm_calibration_rows(&t->ddc->calibration); row++) {
        const size_t count = CM_MIN(from->counts[row], to->capacity - to->counts[row]);
        for (size_t i = 0; i < to->size; i++)
            memcpy(readings_of(to, row, i) + to->counts[row], readings_of(from, row, i),
                   count * sizeof(reading));
        to->counts[row] += count;
    }
}

static trial create_trial(const cogmap_ddc *ddc, const cm_split *split, size_t capacity,
                          cm_arena *arena)
{
    const size_t n = ddc->sizes.state, size = ddc->targets.size, lags = cm_lag_count(ddc);
    const size_t rows = cm_calibration_rows(&ddc->calibration);
    return (trial){ddc,
                   split,
                   .truth = CM_NEW(arena, double, size),
                   .estimate = CM_NEW(arena, double, size),
                   .covariance = CM_NEW(arena, double, (n * n)),
                   .squares = CM_NEW(arena, double, (lags * size)),
                   .counts = CM_NEW(arena, double, lags),
                   .record = {n, capacity, CM_NEW(arena, size_t, rows),
                              CM_NEW(arena, reading, (rows * n * capacity))}};
}

// Add to `total` what a trial on each thread finds.
static cogmap_status run_trials(trial *total, trial_task *task, cogmap_error *error)
{
    cogmap_context *context = total->ddc->context;
    const size_t parts = CM_MIN(context->threads, 8); // each has room for every reading
    CM_SCRATCH(arena);
    trial *trials = CM_NEW(arena, trial, parts);
    for (size_t i = 0; trials && i < parts; i++)
        trials[i] =
            i ? create_trial(total->ddc, total->split, total->record.capacity, arena) : *total;
    CM_TRY(cm_arena_check(arena, error));
    CM_TRY(cm_run_parts(context, parts, run_trial, &(trial_loop){trials, parts, task}, error));
    *total = trials[0];
    for (size_t i = 1; i < parts; i++)
        join_trial(total, &trials[i]);
    return COGMAP_OK;
}

static void add_errors(const trial *t, size_t row)
{
    const size_t size = t->ddc->targets.size;
    for (size_t i = 0; i < size; i++)
        t->squares[row * size + i] += pow(error_of(t, i), 2);
    t->counts[row]++;
}

static cogmap_status score_windows(trial *t, size_t part, size_t parts, cogmap_error *error)
{
    const window_run run = held_out_part(t->split, affordable_steps(t->ddc), part, parts);
    const size_t period = cm_sampling_period(run.steps, SCORED_READINGS);
    for (const cm_range *w = run.begin; w < run.end; w++) {
        cogmap_filter_reset(t->filter);
        for (size_t step = w->begin; step < w->end; step++) {
            CM_TRY(cm_filter_take(t->filter, t->split->sequences, step, false, error));
            // Revising costs more than stepping, so it is asked for less often.
            const size_t turn = step % (3 * period);
            if (step - w->begin >= (w->end - w->begin) / SETTLING_PART && turn % period == 0 &&
                read_lag(t, *w, step, turn == 0 ? t->ddc->params.lags : 0))
                add_errors(t, 0);
        }
    }
    return COGMAP_OK;
}

cogmap_status cm_held_out_loss(const cogmap_ddc *ddc, const cm_split *split, double *loss,
                               cogmap_error *error)
{
    const size_t size = ddc->targets.size;
    CM_SCRATCH(arena);
    trial t = create_trial(ddc, split, 0, arena);
    CM_TRY(cm_arena_check(arena, error));
    CM_TRY(run_trials(&t, score_windows, error));
    double total = 0;
    for (size_t i = 0; i < size; i++)
        total += t.squares[i] /= fmax(*t.counts, 1);
    *loss = 0;
    for (size_t i = 0; i < size; i++)
        *loss += log(t.squares[i] + SHARED_ERROR * total / (double)size + 1e-20) / (double)size;
    return COGMAP_OK;
}

static cogmap_status follow_held_out(trial *t, size_t part, size_t parts, cogmap_error *error)
{
    const cogmap_ddc *ddc = t->ddc;
    const int64_t ahead = ddc->params.ahead, lags = ddc->params.lags;
    const window_run run = held_out_part(t->split, 2 * affordable_steps(ddc), part, parts);
    const size_t period = cm_divide_up(run.steps, CALIBRATING_READINGS) | 1;
    for (const cm_range *w = run.begin; w < run.end; w++) {
        cogmap_filter_reset(t->filter);
        for (size_t step = w->begin; step < w->end; step++) {
            CM_TRY(cm_filter_take(t->filter, t->split->sequences, step, false, error));
            if (step % period != 0)
                continue;
            if (t->filter->gap == 0 && !t->filter->is_out_of_range) {
                t->surprise += ddc->form->surprise(t->filter);
                t->sensors += (double)(ddc->sizes.observation - t->filter->missing);
            }
            for (int64_t lag = -ahead; lag <= lags; lag++) {
                if (!read_lag(t, *w, step, lag))
                    continue;
                add_errors(t, (size_t)(lag + ahead));
                if (lag >= t->filter->gap)
                    note(t, lag, (size_t)(lags - lag + t->filter->gap));
            }
        }
    }
    return COGMAP_OK;
}

// Having learned from a window hardly helps in it, with plenty of data or few weights.
static size_t first_gap_window(const trial *t)
{
    return t->split->is_scarce && !t->ddc->extrapolates ? t->split->held_out.begin : 0;
}

// Filter for a while from the start of a window, or within it, and then go without observations for
// as long as the sequence lasts.
static cogmap_status follow_gaps(trial *t, size_t part, size_t parts, cogmap_error *error)
{
    const cm_split *split = t->split;
    const cm_sequences *sequences = split->sequences;
    const size_t first = first_gap_window(t), count = split->held_out.end - first;
    const size_t longest = LONGEST_RUN_IN + (size_t)cm_gap_knot(CM_GAP_KNOTS - 1);
    const bool is_costly =
        t->ddc->divisive.cells > COSTLY_CELLS || t->ddc->sizes.state > COSTLY_STATE;
    const size_t runs = CM_MIN(is_costly ? GAP_RUNS * 5 / 8 : GAP_RUNS, split->steps / STEPS_A_RUN);
    const cm_range share = cm_share(runs, part, parts);
    cm_random random = cm_random_seeded(t->ddc->seed, "gaps", 0);
    for (size_t run = 0; run < share.end; run++) {
        cm_range steps = split->windows[first + run % count];
        const size_t sequence = steps.begin / sequences->steps;
        steps.begin +=
            cm_random_below(&random, CM_MAX(steps.end - steps.begin, longest) - longest + 1);
        steps.end = sequence * sequences->steps + cm_sequence_length(sequences, sequence);
        const size_t most = CM_MIN(LONGEST_RUN_IN, cm_divide_up(steps.end - steps.begin, 2));
        const size_t run_in = most - cm_random_below(&random, most * 4 / 5 + 1);
        if (run < share.begin) // drawn all the same, so that the runs do not depend on the threads
            continue;
        cogmap_filter_reset(t->filter);
        for (size_t step = steps.begin, knot = 0; step < steps.end && knot < CM_GAP_KNOTS; step++) {
            const bool is_withheld = step >= steps.begin + run_in;
            CM_TRY(cm_filter_take(t->filter, sequences, step, is_withheld, error));
            for (; is_withheld && knot < CM_GAP_KNOTS && cm_gap_knot(knot) <= t->filter->gap;
                 knot++)
                if (cm_gap_knot(knot) == t->filter->gap && read_lag(t, steps, step, 0))
                    note(t, 0, t->ddc->calibration.lags + 1 + knot);
        }
    }
    return COGMAP_OK;
}

// Regress the error on the mean.
static double find_shrink(const cm_scaling *scaling, size_t i, const reading *readings,
                          size_t count)
{
    double products = 0, squares = 0, variance = 0;
    for (const reading *r = readings; r < readings + count; r++) {
        const double mean = cm_bounded(scaling, i, r->mean);
        products += mean * r->error;
        squares += mean * mean;
        variance += pow(mean * r->error, 2);
    }
    const bool is_clear = products > EVIDENCE * sqrt(variance) && products > LEAST_SHRINK * squares;
    return is_clear && !scaling->is_angle[i] ? fmin(products / squares, 1) : 0;
}

// The variance should be the mean squared error, as far as its 95 % interval then holds about that.
static double find_stretch(const cm_scaling *scaling, size_t i, const reading *readings,
                           size_t count, double independent, double shrink)
{
    float squares[CALIBRATING_READINGS];
    double mean = 0;
    for (size_t n = 0; n < count; n++) {
        const double error = readings[n].error - shrink * cm_bounded(scaling, i, readings[n].mean);
        squares[n] =
            (float)(error * error / ((1 - shrink) * readings[n].variance + shrink + 1e-300));
        mean += squares[n] / (double)count;
    }
    const double least = cm_select_share(squares, count, LEAST_COVERAGE) / INTERVAL;
    const double most = cm_select_share(squares, count, MOST_COVERAGE) / INTERVAL;

    // What chance could explain is left alone.
    const double chance = CHANCE * sqrt(0.95 * 0.05 / independent);
    if (cm_select_share(squares, count, fmax(0.95 - chance, 0)) < INTERVAL &&
        cm_select_share(squares, count, fmin(0.95 + chance, 1 - 1e-9)) > INTERVAL)
        return 0;

    // A discrete state is mostly known exactly, and yet its rare errors must count.
    return sqrt(CM_CLAMP(fmax(CM_CLAMP(mean, least, most), fmin(mean, 1) / 2), 1e-12, 1e100)) - 1;
}

// Readings count as independent if the steps that they come from could keep them apart.
static double count_independent(const trial *t, size_t row)
{
    const size_t lags = t->ddc->calibration.lags,
                 first = row > lags ? first_gap_window(t) : t->split->held_out.begin;
    const double steps =
        (double)t->split->steps * (1 - (double)first / (double)t->split->held_out.end);
    const double gap = row > lags ? (double)cm_gap_knot(row - lags - 1) : 0;
    return fmin((double)t->record.counts[row], steps / (STEPS_A_RUN + gap));
}

// A row with too few readings repeats the one before it.
static void set_calibration(const trial *t)
{
    const record *r = &t->record;
    const cogmap_ddc *ddc = t->ddc;
    const cm_ddc_calibration *c = &ddc->calibration;
    for (size_t row = 0, at = 0; row < cm_calibration_rows(c); row++)
        for (size_t i = 0; i < r->size; i++, at++) {
            const reading *readings = readings_of(r, row, i);
            if (r->counts[row] >= FEWEST_READINGS) {
                c->shrinks[at] =
                    row > c->lags ? find_shrink(&ddc->targets, i, readings, r->counts[row]) : 0;
                c->stretches[at] = find_stretch(&ddc->targets, i, readings, r->counts[row],
                                                count_independent(t, row), c->shrinks[at]);
            } else if (row > 0) {
                c->shrinks[at] = c->shrinks[at - r->size];
                c->stretches[at] = c->stretches[at - r->size];
            }
        }
}

cogmap_status cm_evaluate(cogmap_ddc *ddc, const cm_split *split, bool is_exact,
                          cogmap_error *error)
{
    const size_t size = ddc->targets.size;
    CM_SCRATCH(arena);
    trial t = create_trial(ddc, split, is_exact ? 0 : CALIBRATING_READINGS, arena);
    CM_TRY(cm_arena_check(arena, error));
    CM_TRY(run_trials(&t, follow_held_out, error));
    for (size_t at = 0; at < cm_lag_count(ddc) * size; at++)
        ddc->held_out_rmse[at] =
            sqrt(t.squares[at] / fmax(t.counts[at / size], 1)) * ddc->targets.deviation[at % size];
    *ddc->calibration.surprise = !is_exact && t.surprise > 0 ? t.surprise / t.sensors : 1;
    if (is_exact)
        return COGMAP_OK;
    CM_TRY(run_trials(&t, follow_gaps, error));
    set_calibration(&t);
    return COGMAP_OK;
}
