#include "ddc/code.h"

#include <string.h>

#include "tensor/linalg.h"

// A Gaussian matrix, over 1.01 times its largest singular value.
cogmap_status cm_code_make_memory(cm_code *code, uint64_t seed, cogmap_error *error)
{
    if (code->is_delay)
        return COGMAP_OK;
    CM_SCRATCH(arena);
    cm_random random = cm_random_seeded(seed, "memory", 0);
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

static void add(const float *restrict from, size_t count, float *restrict to)
{
    for (size_t i = 0; i < count; i++)
        to[i] += from[i];
}

void cm_code_carry(const cm_code *code, const float *previous, float *scratch, float *sum)
{
    if (!code->is_delay) {
        cm_apply_matrix(code->isa, code->mixing, code->size, code->width, previous, scratch);
        add(scratch, code->size, sum);
    } else if (code->size > code->past) {
        const size_t second_lag = code->past + code->carried;
        add(previous, code->carried, sum + code->past);
        add(previous + code->past, code->size - second_lag, sum + second_lag);
    }
}

void cm_code_advance(const cm_code *code, const float *previous, const float *targets,
                     float *scratch, float *next)
{
    const size_t carried = code->carried, units = code->gamma.units;
    memcpy(next, targets, carried * sizeof *next);
    cm_dispatch(code->isa, cm_features_apply)(&code->gamma, targets, next + carried);
    memset(next + code->present, 0, (code->width - code->present) * sizeof *next);
    cm_code_carry(code, previous, scratch, next);

    float *pairs = next + code->present;
    for (size_t lag = 0; lag < code->pairs; lag++)
        for (size_t i = 0; i < code->gamma.inputs; i++)
            for (size_t unit = 0; unit < units; unit++)
                *pairs++ = next[code->past + lag * carried + i] * next[carried + unit];
}
