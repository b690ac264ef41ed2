// Kernels on the small pictures that the network sees, whose pixels are three floats.
#pragma once

#include "model/warp.h"

/**
 * How unlike two pictures are: 0 if they are the same, and 1 if they are unrelated or blank. The
 * number of pixels is a multiple of CM_PADDING.
 */
typedef float cm_picture_change_kernel(const float *before, const float *after, size_t pixels);
CM_DECLARE_KERNEL(cm_picture_change_kernel, cm_picture_change);
