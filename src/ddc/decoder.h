// Reading the state from one observation of many sensors, by regression on them and on bumps. That
// estimate then stands in for the observation, whose own distribution would be too costly to learn.
#pragma once

#include "ddc/features.h"
#include "ddc/scaling.h"
#include "ddc/whitening.h"

enum {
    CM_MOST_DECODER_UNITS = 1024
};

typedef struct {
    size_t outputs;    // 0 if there is no decoder
    cm_features sigma; // on the observation
    float *weights;    // from 1, the observation and sigma, to the padded outputs
    cm_noise spread;   // of the observation, by which missing sensors are filled in
} cm_decoder;

void cm_decoder_archive(cm_decoder *decoder, cm_archive *archive);

typedef struct {
    cm_isa isa;
    const cm_decoder *decoder;
    const cm_scaling *scaling;
    cm_whitener whitener;
    double *completed;
    float *terms, *outputs;
} cm_decoding;

cm_decoding cm_decoding_create(cm_isa isa, const cm_decoder *decoder, const cm_scaling *scaling,
                               cm_arena *arena);

/** The outputs are NaN if every sensor is. */
void cm_decode(cm_decoding *decoding, const double *observation, double *outputs);

/** Rows of observations and their targets. The arrays come from `arena`. Can be cancelled. */
cogmap_status cm_decoder_fit(cogmap_context *context, const cm_scaling *scaling, size_t rows,
                             const double *inputs, const double *targets, cm_random random,
                             cm_arena *arena, cm_decoder *decoder, cogmap_error *error);
