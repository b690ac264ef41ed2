// Small arithmetic that every folder uses.
#pragma once

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#define CM_PI 3.14159265358979323846
#define CM_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define CM_MIN(a, b) ((a) < (b) ? (a) : (b))
#define CM_MAX(a, b) ((a) > (b) ? (a) : (b))
#define CM_CLAMP(value, low, high) CM_MIN(CM_MAX(value, low), high)

static inline size_t cm_divide_up(size_t value, size_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

static inline size_t cm_round_up(size_t value, size_t multiple)
{
    return cm_divide_up(value, multiple) * multiple;
}

/** a * b, or SIZE_MAX on overflow, which no allocation or size check accepts. */
static inline size_t cm_times(size_t a, size_t b)
{
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

typedef struct {
    size_t begin, end;
} cm_range;

/** One of `parts` nearly equal runs of 0..count. */
static inline cm_range cm_share(size_t count, size_t part, size_t parts)
{
    return (cm_range){count * part / parts, count * (part + 1) / parts};
}
