#include "core/random.h"
#include "support/harness.h"
#include "tensor/long_solve.h"

enum {
    SIDE = 2100, // over what is solved at once, and no whole number of bands
    COLUMNS = 3
};

#define RIDGE 0.01

// The upper triangle of a positive definite matrix in which every pair of bands is coupled.
static double *make_matrix(void)
{
    double *matrix = CM_NEW(&test_arena, double, (SIDE * SIDE));
    for (size_t i = 0; i < SIDE; i++)
        for (size_t j = 0; j < SIDE; j++)
            matrix[i * SIDE + j] = j < i ? NAN : 1 / (1 + (double)(j - i) / 300);
    return matrix;
}

TEST(a_long_solve_recovers_a_known_answer)
{
    double *matrix = make_matrix(), *answer = CM_NEW(&test_arena, double, (SIDE * COLUMNS));
    double *found = CM_NEW(&test_arena, double, (SIDE * COLUMNS));
    cm_random random = cm_random_seeded(1, "answer", 0);
    for (size_t i = 0; i < SIDE * COLUMNS; i++) {
        answer[i] = cm_random_normal(&random);
        found[i] = RIDGE * answer[i];
    }
    for (size_t i = 0; i < SIDE; i++)
        for (size_t j = 0; j < SIDE; j++)
            for (size_t column = 0; column < COLUMNS; column++)
                found[i * COLUMNS + column] +=
                    matrix[CM_MIN(i, j) * SIDE + CM_MAX(i, j)] * answer[j * COLUMNS + column];

    ASSERT_OK(cm_long_solve(test_context(""), SIDE, COLUMNS, matrix, RIDGE, found, &test_error));
    double error = 0;
    for (size_t i = 0; i < SIDE * COLUMNS; i++)
        error += fabs(found[i] - answer[i]) / (SIDE * COLUMNS);
    ck_assert_double_lt(error, 1e-9);
}

TEST(a_long_solve_stops_when_cancelled_or_not_positive_definite)
{
    cogmap_context *context = test_context("");
    double *matrix = make_matrix(), *found = CM_NEW(&test_arena, double, SIDE);
    matrix[300 * SIDE + 300] = -1;
    ck_assert_int_eq(cm_long_solve(context, SIDE, 1, matrix, RIDGE, found, NULL),
                     COGMAP_ERROR_NUMERIC);
    cogmap_context_cancel(context);
    ck_assert_int_eq(cm_long_solve(context, SIDE, 1, make_matrix(), RIDGE, found, NULL),
                     COGMAP_ERROR_CANCELLED);
}
