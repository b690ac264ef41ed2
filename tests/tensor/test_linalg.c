#include "support/harness.h"
#include "tensor/linalg.h"

static void assert_equal(const double *actual, const double *expected, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ck_assert_double_eq_tol(actual[i], expected[i], 1e-12);
}

TEST(products_follow_their_orientations)
{
    const double a[] = {1, 2, 3, 4, 5, 6}; // 2 x 3
    double c[9] = {1, 1, 1, 1};
    cm_matmul(CM_AS_IS, CM_TRANSPOSED, 2, 2, 3, a, a, 2, c);
    assert_equal(c, (double[]){16, 34, 34, 79}, 4);
    cm_matmul(CM_TRANSPOSED, CM_AS_IS, 3, 3, 2, a, a, 0, c);
    assert_equal(c, (double[]){17, 22, 27, 22, 29, 36, 27, 36, 45}, 9);
    cm_gram(2, 3, a, 1, c);
    assert_equal(c, (double[]){34, 44, 54, 22, 58, 72, 27, 36, 90}, 9);
}

TEST(solvers_recover_a_known_answer)
{
    const double answer[] = {1, 2, 3, -1, 0, 4}; // 2 x 3
    double general[] = {1, 2, 3, 4}, b[] = {-1, 2, 11, -1, 6, 25};
    ASSERT_OK(cm_solve(2, 3, general, b, &test_error));
    assert_equal(b, answer, 6);

    double upper[] = {3, 1, NAN, 2}, c[] = {3, 8, 16, -2, 2, 15};
    ASSERT_OK(cm_solve_ridge(2, 3, upper, 1, c, &test_error));
    assert_equal(c, answer, 6);

    ASSERT_FAILS(cm_solve(2, 3, (double[]){1, 2, 2, 4}, b, &test_error), COGMAP_ERROR_NUMERIC,
                 "singular");
}

TEST(eigenvectors_are_rows_in_ascending_order)
{
    double a[] = {5, 2, NAN, 2}, values[2];
    ASSERT_OK(cm_eigen_symmetric(2, a, values, &test_error));
    assert_equal(values, (double[]){1, 6}, 2);
    assert_equal((double[]){a[1] / a[0], a[2] / a[3]}, (double[]){-2, 2}, 2);
}

TEST(a_matrix_that_is_not_finite_has_no_eigenvectors)
{
    double values[2];
    ck_assert_int_eq(cm_eigen_symmetric(2, (double[]){5, INFINITY, 0, 2}, values, NULL),
                     COGMAP_ERROR_NUMERIC);
}
