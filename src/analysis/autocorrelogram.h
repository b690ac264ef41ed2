// Spatial autocorrelograms (Sargolini and others, 2006): Pearson's r between a map and itself at
// each lag, over the bins that both have. CM_PADDING maps are done side by side.
#pragma once

#include "analysis/cell_maps.h"

/** Sums over the overlap are taken directly along x, and by a Fourier transform along y. */
typedef struct {
    const cm_cell_maps *maps;
    size_t reach[2], sides[2], lags; // the largest lag in bins; 2 reach + 1; and their product
    size_t terms;                    // a real and an imaginary part for each frequency
    float *forward, *inverse;        // terms x y bins, and sides[1] x terms
    float *arena_spectrum;           // of 1 inside the arena
    float *overlaps;                 // bins, at each lag
} cm_correlator;

/** One worker's room. Each holds CM_PADDING floats for every one of its elements. */
typedef struct {
    float *values;           // bins
    float *spectrum;         // x bins x terms
    float *products;         // sides[0] x terms
    float *sums, *squares;   // lags
    float *autocorrelograms; // lags
} cm_correlator_room;

/** Lags reach to 0.9 of the shorter side. Gives room for each worker. */
cogmap_status cm_correlator_create(const cm_cell_maps *maps, cm_correlator *correlator,
                                   cm_correlator_room **rooms);

/** The spectrum of room->values, and their count in the overlap at each lag, in room->sums. */
typedef void cm_measure_overlaps_kernel(const cm_correlator *correlator,
                                        const cm_correlator_room *room);
CM_DECLARE_KERNEL(cm_measure_overlaps_kernel, cm_measure_overlaps);

/** Fill room->autocorrelograms. r is 0 where either side is constant, or few bins overlap. */
typedef void cm_autocorrelate_kernel(const cm_correlator *correlator, const float *maps,
                                     const cm_correlator_room *room);
CM_DECLARE_KERNEL(cm_autocorrelate_kernel, cm_autocorrelate);

#define CM_TURNS 5 // of 30, 60, 90, 120 and 150 degrees

/** A lag, and for each turn the four lags around its image, with the first of those given. */
typedef struct {
    uint32_t lag, corners[CM_TURNS];
    float weights[CM_TURNS][4];
} cm_ring_point;

/** Of a and a^2, and then for each turn of b, b^2 and a b. */
#define CM_RING_SUMS (2 + 3 * CM_TURNS)

/** `sums` is CM_RING_SUMS x CM_PADDING, and `row` is the lags along y. */
typedef void cm_sum_ring_kernel(const float *autocorrelograms, size_t row,
                                const cm_ring_point *points, size_t count, float *sums);
CM_DECLARE_KERNEL(cm_sum_ring_kernel, cm_sum_ring);
