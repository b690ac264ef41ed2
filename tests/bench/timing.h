// What the benchmarks share: a clock, medians, peak memory, and giving up on an error.
#pragma once

#include <cogmap/cogmap.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

static cogmap_error bench_error __attribute__((unused));

#define MUST(call)                                                   \
    do {                                                             \
        if ((call) != COGMAP_OK) {                                   \
            fprintf(stderr, "%s: %s\n", #call, bench_error.message); \
            exit(EXIT_FAILURE);                                      \
        }                                                            \
    } while (0)

static inline double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline int compare_doubles(const void *a, const void *b)
{
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/** Sorts `values`. A share of 0.5 gives the median. */
static inline double quantile(double *values, size_t count, double share)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return values[(size_t)(share * (double)count)];
}

static inline double peak_megabytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss / 1024;
}
