// The product of small float matrices, in place and with no allocation or lock.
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

/** How b is stored. In all but rows, its stride is the length of a column. */
typedef enum {
    CM_ROWS,
    CM_COLUMNS,     // which are padded; a is in rows
    CM_PANELS,      // a few columns at a time, in the order that the kernel reads
    CM_FIXED_PANELS // the same in 16-bit integers, to which the rows of a are rounded too
} cm_layout;

/**
 * With fixed panels, k is at most this, and a is in rows that are padded with zeros. CM_PADDING
 * floats are read past them.
 */
enum {
    CM_DEEPEST_FIXED = 1024
};

/** c (m x n) = a (m x k) b (k x n). n is whole vectors, k is not 0, and strides are in floats. */
typedef struct {
    size_t m, n, k;
    const float *a, *b;
    float *c;
    size_t a_stride, b_stride, c_stride;
    bool a_transposed;     // a is stored k x m
    bool accumulate;       // add to c
    cm_prefetch *prefetch; // may be NULL
    cm_layout b_layout;
    bool c_in_panels; // with b in rows or in panels; its stride too is then the length of a column
} cm_product;

typedef void cm_gemm_kernel(const cm_product *product);
CM_DECLARE_KERNEL(cm_gemm_kernel, cm_gemm);
