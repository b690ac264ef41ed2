// Fitting an expansion. It starts linear. Each round proposes basis functions, from which each
// output selects afresh, and keeps its new terms only if they do better on the latest examples.
#include <string.h>

#include "core/quantile.h"
#include "ddc/dictionary.h"
#include "ddc/sequences.h"
#include "ddc/stepwise.h"
#include "tensor/linalg.h"

#define OUTLIER 5.0        // median absolute residuals
#define WORTHWHILE 0.01    // of an output's loss: a round that gains less is the last of its kind
#define FIRST_EVIDENCE 3.0 // standard errors by which an output must gain, to stop being linear
#define LATER_EVIDENCE 1.0
#define MOST_ARITHMETIC 2e9 // multiply-adds in solving for all the weights

enum {
    SCREENING_ROWS = 5000,
    MOST_VALUES = 6000000, // in a design matrix
    VALIDATING_PART = 4,
    GRAM_PARTS = 2,
    MEDIAN_ROWS = 500
};

typedef struct {
    int product_rounds, unit_rounds;
    size_t terms;            // for each output
    size_t first_rows, rows; // to select on, while every output is linear and after
    size_t final_rows;       // to solve for the weights on
    bool has_outliers;
} budget;

static const budget budgets[] = {
    [CM_EFFORT_LINEAR] = {0, 0, 0, 0, 0, 0, false},
    [CM_EFFORT_SKETCH] = {1, 1, 8, SCREENING_ROWS, SCREENING_ROWS, 20000, false},
    [CM_EFFORT_TRIAL] = {1, 1, 24, SCREENING_ROWS, SCREENING_ROWS, 20000, true},
    [CM_EFFORT_FAINT] = {1, 1, 32, 20000, 20000, 60000, false},
    [CM_EFFORT_FULL] = {4, 8, CM_MOST_SELECTED, SCREENING_ROWS, 20000, 60000, true},
};

typedef struct {
    cogmap_context *context;
    const cm_examples *examples;
    cm_dictionary dictionary;
    cm_random random;
} search;

static double *weights_of(const search *s, size_t output)
{
    return s->dictionary.weights + output * s->dictionary.stride;
}

static double target_at(const search *s, const cm_sample *sample, size_t row, size_t output)
{
    return s->examples->targets[row * sample->period * s->examples->outputs + output];
}

static double residual_at(const search *s, const cm_sample *sample, size_t row, size_t output)
{
    return target_at(s, sample, row, output) -
           sample->predictions[row * s->examples->outputs + output];
}

static bool is_linear(const search *s, size_t output)
{
    for (size_t term = 1 + s->examples->variables; term < s->dictionary.stride; term++)
        if (weights_of(s, output)[term] != 0)
            return false;
    return true;
}

typedef struct {
    const search *s;
    const cm_sample *sample;
    const double *weights; // outputs x the sample's terms
} sampling;

static cogmap_status predict_rows(void *data, cm_range rows, cogmap_error *error)
{
    const sampling *job = data;
    const search *s = job->s;
    const cm_sample *sample = job->sample;
    cm_expansion bases = s->dictionary.expansion;
    const size_t d = bases.variables, outputs = bases.outputs;
    bases.outputs = 0;
    for (size_t n = rows.begin; n < rows.end; n++) {
        const cm_jets row = {sample->design + n * sample->terms, sample->design, 0};
        row.values[0] = 1;
        memcpy(row.values + 1, s->examples->inputs + n * sample->period * d, d * sizeof(double));
        cm_dispatch(s->context->isa, cm_expansion_apply)(&bases, 0, &row, &row);
    }
    cm_matmul(CM_AS_IS, CM_TRANSPOSED, rows.end - rows.begin, outputs, sample->terms,
              sample->design + rows.begin * sample->terms, job->weights, 0,
              sample->predictions + rows.begin * outputs);
    return cm_check_cancelled(s->context, error);
}

// The rare large values of a count are no outliers, and nor are those of anything else that
// repeats.
static double find_cutoff(const search *s, const cm_sample *sample, size_t output)
{
    const size_t period = cm_divide_up(sample->rows, MEDIAN_ROWS);
    float sizes[MEDIAN_ROWS] = {0};
    double last = NAN;
    size_t count = 0, repeats = 0;
    for (size_t n = 0; budgets[s->examples->effort].has_outliers && n < sample->rows; n += period) {
        const double target = target_at(s, sample, n, output);
        if (isnan(target))
            continue;
        sizes[count++] = (float)fabs(residual_at(s, sample, n, output));
        repeats += target == last;
        last = target;
    }
    const double median = cm_select_share(sizes, CM_MAX(count, 1), 0.5);
    return repeats <= count / 10 && median > 0 ? OUTLIER * median : INFINITY;
}

static cogmap_status clip_residuals(void *data, cm_range rows, cogmap_error *error)
{
    const sampling *job = data;
    const cm_sample *sample = job->sample;
    const size_t outputs = job->s->examples->outputs;
    for (size_t n = rows.begin; n < rows.end; n++)
        for (size_t output = 0; output < outputs; output++) {
            const double residual = residual_at(job->s, sample, n, output),
                         cutoff = sample->cutoffs[output];
            sample->residuals[n * outputs + output] =
                isnan(residual) ? 0 : CM_CLAMP(residual, -cutoff, cutoff);
        }
    return cm_check_cancelled(job->s->context, error);
}

// Evaluate the dictionary on up to `most` examples, evenly spread.
static cogmap_status take_sample(const search *s, size_t most, cm_arena *arena, cm_sample *sample,
                                 cogmap_error *error)
{
    const size_t terms = cm_term_count(&s->dictionary.expansion), outputs = s->examples->outputs;
    const size_t period = cm_divide_up(s->examples->count, CM_MIN(most, MOST_VALUES / terms)) | 1;
    const size_t rows = cm_divide_up(s->examples->count, period);
    *sample = (cm_sample){rows,
                          terms,
                          period,
                          CM_NEW(arena, double, (rows * terms)),
                          CM_NEW(arena, double, (rows * outputs)),
                          CM_NEW(arena, double, (rows * outputs)),
                          CM_NEW(arena, double, outputs)};
    double *weights = CM_NEW(arena, double, (outputs * terms));
    CM_TRY(cm_arena_check(arena, error));
    for (size_t output = 0; output < outputs; output++)
        memcpy(weights + output * terms, weights_of(s, output), terms * sizeof *weights);

    sampling job = {s, sample, weights};
    CM_TRY(cm_run_shares(s->context, rows, predict_rows, &job, error));
    for (size_t output = 0; output < outputs; output++)
        sample->cutoffs[output] = find_cutoff(s, sample, output);
    return cm_run_shares(s->context, rows, clip_residuals, &job, error);
}

static void mirror(size_t n, double *matrix)
{
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++)
            matrix[i * n + j] = matrix[j * n + i];
}

// One output's regression on some of the terms, over the first `rows` of a sample.
typedef struct {
    size_t output, rows, count;
    const size_t *terms;
    bool is_robust; // outliers, by the present residuals, count for less
    const double *units;
} regression;

static cogmap_status solve(const search *s, const cm_sample *sample, regression r, double *weights,
                           cogmap_error *error)
{
    enum {
        BATCH = 512
    };
    const size_t k = r.count;
    CM_SCRATCH(arena);
    double *batch = CM_NEW(arena, double, BATCH *(k + 1)),
           *sums = CM_NEW(arena, double, (k + 1) * (k + 1));
    cm_normal_equations equations = {k, CM_NEW(arena, double, (k * k)), CM_NEW(arena, double, k), 0,
                                     0};
    CM_TRY(cm_arena_check(arena, error));
    for (size_t n = 0, waiting = 0; n < r.rows; n++) {
        const double target = target_at(s, sample, n, r.output), cutoff = sample->cutoffs[r.output];
        if (!isnan(target)) {
            const double miss = fabs(residual_at(s, sample, n, r.output));
            const double root = r.is_robust && miss > cutoff ? sqrt(cutoff / miss) : 1;
            double *row = batch + waiting++ * (k + 1);
            for (size_t i = 0; i < k; i++)
                row[i] = root * sample->design[n * sample->terms + r.terms[i]];
            row[k] = root * target;
            equations.rows++;
        }
        if (waiting == BATCH || n + 1 == r.rows) {
            cm_gram(waiting, k + 1, batch, 1, sums);
            waiting = 0;
        }
    }
    for (size_t i = 0; i < k; i++) {
        memcpy(equations.gram + i * k, sums + i * (k + 1), k * sizeof *sums);
        equations.cross[i] = sums[i * (k + 1) + k];
    }
    mirror(k, equations.gram);
    equations.squares = sums[k * (k + 1) + k];
    return cm_eliminate_backward(&equations, r.units, weights, error);
}

static void adopt(const search *s, regression r, const double *weights)
{
    memset(weights_of(s, r.output), 0, s->dictionary.stride * sizeof *weights);
    for (size_t i = 0; i < r.count; i++)
        weights_of(s, r.output)[r.terms[i]] = weights[i];
}

static size_t affordable_rows(const search *s, size_t terms)
{
    return (size_t)(MOST_ARITHMETIC / (double)(s->examples->outputs * terms * terms)) +
           SCREENING_ROWS;
}

static cogmap_status fit_linear(void *data, size_t output, cogmap_error *error)
{
    const sampling *job = data;
    const cm_examples *examples = job->s->examples;
    const size_t count = 1 + examples->variables;
    CM_SCRATCH(arena);
    size_t *terms = CM_NEW(arena, size_t, count);
    double *units = CM_NEW(arena, double, count),
           *weights = job->s->dictionary.linear + output * count;
    CM_TRY(cm_arena_check(arena, error));
    for (size_t i = 1; i < count; i++) {
        terms[i] = i;
        if (examples->variable_units)
            units[i] = examples->variable_units[i - 1] / examples->output_units[output];
    }
    const regression r = {output, job->sample->rows, count, terms, false, units};
    CM_TRY(solve(job->s, job->sample, r, weights, error));
    adopt(job->s, r, weights);
    return COGMAP_OK;
}

static cogmap_status fit_each_output(const search *s, size_t rows, cm_part_task *fit,
                                     cogmap_error *error)
{
    CM_SCRATCH(arena);
    cm_sample sample;
    CM_TRY(take_sample(s, rows, arena, &sample, error));
    return cm_run_parts(s->context, s->examples->outputs, fit, &(sampling){s, &sample, NULL},
                        error);
}

static double huber_loss(double residual, double cutoff)
{
    const double size = fabs(residual);
    return size < cutoff ? size * size : cutoff * (2 * size - cutoff);
}

// The share of the loss that new weights save on the rows that they were not fitted to, or 0 if
// that could be chance.
static double validate(const search *s, const cm_sample *sample, regression r,
                       const double *weights)
{
    const double cutoff = sample->cutoffs[r.output];
    double before = 0, saved = 0, squares = 0;
    for (size_t n = r.rows; n < sample->rows; n++) {
        const double target = target_at(s, sample, n, r.output);
        if (isnan(target))
            continue;
        double prediction = 0;
        for (size_t i = 0; i < r.count; i++)
            prediction += weights[i] * sample->design[n * sample->terms + r.terms[i]];
        const double loss = huber_loss(residual_at(s, sample, n, r.output), cutoff);
        const double saving = loss - huber_loss(target - prediction, cutoff);
        before += loss;
        saved += saving;
        squares += saving * saving;
    }
    const bool is_first = is_linear(s, r.output) && s->examples->effort != CM_EFFORT_FAINT;
    const double evidence = is_first ? FIRST_EVIDENCE : LATER_EVIDENCE;
    return saved > evidence * sqrt(squares) ? saved / before : 0;
}

// With outliers drawn in and missing targets predicted, all the outputs share one Gram matrix.
typedef struct {
    const search *s;
    cm_sample sample;
    size_t rows;                    // to select on
    double *gram, *cross, *squares; // the first has room for each of GRAM_PARTS
    double *gains;                  // the share of its loss that each output saves
} selection;

static cogmap_status multiply_rows(void *data, size_t part, cogmap_error *error)
{
    const selection *job = data;
    const cm_sample *sample = &job->sample;
    const size_t terms = sample->terms;
    const cm_range rows = cm_share(job->rows, part, GRAM_PARTS);
    cm_gram(rows.end - rows.begin, terms, sample->design + rows.begin * terms, 0,
            job->gram + part * terms * terms);
    return cm_check_cancelled(job->s->context, error);
}

static cogmap_status reselect_output(void *data, size_t output, cogmap_error *error)
{
    const selection *job = data;
    const search *s = job->s;
    const size_t terms = job->sample.terms;
    CM_SCRATCH(arena);
    double *scratch = CM_NEW(arena, double, (CM_MOST_SELECTED + 2) * terms),
           weights[CM_MOST_SELECTED];
    CM_TRY(cm_arena_check(arena, error));
    const cm_normal_equations equations = {terms, job->gram, job->cross + output * terms,
                                           job->squares[output], (double)job->rows};
    size_t selected[CM_MOST_SELECTED];
    const size_t count =
        cm_select_forward(&equations, budgets[s->examples->effort].terms, scratch, selected);
    const regression r = {output, job->rows, count, selected, true, NULL};
    CM_TRY(solve(s, &job->sample, r, weights, error));
    bool is_nonlinear = false;
    for (size_t i = 0; i < count; i++)
        is_nonlinear |= selected[i] > s->examples->variables && weights[i] != 0;
    job->gains[output] = is_nonlinear ? validate(s, &job->sample, r, weights) : 0;
    if (job->gains[output] > 0)
        adopt(s, r, weights);
    return cm_check_cancelled(s->context, error);
}

// Let each output select from the whole dictionary. `gain` becomes the largest share saved.
static cogmap_status reselect(search *s, size_t most_rows, double *gain, cogmap_error *error)
{
    const size_t outputs = s->examples->outputs, terms = cm_term_count(&s->dictionary.expansion);
    CM_SCRATCH(arena);
    selection job = {s, .gram = CM_NEW(arena, double, (GRAM_PARTS * terms * terms)),
                     .cross = CM_NEW(arena, double, (outputs * terms)),
                     .squares = CM_NEW(arena, double, outputs),
                     .gains = CM_NEW(arena, double, outputs)};
    CM_TRY(take_sample(s, most_rows, arena, &job.sample, error));
    job.rows = job.sample.rows - job.sample.rows / VALIDATING_PART;
    double *targets = job.sample.residuals;
    for (size_t n = 0, at = 0; n < job.rows; n++)
        for (size_t output = 0; output < outputs; output++, at++) {
            targets[at] += job.sample.predictions[at];
            job.squares[output] += targets[at] * targets[at];
        }
    CM_TRY(cm_run_parts(s->context, GRAM_PARTS, multiply_rows, &job, error));
    for (size_t part = 1; part < GRAM_PARTS; part++)
        for (size_t i = 0; i < terms * terms; i++)
            job.gram[i] += job.gram[part * terms * terms + i];
    mirror(terms, job.gram);
    cm_matmul(CM_TRANSPOSED, CM_AS_IS, outputs, terms, job.rows, targets, job.sample.design, 0,
              job.cross);
    CM_TRY(cm_run_parts(s->context, outputs, reselect_output, &job, error));
    *gain = 0;
    for (size_t output = 0; output < outputs; output++)
        *gain = fmax(*gain, job.gains[output]);
    return cm_dictionary_prune(&s->dictionary, error);
}

static cogmap_status run_round(search *s, bool with_units, double *gain, cogmap_error *error)
{
    const size_t rows = s->dictionary.expansion.basis_count
                            ? budgets[s->examples->effort].rows
                            : budgets[s->examples->effort].first_rows;
    CM_SCRATCH(arena);
    cm_sample sample;
    CM_TRY(take_sample(s, SCREENING_ROWS, arena, &sample, error));
    CM_TRY(with_units ? cm_propose_units(s->context, &s->dictionary, &sample,
                                         s->examples->effort != CM_EFFORT_SKETCH, &s->random, error)
                      : cm_propose_products(s->context, &s->dictionary, &sample, error));
    return reselect(s, rows, gain, error);
}

// Solve again for the terms that were chosen, on more examples than could choose them.
static cogmap_status refine(void *data, size_t output, cogmap_error *error)
{
    const sampling *job = data;
    if (is_linear(job->s, output))
        return COGMAP_OK;
    size_t terms[CM_MOST_SELECTED + 1] = {0};
    double weights[CM_MOST_SELECTED + 1];
    regression r = {output, job->sample->rows, 1, terms, true, NULL};
    for (size_t term = 1; term < job->sample->terms; term++)
        if (weights_of(job->s, output)[term] != 0)
            terms[r.count++] = term;
    CM_TRY(solve(job->s, job->sample, r, weights, error));
    adopt(job->s, r, weights);
    return COGMAP_OK;
}

// Counts the weights that are not 0, and lists them if the expansion has room.
static void list_weights(const search *s, cm_expansion *e)
{
    e->weight_count = 0;
    for (size_t row = 0; row < 2 * e->outputs; row++) {
        const bool is_own = row >= e->outputs;
        const size_t count = is_own ? cm_term_count(e) : 1 + e->variables;
        const double *weights =
            is_own ? weights_of(s, row - e->outputs) : s->dictionary.linear + row * count;
        for (size_t term = 0; term < count; term++) {
            if (weights[term] != 0 && e->weights) {
                e->terms[e->weight_count] = (int64_t)term;
                e->weights[e->weight_count] = weights[term];
            }
            e->weight_count += weights[term] != 0;
        }
        if (e->weights)
            e->starts[row + 1] = (int64_t)e->weight_count;
    }
}

static cogmap_status deliver(const search *s, cm_arena *arena, cm_expansion *e, cogmap_error *error)
{
    const cm_expansion *found = &s->dictionary.expansion;
    const size_t d = found->variables;
    *e = (cm_expansion){
        .variables = d, .outputs = found->outputs, .basis_count = found->basis_count};
    list_weights(s, e);
    cm_archive archive = {CM_ALLOCATING, arena, .error = error};
    cm_expansion_archive(e, NULL, &archive);
    CM_TRY(archive.status);
    list_weights(s, e);
    memcpy(e->bases, found->bases, e->basis_count * sizeof *e->bases);
    memcpy(e->shapes, found->shapes, e->basis_count * sizeof *e->shapes);

    CM_SCRATCH(scratch);
    bool *is_read = CM_NEW(scratch, bool, cm_term_count(e));
    CM_TRY(cm_arena_check(scratch, error));
    for (size_t output = 0; output < e->outputs; output++)
        cm_mark_nonlinear_terms(&s->dictionary, output, is_read);
    for (size_t j = 0; j < d; j++)
        for (size_t n = 0; is_read[1 + j] && n < s->examples->count; n++) {
            const double value = s->examples->inputs[n * d + j];
            e->low[j] = n ? CM_MIN(e->low[j], value) : value;
            e->high[j] = n ? CM_MAX(e->high[j], value) : value;
        }
    return COGMAP_OK;
}

cogmap_status cm_expansion_fit(cogmap_context *context, const cm_examples *examples,
                               cm_random random, cm_arena *arena, cm_expansion *expansion,
                               cogmap_error *error)
{
    const size_t d = examples->variables, outputs = examples->outputs,
                 stride = 1 + d + CM_MOST_BASES;
    CM_SCRATCH(scratch);
    search s = {context,
                examples,
                {{d, outputs, .bases = CM_NEW(scratch, cm_basis, CM_MOST_BASES),
                  .shapes = CM_NEW(scratch, cm_basis_shape, CM_MOST_BASES)},
                 stride,
                 CM_NEW(scratch, double, (outputs * stride)),
                 CM_NEW(scratch, double, outputs *(1 + d))},
                random};
    CM_TRY(cm_arena_check(scratch, error));
    CM_TRY(fit_each_output(&s, affordable_rows(&s, 1 + d), fit_linear, error));

    // Polynomials come first: where they are right they are exact, and hold beyond the data.
    double gain = 1;
    for (int round = 0; round < budgets[examples->effort].product_rounds && gain > WORTHWHILE;
         round++)
        CM_TRY(run_round(&s, false, &gain, error));
    gain = 1;
    for (int round = 0; round < budgets[examples->effort].unit_rounds && gain > WORTHWHILE; round++)
        CM_TRY(run_round(&s, true, &gain, error));
    const size_t rows =
        CM_MIN(affordable_rows(&s, CM_MOST_SELECTED), budgets[examples->effort].final_rows);
    if (s.dictionary.expansion.basis_count)
        CM_TRY(fit_each_output(&s, rows, refine, error));
    CM_TRY(cm_dictionary_prune(&s.dictionary, error));
    return deliver(&s, arena, expansion, error);
}
