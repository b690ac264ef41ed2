#include "analysis/totals.h"

enum {
    MOST_PARTS = 8,
    FRAMES_A_GROUP = 16, // in each part, or its own sums would cost more than a thread saves
    FRAMES_AT_ONCE = 16  // which stay in cache from one grouping to the next
};

// Each part of the frames has totals of its own, so no sum depends on the number of threads.
// With fewer parts than threads, the units are sliced too.
typedef struct {
    cm_isa isa;
    const cm_walk *walk;
    size_t groupings, parts, slices;
    cm_totals *totals[MOST_PARTS];
} total_job;

static void total_part(void *shared, size_t task, size_t worker)
{
    (void)worker;
    const total_job *job = shared;
    const size_t part = task / job->slices;
    const cm_range units = cm_padded_share(job->walk->stride, task % job->slices, job->slices);
    const cm_range share = cm_share(job->walk->frames, part, job->parts);
    cm_sum_groups_kernel *sum_groups = cm_dispatch(job->isa, cm_sum_groups);
    for (size_t first = share.begin; first < share.end; first += FRAMES_AT_ONCE) {
        const cm_range frames = {first, CM_MIN(first + FRAMES_AT_ONCE, share.end)};
        for (size_t grouping = 0; grouping < job->groupings; grouping++) {
            const cm_totals *totals = &job->totals[part][grouping];
            sum_groups(job->walk, totals->groups, frames, units, totals->sums, totals->squares);
            for (size_t i = frames.begin; units.begin == 0 && i < frames.end; i++)
                if (totals->groups[i] != CM_NO_GROUP)
                    totals->counts[totals->groups[i]] += job->walk->weights[i];
        }
    }
}

static void add_values(double *to, const double *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] += from[i];
}

static void join_parts(const total_job *job, size_t grouping)
{
    cm_totals *totals = &job->totals[0][grouping];
    for (size_t part = 1; part < job->parts; part++) {
        const cm_totals *more = &job->totals[part][grouping];
        add_values(totals->counts, more->counts, totals->group_count);
        add_values(totals->sums, more->sums, totals->group_count * totals->stride);
        add_values(totals->squares, more->squares, totals->squares ? totals->stride : 0);
    }
    for (size_t group = 0; group < totals->group_count; group++)
        totals->frames += totals->counts[group];
}

static void allocate_totals(cm_arena *arena, size_t stride, cm_totals *totals)
{
    totals->stride = stride;
    totals->counts = CM_NEW(arena, double, totals->group_count);
    totals->sums = CM_NEW(arena, double, cm_times(totals->group_count, stride));
    totals->squares = totals->wants_squares ? CM_NEW(arena, double, stride) : NULL;
}

cogmap_status cm_total_groups(const cm_study *study, const cm_walk *walk, cm_totals *totals,
                              size_t count)
{
    total_job job = {study->context->isa, walk, count, MOST_PARTS, .totals = {totals}};
    while (job.parts > 1 && walk->frames / job.parts < FRAMES_A_GROUP * totals->group_count)
        job.parts /= 2;
    job.slices =
        CM_MIN(cm_divide_up(study->context->threads, job.parts), walk->stride / CM_PADDING);
    for (size_t part = 0; part < job.parts; part++) {
        if (part > 0)
            job.totals[part] = cm_arena_copy(study->scratch, totals, count, sizeof *totals);
        for (size_t i = 0; job.totals[part] && i < count; i++)
            allocate_totals(study->scratch, walk->stride, &job.totals[part][i]);
    }
    CM_TRY(cm_study_check(study));
    cm_parallel_for(study->context, job.parts * job.slices, total_part, &job);
    for (size_t i = 0; i < count; i++)
        join_parts(&job, i);
    return COGMAP_OK;
}

cogmap_status cm_total_bins(const cm_study *study, const cm_grid *grid, const cm_walk *walk,
                            cm_totals *totals)
{
    *totals = (cm_totals){.groups = cm_grid_locate(study, grid, walk), .group_count = grid->count};
    return cm_total_groups(study, walk, totals, 1);
}

cogmap_status cm_check_visited(const cm_study *study, const cm_totals *totals)
{
    const double(*extent)[2] = study->space->extent, *first = study->walk->positions[0];
    if (totals->frames > 0)
        return COGMAP_OK;
    return CM_FAIL(study->error, COGMAP_ERROR_ARGUMENT,
                   "no position lies within analysis.extent, which is x %g to %g and y %g to %g; "
                   "the first is at %g, %g",
                   extent[0][0], extent[0][1], extent[1][0], extent[1][1], first[0], first[1]);
}
