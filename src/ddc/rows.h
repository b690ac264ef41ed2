// The training data of the surprise and divisive forms.
#pragma once

#include "ddc/standardize.h"

/** The learned steps whose targets are known, window by window. */
typedef struct {
    size_t count;
    size_t *steps;
    size_t *history; // for each, how many of the rows before it are the steps just before it
    double *targets, *inputs; // standardised rows
} cm_rows;

cogmap_status cm_rows_create(const cogmap_ddc *ddc, const cm_split *split, cm_arena *arena,
                             cm_rows *rows, cogmap_error *error);

/** Up to `most` rows of `size` columns, evenly spread, in single precision. NULL on failure. */
cm_points cm_spread_rows(const double *values, size_t count, size_t stride, size_t size,
                         size_t most, cm_arena *arena);

/** Place gamma on the rows' states, for a form that does not learn from it. */
cogmap_status cm_place_gamma_on(cogmap_ddc *ddc, const cm_rows *rows, cogmap_error *error);
