#include "ddc/belief.h"

#include <string.h>

#include "tensor/linalg.h"

#define UNCERTAINTY_KEPT 0.7F   // by an observation
#define UNCERTAINTY_GAINED 0.2F // of what is left, by a step without one
#define LEAST_UNCERTAINTY 0.004F
#define FORMAL_RIDGE 0.01

enum {
    FIXED_SEGMENTS = 8 // besides one for each unit of sigma
};

cm_workspace cm_workspace_create(const cogmap_ddc *ddc, cm_arena *arena)
{
    const size_t units =
        CM_MAX(ddc->direct.observed.sigma.units, ddc->direct.unobserved.sigma.units);
    const bool is_formal = ddc->direct.observed.form == CM_UPDATE_FORMAL;
    return (cm_workspace){
        .projected = cm_new_vector(arena, ddc->direct.observed.projection.units),
        .sigma = cm_new_vector(arena, units),
        .matched = cm_new_vector(arena, units),
        .segments = CM_NEW(arena, cm_segment, FIXED_SEGMENTS + units),
        .product = cm_new_vector(arena, ddc->direct.observed.width),
        .carried = cm_new_vector(arena, is_formal ? ddc->code.width : 0),
        .equations = CM_NEW(arena, double, is_formal ? (units + 1) * units : 0),
    };
}

static bool uses_uncertainty(const cm_update *update)
{
    return update->projection.units > 0 && update->form == CM_UPDATE_BILINEAR;
}

// The terms, in order: the belief, the projected inputs, sigma, and then the products. A delay
// line's past is only carried along and corrected, so its length adds no terms.
static void list_terms(const cm_code *code, const cm_update *update, const float *belief,
                       cm_workspace *work)
{
    const size_t projected = update->projection.units, units = update->sigma.units;
    cm_segment *segment = work->segments;
    *segment++ = (cm_segment){belief + code->size, CM_BELIEF_EXTRAS, 1};
    *segment++ = (cm_segment){belief, code->past, 1};
    if (update->form != CM_UPDATE_FORMAL) {
        *segment++ = (cm_segment){work->projected, projected, 1};
        *segment++ = (cm_segment){work->sigma, units, 1};
    }
    if (uses_uncertainty(update)) {
        const float uncertainty = belief[code->size + CM_BELIEF_UNCERTAINTY];
        *segment++ = (cm_segment){belief, code->present, uncertainty};
        *segment++ = (cm_segment){work->projected, projected, uncertainty};
        *segment++ = (cm_segment){work->sigma, units, uncertainty};
    }
    if (update->form == CM_UPDATE_HYBRID) {
        const size_t count = CM_MIN(units, code->size);
        for (size_t i = 0; i < count; i++)
            work->matched[i] = belief[i] * work->sigma[i];
        *segment++ = (cm_segment){work->matched, count, 1};
    }
    for (size_t unit = 0; update->form == CM_UPDATE_BILINEAR && unit < units; unit++)
        *segment++ = (cm_segment){belief, update->gated, work->sigma[unit]};
    work->segment_count = (size_t)(segment - work->segments);
}

size_t cm_update_count_terms(const cm_code *code, const cm_update *update)
{
    const size_t units = update->sigma.units, sensed = update->projection.units + units;
    const size_t belief = CM_BELIEF_EXTRAS + code->past;
    switch (update->form) {
    case CM_UPDATE_FORMAL:
        return belief;
    case CM_UPDATE_LINEAR:
        return belief + sensed;
    case CM_UPDATE_HYBRID:
        return belief + sensed + CM_MIN(units, code->size);
    default:
        return belief + sensed + (uses_uncertainty(update) ? code->present + sensed : 0) +
               units * update->gated;
    }
}

cm_term_kind cm_update_term_kind(const cm_code *code, const cm_update *update, size_t term)
{
    const size_t sigma = CM_BELIEF_EXTRAS + code->past + update->projection.units;
    if (term >= sigma)
        return term < sigma + update->sigma.units ? CM_TERM_UNIT : CM_TERM_PRODUCT;
    const size_t entry = term - CM_BELIEF_EXTRAS; // the extras wrap round, past every entry
    return entry >= code->carried && entry < code->past ? CM_TERM_UNIT : CM_TERM_LINEAR;
}

void cm_add_neural_noise(const cogmap_ddc *ddc, float *units, size_t count, cm_random *random)
{
    if (ddc->params.noise > 0)
        for (size_t i = 0; i < count; i++)
            units[i] *= (float)(1 + ddc->params.noise * cm_random_normal(random));
}

// r = U r + C_ps (C_ss + ridge I)^-1 sigma, where p is psi - U r. The product has a row [C_ps,
// C_ss] for each unit of sigma.
static cogmap_status solve_formally(const cogmap_ddc *ddc, const float *previous,
                                    cm_workspace *work, float *next, cogmap_error *error)
{
    const size_t units = ddc->direct.observed.sigma.units, width = ddc->code.width;
    const size_t stride = ddc->direct.observed.width / units;
    double *matrix = work->equations, *shares = matrix + units * units, total = 0;
    for (size_t i = 0; i < units; i++) {
        for (size_t j = 0; j < units; j++)
            matrix[i * units + j] = work->product[i * stride + width + j];
        // A regression can expect a negative amount of a unit, which no distribution could.
        matrix[i * units + i] = fmax(matrix[i * units + i], 0) + FORMAL_RIDGE;
        shares[i] = work->sigma[i];
    }
    CM_TRY(cm_solve(units, 1, matrix, shares, error));

    memset(work->carried, 0, width * sizeof *next);
    cm_code_carry(&ddc->code, previous, next, work->carried);
    memset(next, 0, width * sizeof *next);
    for (size_t i = 0; i < units; i++)
        for (size_t j = 0; j < width; j++)
            next[j] += (float)shares[i] * work->product[i * stride + j];
    for (size_t j = ddc->code.carried; j < ddc->code.present; j++)
        total += next[j];
    for (size_t j = 0; j < width; j++) // gamma sums to 1, which the ridge would spoil
        next[j] = work->carried[j] + next[j] / (float)fmax(total, 1e-6);
    return COGMAP_OK;
}

// The nearest distribution, by Michelot's method: raise a level until what is above it sums to 1.
static void project_onto_simplex(float *values, size_t count)
{
    float level = -INFINITY;
    for (size_t above = count + 1, before = above + 1; above < before;) {
        float sum = 0;
        before = above;
        above = 0;
        for (size_t i = 0; i < count; i++)
            if (values[i] > level) {
                sum += values[i];
                above++;
            }
        level = (sum - 1) / (float)above;
    }
    for (size_t i = 0; i < count; i++)
        values[i] = CM_MAX(values[i] - level, 0);
}

static float next_uncertainty(float uncertainty, bool is_seen)
{
    if (!is_seen)
        return uncertainty + UNCERTAINTY_GAINED * (1 - uncertainty);
    return uncertainty > LEAST_UNCERTAINTY ? uncertainty * UNCERTAINTY_KEPT : 0;
}

cogmap_status cm_belief_advance(const cogmap_ddc *ddc, const float *previous, const float *inputs,
                                bool is_seen, cm_random *random, cm_workspace *work, float *next,
                                cogmap_error *error)
{
    const cm_code *code = &ddc->code;
    const cm_update *update = is_seen ? &ddc->direct.observed : &ddc->direct.unobserved;
    const float *sensed = is_seen ? inputs : inputs + ddc->sizes.observation;
    cm_features_apply_kernel *apply_features = cm_dispatch(ddc->isa, cm_features_apply);
    apply_features(&update->projection, sensed, work->projected);
    apply_features(&update->sigma, update->projection.units ? work->projected : sensed,
                   work->sigma);
    cm_add_neural_noise(ddc, work->sigma, update->sigma.units, random);

    list_terms(code, update, previous, work);
    cm_apply_segments_kernel *apply_runs = cm_dispatch(ddc->isa, cm_apply_segments);
    apply_runs(update->weights, update->width, work->segments, work->segment_count, work->product);
    const bool is_solved = update->form == CM_UPDATE_FORMAL;
    if (is_solved)
        CM_TRY(solve_formally(ddc, previous, work, next, error));
    else
        cm_code_carry(&ddc->code, previous, next, work->product);

    // A stuck sensor makes the update a fixed linear map, which can grow without bound.
    cm_limit_kernel *limit = cm_dispatch(ddc->isa, cm_limit);
    limit(is_solved ? next : work->product, code->low, code->high, code->width, next);
    if (ddc->direct.observed.form == CM_UPDATE_FORMAL)
        project_onto_simplex(next + code->carried, code->gamma.units);
    cm_add_neural_noise(ddc, next, code->size, random);
    next[code->size + CM_BELIEF_ONE] = 1;
    next[code->size + CM_BELIEF_UNCERTAINTY] =
        next_uncertainty(previous[code->size + CM_BELIEF_UNCERTAINTY], is_seen);
    return COGMAP_OK;
}
