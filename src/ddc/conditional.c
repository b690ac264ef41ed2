#include "ddc/conditional.h"

#include <stdio.h>
#include <string.h>

#include "core/parts.h"
#include "core/quantile.h"

#define LEAST_VARIANCE 1e-13
#define OUTLIER 8.0 // mean absolute residuals
#define MEMORY 0.9
#define MOST_AUTOCORRELATION 0.25 // summed over that memory
#define KURTOSIS_TOLERANCE 0.5

enum {
    MEASURED_ROWS = 30000,
    MOST_VALUES = 2000000
};

cm_conditional cm_conditional_plan(size_t variables, size_t size, const bool *is_angle)
{
    size_t angles = 0;
    for (size_t i = 0; is_angle && i < size; i++)
        angles += is_angle[i];
    return (cm_conditional){size,
                            angles,
                            is_angle,
                            .mean = {variables, .outputs = size + angles},
                            .scale = {variables, .outputs = size},
                            .noise = {.size = size}};
}

void cm_conditional_archive(cm_conditional *conditional, const char *part, cm_archive *archive)
{
    char scale[40];
    (void)snprintf(scale, sizeof scale, "%s.scale", part);
    cm_expansion_archive(&conditional->mean, part, archive);
    cm_expansion_archive(&conditional->scale, scale, archive);
    cm_noise_archive(&conditional->noise, part, archive);
    CM_ARCHIVE(archive, part, "linear_variances", conditional->linear_variances, 1,
               conditional->size);
    CM_ARCHIVE(archive, part, "limit", conditional->limit, 1, 1);
}

typedef struct {
    cogmap_context *context;
    cm_conditional *conditional;
    cm_examples examples; // on which the noise is measured
    double linear_share;  // of the mean, in the residuals
    double *residuals;
} fitting;

static cogmap_status fit_mean(const fitting *job, cm_examples examples, cm_random random,
                              cm_arena *arena, cogmap_error *error)
{
    cm_conditional *c = job->conditional;
    CM_SCRATCH(scratch);
    if (c->angles) {
        double *targets = CM_NEW(scratch, double, (examples.count * c->mean.outputs)),
               *row = targets;
        CM_TRY(cm_arena_check(scratch, error));
        for (size_t n = 0; n < examples.count; n++, row += c->mean.outputs)
            for (size_t i = 0, sine = c->size; i < c->size; i++) {
                const double value = examples.targets[n * c->size + i];
                row[i] = c->is_angle[i] ? cos(value) : value;
                if (c->is_angle[i])
                    row[sine++] = sin(value);
            }
        examples.targets = targets;
        examples.outputs = c->mean.outputs;
    }
    return cm_expansion_fit(job->context, &examples, random, arena, &c->mean, error);
}

// Write the values of the mean or of the scale at one example.
static void apply(const fitting *job, const cm_expansion *expansion, size_t n, const cm_jets *terms,
                  const cm_jets *outputs)
{
    const size_t d = expansion->variables;
    terms->values[0] = 1;
    memcpy(terms->values + 1, job->examples.inputs + n * d, d * sizeof(double));
    cm_dispatch(job->context->isa, cm_expansion_apply)(expansion, job->linear_share, terms,
                                                       outputs);
}

// About the mean; and once there is a scale, in units of that.
static cogmap_status find_residuals(void *data, cm_range examples, cogmap_error *error)
{
    const fitting *job = data;
    const cm_conditional *c = job->conditional;
    CM_SCRATCH(arena);
    const cm_jets terms = cm_jets_create(1 + c->mean.variables + CM_MOST_BASES, 0, arena);
    const cm_jets outputs = cm_jets_create(c->mean.outputs, 0, arena);
    CM_TRY(cm_arena_check(arena, error));
    for (size_t n = examples.begin; n < examples.end; n++) {
        const double *targets = job->examples.targets + n * c->size;
        double *residuals = job->residuals + n * c->size;
        apply(job, &c->mean, n, &terms, &outputs);
        cm_fold_angles(c, &outputs);
        for (size_t i = 0; i < c->size; i++)
            residuals[i] =
                cm_difference(c->angles && c->is_angle[i], targets[i], outputs.values[i]);
        if (c->scale.weight_count == 0)
            continue;
        apply(job, &c->scale, n, &terms, &outputs);
        for (size_t i = 0; i < c->size; i++)
            residuals[i] /= fmax(1 + outputs.values[i], CM_LEAST_SCALE);
    }
    return COGMAP_OK;
}

static cogmap_status measure_residuals(fitting *job, double linear_share, cogmap_error *error)
{
    job->linear_share = linear_share;
    return cm_run_shares(job->context, job->examples.count, find_residuals, job, error);
}

// Means over one output's residuals.
typedef struct {
    double size, square, fourth_power;
    double lagged_product; // with a sum of those before, which fade
} moments;

static moments moments_of(const fitting *job, size_t output)
{
    const size_t size = job->conditional->size;
    double count = 0, last = 0;
    moments sums = {0};
    for (size_t at = output; at < job->examples.count * size; at += size) {
        const double r = job->residuals[at];
        if (isnan(r))
            continue;
        sums = (moments){sums.size + fabs(r), sums.square + r * r,
                         sums.fourth_power + r * r * r * r, sums.lagged_product + r * last};
        last = r + MEMORY * last;
        count++;
    }
    count = fmax(count, 1);
    return (moments){sums.size / count, sums.square / count, sums.fourth_power / count,
                     sums.lagged_product / count};
}

// Regress the residuals' sizes, and divide the residuals by the result.
static cogmap_status fit_scale(fitting *job, cm_random random, cm_arena *arena, cogmap_error *error)
{
    cm_conditional *c = job->conditional;
    const size_t count = job->examples.count * c->size;
    CM_SCRATCH(scratch);
    double *sizes = CM_NEW(scratch, double, count);
    CM_TRY(cm_arena_check(scratch, error));
    for (size_t i = 0; i < c->size; i++) {
        const moments typical = moments_of(job, i);
        for (size_t at = i; at < count; at += c->size)
            sizes[at] =
                typical.square > LEAST_VARIANCE ? fabs(job->residuals[at]) / typical.size - 1 : 0;
    }
    const cm_examples examples = {job->examples.count,
                                  c->scale.variables,
                                  c->size,
                                  job->examples.inputs,
                                  sizes,
                                  NULL,
                                  NULL,
                                  CM_MIN(job->examples.effort, CM_EFFORT_SKETCH)};
    CM_TRY(cm_expansion_fit(job->context, &examples, random, arena, &c->scale, error));
    return c->scale.weight_count ? measure_residuals(job, 0, error) : COGMAP_OK;
}

// The limit is well beyond both the chi-squared distribution and whatever tails the residuals have.
static cogmap_status fit_noise(const fitting *job, cm_arena *arena, cogmap_error *error)
{
    cm_conditional *c = job->conditional;
    const size_t rows = job->examples.count;
    CM_SCRATCH(scratch);
    float *surprises = CM_NEW(scratch, float, rows);
    CM_TRY(cm_arena_check(scratch, error));
    for (size_t i = 0; i < c->size; i++) {
        const moments typical = moments_of(job, i);
        const double cutoff = OUTLIER * typical.size;
        for (size_t n = 0; n < rows; n++) {
            double *r = &job->residuals[n * c->size + i];
            if (isnan(*r))
                continue;
            surprises[n] += (float)(*r * *r / fmax(typical.square, LEAST_VARIANCE));
            *r = CM_CLAMP(*r, -cutoff, cutoff);
        }
    }
    *c->limit =
        fmax(2.5 * cm_select_share(surprises, rows, 0.999), pow(sqrt((double)c->size) + 4.5, 2));
    return cm_noise_measure(&c->noise, job->residuals, rows, LEAST_VARIANCE, arena, error);
}

cogmap_status cm_conditional_fit(cogmap_context *context, const cm_examples *examples,
                                 cm_random random, cm_arena *arena, cm_conditional *conditional,
                                 cm_diagnosis *diagnosis, cogmap_error *error)
{
    cm_conditional *c = conditional;
    CM_SCRATCH(scratch);
    fitting job = {context, c, .examples = *examples};
    job.examples.count = CM_MIN(examples->count, CM_MIN(MEASURED_ROWS, MOST_VALUES / c->size));
    job.residuals = CM_NEW(scratch, double, (job.examples.count * c->size));
    CM_TRY(cm_arena_check(scratch, error));
    CM_TRY(fit_mean(&job, *examples, random, arena, error));

    CM_TRY(measure_residuals(&job, 1, error));
    for (size_t i = 0; i < c->size; i++)
        c->linear_variances[i] = moments_of(&job, i).square;
    CM_TRY(measure_residuals(&job, 0, error));
    *diagnosis = (cm_diagnosis){true, true};
    const double chance = 4 / sqrt((double)job.examples.count);
    for (size_t i = 0; i < c->size; i++) {
        const moments m = moments_of(&job, i);
        if (c->linear_variances[i] == m.square)
            c->linear_variances[i] = 0;
        if (m.square <= LEAST_VARIANCE)
            continue;
        diagnosis->is_white &= fabs(m.lagged_product / m.square) <
                               fmax(MOST_AUTOCORRELATION, chance / sqrt(1 - MEMORY * MEMORY));
        diagnosis->is_gaussian &= fabs(m.fourth_power / (m.square * m.square) - 3) <
                                  KURTOSIS_TOLERANCE + sqrt(24) * chance;
    }
    CM_TRY(fit_scale(&job, random, arena, error));
    diagnosis->is_gaussian &= c->scale.basis_count == 0;
    return fit_noise(&job, arena, error);
}
