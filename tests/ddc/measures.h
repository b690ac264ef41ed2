// How a DDC is judged against the reference filters. The tests take these measures on a little
// data, and the benchmarks on a lot. Only the public interface is used.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "../bench/timing.h"
#include "core/random.h"

enum {
    LAGS = 8,
    STEPS = 100,
    REFERENCE_PARTICLES = 5000,
    TRACKING_PIXELS = 30
};

static inline const double *array_of(const cogmap_result *result, const char *name)
{
    const void *data;
    MUST(cogmap_result_get(result, name, NULL, NULL, NULL, &data, &bench_error));
    return data;
}

static inline size_t side_of(const cogmap_result *result, const char *name, size_t axis)
{
    size_t shape[COGMAP_MAX_RANK];
    MUST(cogmap_result_get(result, name, NULL, NULL, shape, NULL, &bench_error));
    return shape[axis];
}

/** From settings with spaces between, and a seed. */
static inline cogmap_config *config_of(const char *settings, int seed)
{
    char text[512], *rest;
    cogmap_config *config;
    (void)snprintf(text, sizeof text, "seed=%d %s", seed, settings);
    MUST(cogmap_config_create(&config, &bench_error));
    for (char *key = strtok_r(text, " ", &rest); key; key = strtok_r(NULL, " ", &rest)) {
        char *value = strchr(key, '=');
        *value++ = '\0';
        MUST(cogmap_config_set(config, key, value, &bench_error));
    }
    return config;
}

static inline cogmap_context *context_of(const char *settings)
{
    cogmap_config *config = config_of(settings, 0);
    cogmap_context *context;
    MUST(cogmap_context_create(config, &context, &bench_error));
    cogmap_config_release(config);
    return context;
}

static inline cogmap_system *system_of(cogmap_context *context, const char *name)
{
    cogmap_system *system;
    MUST(cogmap_system_create(context, name, &system, &bench_error));
    return system;
}

static inline cogmap_ddc *ddc_of(const cogmap_system *system, const char *settings, int seed)
{
    cogmap_config *config = config_of(settings, seed);
    cogmap_ddc *ddc;
    MUST(cogmap_ddc_fit_system(system, config, &ddc, &bench_error));
    cogmap_config_release(config);
    return ddc;
}

static inline cogmap_filter *filter_of(const cogmap_ddc *ddc)
{
    cogmap_filter *filter;
    MUST(cogmap_filter_create(ddc, &filter, &bench_error));
    return filter;
}

/** Sampled sequences. Release `samples`. */
typedef struct {
    cogmap_result *samples;
    size_t sequences, steps, state_size, observation_size, control_size;
    const double *states, *observations, *controls;
} test_set;

static inline test_set sample_set(const cogmap_system *system, size_t sequences, size_t steps,
                                  int seed)
{
    cogmap_result *samples;
    MUST(cogmap_system_sample(system, sequences, steps, (uint64_t)seed, &samples, &bench_error));
    return (test_set){samples,
                      sequences,
                      steps,
                      side_of(samples, "states", 2),
                      side_of(samples, "observations", 2),
                      side_of(samples, "controls", 2),
                      array_of(samples, "states"),
                      array_of(samples, "observations"),
                      array_of(samples, "controls")};
}

static inline cogmap_result *by_ddc(const cogmap_ddc *ddc, const test_set *set,
                                    bool with_covariance)
{
    cogmap_result *beliefs;
    MUST(cogmap_ddc_infer(ddc, set->sequences, set->steps, set->observations, set->observation_size,
                          set->controls, set->control_size, with_covariance, &beliefs,
                          &bench_error));
    return beliefs;
}

static inline cogmap_result *exactly(const cogmap_system *system, const test_set *set)
{
    cogmap_result *beliefs;
    MUST(cogmap_system_infer_exactly(system, set->sequences, set->steps, set->observations,
                                     set->observation_size, LAGS, &beliefs, &bench_error));
    return beliefs;
}

static inline cogmap_result *by_particles(const cogmap_system *system, const test_set *set,
                                          size_t lags, size_t particles)
{
    cogmap_result *beliefs;
    MUST(cogmap_system_infer_by_particles(system, set->sequences, set->steps, set->observations,
                                          set->observation_size, set->controls, set->control_size,
                                          lags, particles, 1, &beliefs, &bench_error));
    return beliefs;
}

/** Over every step that has one `lag` before it. */
static inline double rmse_of(const cogmap_result *beliefs, const test_set *set, size_t lag,
                             size_t dimension)
{
    const double *means = array_of(beliefs, "mean");
    const size_t slots = side_of(beliefs, "mean", 2), size = set->state_size;
    double sum = 0;
    for (size_t step = 0; step < set->sequences * set->steps; step++)
        if (step % set->steps >= lag)
            sum += pow(means[(step * slots + lag) * size + dimension] -
                           set->states[(step - lag) * size + dimension],
                       2);
    return sqrt(sum / (double)(set->sequences * (set->steps - lag)));
}

/** A DDC's RMSE over a reference's, at lag 0 and at LAGS. */
typedef struct {
    double now, past;
} ratios;

static inline ratios worse_of(ratios a, ratios b)
{
    return (ratios){fmax(a.now, b.now), fmax(a.past, b.past)};
}

/** For the worst of the state's first `dimensions`. */
static inline ratios ratios_of(const cogmap_ddc *ddc, const test_set *set,
                               const cogmap_result *reference, size_t dimensions)
{
    cogmap_result *beliefs = by_ddc(ddc, set, false);
    ratios worst = {0, 0};
    for (size_t i = 0; i < dimensions; i++)
        worst = worse_of(
            worst, (ratios){rmse_of(beliefs, set, 0, i) / rmse_of(reference, set, 0, i),
                            rmse_of(beliefs, set, LAGS, i) / rmse_of(reference, set, LAGS, i)});
    cogmap_result_release(beliefs);
    return worst;
}

/** A built-in system, a test set, and the reference's beliefs about it. */
typedef struct {
    cogmap_system *system;
    test_set set;
    cogmap_result *reference;
} comparison;

static inline comparison comparison_of(cogmap_context *context, const char *name, size_t sequences,
                                       int seed)
{
    comparison c = {.system = system_of(context, name)};
    c.set = sample_set(c.system, sequences, STEPS, seed);
    const bool is_exact = strcmp(name, "linear") == 0 || strcmp(name, "tones") == 0;
    c.reference = is_exact ? exactly(c.system, &c.set)
                           : by_particles(c.system, &c.set, LAGS, REFERENCE_PARTICLES);
    return c;
}

static inline void end_comparison(comparison *c)
{
    cogmap_result_release(c->reference);
    cogmap_result_release(c->set.samples);
    cogmap_system_release(c->system);
}

static inline ratios ratios_with(const comparison *c, const char *settings, int seed)
{
    cogmap_ddc *ddc = ddc_of(c->system, settings, seed);
    const ratios result = ratios_of(ddc, &c->set, c->reference, 1);
    cogmap_ddc_release(ddc);
    return result;
}

enum {
    MOST_RANDOM_SIZE = 4
};

// The spectral radius, from the growth of a vector.
static inline double radius_of(const double *matrix, size_t n)
{
    double vector[MOST_RANDOM_SIZE] = {1, 0.7, -0.4, 0.2}, growth = 0;
    for (int step = 0; step < 2000; step++) {
        double next[MOST_RANDOM_SIZE] = {0}, squares = 0;
        for (size_t i = 0; i < n * n; i++)
            next[i / n] += matrix[i] * vector[i % n];
        for (size_t i = 0; i < n; i++)
            squares += next[i] * next[i];
        for (size_t i = 0; i < n; i++)
            vector[i] = next[i] / sqrt(squares);
        growth += log(squares) / 2;
    }
    return exp(growth / 2000);
}

/** 1 to 4 states and observations, each in units from 1e-3 to 1e3, with a radius of 0.7 to 0.98. */
static inline cogmap_system *random_linear_system(cogmap_context *context, int seed)
{
    cm_random random = cm_random_seeded((uint64_t)seed, "linear system", 0);
    const size_t n = 1 + cm_random_below(&random, MOST_RANDOM_SIZE);
    const size_t m = 1 + cm_random_below(&random, MOST_RANDOM_SIZE);
    double a[16] = {0}, c[16] = {0}, q[16] = {0}, r[16] = {0}, z_unit[4], x_unit[4];
    for (size_t i = 0; i < MOST_RANDOM_SIZE; i++) {
        z_unit[i] = pow(10, cm_random_between(&random, -3, 3));
        x_unit[i] = pow(10, cm_random_between(&random, -3, 3));
    }
    for (size_t i = 0; i < n * n; i++)
        a[i] = cm_random_normal(&random);
    const double gain = cm_random_between(&random, 0.7, 0.98) / radius_of(a, n);
    for (size_t i = 0; i < n * n; i++)
        a[i] *= gain * z_unit[i / n] / z_unit[i % n];
    for (size_t i = 0; i < m * n; i++)
        c[i] = cm_random_normal(&random) * x_unit[i / n] / z_unit[i % n];
    for (size_t i = 0; i < n; i++)
        q[i * n + i] = pow(cm_random_between(&random, 0.1, 0.6) * z_unit[i], 2);
    for (size_t i = 0; i < m; i++)
        r[i * m + i] = pow(cm_random_between(&random, 0.2, 1.2) * x_unit[i], 2);
    cogmap_system *system;
    MUST(cogmap_system_create_linear(context, n, m, a, q, c, r, &system, &bench_error));
    return system;
}

/** For the worst dimension of one random system. */
static inline ratios random_linear_ratios(cogmap_context *context, const char *settings,
                                          size_t sequences, int seed)
{
    comparison c = {.system = random_linear_system(context, seed)};
    c.set = sample_set(c.system, sequences, STEPS, seed);
    c.reference = exactly(c.system, &c.set);
    cogmap_ddc *ddc = ddc_of(c.system, settings, seed);
    const ratios result = ratios_of(ddc, &c.set, c.reference, c.set.state_size);
    cogmap_ddc_release(ddc);
    end_comparison(&c);
    return result;
}

/** The total variation between beliefs about the tone's level, over every step and lag. */
static inline double tone_variation(const cogmap_ddc *ddc, const comparison *c)
{
    cogmap_result *beliefs = by_ddc(ddc, &c->set, false);
    const double *learned = array_of(beliefs, "functions");
    const double *exact = array_of(c->reference, "functions");
    const size_t count = c->set.sequences * c->set.steps * (LAGS + 1);
    double sum = 0;
    for (size_t i = 0; i < 3 * count; i++)
        sum += fabs(learned[i] - exact[i]);
    cogmap_result_release(beliefs);
    return sum / 2 / (double)count;
}

enum {
    TONE_STEPS = 10
};

/** The levels at each step, and the exact belief in the first tone during the mask. */
static const struct {
    const char *tone, *mask;
    double at_step_7, at_step_10;
} tone_stimuli[] = {
    {"0011111100", "0000000000", 1.00, 1.00}, {"0010000100", "0002222000", 0.67, 0.88},
    {"0010000010", "0002222000", 0.67, 0.50}, {"0020000200", "0002222000", 0.00, 0.00},
    {"0020000200", "0001111000", 0.00, 0.00}, {"0010000200", "0002222000", 0.67, 0.38},
};

static inline test_set tone_stimulus(size_t index, double heard[TONE_STEPS * 3])
{
    for (size_t t = 0; t < TONE_STEPS; t++)
        for (size_t band = 0; band < 3; band++)
            heard[3 * t + band] = fmax(band == 1 ? tone_stimuli[index].tone[t] - '0' : 0,
                                       tone_stimuli[index].mask[t] - '0' - 0.5);
    return (test_set){
        .sequences = 1, .steps = TONE_STEPS, .observation_size = 3, .observations = heard};
}

/** The belief at a step, counted from 1, that the first tone sounded during steps 4 to 7. */
static inline double belief_in_tone(const cogmap_result *beliefs, size_t index, size_t step)
{
    const double *levels = array_of(beliefs, "functions") + (step - 1) * (LAGS + 1) * 3;
    double sum = 0;
    for (size_t masked = 4; masked <= 7; masked++)
        sum += levels[(step - masked) * 3 + (size_t)(tone_stimuli[index].tone[2] - '0')];
    return sum / 4;
}

static inline double draw_poisson(double rate, cm_random *random)
{
    double count = 0, product = cm_random_uniform(random);
    for (; product > exp(-rate); count++)
        product *= cm_random_uniform(random);
    return count;
}

enum {
    FLASH_STEPS = 60,
    FLASH_TRIALS = 200
};

/** Trials of a target that starts at 0, moves at 0.05 a step, and turns at 0.75 and -0.75. */
static inline test_set flash_stimulus(int seed)
{
    static double spikes[FLASH_TRIALS * FLASH_STEPS * TRACKING_PIXELS];
    cm_random random = cm_random_seeded((uint64_t)seed, "flash", 0);
    for (size_t i = 0; i < CM_COUNT(spikes); i++) {
        const size_t t = i / TRACKING_PIXELS % FLASH_STEPS;
        const double place = 0.75 - 0.05 * fabs(remainder((double)t - 15, 60));
        const double distance = place - (4.0 * (double)(i % TRACKING_PIXELS) / 29 - 2);
        spikes[i] = draw_poisson(0.1 + 3 * exp(-distance * distance / 0.08), &random);
    }
    return (test_set){.sequences = FLASH_TRIALS,
                      .steps = FLASH_STEPS,
                      .observation_size = TRACKING_PIXELS,
                      .observations = spikes};
}

/** The furthest that the mean percept goes, at either turn, when it waits `tau` steps. */
static inline double flash_peak(const cogmap_result *beliefs, size_t tau)
{
    const double *means = array_of(beliefs, "mean");
    double peak = 0;
    for (size_t t = tau; t < FLASH_STEPS; t++) {
        double sum = 0;
        for (size_t trial = 0; trial < FLASH_TRIALS; trial++)
            sum += means[((trial * FLASH_STEPS + t) * (LAGS + 1) + tau) * 2];
        peak = fmax(peak, fabs(sum / FLASH_TRIALS));
    }
    return peak;
}

/** The mean surprise, in nats, at the tracked point's bin among 20 on [-2, 2]. */
static inline double tracking_surprise(const cogmap_ddc *ddc, const test_set *set, size_t lag,
                                       size_t period)
{
    cogmap_filter *filter = filter_of(ddc);
    double sum = 0, count = 0, bins[20];
    for (size_t step = 0; step < set->sequences * set->steps; step++) {
        if (step % set->steps == 0)
            cogmap_filter_reset(filter);
        MUST(cogmap_filter_step(filter, set->observations + step * TRACKING_PIXELS, TRACKING_PIXELS,
                                &bench_error));
        if (step % period != 0 || step % set->steps < lag)
            continue;
        MUST(cogmap_filter_density(filter, (int64_t)lag, 0, -2, 2, bins, 20, &bench_error));
        sum -= log(bins[(size_t)CM_CLAMP((set->states[(step - lag) * 3] + 2) * 5, 0, 19)]);
        count++;
    }
    cogmap_filter_release(filter);
    return sum / count;
}

/**
 * z_t = a z_{t-1} + N(0, q^2) and x_t = z_t + N(0, r^2), for the parameters a, log q and log r. The
 * functions are their scores.
 */
static inline int32_t sample_autoregression(void *user, const double *parameters, uint64_t seed,
                                            size_t sequences, size_t steps, double *states,
                                            double *observations, double *controls, double *scores)
{
    (void)user;
    (void)controls;
    const double a = parameters[0], q = exp(parameters[1]), r = exp(parameters[2]);
    cm_random random = cm_random_seeded(seed, "autoregression", 0);
    for (size_t step = 0; step < sequences * steps; step++, scores += 3) {
        const double before = step % steps ? states[step - 1] : 0;
        const double push = cm_random_normal(&random), blur = cm_random_normal(&random);
        states[step] = a * before + q * push;
        observations[step] = states[step] + r * blur;
        scores[0] = push * before / q;
        scores[1] = push * push - 1;
        scores[2] = blur * blur - 1;
    }
    return 0;
}

static inline cogmap_system *autoregression(cogmap_context *context, double a, double q, double r)
{
    const double parameters[] = {a, log(q), log(r)};
    cogmap_system *system;
    MUST(cogmap_system_create_custom(context, sample_autoregression, NULL, 1, 1, 0, 3, parameters,
                                     3, &system, &bench_error));
    return system;
}

/** The largest error in a, q and r, adapted from 0.5, 1 and 1 to data made by 0.9, 0.4 and 0.6. */
static inline double adaptation_error(cogmap_context *context, const char *settings,
                                      size_t sequences, int seed)
{
    cogmap_system *truth = autoregression(context, 0.9, 0.4, 0.6);
    cogmap_system *guess = autoregression(context, 0.5, 1, 1);
    cogmap_config *config = config_of(settings, seed);
    const test_set set = sample_set(truth, sequences, STEPS, seed);
    cogmap_result *adapted;
    MUST(cogmap_system_adapt(guess, config, sequences, STEPS, set.observations, 1, NULL, 0,
                             &adapted, &bench_error));
    const double *found = array_of(adapted, "parameters");
    const double error =
        fmax(fabs(found[0] - 0.9), fmax(fabs(exp(found[1]) - 0.4), fabs(exp(found[2]) - 0.6)));
    cogmap_result_release(adapted);
    cogmap_result_release(set.samples);
    cogmap_config_release(config);
    cogmap_system_release(guess);
    cogmap_system_release(truth);
    return error;
}

/** The RMSE with 20 % neural noise over that without, for a population of `units`. */
static inline double cost_of_noise(const comparison *c, const char *settings, int units, int seed)
{
    double errors[2];
    for (int is_noisy = 0; is_noisy < 2; is_noisy++) {
        char all[400];
        (void)snprintf(all, sizeof all,
                       "ddc.update=linear ddc.observation_features=tanh ddc.state_scale=1 "
                       "ddc.ridge=1 ddc.state_units=%d ddc.observation_units=%d ddc.noise=%s %s",
                       units, units, is_noisy ? "0.2" : "0", settings);
        errors[is_noisy] = ratios_with(c, all, seed).now;
    }
    return errors[1] / errors[0];
}

typedef struct {
    double largest;  // of the means, over the largest true state
    double recovery; // the RMSE from 30 steps after each fault, over that with no faults
} fault_response;

/** One long run. In every 1,000 steps the sensor sticks for 200, and then gives 20 wild values. */
static inline fault_response respond_to_faults(const cogmap_system *system, const cogmap_ddc *ddc,
                                               size_t steps, int seed)
{
    const test_set set = sample_set(system, 1, steps, seed);
    cogmap_filter *filters[] = {filter_of(ddc), filter_of(ddc)};
    cm_random random = cm_random_seeded((uint64_t)seed, "outliers", 0);
    const size_t size = set.observation_size;
    double squares[2] = {0}, largest_mean = 0, largest_state = 0, faulty[32] = {0}, mean[32];
    for (size_t t = 0; t < steps; t++) {
        const double *seen = set.observations + t * size, truth = set.states[t * set.state_size];
        for (size_t i = 0; i < size; i++)
            if (t % 1000 == 0 || t % 1000 >= 220)
                faulty[i] = seen[i];
            else if (t % 1000 >= 200)
                faulty[i] = cm_random_normal(&random) * pow(10, (double)(t % 20));
        for (size_t k = 0; k < 2; k++) {
            MUST(cogmap_filter_step_controlled(filters[k], k ? faulty : seen, size,
                                               set.controls + t * set.control_size,
                                               set.control_size, &bench_error));
            MUST(cogmap_filter_mean(filters[k], 0, mean, set.state_size, &bench_error));
            squares[k] += t % 1000 >= 250 ? pow(mean[0] - truth, 2) : 0;
        }
        largest_mean = isfinite(mean[0]) ? fmax(largest_mean, fabs(mean[0])) : INFINITY;
        largest_state = fmax(largest_state, fabs(truth));
    }
    cogmap_filter_release(filters[0]);
    cogmap_filter_release(filters[1]);
    cogmap_result_release(set.samples);
    return (fault_response){largest_mean / largest_state, sqrt(squares[1] / squares[0])};
}
