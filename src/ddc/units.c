// Proposing units for a dictionary.
#include "ddc/dictionary.h"
#include "ddc/pursuit.h"

#define BROADEST_GAIN 0.3
#define SHARPEST_GAIN 12.0

enum {
    RANDOM_UNITS = 64,
    PURSUED_UNITS = 32,
    REFITTED_UNITS = 12,
    PURSUING_ROWS = 500,
    REFITTING_ROWS = 2500,
    USUAL_FACTORS = 4,
    MOST_CENTRE_DRAWS = 5 // as a power of 2
};

typedef struct {
    cm_basis basis;
    cm_basis_shape shape;
    size_t output, rows; // that it is fitted to; with no rows, it stays as it was drawn
    bool replaces_all;   // of the output, or else only the units that have its shape
} candidate;

typedef struct {
    cm_isa isa;
    cm_dictionary *dictionary;
    const cm_sample *sample;
    cm_random *random;
    double *sizes; // of each term: its mean absolute value
    double *odds;  // for each term
    candidate candidates[REFITTED_UNITS + PURSUED_UNITS + RANDOM_UNITS];
    size_t count;
} proposal;

static const double *weights_of(const proposal *p, size_t output)
{
    return p->dictionary->weights + output * p->dictionary->stride;
}

// The row with the largest residual among a few.
static const double *draw_centre(const proposal *p, size_t output)
{
    const size_t outputs = p->dictionary->expansion.outputs;
    const double *residuals = p->sample->residuals + output;
    size_t best = cm_random_below(p->random, p->sample->rows);
    for (size_t draws = 1U << cm_random_below(p->random, MOST_CENTRE_DRAWS + 1); draws > 1;
         draws--) {
        const size_t row = cm_random_below(p->random, p->sample->rows);
        best = fabs(residuals[row * outputs]) > fabs(residuals[best * outputs]) ? row : best;
    }
    return p->sample->design + best * p->sample->terms;
}

// A variable's odds grow with the size of the output's terms that read it.
static void weigh_variables(const proposal *p, size_t output)
{
    const cm_expansion *expansion = &p->dictionary->expansion;
    const size_t first = 1 + expansion->variables;
    double total = 1e-300;
    for (size_t term = 0; term < p->sample->terms; term++)
        p->odds[term] = fabs(weights_of(p, output)[term]) * p->sizes[term];
    for (size_t term = p->sample->terms; term-- > first;)
        for (int64_t i = 0; i < expansion->bases[term - first].arity; i++)
            p->odds[expansion->bases[term - first].factors[i]] += p->odds[term];
    for (size_t term = 1; term < first; term++)
        total += p->odds[term];
    for (size_t term = 1; term < first; term++)
        p->odds[term] = p->odds[term] / total + 0.05 / (double)expansion->variables;
}

// Draw an index in proportion to its odds, which become 0.
static size_t draw_without_replacement(double *odds, size_t count, cm_random *random)
{
    double total = 0;
    size_t drawn = 0;
    for (size_t i = 0; i < count; i++) {
        total += odds[i];
        drawn = cm_random_uniform(random) * total < odds[i] ? i : drawn;
    }
    odds[drawn] = 0;
    return drawn;
}

// Half the ridges lie along the linear fit, as that of a single-index model would. Most landmarks
// are in a plane.
static cm_basis draw_unit(const proposal *p, size_t output, int64_t kind, cm_basis_shape *shape)
{
    const size_t d = p->dictionary->expansion.variables;
    const double *linear = p->dictionary->linear + output * (1 + d) + 1,
                 *centre = draw_centre(p, output);
    const double chance = cm_random_uniform(p->random);
    const bool is_ridge = kind == CM_BASIS_RIDGE, is_along_fit = is_ridge && chance < 0.5;
    const size_t arity = is_along_fit ? CM_MOST_FACTORS
                         : kind >= CM_BASIS_DISTANCE && chance < 0.7
                             ? 2
                             : 1 + cm_random_below(p->random, USUAL_FACTORS);
    cm_basis basis = {.kind = kind};
    double squares = 0;
    *shape = (cm_basis_shape){0};
    weigh_variables(p, output);
    for (size_t i = 0; i < CM_MIN(arity, d); i++) {
        const size_t j = draw_without_replacement(p->odds + 1, d, p->random);
        const double gain = is_along_fit ? linear[j] : is_ridge ? cm_random_normal(p->random) : 1;
        if (gain == 0)
            continue;
        shape->gains[basis.arity] = gain;
        shape->centres[basis.arity] = centre[1 + j];
        basis.factors[basis.arity++] = (int64_t)(1 + j);
        squares += gain * gain;
    }
    const double sharpness =
        BROADEST_GAIN * pow(SHARPEST_GAIN / BROADEST_GAIN, cm_random_uniform(p->random));
    for (int64_t i = 0; i < basis.arity; i++)
        shape->gains[i] *= sharpness / sqrt(squares);
    return basis;
}

static void add_family(const proposal *p, cm_basis basis, cm_basis_shape shape)
{
    cm_expansion *expansion = &p->dictionary->expansion;
    for (basis.lead = 0;
         (size_t)basis.lead < cm_family_size(&basis) && expansion->basis_count < CM_MOST_BASES;
         basis.lead++)
        cm_add_basis(expansion, basis, shape);
}

// Fit a unit to the residuals and to what it would replace.
static cogmap_status pursue(void *job, size_t index, cogmap_error *error)
{
    proposal *p = job;
    candidate *unit = &p->candidates[index];
    if (unit->rows == 0)
        return COGMAP_OK;
    const cm_expansion *expansion = &p->dictionary->expansion;
    const cm_sample *sample = p->sample;
    const size_t period = cm_divide_up(sample->rows, unit->rows), first = 1 + expansion->variables;
    double targets[REFITTING_ROWS];
    const cm_pursuit data = {cm_divide_up(sample->rows, period), period * sample->terms,
                             sample->design, targets};
    for (size_t n = 0, at = unit->output; n < data.rows; n++, at += period * expansion->outputs)
        targets[n] = sample->residuals[at] + (unit->replaces_all ? sample->predictions[at] : 0);
    for (size_t term = first; !unit->replaces_all && term < sample->terms; term++)
        if (expansion->shapes[term - first].gains[0] == unit->shape.gains[0])
            for (size_t n = 0; n < data.rows; n++)
                targets[n] +=
                    weights_of(p, unit->output)[term] * data.terms[n * data.stride + term];
    return cm_pursue(p->isa, data, &unit->basis, &unit->shape, error);
}

// The units that carry most of some output are the likeliest to be drawn.
static void draw_unit_in_use(proposal *p, size_t output)
{
    const cm_expansion *expansion = &p->dictionary->expansion;
    const size_t first = 1 + expansion->variables, count = p->sample->terms - first;
    double total = 0;
    for (size_t k = 0; k < count; k++)
        total += p->odds[k] = expansion->bases[k].kind == CM_BASIS_PRODUCT
                                  ? 0
                                  : fabs(weights_of(p, output)[first + k]) * p->sizes[first + k];
    if (total == 0)
        return;
    const size_t k = draw_without_replacement(p->odds, count, p->random);
    p->candidates[p->count++] = (candidate){expansion->bases[k], expansion->shapes[k], output,
                                            REFITTING_ROWS, cm_random_uniform(p->random) < 0.3};
}

cogmap_status cm_propose_units(cogmap_context *context, cm_dictionary *dictionary,
                               const cm_sample *sample, bool pursues, cm_random *random,
                               cogmap_error *error)
{
    const size_t outputs = dictionary->expansion.outputs;
    CM_SCRATCH(arena);
    proposal p = {context->isa,
                  dictionary,
                  sample,
                  random,
                  CM_NEW(arena, double, sample->terms),
                  .odds = CM_NEW(arena, double, sample->terms)};
    CM_TRY(cm_arena_check(arena, error));
    for (size_t n = 0; n < sample->rows; n++)
        for (size_t term = 0; term < sample->terms; term++)
            p.sizes[term] += fabs(sample->design[n * sample->terms + term]) / (double)sample->rows;

    for (size_t unit = 0; pursues && unit < REFITTED_UNITS; unit++)
        draw_unit_in_use(&p, cm_random_below(random, outputs));
    for (size_t unit = pursues ? 0 : PURSUED_UNITS; unit < PURSUED_UNITS + RANDOM_UNITS; unit++) {
        candidate drawn = {.output = cm_random_below(random, outputs),
                           .rows = unit < PURSUED_UNITS ? PURSUING_ROWS : 0};
        drawn.basis = draw_unit(&p, drawn.output, CM_BASIS_RIDGE + (int64_t)unit % 4, &drawn.shape);
        if (drawn.basis.arity == 0)
            continue;
        drawn.replaces_all = drawn.rows && cm_random_uniform(random) < 0.7;
        p.candidates[p.count++] = drawn;
    }
    CM_TRY(cm_run_parts(context, p.count, pursue, &p, error));
    for (size_t i = 0; i < p.count; i++)
        add_family(&p, p.candidates[i].basis, p.candidates[i].shape);
    return COGMAP_OK;
}
