// Laying matrices out for products. Columns come in multiples of CM_PADDING.
#pragma once

#include "tensor/gemm.h"

/** From a matrix in rows, to its columns, which are padded too, or to its panels. */
typedef void cm_lay_out_kernel(const float *from, size_t rows, size_t columns, float *to);
CM_DECLARE_KERNEL(cm_lay_out_kernel, cm_transpose);
CM_DECLARE_KERNEL(cm_lay_out_kernel, cm_make_panels);

/** From panels to fixed panels, for products whose k is `used_rows`. */
typedef void cm_fix_panels_kernel(const float *from, size_t rows, size_t used_rows, size_t columns,
                                  float *to);
CM_DECLARE_KERNEL(cm_fix_panels_kernel, cm_fix_panels);
