#include "ddc/code.h"

#include <string.h>

#include "tensor/linalg.h"

// A Gaussian matrix, over 1.01 times its largest singular value.
static cogmap_status make_random_memory(cm_code *code, cm_random random, cm_arena *arena,
                                        cogmap_error *error)
{
    const size_t n = code->size;
    double *matrix = CM_NEW(arena, double, (n * n)), *gram = CM_NEW(arena, double, (n * n));
    double *squares = CM_NEW(arena, double, n);
    CM_TRY(cm_arena_check(arena, error));
    for (size_t i = 0; i < n * n; i++)
        matrix[i] = cm_random_normal(&random);
    cm_gram(n, n, matrix, 0, gram);
    CM_TRY(cm_eigen_symmetric(n, gram, squares, error));
    for (size_t i = 0; i < n * n; i++)
        code->mixing[i / n * code->width + i % n] =
            (float)(matrix[i] / (1.01 * sqrt(squares[n - 1])));
    return COGMAP_OK;
}

cogmap_status cm_code_make_memory(cogmap_ddc *ddc, cogmap_error *error)
{
    cm_code *code = &ddc->code;
    if (ddc->params.memory == CM_MEMORY_DELAY)
        return COGMAP_OK;
    cm_arena arena = {0};
    const cogmap_status status =
        make_random_memory(code, cm_random_seeded(ddc->seed, "memory", 0), &arena, error);
    cm_arena_free(&arena);
    return status;
}

static void add(const float *restrict from, size_t count, float *restrict to)
{
    for (size_t i = 0; i < count; i++)
        to[i] += from[i];
}

void cm_code_carry(const cogmap_ddc *ddc, const float *previous, float *scratch, float *sum)
{
    const cm_code *code = &ddc->code;
    if (ddc->params.memory == CM_MEMORY_RANDOM) {
        cm_apply_matrix(ddc->isa, code->mixing, code->size, code->width, previous, scratch);
        add(scratch, code->size, sum);
    } else if (ddc->params.lags > 0) {
        const size_t second_lag = code->past + code->carried;
        add(previous, code->carried, sum + code->past);
        add(previous + code->past, code->size - second_lag, sum + second_lag);
    }
}

void cm_code_advance(const cogmap_ddc *ddc, const float *previous, const float *targets,
                     float *scratch, float *next)
{
    const cm_code *code = &ddc->code;
    const size_t carried = code->carried, units = code->gamma.units;
    memcpy(next, targets, carried * sizeof *next);
    cm_dispatch(ddc->isa, cm_features_apply)(&code->gamma, targets, next + carried);
    memset(next + code->present, 0, (code->width - code->present) * sizeof *next);
    cm_code_carry(ddc, previous, scratch, next);

    float *pairs = next + code->present;
    for (size_t lag = 0; lag < (size_t)ddc->params.pairs; lag++)
        for (size_t i = 0; i < ddc->sizes.state; i++)
            for (size_t unit = 0; unit < units; unit++)
                *pairs++ = next[code->past + lag * carried + i] * next[carried + unit];
}

cogmap_status cogmap_ddc_encode(const cogmap_ddc *ddc, size_t steps, const double *states,
                                size_t state_size, const double *functions, size_t function_size,
                                double *codes, size_t count, cogmap_error *error)
{
    CM_REQUIRE(ddc, error);
    const size_t size = ddc->code.size, width = ddc->belief_width;
    CM_TRY(cm_check_size("state", states, state_size, ddc->sizes.state, error));
    CM_TRY(cm_check_size("functions", functions, function_size, ddc->sizes.function, error));
    CM_TRY(cm_check_size("array of codes", codes, count, cm_times(steps, size), error));
    CM_TRY(cm_check_values("states", states, steps * state_size, error));
    CM_TRY(cm_check_values("functions", functions, steps * function_size, error));

    cm_arena arena = {0};
    float *pair = cm_new_vector(&arena, 3 * width + ddc->targets.size);
    if (!pair)
        return CM_OUT_OF_MEMORY(error);
    float *scratch = pair + 2 * width, *targets = scratch + width;
    memcpy(pair, ddc->code.prior, size * sizeof *pair);
    for (size_t t = 0; t < steps; t++) {
        float *next = pair + (t + 1) % 2 * width;
        cm_standardize(&ddc->targets, 0, states + t * state_size, state_size, targets);
        cm_standardize(&ddc->targets, state_size, cm_step_of(functions, t, function_size),
                       function_size, targets);
        cm_code_advance(ddc, pair + t % 2 * width, targets, scratch, next);
        for (size_t i = 0; i < size; i++)
            codes[t * size + i] = next[i];
    }
    cm_arena_free(&arena);
    return COGMAP_OK;
}
