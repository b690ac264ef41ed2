// Vectors of random numbers, for vector sources. Each number is a hash of a key and its index, so
// every instruction set draws the same ones.
#pragma once

#include "tensor/simd.h"

/** In (0, 1), for the indices from `first`. Take a fresh key from cm_random_bits for each use. */
CM_INLINE cm_vec cm_uniforms(uint64_t key, size_t first)
{
    cm_uvec bits = (cm_uvec)cm_lane_numbers() + (uint32_t)(first + key);
    bits = (bits ^ (bits >> 16)) * 0x7feb352dU + (uint32_t)(key >> 32);
    bits = (bits ^ (bits >> 15)) * 0x846ca68bU;
    bits = (bits ^ (bits >> 16)) * 0x7feb352dU;
    return (__builtin_convertvector((cm_ivec)(bits >> 9), cm_vec) + 0.5F) * 0x1p-23F;
}
