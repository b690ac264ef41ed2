#include "ddc/sleep.h"

#include <float.h>
#include <string.h>

#include "ddc/belief.h"
#include "ddc/regression.h"
#include "tensor/gemm.h"

// W is solved for after every step. Held for longer, an error in it would build up through the
// feedback, and the next solution would overshoot. Later steps count for more, by this power of
// their number, as their beliefs come from better weights.
#define RECENCY 1.0

enum {
    MOST_PASSES = 8,
    MEASURED_STEPS = 50000,
    UNOBSERVED_PERIOD = 4, // the unobserved update, being small, learns from one step in this many
    FEWEST_CHAINS = 50,
    DELTA_CHAINS = 200,
    OBSERVED = 0,
    UNOBSERVED = 1,
    UPDATES = 2
};

typedef struct {
    float *belief, *code;
    cm_range steps; // what is left of its window
    size_t window;
    bool is_withheld;
    cm_random random;
} chain;

// One thread's chains, and what they have learned in this round.
typedef struct {
    cm_range chains;
    cm_workspace work;
    cm_accumulator accumulators[UPDATES];
    float *next_belief, *next_code, *target;
} worker;

typedef struct {
    cogmap_ddc *ddc;
    const cm_training_set *set;
    cm_sleep_plan plan;
    cm_update *updates[UPDATES];
    cm_regression regressions[UPDATES];
    chain *chains;
    worker *workers;
    size_t chain_count, worker_count;
    size_t round; // in which every chain takes one step
} sleep_phase;

static void measure_code(const sleep_phase *job, double *sums)
{
    cogmap_ddc *ddc = job->ddc;
    cm_code *code = &ddc->code;
    worker *d = job->workers;
    const size_t most = CM_MIN(job->plan.samples, MEASURED_STEPS);
    const cm_range steps =
        cm_steps_in(job->set, cm_first_windows(job->set, job->plan.windows, most));
    for (size_t i = 0; i < code->size; i++) {
        code->low[i] = FLT_MAX;
        code->high[i] = -FLT_MAX;
    }
    for (size_t step = steps.begin; step < steps.end; step++) {
        cm_code_advance(&ddc->code, d->next_code, job->set->targets + step * ddc->targets.size,
                        d->target, d->next_belief);
        cm_swap_vectors(&d->next_code, &d->next_belief);
        for (size_t i = 0; i < code->size; i++) {
            code->low[i] = CM_MIN(code->low[i], d->next_code[i]);
            code->high[i] = CM_MAX(code->high[i], d->next_code[i]);
            sums[i] += d->next_code[i];
        }
    }
    for (size_t i = 0; i < code->size; i++)
        code->prior[i] = (float)(sums[i] / (double)(steps.end - steps.begin));
    code->prior[code->size + CM_BELIEF_ONE] = code->prior[code->size + CM_BELIEF_UNCERTAINTY] = 1;
}

static void begin_window(const sleep_phase *job, chain *c, size_t window)
{
    const cm_range windows = job->plan.windows;
    const size_t bytes = job->ddc->belief_width * sizeof(float);
    c->window = window % (windows.end - windows.begin);
    c->steps = job->set->windows[windows.begin + c->window];
    memcpy(c->belief, job->ddc->code.prior, bytes);
    memcpy(c->code, job->ddc->code.prior, bytes);
}

// The formal solution learns sigma_i psi and sigma_i sigma for each unit i; the others learn psi.
static void write_residuals(const cm_code *code, const cm_update *update, const worker *d,
                            float *restrict residuals)
{
    const float *product = d->work.product, *sigma = d->work.sigma;
    if (update->form != CM_UPDATE_FORMAL) {
        for (size_t j = 0; j < code->width; j++)
            residuals[j] = d->target[j] - product[j];
        return;
    }
    const size_t units = update->sigma.units, stride = update->width / units;
    for (size_t i = 0; i < units; i++, residuals += stride, product += stride) {
        for (size_t j = 0; j < code->width; j++)
            residuals[j] = sigma[i] * (d->target[j] - d->work.carried[j]) - product[j];
        for (size_t j = 0; j < units; j++)
            residuals[code->width + j] = sigma[i] * sigma[j] - product[code->width + j];
    }
}

// W += rate (psi - W phi) phi^T / |phi|^2
static void follow_delta_rule(const sleep_phase *job, cm_update *update, cm_accumulator_row row)
{
    float squares = 0;
    for (size_t i = 0; i < update->terms; i++)
        squares += row.terms[i] * row.terms[i];
    const double left = 1 - (double)job->round / (double)job->plan.rounds;
    const float gain = (float)(job->ddc->params.learning_rate * left * left / squares);
    for (size_t j = 0; j < update->width; j++)
        row.residuals[j] *= gain;
    const cm_product product = {.m = update->terms,
                                .n = update->width,
                                .k = 1,
                                .a = row.terms,
                                .b = row.residuals,
                                .c = update->weights,
                                .a_stride = 1,
                                .c_stride = update->width,
                                .accumulate = true};
    cm_dispatch(job->ddc->isa, cm_gemm)(&product);
}

// Write the chain's next belief by one of the updates, and learn from its error.
static cogmap_status learn_step(const sleep_phase *job, worker *d, chain *c, int which,
                                cogmap_error *error)
{
    const cogmap_ddc *ddc = job->ddc;
    const float *inputs = job->set->inputs + c->steps.begin * ddc->inputs.size;
    CM_TRY(cm_belief_advance(ddc, c->belief, inputs, which == OBSERVED, &c->random, &d->work,
                             d->next_belief, error));
    const cm_accumulator_row row = cm_accumulator_add(&d->accumulators[which]);
    cm_dispatch(ddc->isa, cm_join_segments)(d->work.segments, d->work.segment_count, row.terms);
    write_residuals(&ddc->code, job->updates[which], d, row.residuals);
    if (ddc->params.training == CM_TRAINING_DELTA) {
        follow_delta_rule(job, job->updates[which], row);
        d->accumulators[which].waiting = 0;
    }
    return COGMAP_OK;
}

static cogmap_status advance_chain(const sleep_phase *job, worker *d, chain *c, cogmap_error *error)
{
    const cogmap_ddc *ddc = job->ddc;
    const size_t step = c->steps.begin, size = ddc->code.size;
    cm_code_advance(&ddc->code, c->code, job->set->targets + step * ddc->targets.size, d->target,
                    d->next_code);
    memcpy(d->target, d->next_code, ddc->code.width * sizeof *d->target);
    cm_add_neural_noise(ddc, d->target, size, &c->random);

    c->is_withheld = cm_is_withheld(job->plan.gaps, c->is_withheld, &c->random);
    const bool is_seen = job->set->is_seen[step] && !c->is_withheld;
    if (!is_seen || cm_random_below(&c->random, UNOBSERVED_PERIOD) == 0)
        CM_TRY(learn_step(job, d, c, UNOBSERVED, error));
    if (is_seen)
        CM_TRY(learn_step(job, d, c, OBSERVED, error));

    cm_swap_vectors(&c->belief, &d->next_belief);
    cm_swap_vectors(&c->code, &d->next_code);
    if (++c->steps.begin == c->steps.end)
        begin_window(job, c, c->window + job->chain_count);
    return COGMAP_OK;
}

// The chains read from all over the training set, which no cache holds.
static void prefetch_step(const sleep_phase *job, const chain *c)
{
    const size_t size = job->ddc->inputs.size;
    const float *inputs = job->set->inputs + c->steps.begin * size;
    for (size_t i = 0; i < size; i += CM_PADDING)
        __builtin_prefetch(inputs + i);
    __builtin_prefetch(inputs + size - 1);
    __builtin_prefetch(job->set->targets + c->steps.begin * job->ddc->targets.size);
}

static cogmap_status dream(void *data, size_t part, cogmap_error *error)
{
    const sleep_phase *job = data;
    worker *d = &job->workers[part];
    for (size_t i = d->chains.begin; i < d->chains.end; i++) {
        CM_TRY(cm_check_cancelled(job->ddc->context, error));
        prefetch_step(job, &job->chains[CM_MIN(i + 1, d->chains.end - 1)]);
        CM_TRY(advance_chain(job, d, &job->chains[i], error));
    }
    for (int which = 0; which < UPDATES; which++)
        cm_accumulator_flush(&d->accumulators[which]);
    return COGMAP_OK;
}

// The ridge is a number of samples, so it matters less the more distinct ones there are.
static void set_penalties(const sleep_phase *job, const cm_update *update,
                          cm_regression *regression)
{
    const cm_code *code = &job->ddc->code;
    const cm_range steps = cm_steps_in(job->set, job->plan.windows);
    const size_t distinct = CM_MIN((job->round + 1) * job->chain_count, steps.end - steps.begin);
    double product_squares = 0, products = 0;
    for (size_t i = 0; i < update->terms; i++)
        if (cm_update_term_kind(code, update, i) == CM_TERM_PRODUCT) {
            product_squares += cm_regression_mean_square(regression, i);
            products++;
        }
    for (size_t i = 0; i < update->terms; i++) {
        const cm_term_kind kind = cm_update_term_kind(code, update, i);
        const double size = kind == CM_TERM_PRODUCT ? product_squares / products
                            : kind == CM_TERM_UNIT  ? cm_regression_mean_square(regression, i)
                                                    : 0;
        regression->penalties[i] = job->ddc->params.ridge / (double)distinct * size;
    }
}

static cogmap_status solve_update(void *data, size_t which, cogmap_error *error)
{
    sleep_phase *job = data;
    cm_regression *regression = &job->regressions[which];
    for (size_t part = 0; part < job->worker_count; part++)
        cm_regression_absorb(regression, &job->workers[part].accumulators[which]);
    set_penalties(job, job->updates[which], regression);
    const double round = (double)job->round + 1;
    return cm_regression_solve(job->ddc->context, regression, pow(round / (round + 1), RECENCY),
                               job->updates[which]->weights, error);
}

static cogmap_status run_round(sleep_phase *job, cogmap_error *error)
{
    cogmap_context *context = job->ddc->context;
    if (job->ddc->params.training == CM_TRAINING_DELTA)
        return dream(job, 0, error);
    CM_TRY(cm_run_parts(context, job->worker_count, dream, job, error));
    return cm_run_parts(context, UPDATES, solve_update, job, error);
}

static cogmap_status allocate(sleep_phase *job, cm_arena *arena, cogmap_error *error)
{
    const cogmap_ddc *ddc = job->ddc;
    const size_t width = ddc->belief_width;
    job->chains = CM_NEW(arena, chain, job->chain_count);
    job->workers = CM_NEW(arena, worker, job->worker_count);
    float *vectors = CM_NEW(arena, float, (2 * job->chain_count + 3 * job->worker_count) * width);
    CM_TRY(cm_arena_check(arena, error));
    for (size_t i = 0; i < job->chain_count; i++, vectors += 2 * width)
        job->chains[i] = (chain){.belief = vectors,
                                 .code = vectors + width,
                                 .random = cm_random_seeded(ddc->seed, "chain", i)};
    for (size_t i = 0; i < job->worker_count; i++, vectors += 3 * width)
        job->workers[i] = (worker){.chains = cm_share(job->chain_count, i, job->worker_count),
                                   .work = cm_workspace_create(ddc, arena),
                                   .next_belief = vectors,
                                   .next_code = vectors + width,
                                   .target = vectors + 2 * width};
    for (int which = 0; which < UPDATES; which++) {
        const cm_update *update = job->updates[which];
        job->regressions[which] = cm_regression_create(update->terms, update->width, arena);
        for (size_t i = 0; i < job->worker_count; i++)
            job->workers[i].accumulators[which] =
                cm_accumulator_create(ddc->isa, update->terms, update->width, arena);
    }
    return cm_arena_check(arena, error);
}

cogmap_status cm_sleep(cogmap_ddc *ddc, const cm_training_set *set, cm_sleep_plan plan,
                       cogmap_error *error)
{
    const cm_range steps = cm_steps_in(set, plan.windows);
    const size_t samples = CM_MIN(plan.samples, MOST_PASSES * (steps.end - steps.begin));
    plan.rounds = CM_MIN(plan.rounds, cm_divide_up(samples, FEWEST_CHAINS));
    const bool is_delta = ddc->params.training == CM_TRAINING_DELTA;
    if (is_delta)
        plan.rounds = cm_divide_up(samples, DELTA_CHAINS);
    sleep_phase job = {.ddc = ddc,
                       .set = set,
                       .plan = plan,
                       .updates = {&ddc->direct.observed, &ddc->direct.unobserved},
                       .chain_count = cm_divide_up(samples, plan.rounds)};
    job.worker_count = is_delta ? 1 : CM_MIN(plan.threads, job.chain_count);
    CM_SCRATCH(arena);
    double *sums = CM_NEW(arena, double, ddc->code.size);
    CM_TRY(allocate(&job, arena, error));
    measure_code(&job, sums);

    // Chains begin part of the way through, so that they do not all start again at once.
    for (size_t i = 0; i < job.chain_count; i++) {
        chain *c = &job.chains[i];
        begin_window(&job, c, i);
        c->steps.begin += cm_random_below(&c->random, c->steps.end - c->steps.begin);
    }
    for (job.round = 0; job.round < plan.rounds; job.round++)
        CM_TRY(run_round(&job, error));
    return COGMAP_OK;
}
