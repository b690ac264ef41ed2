#include "analysis/grid.h"

enum {
    USUAL_BINS = 32,
    PARTS = 8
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
    const cm_range frames = cm_share(job->walk->frames, part, PARTS);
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
        cm_parallel_for(study->context, PARTS, locate_part, &job);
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
