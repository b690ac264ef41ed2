// Vectors of floats, for the sources that are compiled once for each instruction set. The usual
// operators work on them, also with a float on one side; a comparison gives a cm_ivec of 0 or -1.
#pragma once

#include <string.h>

#include "tensor/dispatch.h"

#if defined(__AVX512F__)
#include <immintrin.h>
#define CM_LANES 16
#define CM_REGISTERS 32
#define CM_INTRINSIC(name) _mm512_##name##_ps
#define CM_PAIR_PRODUCTS _mm512_madd_epi16
#elif defined(__AVX2__)
#include <immintrin.h>
#define CM_LANES 8
#define CM_REGISTERS 16
#define CM_INTRINSIC(name) _mm256_##name##_ps
#define CM_PAIR_PRODUCTS _mm256_madd_epi16
#elif defined(__x86_64__)
#include <emmintrin.h>
#define CM_LANES 4
#define CM_REGISTERS 16
#define CM_INTRINSIC(name) _mm_##name##_ps
#define CM_PAIR_PRODUCTS _mm_madd_epi16
#else
#define CM_LANES 4
#define CM_REGISTERS 32
#endif

#define CM_JOIN_NOW(name, isa) name##_##isa
#define CM_JOIN(name, isa) CM_JOIN_NOW(name, isa)
#define cm_kernel(name) CM_JOIN(name, CM_ISA)

#define CM_INLINE static inline __attribute__((always_inline))
#define CM_UNROLL _Pragma("GCC unroll 16")

/** Adding it to a float leaves the nearest integer in the low bits. */
#define CM_ROUNDER 0x1.8p23F

typedef float cm_vec __attribute__((vector_size(CM_LANES * 4)));
typedef int32_t cm_ivec __attribute__((vector_size(CM_LANES * 4)));
typedef uint32_t cm_uvec __attribute__((vector_size(CM_LANES * 4)));
typedef float cm_unaligned_vec __attribute__((vector_size(CM_LANES * 4), aligned(4)));

CM_INLINE cm_vec cm_load(const float *from)
{
    return *(const cm_unaligned_vec *)from;
}

CM_INLINE void cm_store(float *to, cm_vec value)
{
    *(cm_unaligned_vec *)to = value;
}

CM_INLINE cm_vec cm_splat(float value)
{
    return value - (cm_vec){0};
}

CM_INLINE cm_vec cm_select(cm_ivec mask, cm_vec yes, cm_vec no)
{
    return (cm_vec)((mask & (cm_ivec)yes) | (~mask & (cm_ivec)no));
}

/** Where either is NaN, both of these give `b`. */
CM_INLINE cm_vec cm_max(cm_vec a, cm_vec b)
{
#ifdef CM_INTRINSIC
    return CM_INTRINSIC(max)(a, b);
#else
    return cm_select(a > b, a, b);
#endif
}

CM_INLINE cm_vec cm_min(cm_vec a, cm_vec b)
{
#ifdef CM_INTRINSIC
    return CM_INTRINSIC(min)(a, b);
#else
    return cm_select(a < b, a, b);
#endif
}

CM_INLINE cm_vec cm_sqrt(cm_vec value)
{
#ifdef CM_INTRINSIC
    return CM_INTRINSIC(sqrt)(value);
#else
    for (int lane = 0; lane < CM_LANES; lane++)
        value[lane] = sqrtf(value[lane]);
    return value;
#endif
}

CM_INLINE float cm_sum(cm_vec value)
{
#if CM_LANES == 16
    return _mm512_reduce_add_ps(value);
#elif CM_LANES == 8
    return ((value[0] + value[4]) + (value[2] + value[6])) +
           ((value[1] + value[5]) + (value[3] + value[7]));
#else
    return (value[0] + value[2]) + (value[1] + value[3]);
#endif
}

CM_INLINE float cm_highest(cm_vec value)
{
#if CM_LANES == 16
    return _mm512_reduce_max_ps(value);
#elif CM_LANES == 8
    value = cm_max(value, __builtin_shufflevector(value, value, 4, 5, 6, 7, 0, 1, 2, 3));
    value = cm_max(value, __builtin_shufflevector(value, value, 2, 3, 0, 1, 6, 7, 4, 5));
    return CM_MAX(value[0], value[1]);
#else
    value = cm_max(value, __builtin_shufflevector(value, value, 2, 3, 0, 1));
    return CM_MAX(value[0], value[1]);
#endif
}

/** Each lane of a and b holds two 16-bit integers, and both of their products are added. */
CM_INLINE cm_ivec cm_add_pair_products(cm_ivec sum, cm_ivec a, cm_ivec b)
{
#ifdef CM_PAIR_PRODUCTS
    typedef long long words __attribute__((vector_size(CM_LANES * 4)));
    sum += (cm_ivec)CM_PAIR_PRODUCTS((words)a, (words)b);
    __asm__ volatile(""
                     : "+v"(sum)); // or GCC multiplies everything first, and runs out of registers
    return sum;
#else
    return sum + (a >> 16) * (b >> 16) +
           ((cm_ivec)((cm_uvec)a << 16) >> 16) * ((cm_ivec)((cm_uvec)b << 16) >> 16);
#endif
}

/** 0, 1, 2, ... */
CM_INLINE cm_ivec cm_lane_numbers(void)
{
    cm_ivec numbers = {0};
    for (int lane = 0; lane < CM_LANES; lane++)
        numbers[lane] = lane;
    return numbers;
}

/** e^x to 2e-7, with x held within [-87, 87]. */
CM_INLINE cm_vec cm_exp(cm_vec x)
{
    x = cm_min(cm_splat(87), cm_max(cm_splat(-87), x));
    const cm_vec shifted = x * 1.44269504F + CM_ROUNDER, twos = shifted - CM_ROUNDER;
    const cm_vec r = x - twos * 0.693359375F + twos * 2.12194440e-4F;
    const cm_vec tail = 1.F / 24 + r * (1.F / 120 + r * (1.F / 720));
    const cm_vec series = 1 + r * (1 + r * (0.5F + r * (1.F / 6 + r * tail)));
    return series * (cm_vec)(((cm_uvec)shifted + 127) << 23);
}

/** log x to 1e-6, for positive normal x. */
CM_INLINE cm_vec cm_logarithm(cm_vec x)
{
    const cm_ivec twos = ((cm_ivec)x - 0x3f3504f3) >> 23; // leaves x within a root of 2 of 1
    const cm_vec rest = (cm_vec)((cm_uvec)x - ((cm_uvec)twos << 23));
    const cm_vec s = (rest - 1) / (rest + 1), square = s * s;
    return __builtin_convertvector(twos, cm_vec) * 0.693147181F +
           s * (2 + square * (2.F / 3 + square * (2.F / 5 + square * (2.F / 7))));
}

CM_INLINE cm_vec cm_sigmoid(cm_vec x)
{
    return 1 / (1 + cm_exp(-x));
}

CM_INLINE cm_vec cm_tanh(cm_vec x)
{
    return 2 * cm_sigmoid(2 * x) - 1;
}
