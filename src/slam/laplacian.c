#include "slam/laplacian.h"

#include <stdlib.h>
#include <string.h>
#include <suitesparse/cs.h>

#include "core/elimination.h"

#define TOLERANCE 1e-2

enum {
    MOST_LEVELS = 32, // each at least halves the nodes that have an edge
    MOST_ITERATIONS = 300,
    WORK_FOR_EACH_EDGE = 40, // products of blocks that the factorisation may take
    FREE_WORK = 500000
};

typedef struct {
    size_t count;
    size_t *parents;      // in the next level
    cm_matrix3 *diagonal; // inverted
    cm_vector3 *values;
} level;

struct cm_hierarchy {
    level levels[MOST_LEVELS];
    size_t top;
    size_t *tops; // each node's ancestor
    cs_dls *ordering;
    cs_dln *factor;
    cm_vector3 *residual, *direction, *product, *permuted;
};

typedef struct {
    size_t from, to;
    double variance;
} link;

static void destroy(void *object)
{
    const struct cm_hierarchy *hierarchy = ((cm_laplacian *)object)->hierarchy;
    if (hierarchy)
        cs_dl_sfree(hierarchy->ordering), cs_dl_nfree(hierarchy->factor);
}

static int by_rising_variance(const void *a, const void *b)
{
    const link *x = a, *y = b;
    if (x->variance != y->variance)
        return x->variance < y->variance ? -1 : 1;
    return x->from != y->from ? (x->from > y->from) * 2 - 1 : (x->to > y->to) - (x->to < y->to);
}

// Takes the triplets. NULL if memory ran out.
static cs_dl *compress(cs_dl *triplets)
{
    cs_dl *matrix = cs_dl_compress(triplets);
    cs_dl_spfree(triplets);
    return cs_dl_dupl(matrix) ? matrix : cs_dl_spfree(matrix);
}

// Products of blocks in a factorisation, or NaN if memory ran out.
static double factoring_work(const link *links, size_t link_count, size_t count)
{
    cs_dl *triplets =
        cs_dl_spalloc((cs_long_t)count, (cs_long_t)count, (cs_long_t)link_count, 1, 1);
    for (const link *at = links; at < links + link_count; at++)
        cs_dl_entry(triplets, (cs_long_t)CM_MIN(at->from, at->to),
                    (cs_long_t)CM_MAX(at->from, at->to), 1);
    cs_dl *pattern = compress(triplets);
    cs_dls *plan = cs_dl_schol(1, pattern);
    double work = plan ? 0 : NAN;
    for (size_t i = 0; plan && i < count; i++)
        work += pow((double)(plan->cp[i + 1] - plan->cp[i]), 2);
    cs_dl_sfree(plan), cs_dl_spfree(pattern);
    return work;
}

// Pair nodes along the stiffest links; one that is left over joins a neighbour's pair.
static size_t merge_neighbours(link *links, size_t *link_count, size_t count, size_t *parents)
{
    size_t merged = 0, kept = 0;
    memset(parents, 0xff, count * sizeof *parents);
    for (const link *at = links; at < links + *link_count; at++)
        if (parents[at->from] == SIZE_MAX && parents[at->to] == SIZE_MAX)
            parents[at->from] = parents[at->to] = merged++;
    for (const link *at = links; at < links + *link_count; at++) {
        size_t *from = &parents[at->from], *to = &parents[at->to];
        if (*from == SIZE_MAX || *to == SIZE_MAX)
            *from = *to = CM_MIN(*from, *to);
        if (*from != *to)
            links[kept++] = (link){*from, *to, at->variance};
    }
    for (size_t i = 0; i < count; i++)
        parents[i] = parents[i] == SIZE_MAX ? merged++ : parents[i];
    *link_count = kept;
    return merged;
}

static cogmap_status coarsen(cm_laplacian *system, cogmap_error *error)
{
    const cm_pose_graph *graph = system->graph;
    struct cm_hierarchy *self = system->hierarchy;
    cm_arena *arena = &system->object.arena;
    CM_SCRATCH(scratch);
    link *links = CM_NEW(scratch, link, graph->edge_count);
    CM_TRY(cm_arena_check(scratch, error));
    size_t link_count = 0, count = graph->pose_count;
    for (const cm_edge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++)
        if (edge->from != CM_ORIGIN)
            links[link_count++] = (link){edge->from, edge->to, edge->turn_variance};
    qsort(links, link_count, sizeof *links, by_rising_variance);
    for (size_t i = 0; i < count; i++)
        self->tops[i] = i;

    for (;; self->top++) {
        level *at = &self->levels[self->top];
        *at = (level){count, CM_NEW(arena, size_t, count), CM_NEW(arena, cm_matrix3, count),
                      CM_NEW(arena, cm_vector3, count)};
        const double work = factoring_work(links, link_count, count);
        if (isnan(work) || arena->failed)
            return CM_OUT_OF_MEMORY(error);
        if (work <= (double)(FREE_WORK + WORK_FOR_EACH_EDGE * graph->edge_count + count))
            return COGMAP_OK;
        count = merge_neighbours(links, &link_count, count, at->parents);
        for (size_t i = 0; i < graph->pose_count; i++)
            self->tops[i] = at->parents[self->tops[i]];
    }
}

cogmap_status cm_laplacian_create(const cm_pose_graph *graph, cm_laplacian **system,
                                  cogmap_error *error)
{
    CM_OWNED cm_laplacian *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    cm_arena *arena = &self->object.arena;
    const size_t count = graph->pose_count;
    const struct cm_hierarchy hierarchy = {.tops = CM_NEW(arena, size_t, count),
                                           .residual = CM_NEW(arena, cm_vector3, count),
                                           .direction = CM_NEW(arena, cm_vector3, count),
                                           .product = CM_NEW(arena, cm_vector3, count),
                                           .permuted = CM_NEW(arena, cm_vector3, count)};
    self->graph = graph;
    self->own = CM_NEW(arena, cm_matrix3, count);
    self->couplings = CM_NEW(arena, cm_matrix3, graph->edge_count);
    self->hierarchy = cm_arena_copy(arena, &hierarchy, 1, sizeof hierarchy);
    CM_TRY(cm_arena_check(arena, error));
    CM_TRY(coarsen(self, error));
    *system = cm_retain(self);
    return COGMAP_OK;
}

// An edge stiffens its ends at every level that keeps them apart.
static void sum_diagonals(const cm_laplacian *system)
{
    const struct cm_hierarchy *self = system->hierarchy;
    const cm_pose_graph *graph = system->graph;
    const level *first = self->levels, *top = first + self->top;
    memcpy(first->diagonal, system->own, first->count * sizeof *system->own);
    for (size_t e = 0; e < graph->edge_count; e++)
        if (graph->edges[e].from == CM_ORIGIN)
            cm_matrix3_add(&first->diagonal[graph->edges[e].to], 1, &system->couplings[e]);
    for (const level *at = first; at < top; at++) {
        memset(at[1].diagonal, 0, at[1].count * sizeof *at->diagonal);
        for (size_t i = 0; i < at->count; i++)
            cm_matrix3_add(&at[1].diagonal[at->parents[i]], 1, &at->diagonal[i]);
    }
    for (size_t e = 0; e < graph->edge_count; e++) {
        size_t from = graph->edges[e].from, to = graph->edges[e].to;
        for (const level *at = first; at <= top && from != to && from != CM_ORIGIN; at++) {
            cm_matrix3_add(&at->diagonal[from], 1, &system->couplings[e]);
            cm_matrix3_add(&at->diagonal[to], 1, &system->couplings[e]);
            from = at->parents[from], to = at->parents[to];
        }
    }
}

static void add_block(cs_dl *triplets, size_t row, size_t column, double sign,
                      const cm_matrix3 *block)
{
    for (size_t i = 0; i < 9; i++)
        cs_dl_entry(triplets, (cs_long_t)(3 * row + i / 3), (cs_long_t)(3 * column + i % 3),
                    sign * block->at[i / 3][i % 3]);
}

cogmap_status cm_laplacian_prepare(cm_laplacian *system, cogmap_error *error)
{
    struct cm_hierarchy *self = system->hierarchy;
    const cm_pose_graph *graph = system->graph;
    const level *top = &self->levels[self->top];
    sum_diagonals(system);
    for (const level *at = self->levels; at < top; at++)
        for (size_t i = 0; i < at->count; i++)
            cm_invert_small(3, at->diagonal[i].at);

    const cs_long_t side = 3 * (cs_long_t)top->count;
    cs_dl *triplets = cs_dl_spalloc(side, side, 3 * side + 9 * (cs_long_t)graph->edge_count, 1, 1);
    for (size_t i = 0; i < top->count; i++)
        add_block(triplets, i, i, 1, &top->diagonal[i]);
    for (size_t e = 0; e < graph->edge_count; e++) {
        const size_t to = self->tops[graph->edges[e].to];
        const size_t from =
            graph->edges[e].from == CM_ORIGIN ? to : self->tops[graph->edges[e].from];
        if (from != to)
            add_block(triplets, CM_MIN(from, to), CM_MAX(from, to), -1, &system->couplings[e]);
    }
    cs_dl *upper = compress(triplets);
    if (!self->ordering)
        self->ordering = cs_dl_schol(1, upper);
    cs_dl_nfree(self->factor);
    self->factor = cs_dl_chol(upper, self->ordering);
    const bool had_memory = upper && self->ordering;
    cs_dl_spfree(upper);
    if (!had_memory)
        return CM_OUT_OF_MEMORY(error);
    return self->factor ? COGMAP_OK
                        : CM_FAIL(error, COGMAP_ERROR_NUMERIC, "the pose graph cannot be solved");
}

// The exact solution at the top, plus each lower level's by its diagonal alone.
static const cm_vector3 *precondition(const struct cm_hierarchy *self)
{
    const level *first = self->levels, *top = first + self->top;
    memcpy(first->values, self->residual, first->count * sizeof *first->values);
    for (const level *at = first; at < top; at++) {
        memset(at[1].values, 0, at[1].count * sizeof *at->values);
        for (size_t i = 0; i < at->count; i++)
            cm_vector3_add(&at[1].values[at->parents[i]], 1, at->values[i]);
    }
    const cs_long_t side = 3 * (cs_long_t)top->count;
    double *values = (double *)top->values, *permuted = (double *)self->permuted;
    cs_dl_ipvec(self->ordering->pinv, values, permuted, side);
    cs_dl_lsolve(self->factor->L, permuted);
    cs_dl_ltsolve(self->factor->L, permuted);
    cs_dl_pvec(self->ordering->pinv, permuted, values, side);
    for (const level *at = top; at-- > first;)
        for (size_t i = 0; i < at->count; i++) {
            at->values[i] = cm_matrix3_apply(&at->diagonal[i], at->values[i]);
            cm_vector3_add(&at->values[i], 1, at[1].values[at->parents[i]]);
        }
    return first->values;
}

static void multiply(const cm_laplacian *system, const cm_vector3 *x, cm_vector3 *y)
{
    const cm_pose_graph *graph = system->graph;
    for (size_t i = 0; i < graph->pose_count; i++)
        y[i] = cm_matrix3_apply(&system->own[i], x[i]);
    for (size_t e = 0; e < graph->edge_count; e++) {
        const size_t from = graph->edges[e].from, to = graph->edges[e].to;
        cm_vector3 stretch = x[to];
        if (from != CM_ORIGIN)
            cm_vector3_add(&stretch, -1, x[from]);
        const cm_vector3 force = cm_matrix3_apply(&system->couplings[e], stretch);
        cm_vector3_add(&y[to], 1, force);
        if (from != CM_ORIGIN)
            cm_vector3_add(&y[from], -1, force);
    }
}

double cm_vector3_dot(const cm_vector3 *a, const cm_vector3 *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i].at[0] * b[i].at[0] + a[i].at[1] * b[i].at[1] + a[i].at[2] * b[i].at[2];
    return sum;
}

void cm_laplacian_solve(cm_laplacian *system, const cm_vector3 *b, cm_vector3 *x)
{
    const struct cm_hierarchy *self = system->hierarchy;
    const size_t count = system->graph->pose_count;
    memset(x, 0, count * sizeof *x);
    memset(self->direction, 0, count * sizeof *x);
    memcpy(self->residual, b, count * sizeof *b);
    double last = 1, energy = 0;
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        const cm_vector3 *descent = precondition(self);
        const double left = cm_vector3_dot(descent, self->residual, count);
        if (!(left > TOLERANCE * TOLERANCE * energy))
            return;
        for (size_t i = 0; i < count; i++) {
            const cm_vector3 before = self->direction[i];
            self->direction[i] = descent[i];
            cm_vector3_add(&self->direction[i], left / last, before);
        }
        multiply(system, self->direction, self->product);
        const double curvature = cm_vector3_dot(self->direction, self->product, count);
        if (!(curvature > 0))
            return;
        for (size_t i = 0; i < count; i++) {
            cm_vector3_add(&x[i], left / curvature, self->direction[i]);
            cm_vector3_add(&self->residual[i], -left / curvature, self->product[i]);
        }
        energy += left * left / curvature;
        last = left;
    }
}
