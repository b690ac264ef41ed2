#include "analysis/grid.h"

enum {
    USUAL_BINS = 32,
    MOST_PARTS = 8,
    FRAMES_A_GROUP = 16, // in each part, or its own sums would cost more than a thread saves
    FRAMES_AT_ONCE = 16  // which stay in cache from one grouping to the next
};

cm_grid cm_grid_over_extent(const cm_study *study, size_t usual, size_t most)
{
    const cm_space *space = study->space;
    const cm_list *given = &study->params->bins;
    const double longest = fmax(cm_space_side(space, 0), cm_space_side(space, 1));
    double bins[2];
    for (size_t axis = 0; axis < 2; axis++)
        bins[axis] = space->is_flat[axis] && given->count < 2 ? 1
                     : given->count                           ? given->values[axis % given->count]
                                    : (double)usual * cm_space_side(space, axis) / longest;
    const double shrink = fmin(1, (double)most / fmax(bins[0], bins[1]));
    cm_grid grid;
    for (size_t axis = 0; axis < 2; axis++) {
        const double period = space->period[axis];
        grid.bins[axis] = (size_t)fmax(1, round(bins[axis] * shrink));
        grid.low[axis] = space->extent[axis][0];
        grid.high[axis] = space->extent[axis][1];
        grid.wraps[axis] = fabs(cm_space_side(space, axis) - period) <= 1e-9 * period;
    }
    grid.count = grid.bins[0] * grid.bins[1];
    return grid;
}

cm_grid cm_map_grid(const cm_study *study)
{
    return cm_grid_over_extent(study, USUAL_BINS, SIZE_MAX);
}

// The quotient can round across an edge, so the edges as they are reported have the last word.
static inline int64_t locate_on_axis(const cm_grid *grid, size_t axis, double width, double value)
{
    const double low = grid->low[axis];
    if (!(value >= low && value <= grid->high[axis] && width > 0))
        return -1;
    int64_t bin = (int64_t)((value - low) / width);
    bin += (value >= low + (double)(bin + 1) * width) - (value < low + (double)bin * width);
    return CM_MIN(bin, (int64_t)grid->bins[axis] - 1);
}

typedef struct {
    const cm_space *space;
    const cm_grid *grid;
    const cm_walk *walk;
    uint32_t *bins;
} locate_job;

static void locate_part(void *shared, size_t part, size_t worker)
{
    (void)worker;
    const locate_job *job = shared;
    const cm_grid *grid = job->grid;
    const double width = cm_bin_width(grid, 0), height = cm_bin_width(grid, 1);
    const cm_range frames = cm_share(job->walk->frames, part, MOST_PARTS);
    for (size_t i = frames.begin; i < frames.end; i++) {
        const double *position = job->walk->positions[i];
        const int64_t x = locate_on_axis(grid, 0, width, cm_space_wrap(job->space, 0, position[0]));
        const int64_t y =
            locate_on_axis(grid, 1, height, cm_space_wrap(job->space, 1, position[1]));
        job->bins[i] = x < 0 || y < 0 ? CM_NO_GROUP : (uint32_t)(x * (int64_t)grid->bins[1] + y);
    }
}

uint32_t *cm_grid_locate(const cm_study *study, const cm_grid *grid, const cm_walk *walk)
{
    locate_job job = {study->space, grid, walk, CM_NEW(study->scratch, uint32_t, walk->frames)};
    if (job.bins)
        cm_parallel_for(study->context, MOST_PARTS, locate_part, &job);
    return job.bins;
}

cogmap_status cm_output_mean_map(const cm_study *study, const char *name, const double *values)
{
    const cm_grid grid = cm_map_grid(study);
    const uint32_t *bins = cm_grid_locate(study, &grid, study->walk);
    double *counts = CM_NEW(study->scratch, double, grid.count);
    double *map = CM_OUTPUT(study, name, grid.bins[0], grid.bins[1]);
    cm_output_extent(study);
    CM_TRY(cm_study_check(study));
    for (size_t i = 0; i < study->walk->frames; i++)
        if (bins[i] != CM_NO_GROUP) {
            map[bins[i]] += values[i];
            counts[bins[i]]++;
        }
    for (size_t bin = 0; bin < grid.count; bin++)
        map[bin] = counts[bin] > 0 ? map[bin] / counts[bin] : NAN;
    return COGMAP_OK;
}

// Each part of the frames has totals of its own, so no sum depends on the number of threads.
typedef struct {
    cm_isa isa;
    const cm_walk *walk;
    size_t groupings, parts;
    cm_totals *totals[MOST_PARTS];
} total_job;

static void total_part(void *shared, size_t part, size_t worker)
{
    (void)worker;
    const total_job *job = shared;
    const cm_range share = cm_share(job->walk->frames, part, job->parts);
    cm_sum_groups_kernel *sum_groups = cm_dispatch(job->isa, cm_sum_groups);
    for (size_t first = share.begin; first < share.end; first += FRAMES_AT_ONCE) {
        const cm_range frames = {first, CM_MIN(first + FRAMES_AT_ONCE, share.end)};
        for (size_t grouping = 0; grouping < job->groupings; grouping++) {
            const cm_totals *totals = &job->totals[part][grouping];
            sum_groups(job->walk, totals->groups, frames, totals->sums, totals->squares);
            for (size_t i = frames.begin; i < frames.end; i++)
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
    total_job job = {study->context->isa, walk, count, MOST_PARTS, {totals}};
    while (job.parts > 1 && walk->frames / job.parts < FRAMES_A_GROUP * totals->group_count)
        job.parts /= 2;
    for (size_t part = 0; part < job.parts; part++) {
        if (part > 0)
            job.totals[part] = cm_arena_copy(study->scratch, totals, count, sizeof *totals);
        for (size_t i = 0; job.totals[part] && i < count; i++)
            allocate_totals(study->scratch, walk->stride, &job.totals[part][i]);
    }
    CM_TRY(cm_study_check(study));
    cm_parallel_for(study->context, job.parts, total_part, &job);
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
