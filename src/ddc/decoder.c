#include "ddc/decoder.h"

#include <string.h>

#include "core/parts.h"
#include "ddc/regression.h"

#define BUMP_VARIANCE 0.1 // for each sensor
#define LEAST_VARIANCE 1e-6

enum {
    ROWS_A_UNIT = 24,
    SPREAD_ROWS = 5000,
    PARTS = 2 // of the rows, each with sums of its own
};

static size_t count_terms(const cm_decoder *decoder)
{
    return 1 + decoder->sigma.inputs + decoder->sigma.units;
}

void cm_decoder_archive(cm_decoder *decoder, cm_archive *archive)
{
    cm_features *sigma = &decoder->sigma;
    cm_archive_count(archive, "decoder", "units", &sigma->units, CM_MOST_DECODER_UNITS);
    CM_ARCHIVE(archive, "decoder", "sigma", sigma->weights, sigma->inputs + 1,
               cm_padded(sigma->units));
    CM_ARCHIVE(archive, "decoder", "weights", decoder->weights, count_terms(decoder),
               cm_padded(decoder->outputs));
    cm_noise_archive(&decoder->spread, "decoder", archive);
}

cm_decoding cm_decoding_create(cm_isa isa, const cm_decoder *decoder, const cm_scaling *scaling,
                               cm_arena *arena)
{
    return (cm_decoding){isa,
                         decoder,
                         scaling,
                         cm_whitener_create(&decoder->spread, arena),
                         CM_NEW(arena, double, decoder->sigma.inputs),
                         cm_new_vector(arena, count_terms(decoder)),
                         cm_new_vector(arena, decoder->outputs)};
}

// Returns whether any sensor is present.
static bool write_terms(cm_decoding *work, const double *observation, float *terms)
{
    const cm_features *sigma = &work->decoder->sigma;
    size_t missing = 0;
    for (size_t i = 0; i < sigma->inputs; i++) {
        work->completed[i] =
            isnan(observation[i]) ? NAN : cm_bounded(work->scaling, i, observation[i]);
        missing += isnan(observation[i]) != 0;
    }
    if (missing == sigma->inputs)
        return false;
    if (missing)
        cm_whitener_complete(&work->whitener, work->completed);
    terms[0] = 1;
    for (size_t i = 0; i < sigma->inputs; i++)
        terms[1 + i] = (float)work->completed[i];
    cm_dispatch(work->isa, cm_features_apply)(sigma, terms + 1, terms + 1 + sigma->inputs);
    return true;
}

void cm_decode(cm_decoding *decoding, const double *observation, double *outputs)
{
    const cm_decoder *decoder = decoding->decoder;
    const bool is_seen = write_terms(decoding, observation, decoding->terms);
    if (is_seen)
        cm_apply_matrix(decoding->isa, decoder->weights, count_terms(decoder),
                        cm_padded(decoder->outputs), decoding->terms, decoding->outputs);
    for (size_t i = 0; i < decoder->outputs; i++)
        outputs[i] = is_seen ? decoding->outputs[i] : NAN;
}

// The bumps are centred on observations, as clustering so many sensors would cost more than it
// gains.
static cogmap_status place_bumps(size_t rows, const double *inputs, size_t stride, cm_random random,
                                 cm_arena *arena, cm_decoder *decoder, cogmap_error *error)
{
    const size_t m = decoder->sigma.inputs,
                 count = CM_MAX(CM_MIN(rows, SPREAD_ROWS), decoder->sigma.units);
    CM_SCRATCH(scratch);
    double *drawn = CM_NEW(scratch, double, (count * m)),
           *centres = CM_NEW(scratch, double, (decoder->sigma.units * m));
    CM_TRY(cm_arena_check(scratch, error));
    for (size_t n = 0; n < count; n++)
        memcpy(drawn + n * m, inputs + cm_random_below(&random, rows) * stride, m * sizeof *drawn);
    for (size_t at = 0; at < decoder->sigma.units * m; at++)
        centres[at] = isnan(drawn[at]) ? 0 : drawn[at];
    cm_features_set_bumps(&decoder->sigma, centres, sqrt(BUMP_VARIANCE * (double)m));
    return cm_noise_measure(&decoder->spread, drawn, count, LEAST_VARIANCE, arena, error);
}

typedef struct {
    const cogmap_context *context;
    const cm_decoder *decoder;
    const cm_scaling *scaling;
    size_t rows;
    const double *inputs, *targets;
    cm_accumulator accumulators[PARTS];
} fitting;

static cogmap_status accumulate(void *data, size_t part, cogmap_error *error)
{
    fitting *job = data;
    const size_t outputs = job->decoder->outputs;
    const cm_range rows = cm_share(job->rows, part, PARTS);
    CM_SCRATCH(arena);
    cm_decoding work = cm_decoding_create(job->context->isa, job->decoder, job->scaling, arena);
    CM_TRY(cm_arena_check(arena, error));
    for (size_t n = rows.begin; n < rows.end; n++) {
        CM_TRY(cm_check_cancelled(job->context, error));
        if (!write_terms(&work, job->inputs + n * job->scaling->size, work.terms))
            continue;
        const cm_accumulator_row row = cm_accumulator_add(&job->accumulators[part]);
        memcpy(row.terms, work.terms, count_terms(job->decoder) * sizeof(float));
        for (size_t i = 0; i < outputs; i++)
            row.residuals[i] = (float)job->targets[n * outputs + i];
    }
    return COGMAP_OK;
}

cogmap_status cm_decoder_fit(cogmap_context *context, const cm_scaling *scaling, size_t rows,
                             const double *inputs, const double *targets, cm_random random,
                             cm_arena *arena, cm_decoder *decoder, cogmap_error *error)
{
    decoder->sigma.units = CM_CLAMP(rows / ROWS_A_UNIT, 1, CM_MOST_DECODER_UNITS);
    cm_archive archive = {CM_ALLOCATING, arena, .error = error};
    cm_decoder_archive(decoder, &archive);
    CM_TRY(archive.status);
    CM_TRY(place_bumps(rows, inputs, scaling->size, random, arena, decoder, error));

    const size_t terms = count_terms(decoder), width = cm_padded(decoder->outputs);
    CM_SCRATCH(scratch);
    fitting job = {context, decoder, scaling, rows, inputs, .targets = targets};
    for (size_t part = 0; part < PARTS; part++)
        job.accumulators[part] = cm_accumulator_create(context->isa, terms, width, scratch);
    cm_regression regression = cm_regression_create(terms, width, scratch);
    CM_TRY(cm_arena_check(scratch, error));
    CM_TRY(cm_run_parts(context, PARTS, accumulate, &job, error));
    for (size_t part = 0; part < PARTS; part++)
        cm_regression_absorb(&regression, &job.accumulators[part]);
    for (size_t i = 1; i < terms; i++) // one sample's worth of evidence that the weight is 0
        regression.penalties[i] = cm_regression_mean_square(&regression, i) / (double)rows;
    return cm_regression_solve(context, &regression, 1, decoder->weights, error);
}
