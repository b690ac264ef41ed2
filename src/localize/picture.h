// Kernels on the small pictures that a map sees, whose pixels are three values. All are real time.
#pragma once

#include "tensor/dispatch.h"

/** Expose values from 0 to 1 afresh: min(gain v, 1)^gamma. The count is padded, as in the next. */
typedef void cm_expose_picture_kernel(float *values, size_t count, float gain, float gamma);
CM_DECLARE_KERNEL(cm_expose_picture_kernel, cm_expose_picture);

/**
 * Replace values from 0 to 1 by their logarithms, standardised over all channels together. That
 * takes out exposure and gamma, and keeps colour.
 */
typedef void cm_normalize_picture_kernel(float *values, size_t count);
CM_DECLARE_KERNEL(cm_normalize_picture_kernel, cm_normalize_picture);

/**
 * How unlike two pictures are: 0 if they are the same, and 1 if they are unrelated or blank. The
 * number of pixels is a multiple of CM_PADDING.
 */
typedef float cm_picture_change_kernel(const float *before, const float *after, size_t pixels);
CM_DECLARE_KERNEL(cm_picture_change_kernel, cm_picture_change);
