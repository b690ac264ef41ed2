// Fitting, from start to end: try the forms on held-out data, keep the best, and calibrate it.
#include "ddc/fit.h"

#include <string.h>

#include "ddc/evaluation.h"
#include "ddc/learning.h"

// A belief whose deviation is under a sixth of the prior's has one peak, if the noise is Gaussian.
#define NARROW_LOSS (-3.3)

// All of these are differences of loss, in which 0.02 is 1 % of RMSE.
#define TEMPER_GAIN 0.01 // for which a temper is worth changing
#define START_GAIN 0.05  // for which it is worth assuming how a sequence starts
#define HOPELESS 1.0     // behind the best, which no temper, order or longer sleep makes up
#define UNLIKELY 0.25 // behind the best, which a longer search for basis functions seldom makes up
#define HANDICAP \
    0.02 // of the second order; and of the forms that know their range and gaps less well
#define CELL_HANDICAP 0.0006 // for each cell of the divisive form, whose steps are the slowest

enum {
    DREAMT_CHAINS = 3, // in a sequence, so that what a system drifts into is learned too
    FEWEST_STARTS = 20,
    FEW_SENSORS = 8,
    MOST_HALVINGS = 12,
    MOST_DIVISIVE_STATE = 6,
    MOST_SECOND_ORDER_STATE = 16
};

typedef struct {
    cm_ddc_params params;
    cm_effort effort;
    cm_findings findings;
    double loss; // with its handicap; infinite if the form does not suit the data
} candidate;

typedef struct {
    cogmap_context *context;
    const cm_ddc_params *asked;
    uint64_t seed;
    cm_split split;
    candidate best;
    cogmap_ddc *ddc;      // the best's
    cogmap_error refusal; // why a form could not be fitted
} selection;

// Then the surprise form is Kalman's filter, which nothing can better.
static bool is_exact(const candidate *c)
{
    return c->findings.is_linear && c->findings.is_gaussian && c->params.temper == 1;
}

// Whether no fuller fit of the same kind would follow this one.
static bool is_final(const candidate *c)
{
    return c->effort == CM_EFFORT_FULL || c->findings.is_linear ||
           c->params.sensors == CM_SENSORS_DECODED;
}

static cogmap_status learn(const selection *s, candidate *c, cogmap_ddc **ddc, cogmap_error *error)
{
    CM_TRY(cm_ddc_create(s->context, &c->params, s->seed, s->split.sequences->sizes, ddc, error));
    *(*ddc)->calibration.surprise = 1;
    CM_TRY(cm_measure_scalings(*ddc, &s->split, error));
    if (c->params.update == CM_UPDATE_DIVISIVE)
        return cm_divisive_fit(*ddc, &s->split, error);
    if (c->params.update != CM_UPDATE_SURPRISE)
        return cm_direct_fit(*ddc, &s->split, c->effort == CM_EFFORT_TRIAL, error);
    CM_TRY(cm_gaussian_fit(*ddc, &s->split, c->effort, &c->findings, error));
    return (*ddc)->sizes.function ? cm_gaussian_fit_functions(*ddc, &s->split, error) : COGMAP_OK;
}

// Halve the temper, or else double it, for as long as that helps; then take the vertex of a
// parabola through the last three losses.
static cogmap_status choose_temper(cogmap_ddc *ddc, const cm_split *split, double *loss,
                                   cogmap_error *error)
{
    double *temper = &ddc->params.temper, best = 1, factor = 0.5, behind = NAN, ahead = NAN;
    for (int tries = 0; tries < MOST_HALVINGS; tries++) {
        *temper = best * factor;
        CM_TRY(cm_held_out_loss(ddc, split, &ahead, error));
        if (ahead < *loss - TEMPER_GAIN) {
            behind = *loss;
            *loss = ahead;
            best = *temper;
        } else if (tries == 0) {
            behind = ahead;
            factor = 2;
        } else {
            break;
        }
    }
    const double curvature = behind - 2 * *loss + ahead;
    const double shift = best != 1 && curvature > 0 ? (behind - ahead) / (2 * curvature) : 0;
    *temper = best * pow(factor, CM_CLAMP(shift, -1, 1));
    return COGMAP_OK;
}

static cogmap_status choose_start(cogmap_ddc *ddc, const cm_split *split, double *loss,
                                  cogmap_error *error)
{
    double known = INFINITY;
    ddc->params.start = CM_START_KNOWN;
    if (split->sequences->count >= FEWEST_STARTS)
        CM_TRY(cm_held_out_loss(ddc, split, &known, error));
    if (known < *loss - START_GAIN)
        *loss = known;
    else
        ddc->params.start = CM_START_ANYWHERE;
    return COGMAP_OK;
}

static cogmap_status assess(selection *s, candidate *c, cogmap_error *error)
{
    CM_OWNED cogmap_ddc *ddc = NULL;
    CM_TRY(learn(s, c, &ddc, error));
    CM_TRY(cm_held_out_loss(ddc, &s->split, &c->loss, error));
    const bool is_gaussian = ddc->form == &cm_gaussian_form,
               is_direct = ddc->form == &cm_direct_form;
    // A trial that has many sensors to model is dear to tune, and only decides whether to search
    // further.
    const bool is_tuned = !is_direct && (is_final(c) || ddc->sizes.observation <= FEW_SENSORS);
    if (is_tuned && is_gaussian && c->params.start == CM_START_AUTO)
        CM_TRY(choose_start(ddc, &s->split, &c->loss, error));
    if (is_tuned && s->asked->temper == 0 && !is_exact(c) && c->loss < s->best.loss + HOPELESS)
        CM_TRY(choose_temper(ddc, &s->split, &c->loss, error));
    c->loss += c->params.order == 2 ? HANDICAP : 0;
    c->loss += is_gaussian ? 0 : HANDICAP + CELL_HANDICAP * (double)ddc->divisive.cells;
    if (!(c->loss < s->best.loss) || (is_direct && c->effort == CM_EFFORT_TRIAL))
        return COGMAP_OK;
    cm_release(s->ddc);
    s->ddc = cm_retain(ddc);
    s->best = *c;
    s->best.params = ddc->params;
    return COGMAP_OK;
}

static cogmap_status try_candidate(selection *s, candidate *c, cogmap_error *error)
{
    cogmap_error failure;
    const cogmap_status status = assess(s, c, &failure);
    if (status == COGMAP_ERROR_MEMORY || status == COGMAP_ERROR_CANCELLED)
        return CM_FAIL(error, status, "%s", failure.message);
    if (status != COGMAP_OK) {
        c->loss = INFINITY;
        s->refusal = s->refusal.status == COGMAP_OK ? failure : s->refusal;
    }
    return COGMAP_OK;
}

static candidate candidate_for(const selection *s, int update, cm_effort effort)
{
    candidate c = {*s->asked, effort, .loss = INFINITY};
    c.params.update = update;
    c.params.order = CM_MAX(c.params.order, 1);
    c.params.temper = c.params.temper > 0 ? c.params.temper : 1;
    return c;
}

// Try the first order and, unless the states are known to be Markov, the second. `c` becomes the
// better.
static cogmap_status try_orders(selection *s, candidate *c, bool is_markov, cogmap_error *error)
{
    CM_TRY(try_candidate(s, c, error));
    if (is_markov || c->findings.is_markov || s->asked->order || c->params.order == 2 ||
        !is_final(c) || !(c->loss < s->best.loss + HOPELESS) ||
        s->split.sequences->sizes.state > MOST_SECOND_ORDER_STATE)
        return COGMAP_OK;
    candidate second = *c;
    second.params.order = 2;
    CM_TRY(try_candidate(s, &second, error));
    *c = second.loss < c->loss ? second : *c;
    return COGMAP_OK;
}

// Cheap fits come first, and say which costly ones have a chance.
static cogmap_status try_forms(selection *s, cogmap_error *error)
{
    const cm_ddc_params *asked = s->asked;
    const cm_step_sizes sizes = s->split.sequences->sizes;
    const bool is_free = asked->update == CM_UPDATE_AUTO,
               may_be_gaussian = asked->update != CM_UPDATE_DIVISIVE;
    candidate modeled = candidate_for(s, CM_UPDATE_SURPRISE, CM_EFFORT_TRIAL), decoded = modeled;
    decoded.params.sensors = CM_SENSORS_DECODED;
    if (asked->observation_angles.count == 0)
        modeled.params.observation_angles = cm_find_wrapping_sensors(&s->split);
    if (may_be_gaussian &&
        (asked->sensors == CM_SENSORS_AUTO ? cm_has_many_sensors(sizes)
                                           : asked->sensors == CM_SENSORS_DECODED))
        CM_TRY(try_orders(s, &decoded, false, error));
    if (may_be_gaussian && asked->sensors != CM_SENSORS_DECODED)
        CM_TRY(try_orders(s, &modeled, false, error));
    if (is_exact(&s->best) && sizes.function == 0)
        return COGMAP_OK;

    candidate divisive = candidate_for(s, CM_UPDATE_DIVISIVE, CM_EFFORT_FULL);
    if (!may_be_gaussian || (is_free && sizes.state <= MOST_DIVISIVE_STATE))
        CM_TRY(try_orders(s, &divisive, modeled.findings.is_markov && modeled.params.order == 1,
                          error));

    const bool has_chance =
        modeled.loss < s->best.loss + (modeled.findings.is_gaussian ? HOPELESS : UNLIKELY);
    modeled.effort = CM_EFFORT_FULL;
    if (has_chance && !modeled.findings.is_linear)
        CM_TRY(try_orders(s, &modeled, false, error));
    if (s->best.findings.is_gaussian && s->best.loss < NARROW_LOSS && sizes.function == 0)
        return COGMAP_OK;

    candidate direct = candidate_for(s, CM_UPDATE_BILINEAR, CM_EFFORT_TRIAL);
    if (is_free)
        CM_TRY(try_candidate(s, &direct, error));
    direct.effort = CM_EFFORT_FULL;
    return direct.loss < s->best.loss + UNLIKELY ? try_candidate(s, &direct, error) : COGMAP_OK;
}

// Fit what the choice did not need, or what the choice has changed.
static cogmap_status finish(const selection *s, cogmap_ddc *ddc, cogmap_error *error)
{
    if (ddc->form == &cm_direct_form)
        return cm_direct_fit_readouts(ddc, &s->split, error);
    const bool has_changed = ddc->params.temper != 1 || ddc->params.start == CM_START_KNOWN;
    return ddc->form == &cm_gaussian_form && ddc->sizes.function && has_changed
               ? cm_gaussian_fit_functions(ddc, &s->split, error)
               : COGMAP_OK;
}

// With the settings chosen and the errors measured, what was held out can be learned from too.
static cogmap_status learn_from_all(selection *s, cogmap_ddc **ddc, cogmap_error *error)
{
    const cogmap_ddc *best = s->ddc;
    const size_t bytes =
        cm_calibration_rows(&best->calibration) * best->sizes.state * sizeof(double);
    CM_OWNED cogmap_ddc *final = NULL;
    s->split.learned.end = s->split.held_out.end;
    CM_TRY(learn(s, &s->best, &final, error));
    if (final->form == &cm_direct_form)
        CM_TRY(finish(s, final, error));
    memcpy(final->held_out_rmse, best->held_out_rmse,
           cm_lag_count(best) * best->targets.size * sizeof(double));
    memcpy(final->calibration.stretches, best->calibration.stretches, bytes);
    memcpy(final->calibration.shrinks, best->calibration.shrinks, bytes);
    *final->calibration.surprise = *best->calibration.surprise;
    *ddc = cm_retain(final);
    return COGMAP_OK;
}

cogmap_status cm_ddc_fit(cogmap_context *context, const cm_ddc_params *params, uint64_t seed,
                         const cm_sequences *sequences, cogmap_ddc **ddc, cogmap_error *error)
{
    CM_TRY(cm_ddc_params_check(params, sequences->sizes, error));
    CM_TRY(cm_sequences_check(sequences, sequences->sizes, error));
    CM_SCRATCH(arena);
    selection s = {context, params, seed, .best = {*params, CM_EFFORT_FULL, .loss = INFINITY}};
    const bool is_direct = cm_is_direct(params->update);
    CM_TRY(cm_split_create(params, seed, !is_direct, sequences, arena, &s.split, error));
    const cogmap_status status =
        is_direct ? learn(&s, &s.best, &s.ddc, error) : try_forms(&s, error);
    CM_OWNED cogmap_ddc *best = s.ddc;
    CM_TRY(status);
    if (!best && s.refusal.status == COGMAP_OK)
        return CM_FAIL(error, COGMAP_ERROR_NUMERIC,
                       "every filter that was fitted diverged on the held-out data");
    if (!best)
        return CM_FAIL(error, s.refusal.status, "%s", s.refusal.message);
    CM_TRY(finish(&s, best, error));
    CM_TRY(cm_evaluate(best, &s.split, is_exact(&s.best), error));
    if (s.split.is_scarce)
        return learn_from_all(&s, ddc, error);
    *ddc = cm_retain(best);
    return COGMAP_OK;
}

cogmap_status cogmap_ddc_fit(cogmap_context *context, const cogmap_config *config, size_t sequences,
                             size_t steps, const int64_t *lengths, const double *states,
                             size_t state_size, const double *observations, size_t observation_size,
                             const double *controls, size_t control_size, const double *functions,
                             size_t function_size, cogmap_ddc **ddc, cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(states, error);
    CM_REQUIRE(ddc, error);
    if (function_size)
        CM_REQUIRE(functions, error);
    const cm_ddc_params params = cm_ddc_params_read(config);
    const cm_sequences recorded = {
        sequences, steps,
        lengths,   {state_size, observation_size, control_size, function_size},
        states,    observations,
        controls,  functions,
        NULL};
    return cm_ddc_fit(context, &params, cm_config_seed(config), &recorded, ddc, error);
}

cogmap_status cm_ddc_dream(const cogmap_system *system, const double *parameters,
                           const cm_ddc_params *params, size_t chains, uint64_t seed,
                           cm_sequences *samples, cogmap_error *error)
{
    const size_t total = (size_t)params->samples, steps = chains * cm_chain_length(params, total);

    // A stream of its own, so that no test set sampled with the same seed is learned from. The
    // seed is kept to 31 bits, which any language's generator accepts.
    cm_random random = cm_random_seeded(seed, "dream", 0);
    CM_TRY(cm_system_sample(system, parameters, cm_divide_up(total, steps), steps,
                            cm_random_bits(&random) >> 33, samples, error));

    // A recording may have gaps, but a simulator that gives NaN has gone wrong.
    for (size_t step = 0; step < samples->count * steps; step++)
        if (!cm_is_known(samples, step)) {
            cm_release(samples->owner);
            return CM_FAIL(
                error, COGMAP_ERROR_ARGUMENT,
                "sequence %zu, step %zu: the sampler gave a state or function that is NaN",
                step / steps, step % steps);
        }
    return COGMAP_OK;
}

cogmap_status cm_ddc_fit_system(const cogmap_system *system, const cm_ddc_params *params,
                                uint64_t seed, cogmap_ddc **ddc, cogmap_error *error)
{
    cm_sequences dreamt;
    CM_TRY(cm_ddc_dream(system, system->parameters, params, DREAMT_CHAINS, seed, &dreamt, error));
    CM_OWNED cogmap_result *samples = dreamt.owner;
    return cm_ddc_fit(system->context, params, seed, &dreamt, ddc, error);
}

cogmap_status cogmap_ddc_fit_system(const cogmap_system *system, const cogmap_config *config,
                                    cogmap_ddc **ddc, cogmap_error *error)
{
    CM_REQUIRE(system, error);
    CM_REQUIRE(ddc, error);
    const cm_ddc_params params = cm_ddc_params_read(config);
    return cm_ddc_fit_system(system, &params, cm_config_seed(config), ddc, error);
}
