// The product of small float matrices, in place and with no packing, allocation or lock.
#pragma once

#include "tensor/dispatch.h"

/** c (m x n) = a (m x k) b (k x n). n is a multiple of CM_PADDING; strides are in floats. */
typedef struct {
    size_t m, n, k;
    const float *a, *b;
    float *c;
    size_t a_stride, b_stride, c_stride;
    bool a_transposed; // a is stored k x m
    bool accumulate;   // add to c
} cm_product;

typedef void cm_gemm_kernel(const cm_product *product);
CM_DECLARE_KERNEL(cm_gemm_kernel, cm_gemm);

/** to (columns x rows) = from (rows x columns) transposed. Both are multiples of CM_PADDING. */
typedef void cm_transpose_kernel(const float *from, size_t rows, size_t columns, float *to);
CM_DECLARE_KERNEL(cm_transpose_kernel, cm_transpose);
