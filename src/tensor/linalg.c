#include "tensor/linalg.h"

#include <cblas.h>
#include <lapacke.h>

#include "core/arena.h"
#include "core/critical.h"
#include "tensor/blas_threads.h"

// BLAS prints a complaint about a leading dimension of 0, even for an empty matrix.
static int leading(size_t columns)
{
    return (int)CM_MAX(columns, 1);
}

// The same product from dot products, which need no buffer. It keeps a call that cannot fail right
// when memory has run out; the solve that follows then says so.
static void multiply_by_dots(cm_orientation a_is, cm_orientation b_is, size_t m, size_t n, size_t k,
                             const double *a, const double *b, double keep, bool is_upper,
                             double *c)
{
    cm_critical_begin();
    for (size_t i = 0; i < m; i++)
        for (size_t j = is_upper ? i : 0; j < n; j++)
            c[i * n + j] = (keep != 0 ? keep * c[i * n + j] : 0) +
                           cblas_ddot((int)k, a + (a_is ? i : i * k), a_is ? (int)m : 1,
                                      b + (b_is ? j * k : j), b_is ? 1 : (int)n);
    cm_critical_end();
}

void cm_matmul(cm_orientation a_is, cm_orientation b_is, size_t m, size_t n, size_t k,
               const double *a, const double *b, double keep, double *c)
{
    if (cm_blas_enter(NULL) != COGMAP_OK) {
        multiply_by_dots(a_is, b_is, m, n, k, a, b, keep, false, c);
        return;
    }
    cblas_dgemm(CblasRowMajor, a_is ? CblasTrans : CblasNoTrans, b_is ? CblasTrans : CblasNoTrans,
                (int)m, (int)n, (int)k, 1, a, leading(a_is ? m : k), b, leading(b_is ? k : n), keep,
                c, leading(n));
    cm_blas_leave();
}

void cm_gram(size_t rows, size_t n, const double *a, double keep, double *gram)
{
    if (cm_blas_enter(NULL) != COGMAP_OK) {
        multiply_by_dots(CM_TRANSPOSED, CM_AS_IS, n, n, rows, a, a, keep, true, gram);
        return;
    }
    cblas_dsyrk(CblasRowMajor, CblasUpper, CblasTrans, (int)n, (int)rows, 1, a, leading(n), keep,
                gram, leading(n));
    cm_blas_leave();
}

// LAPACKE's row-major and workspace-free forms allocate, and print when that fails. So the calls
// below are its column-major _work forms, to which our upper triangle is the lower one. Those
// do not look for NaN, and may report success with one.

static bool is_finite(const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

static void transpose(size_t rows, size_t columns, const double *from, double *to)
{
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            to[j * rows + i] = from[i * columns + j];
}

static cogmap_status solve(bool symmetric, size_t n, size_t columns, double *a, double *b,
                           cogmap_error *error)
{
    CM_SCRATCH(arena);
    double *x = CM_NEW(arena, double, cm_times(n, columns));
    lapack_int *pivots = CM_NEW(arena, lapack_int, n);
    CM_TRY(cm_arena_check(arena, error));
    CM_TRY(cm_blas_enter(error));
    const int side = (int)n, count = (int)columns, stride = leading(n);
    transpose(n, columns, b, x);
    lapack_int info =
        symmetric ? LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'L', side, count, a, stride, x, stride)
                  : LAPACKE_dgetrf_work(LAPACK_COL_MAJOR, side, side, a, stride, pivots);
    if (!symmetric && info == 0)
        info =
            LAPACKE_dgetrs_work(LAPACK_COL_MAJOR, 'T', side, count, a, stride, pivots, x, stride);
    cm_blas_leave();
    const bool solved = info == 0 && is_finite(x, n * columns);
    transpose(columns, n, x, b);
    return solved ? COGMAP_OK
                  : CM_FAIL(error, COGMAP_ERROR_NUMERIC,
                            "a system of %zu equations is singular or not finite", n);
}

cogmap_status cm_solve_ridge(size_t n, size_t columns, double *a, double ridge, double *b,
                             cogmap_error *error)
{
    for (size_t i = 0; i < n; i++)
        a[i * n + i] += ridge;
    return solve(true, n, columns, a, b, error);
}

cogmap_status cm_solve(size_t n, size_t columns, double *a, double *b, cogmap_error *error)
{
    return solve(false, n, columns, a, b, error);
}

// dsyevd is faster, but would make the library need Fortran's runtime.
cogmap_status cm_eigen_symmetric(size_t n, double *a, double *values, cogmap_error *error)
{
    for (size_t i = 0; i < n; i++)
        if (!is_finite(&a[i * n + i], n - i))
            return CM_FAIL(error, COGMAP_ERROR_NUMERIC,
                           "a %zu x %zu matrix has no eigenvalues, as it is not finite", n, n);
    CM_SCRATCH(arena);
    const size_t work_size = 66 * n + 1; // (block size + 2) n, as dsyev recommends
    double *work = CM_NEW(arena, double, work_size);
    CM_TRY(cm_arena_check(arena, error));
    CM_TRY(cm_blas_enter(error));
    const lapack_int info = LAPACKE_dsyev_work(LAPACK_COL_MAJOR, 'V', 'L', (int)n, a, leading(n),
                                               values, work, (int)work_size);
    cm_blas_leave();
    return info == 0 ? COGMAP_OK
                     : CM_FAIL(error, COGMAP_ERROR_NUMERIC,
                               "the eigenvalues of a %zu x %zu matrix did not converge", n, n);
}
