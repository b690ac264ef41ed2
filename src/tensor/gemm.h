// The product of small float matrices, in place and with no packing, allocation or lock.
#pragma once

#include "tensor/dispatch.h"

enum {
    CM_LINE = 64,
    CM_MOST_RUNS = 8
};

/** Memory that will soon be wanted. Products fetch it a few lines at a time, behind their
 * arithmetic. */
typedef struct {
    struct {
        const char *next;
        size_t lines;
    } runs[CM_MOST_RUNS]; // taken from the last to the first
    size_t count;
    size_t pace; // lines for each 2^16 multiply-adds
} cm_prefetch;

/** c (m x n) = a (m x k) b (k x n). n is whole vectors, k is not 0, and strides are in floats. */
typedef struct {
    size_t m, n, k;
    const float *a, *b;
    float *c;
    size_t a_stride, b_stride, c_stride;
    bool a_transposed;     // a is stored k x m
    bool accumulate;       // add to c
    cm_prefetch *prefetch; // may be NULL
} cm_product;

typedef void cm_gemm_kernel(const cm_product *product);
CM_DECLARE_KERNEL(cm_gemm_kernel, cm_gemm);

/** to (columns x rows) = from (rows x columns) transposed. Both are multiples of CM_PADDING. */
typedef void cm_transpose_kernel(const float *from, size_t rows, size_t columns, float *to);
CM_DECLARE_KERNEL(cm_transpose_kernel, cm_transpose);
