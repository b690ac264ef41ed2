// For matrices so small that a call to LAPACK would cost more than its work, and take a lock.
#pragma once

/** Invert a positive definite n x n matrix in place, by sweeping each pivot. Real time. */
static inline void cm_invert_small(int n, void *rows)
{
    double *matrix = rows;
    for (int pivot = 0; pivot < n; pivot++) {
        double *pivot_row = matrix + pivot * n;
        const double scale = 1 / pivot_row[pivot];
        pivot_row[pivot] = 1;
        for (int j = 0; j < n; j++)
            pivot_row[j] *= scale;
        for (double *row = matrix; row < matrix + n * n; row += n) {
            if (row == pivot_row)
                continue;
            const double factor = row[pivot];
            row[pivot] = 0;
            for (int j = 0; j < n; j++)
                row[j] -= factor * pivot_row[j];
        }
    }
}
