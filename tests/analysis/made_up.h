// Walks and units whose answers are known.
#pragma once

#include "core/random.h"
#include "support/harness.h"

typedef struct {
    size_t frames, units, columns;
    float *latents;
    double *poses;
    int64_t *episodes, *times; // NULL unless a test sets them
} made_up;

/** All zeros, with yaw. */
made_up blank_walk(size_t frames, size_t units);

/** Independent poses, even over 0..40 x 0..60 and every yaw. The latents are 0. */
made_up scattered_walk(size_t frames, size_t units, uint64_t seed);

/** A smooth path over the same arena at a block a frame, with Gaussian place cells as its units. */
made_up place_cell_walk(size_t frames, size_t units, uint64_t seed);

static inline double *pose_of(const made_up *walk, size_t frame)
{
    return walk->poses + frame * walk->columns;
}

static inline float *latent_of(const made_up *walk, size_t frame)
{
    return walk->latents + frame * walk->units;
}

void drop_yaw(made_up *walk);

/** Replace each latent by a Poisson count whose mean is `scale` times it. */
void draw_spikes(const made_up *walk, double scale, uint64_t seed);

/** Settings are as for test_config, and go to the context too. */
cogmap_status try_analyzer(const made_up *walk, const char *settings, cogmap_analyzer **analyzer);

/** These three release what they return later. */
cogmap_analyzer *analyzer_of(const made_up *walk, const char *settings);
cogmap_analyzer *trained_analyzer(const made_up *walk, const made_up *training,
                                  const char *settings);

typedef cogmap_status analysis(const cogmap_analyzer *, cogmap_result **, cogmap_error *);
cogmap_result *analyze(analysis *run, const cogmap_analyzer *analyzer);
cogmap_result *measure(const cogmap_analyzer *analyzer, const char *name);

static inline const double *reals(const cogmap_result *result, const char *name, size_t count)
{
    return test_array(result, name, COGMAP_FLOAT64, count);
}

const char *text_of(const cogmap_result *result, const char *name);

#define ASSERT_NEAR(result, name, expected, tolerance) \
    ck_assert_double_eq_tol(test_number(result, name), expected, tolerance)
