// The standard problems of nonlinear filtering, with additive Gaussian noise, as custom systems.
#pragma once

#include "core/pose.h"
#include "measures.h"

enum {
    MOST_SIZE = 40
};

typedef struct problem problem;
typedef void problem_map(const problem *p, const double *state, double *result);

struct problem {
    const char *name;
    size_t n, m;
    problem_map *move, *sense;
    double dt;
    double process; // a deviation; with `is_kinematic`, the density of a white acceleration
    double sensor;  // a deviation
    double start[4], spread[4]; // of the first four dimensions, which the others repeat
    size_t burn_in;             // steps taken before the first, to reach an attractor
    size_t steps, unscored;     // of a test sequence; at its beginning
    bool is_kinematic;          // the state is positions, and then their velocities
    bool takes_turns;           // in testing, one sensor after another is out for 25 steps
    double offset;              // added to the positions in testing
};

static inline void runge_kutta(const problem *p, problem_map *slope, const double *z, double *next)
{
    double k[MOST_SIZE], point[MOST_SIZE];
    for (int stage = 0; stage < 4; stage++) {
        const double weight = p->dt / (stage % 3 ? 3 : 6), reach = p->dt / (stage < 2 ? 2 : 1);
        slope(p, stage ? point : z, k);
        for (size_t i = 0; i < p->n; i++) {
            next[i] = (stage ? next[i] : z[i]) + weight * k[i];
            point[i] = z[i] + reach * k[i];
        }
    }
}

static inline void lorenz_63_slope(const problem *p, const double *z, double *slope)
{
    (void)p;
    slope[0] = 10 * (z[1] - z[0]);
    slope[1] = z[0] * (28 - z[2]) - z[1];
    slope[2] = z[0] * z[1] - 8.0 / 3 * z[2];
}

static inline void lorenz_96_slope(const problem *p, const double *z, double *slope)
{
    const size_t n = p->n;
    slope[0] = (z[1] - z[n - 2]) * z[n - 1] - z[0] + 8;
    slope[1] = (z[2] - z[n - 1]) * z[0] - z[1] + 8;
    for (size_t i = 2; i + 1 < n; i++)
        slope[i] = (z[i + 1] - z[i - 2]) * z[i - 1] - z[i] + 8;
    slope[n - 1] = (z[0] - z[n - 3]) * z[n - 2] - z[n - 1] + 8;
}

static inline void lorenz_63(const problem *p, const double *z, double *next)
{
    runge_kutta(p, lorenz_63_slope, z, next);
}

static inline void lorenz_96(const problem *p, const double *z, double *next)
{
    runge_kutta(p, lorenz_96_slope, z, next);
}

static inline void swing(const problem *p, const double *z, double *next)
{
    next[0] = z[0] + p->dt * z[1];
    next[1] = z[1] - p->dt * 9.81 * sin(z[0]);
}

static inline void decay(const problem *p, const double *z, double *next)
{
    (void)p;
    next[0] = 0.999 * z[0];
}

static inline void coast(const problem *p, const double *z, double *next)
{
    for (size_t i = 0; i < 2; i++) {
        next[i] = z[i] + p->dt * z[2 + i];
        next[2 + i] = z[2 + i];
    }
}

static inline void circle(const problem *p, const double *z, double *next)
{
    (void)p;
    next[0] = 0.98 * (cos(0.2) * z[0] - sin(0.2) * z[1]);
    next[1] = 0.98 * (sin(0.2) * z[0] + cos(0.2) * z[1]);
}

static inline void sense_directly(const problem *p, const double *z, double *x)
{
    for (size_t i = 0; i < p->m; i++)
        x[i] = z[i];
}

static inline void sense_sine(const problem *p, const double *z, double *x)
{
    (void)p;
    x[0] = sin(z[0]);
}

static inline void sense_bearings(const problem *p, const double *z, double *x)
{
    (void)p;
    x[0] = atan2(z[1] + 150, z[0] + 60);
    x[1] = atan2(z[1] + 150, z[0] - 60);
}

static inline void sense_four_ways(const problem *p, const double *z, double *x)
{
    (void)p;
    x[0] = z[0];
    x[1] = z[1];
    x[2] = 0.7 * (z[0] + z[1]);
    x[3] = 0.7 * (z[0] - z[1]);
}

#define LORENZ_63(name, seen, drift, noise)                                         \
    {                                                                               \
        name, 3, seen, lorenz_63, sense_directly,                                   \
            .dt = 0.02, .process = (drift), .sensor = (noise), .start = {1, 1, 25}, \
            .spread = {5, 5, 5}, .burn_in = 300, .steps = 500, .unscored = 50       \
    }
#define LORENZ_96(name, n)                                                                    \
    {                                                                                         \
        name, n, n, lorenz_96, sense_directly, .dt = 0.05, .process = 0.1, .sensor = 1,       \
                                               .start = {8, 8, 8, 8}, .spread = {1, 1, 1, 1}, \
                                               .burn_in = 100, .steps = 300, .unscored = 20   \
    }

static const problem problems[] = {
    LORENZ_63("Lorenz-63, sensor sd 1", 3, 0.1, 1),
    LORENZ_63("Lorenz-63, sensor sd 0.1", 3, 0.01, 0.1),
    LORENZ_63("Lorenz-63, sensor sd 0.01", 3, 0.001, 0.01),
    LORENZ_63("Lorenz-63, x alone", 1, 0.1, 1),
    {"pendulum", 2, 1, swing, sense_sine, .dt = 0.01, .process = 0.01, .sensor = 0.316228,
     .is_kinematic = true, .start = {1.5}, .spread = {0.1, 0.1}, .steps = 500, .unscored = 100},
    {"slow system", 1, 1, decay, sense_directly, .dt = 1, .process = 0.0447214, .sensor = 5,
     .spread = {1}, .steps = 2000, .unscored = 500},
    {"constant velocity, 100,000 away", 4, 2, coast, sense_directly, .dt = 1, .process = 0.01,
     .sensor = 1, .is_kinematic = true, .spread = {10, 10, 1, 1}, .steps = 1000, .offset = 1e5},
    {"two bearings", 4, 2, coast, sense_bearings, .dt = 1, .process = 0.001, .sensor = 0.02,
     .is_kinematic = true, .spread = {10, 10, 0.2, 0.2}, .steps = 200},
    LORENZ_96("Lorenz-96, 10 dimensions", 10),
    LORENZ_96("Lorenz-96, 40 dimensions", 40),
    {"four sensors, one out in turn", 2, 4, circle, sense_four_ways, .dt = 1, .process = 0.2,
     .sensor = 0.5, .spread = {1, 1}, .steps = 300, .takes_turns = true},
};

static inline void take_step(const problem *p, const double *z, double *next, cm_random *random)
{
    const size_t half = p->is_kinematic ? p->n / 2 : 0;
    p->move(p, z, next);
    for (size_t i = 0; i < half; i++) {
        const double push = sqrt(p->process * p->dt) * cm_random_normal(random);
        next[i] += p->dt * (push / 2 + sqrt(p->process * p->dt / 12) * cm_random_normal(random));
        next[half + i] += push;
    }
    for (size_t i = 2 * half; i < p->n; i++)
        next[i] += p->process * cm_random_normal(random);
}

static inline double process_covariance(const problem *p, size_t i, size_t j)
{
    if (!p->is_kinematic)
        return (i == j) * p->process * p->process;
    const size_t half = p->n / 2, positions = (size_t)(i < half) + (j < half);
    return (i == j || i + half == j || j + half == i) * p->process *
           pow(p->dt, 1 + (double)positions) / (1 + (double)positions);
}

static inline int32_t sample_problem(void *user, const double *parameters, uint64_t seed,
                                     size_t sequences, size_t steps, double *states,
                                     double *observations, double *controls, double *functions)
{
    (void)parameters, (void)controls, (void)functions;
    const problem *p = user;
    cm_random random = cm_random_seeded(seed, "problem", 0);
    for (size_t sequence = 0; sequence < sequences; sequence++) {
        double z[MOST_SIZE];
        for (size_t i = 0; i < p->n; i++)
            z[i] = p->start[i % 4] + p->spread[i % 4] * cm_random_normal(&random);
        for (size_t t = 0; t < p->burn_in + steps; t++) {
            take_step(p, z, states, &random);
            memcpy(z, states, p->n * sizeof *z);
            if (t < p->burn_in)
                continue;
            p->sense(p, z, observations);
            for (size_t i = 0; i < p->m; i++)
                *observations++ += p->sensor * cm_random_normal(&random);
            states += p->n;
        }
    }
    return 0;
}

static inline cogmap_system *system_for(cogmap_context *context, const problem *p)
{
    cogmap_system *system;
    MUST(cogmap_system_create_custom(context, sample_problem, (void *)p, p->n, p->m, 0, 0, NULL, 0,
                                     &system, &bench_error));
    return system;
}

/** Test sequences, with the problem's offset and its missing sensors. */
static inline test_set test_set_for(const cogmap_system *system, const problem *p, size_t sequences,
                                    size_t steps, int seed)
{
    const test_set set = sample_set(system, sequences, steps, seed);
    double *states = (double *)set.states, *observations = (double *)set.observations;
    for (size_t step = 0; step < sequences * steps; step++) {
        for (size_t i = 0; p->offset != 0 && i < p->m; i++) {
            states[step * p->n + i] += p->offset;
            observations[step * p->m + i] += p->offset;
        }
        for (size_t i = 0; p->takes_turns && i < p->m; i++)
            if (i == step / 25 % p->m)
                observations[step * p->m + i] = NAN;
    }
    return set;
}
