// Learning a system's parameters from observations alone.
//
// The gradient of the log likelihood is the expected score of the states and observations, which a
// DDC reads out at its furthest lag. That statistic should average the same awake as asleep. Its
// covariance asleep is the Fisher information, which turns the difference into a Newton step.
#include <string.h>

#include "ddc/fit.h"
#include "tensor/linalg.h"

#define LONGEST_STEP 0.4 // by the Fisher information of one observation
#define ADAPTING_SCALE 1.0
#define ADAPTING_RIDGE 10.0

typedef struct {
    const cogmap_system *system;
    cm_ddc_params params;
    cm_sequences waking;
    size_t count;                                      // of parameters
    double *awake, *asleep, *information, *step, *sum; // the information is count x count
} adaptation;

// The mean score of a step. `information`, unless NULL, receives the covariance of the sequences'
// summed scores, for each step.
static cogmap_status expect_scores(const adaptation *job, const cogmap_ddc *ddc,
                                   const cm_sequences *data, double *mean, double *information,
                                   cogmap_error *error)
{
    cm_beliefs beliefs;
    CM_TRY(cm_ddc_infer(ddc, data, false, &beliefs, error));
    const size_t n = job->count, lags = (size_t)job->params.lags, steps = data->steps;
    const double total = (double)(data->count * steps);
    memset(mean, 0, n * sizeof *mean);
    for (size_t sequence = 0; sequence < data->count; sequence++) {
        memset(job->sum, 0, n * sizeof *job->sum);
        for (size_t t = 0; t < steps; t++) {
            const size_t lag = CM_MIN(lags, steps - 1 - t), now = sequence * steps + t + lag;
            for (size_t i = 0; i < n; i++)
                job->sum[i] += cm_functions_at(&beliefs, now, lag)[i];
        }
        for (size_t i = 0; i < n; i++)
            mean[i] += job->sum[i] / total;
        if (information)
            cm_matmul(CM_AS_IS, CM_AS_IS, n, n, 1, job->sum, job->sum, sequence > 0, information);
    }
    for (size_t i = 0; information && i < n; i++)
        for (size_t j = 0; j < n; j++)
            information[i * n + j] =
                information[i * n + j] / total - mean[i] * mean[j] * (double)steps;
    cm_release(beliefs.owner);
    return COGMAP_OK;
}

static cogmap_status sleep_and_wake(adaptation *job, const double *parameters, uint64_t seed,
                                    cogmap_error *error)
{
    cm_sequences dreamt;
    CM_TRY(cm_ddc_dream(job->system, parameters, &job->params, 1, seed, &dreamt, error));
    CM_OWNED cogmap_result *samples = dreamt.owner;
    CM_OWNED cogmap_ddc *ddc = NULL;
    CM_TRY(cm_ddc_fit(job->system->context, &job->params, seed, &dreamt, &ddc, error));
    job->params.update = ddc->params.update; // the first round chooses the form for all
    job->params.order = ddc->params.order;
    job->params.temper = ddc->params.temper;
    CM_TRY(expect_scores(job, ddc, &dreamt, job->asleep, job->information, error));
    return expect_scores(job, ddc, &job->waking, job->awake, NULL, error);
}

static cogmap_status take_step(const adaptation *job, const double *from, double share, double *to,
                               cogmap_error *error)
{
    const size_t n = job->count;
    for (size_t i = 0; i < n; i++) {
        if (!(job->information[i * n + i] > 0))
            return CM_FAIL(error, COGMAP_ERROR_NUMERIC,
                           "the observations say nothing about parameter %zu; check that the "
                           "sampler writes its score as a function",
                           i);
        job->information[i * n + i] *= 1.02; // so that parameters that trade off stay put
        job->step[i] = job->awake[i] - job->asleep[i];
    }
    CM_TRY(cm_solve_ridge(n, 1, job->information, 0, job->step, error));
    double squared_length = 0;
    for (size_t i = 0; i < n; i++)
        squared_length += job->step[i] * (job->awake[i] - job->asleep[i]);
    for (size_t i = 0; i < n; i++)
        to[i] = from[i] + fmin(share, LONGEST_STEP / sqrt(squared_length)) * job->step[i];
    return COGMAP_OK;
}

static cogmap_status adapt(adaptation *job, uint64_t seed, cogmap_result *result,
                           cogmap_error *error)
{
    const size_t n = job->count, rounds = (size_t)job->params.adaptation_rounds;
    cm_arena *arena = &result->object.arena;
    double *history = cm_result_array(result, "history", COGMAP_FLOAT64, CM_SHAPE(rounds + 1, n));
    job->awake = CM_NEW(arena, double, n);
    job->asleep = CM_NEW(arena, double, n);
    job->step = CM_NEW(arena, double, n);
    job->sum = CM_NEW(arena, double, n);
    job->information = CM_NEW(arena, double, cm_times(n, n));
    CM_TRY(cm_arena_check(arena, error));

    memcpy(history, job->system->parameters, n * sizeof *history);
    cm_random random = cm_random_seeded(seed, "adaptation", 0);
    for (size_t round = 0; round < rounds; round++, history += n) {
        // The last third of the steps shrink, which averages away the chance in each sleep.
        const double share = 1 / fmax(1, (double)round + 2 - ceil((double)rounds * 2 / 3));
        const cogmap_status status = sleep_and_wake(job, history, cm_random_bits(&random), error);
        CM_TRY(cm_error_at(error, status, "round %zu of adaptation", round + 1));
        CM_TRY(take_step(job, history, share, history + n, error));
    }
    cm_result_copy(result, "parameters", history, COGMAP_FLOAT64, CM_SHAPE(n));
    return COGMAP_OK;
}

cogmap_status cogmap_system_adapt(const cogmap_system *system, const cogmap_config *config,
                                  size_t sequences, size_t steps, const double *observations,
                                  size_t observation_size, const double *controls,
                                  size_t control_size, cogmap_result **adapted, cogmap_error *error)
{
    CM_REQUIRE(system, error);
    CM_REQUIRE(adapted, error);
    if (system->parameter_count == 0 || system->parameter_count != system->sizes.function)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "adapting needs a custom system with a function, the score, for each "
                       "parameter; this one has %zu parameters and %zu functions",
                       system->parameter_count, system->sizes.function);
    adaptation job = {
        .system = system,
        .params = cm_ddc_params_read(config),
        .waking =
            cm_observed(sequences, steps, observations, observation_size, controls, control_size),
        .count = system->parameter_count,
    };
    CM_TRY(cm_sequences_check(&job.waking, system->sizes, error));

    // Scores are mostly noise, so trials could not tell settings apart; and dreams should be as
    // long as what is seen awake, since the first steps of a sequence differ from the rest.
    job.params.state_scale = job.params.state_scale > 0 ? job.params.state_scale : ADAPTING_SCALE;
    job.params.ridge = job.params.ridge > 0 ? job.params.ridge : ADAPTING_RIDGE;
    job.params.ahead = 0;
    job.params.window = CM_MIN(job.params.window, (int64_t)steps);
    cogmap_result *result;
    CM_TRY(cm_result_create(&result, error));
    return cm_result_finish(result, adapt(&job, cm_config_seed(config), result, error), adapted,
                            error);
}
