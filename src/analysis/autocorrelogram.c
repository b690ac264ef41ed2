#include "analysis/autocorrelogram.h"

#include <string.h>

// Farther lags have too little overlap to trust. This is where opexebo crops.
static void choose_reach(cm_correlator *correlator)
{
    const cm_grid *grid = &correlator->maps->grid;
    double radius = INFINITY;
    for (size_t axis = 0; axis < 2; axis++)
        radius = fmin(radius, floor((round(1.8 * (double)grid->bins[axis]) - 1) / 2) *
                                  cm_bin_width(grid, axis));
    for (size_t axis = 0; axis < 2; axis++) {
        correlator->reach[axis] = (size_t)ceil(radius / cm_bin_width(grid, axis) - 1e-6);
        correlator->sides[axis] = 2 * correlator->reach[axis] + 1;
    }
    correlator->lags = correlator->sides[0] * correlator->sides[1];
}

static void fill_transforms(const cm_correlator *correlator, size_t length)
{
    const size_t height = correlator->maps->grid.bins[1], terms = correlator->terms;
    for (size_t term = 0; term < terms; term++) {
        const size_t frequency = term / 2;
        const double rate = 2 * CM_PI * (double)frequency / (double)length;
        const double phase = term % 2 ? CM_PI / 2 : 0; // cos, and then -sin
        const double scale = (frequency == 0 || 2 * frequency == length ? 1 : 2) / (double)length;
        for (size_t y = 0; y < height; y++)
            correlator->forward[term * height + y] = (float)cos(rate * (double)y + phase);
        for (size_t i = 0; i < correlator->sides[1]; i++)
            correlator->inverse[i * terms + term] =
                (float)(scale * cos(rate * ((double)i - (double)correlator->reach[1]) + phase));
    }
}

cogmap_status cm_correlator_create(const cm_cell_maps *maps, cm_correlator *correlator,
                                   cm_correlator_room **rooms)
{
    const cm_study *study = maps->study;
    const cm_grid *grid = &maps->grid;
    cm_arena *scratch = study->scratch;
    *correlator = (cm_correlator){.maps = maps};
    choose_reach(correlator);
    const size_t length = grid->bins[1] + correlator->reach[1]; // so that no lag wraps
    const size_t terms = correlator->terms = 2 * (length / 2 + 1), lags = correlator->lags;
    const size_t spectrum_size = grid->bins[0] * terms * CM_PADDING;
    correlator->forward = CM_NEW(scratch, float, terms * grid->bins[1]);
    correlator->inverse = CM_NEW(scratch, float, terms * correlator->sides[1]);
    correlator->arena_spectrum = CM_NEW(scratch, float, spectrum_size);
    correlator->overlaps = CM_NEW(scratch, float, lags);
    cm_correlator_room *room = *rooms =
        CM_NEW(scratch, cm_correlator_room, study->context->threads);
    for (size_t i = 0; room && i < study->context->threads; i++)
        room[i] =
            (cm_correlator_room){CM_NEW(scratch, float, grid->count *CM_PADDING),
                                 CM_NEW(scratch, float, spectrum_size),
                                 CM_NEW(scratch, float, correlator->sides[0] * terms * CM_PADDING),
                                 CM_NEW(scratch, float, lags *CM_PADDING),
                                 CM_NEW(scratch, float, lags *CM_PADDING),
                                 CM_NEW(scratch, float, lags *CM_PADDING)};
    if (!room)
        return CM_OUT_OF_MEMORY(study->error);
    CM_TRY(cm_study_check(study));
    fill_transforms(correlator, length);
    for (size_t i = 0; i < grid->count * CM_PADDING; i++)
        room->values[i] = cm_is_inside(maps, i / CM_PADDING);
    cm_dispatch(study->context->isa, cm_measure_overlaps)(correlator, room);
    memcpy(correlator->arena_spectrum, room->spectrum, spectrum_size * sizeof(float));
    for (size_t lag = 0; lag < lags; lag++)
        correlator->overlaps[lag] = roundf(room->sums[lag * CM_PADDING]);
    return COGMAP_OK;
}
