// The transforms of F(4, 3) along one axis, at the points 0, 1, -1, 2, -2 and infinity.
#pragma once

#include "tensor/simd.h"
#include "tensor/winograd.h"

// B transposed: six inputs to six points.
CM_INLINE void inputs_to_points(const cm_vec d[CM_SPAN], cm_vec p[CM_SPAN])
{
    const cm_vec even_near = d[4] - 4 * d[2], odd_near = d[3] - 4 * d[1];
    const cm_vec even_far = d[4] - d[2], odd_far = d[3] - d[1];
    p[0] = 4 * d[0] + (d[4] - 5 * d[2]);
    p[1] = even_near + odd_near;
    p[2] = even_near - odd_near;
    p[3] = even_far + 2 * odd_far;
    p[4] = even_far - 2 * odd_far;
    p[5] = 4 * d[1] + (d[5] - 5 * d[3]);
}

// A transposed: six points to four outputs.
CM_INLINE void points_to_outputs(const cm_vec p[CM_SPAN], cm_vec y[CM_TILE])
{
    const cm_vec even_near = p[1] + p[2], odd_near = p[1] - p[2];
    const cm_vec even_far = p[3] + p[4], odd_far = p[3] - p[4];
    y[0] = p[0] + even_near + even_far;
    y[1] = odd_near + 2 * odd_far;
    y[2] = even_near + 4 * even_far;
    y[3] = odd_near + 8 * odd_far + p[5];
}

// A: four outputs to six points.
CM_INLINE void outputs_to_points(const cm_vec y[CM_TILE], cm_vec p[CM_SPAN])
{
    const cm_vec even_near = y[0] + y[2], odd_near = y[1] + y[3];
    const cm_vec even_far = y[0] + 4 * y[2], odd_far = y[1] + 4 * y[3];
    p[0] = y[0];
    p[1] = even_near + odd_near;
    p[2] = even_near - odd_near;
    p[3] = even_far + 2 * odd_far;
    p[4] = even_far - 2 * odd_far;
    p[5] = y[3];
}

// A step that the compiler cannot see through. It would otherwise work out all of a tile's 72
// offsets ahead of the loops, and keep them on the stack.
CM_INLINE size_t unforeseen(size_t step)
{
    __asm__ volatile("" : "+r"(step));
    return step;
}
