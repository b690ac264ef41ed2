#include "analysis/grid.h"

enum {
    USUAL_BINS = 32,
    FRAMES_AT_ONCE = 16 // which stay in cache from one grouping to the next
};

cm_grid cm_map_grid(const cm_study *study)
{
    const cm_space *space = study->space;
    const cm_list *given = &study->params->bins;
    const double longest = fmax(cm_space_side(space, 0), cm_space_side(space, 1));
    cm_grid grid;
    for (size_t axis = 0; axis < 2; axis++) {
        const double square = fmax(1, round(USUAL_BINS * cm_space_side(space, axis) / longest));
        grid.bins[axis] = (size_t)(given->count ? given->values[axis % given->count] : square);
        grid.low[axis] = space->extent[axis][0];
        grid.high[axis] = space->extent[axis][1];
    }
    grid.count = grid.bins[0] * grid.bins[1];
    return grid;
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

uint32_t *cm_grid_locate(const cm_study *study, const cm_grid *grid, const cm_walk *walk)
{
    uint32_t *bins = CM_NEW(study->scratch, uint32_t, walk->frames);
    const double width = (grid->high[0] - grid->low[0]) / (double)grid->bins[0];
    const double height = (grid->high[1] - grid->low[1]) / (double)grid->bins[1];
    for (size_t i = 0; bins && i < walk->frames; i++) {
        const double *position = walk->positions[i];
        const int64_t x =
            locate_on_axis(grid, 0, width, cm_space_wrap(study->space, 0, position[0]));
        const int64_t y =
            locate_on_axis(grid, 1, height, cm_space_wrap(study->space, 1, position[1]));
        bins[i] = x < 0 || y < 0 ? CM_NO_GROUP : (uint32_t)(x * (int64_t)grid->bins[1] + y);
    }
    return bins;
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

typedef struct {
    cm_isa isa;
    const cm_walk *walk;
    const cm_totals *totals;
    size_t count, parts;
} total_job;

// Threads split the units, so each sum is made in one order however many there are.
static void total_units(void *shared, size_t part, size_t worker)
{
    (void)worker;
    const total_job *job = shared;
    const cm_walk *walk = job->walk;
    cm_sum_groups_kernel *sum_groups = CM_DISPATCH(job->isa, cm_sum_groups);
    const cm_range share = cm_share(walk->stride / CM_PADDING, part, job->parts);
    const cm_range units = {share.begin * CM_PADDING, share.end * CM_PADDING};
    for (size_t first = 0; first < walk->frames; first += FRAMES_AT_ONCE) {
        const cm_range frames = {first, CM_MIN(first + FRAMES_AT_ONCE, walk->frames)};
        for (const cm_totals *each = job->totals; each < job->totals + job->count; each++)
            sum_groups(walk, each->groups, frames, units, each->sums, each->squares);
    }
}

static cogmap_status count_groups(const cm_study *study, const cm_walk *walk, cm_totals *totals)
{
    totals->stride = walk->stride;
    totals->counts = CM_NEW(study->scratch, double, totals->group_count);
    totals->sums = CM_NEW(study->scratch, double, cm_times(totals->group_count, walk->stride));
    CM_TRY(cm_study_check(study));
    size_t frames = 0;
    for (size_t i = 0; i < walk->frames; i++)
        if (totals->groups[i] != CM_NO_GROUP) {
            totals->counts[totals->groups[i]]++;
            frames++;
        }
    totals->frames = (double)frames;
    return COGMAP_OK;
}

cogmap_status cm_total_groups(const cm_study *study, const cm_walk *walk, cm_totals *totals,
                              size_t count)
{
    for (size_t i = 0; i < count; i++)
        CM_TRY(count_groups(study, walk, &totals[i]));
    total_job job = {study->context->isa, walk, totals, count,
                     CM_MIN(study->context->threads, walk->stride / CM_PADDING)};
    cm_parallel_for(study->context, job.parts, total_units, &job);
    return COGMAP_OK;
}

cogmap_status cm_total_bins(const cm_study *study, const cm_grid *grid, const cm_walk *walk,
                            cm_totals *totals)
{
    *totals = (cm_totals){.groups = cm_grid_locate(study, grid, walk), .group_count = grid->count};
    return cm_total_groups(study, walk, totals, 1);
}
