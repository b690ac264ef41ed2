#include "ddc/conditional.h"

#include <stdio.h>
#include <string.h>

#include "ddc/quantile.h"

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
    cm_jets terms, outputs;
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

static const double *apply(const fitting *job, const cm_expansion *expansion, double linear_share,
                           size_t n)
{
    const size_t d = expansion->variables;
    job->terms.values[0] = 1;
    memcpy(job->terms.values + 1, job->examples.inputs + n * d, d * sizeof(double));
    cm_dispatch(job->context->isa, cm_expansion_apply)(expansion, linear_share, &job->terms,
                                                       &job->outputs);
    return job->outputs.values;
}

static void find_residuals(const fitting *job, double linear_share)
{
    const cm_conditional *c = job->conditional;
    for (size_t n = 0, at = 0; n < job->examples.count; n++) {
        const double *means = apply(job, &c->mean, linear_share, n);
        cm_fold_angles(c, &job->outputs);
        for (size_t i = 0; i < c->size; i++, at++)
            job->residuals[at] =
                cm_difference(c->angles && c->is_angle[i], job->examples.targets[at], means[i]);
    }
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
static cogmap_status fit_scale(const fitting *job, cm_random random, cm_arena *arena,
                               cogmap_error *error)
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
    for (size_t n = 0; c->scale.weight_count && n < examples.count; n++) {
        const double *departures = apply(job, &c->scale, 0, n);
        for (size_t i = 0; i < c->size; i++)
            job->residuals[n * c->size + i] /= fmax(1 + departures[i], CM_LEAST_SCALE);
    }
    return COGMAP_OK;
}

// The limit is well beyond both the chi-squared distribution and whatever tails the residuals have.
static cogmap_status fit_noise(const fitting *job, cm_arena *arena, cogmap_error *error)
{
    cm_conditional *c = job->conditional;
    const size_t rows = job->examples.count;
    CM_SCRATCH(scratch);
    double *surprises = CM_NEW(scratch, double, rows);
    CM_TRY(cm_arena_check(scratch, error));
    for (size_t i = 0; i < c->size; i++) {
        const moments typical = moments_of(job, i);
        const double cutoff = OUTLIER * typical.size;
        for (size_t n = 0; n < rows; n++) {
            double *r = &job->residuals[n * c->size + i];
            if (isnan(*r))
                continue;
            surprises[n] += *r * *r / fmax(typical.square, LEAST_VARIANCE);
            *r = CM_CLAMP(*r, -cutoff, cutoff);
        }
    }
    *c->limit =
        fmax(2.5 * cm_quantile(surprises, rows, 0.999), pow(sqrt((double)c->size) + 4.5, 2));
    return cm_noise_measure(&c->noise, job->residuals, rows, LEAST_VARIANCE, arena, error);
}

cogmap_status cm_conditional_fit(cogmap_context *context, const cm_examples *examples,
                                 cm_random random, cm_arena *arena, cm_conditional *conditional,
                                 cm_diagnosis *diagnosis, cogmap_error *error)
{
    cm_conditional *c = conditional;
    CM_SCRATCH(scratch);
    fitting job = {context,
                   c,
                   *examples,
                   cm_jets_create(1 + examples->variables + CM_MOST_BASES, 0, scratch),
                   cm_jets_create(c->mean.outputs, 0, scratch),
                   NULL};
    job.examples.count = CM_MIN(examples->count, CM_MIN(MEASURED_ROWS, MOST_VALUES / c->size));
    job.residuals = CM_NEW(scratch, double, (job.examples.count * c->size));
    CM_TRY(cm_arena_check(scratch, error));
    CM_TRY(fit_mean(&job, *examples, random, arena, error));

    find_residuals(&job, 1);
    for (size_t i = 0; i < c->size; i++)
        c->linear_variances[i] = moments_of(&job, i).square;
    find_residuals(&job, 0);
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
