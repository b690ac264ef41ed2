#include "analysis/cell_maps.h"

#include <string.h>

#include "analysis/rates.h"

enum {
    USUAL_BINS = 40, // 2.5 cm in a box of 1 m
    MOST_BINS = 128,
    FEWEST_BINS = 8 // along each side of a plane
};

static const double usual_smoothing = 0.05; // of the longer side
static const double least_smoothing = 0.25; // bins, which changes a map only by filling its holes
static const double noisy_share = 0.2;      // of a unit's variance, that lies within bins
static const double open_share = 0.4;       // of an arena's box; a W maze has 0.3, and a square 0.7

static bool is_noisy(const cm_walk *rates, const cm_totals *totals)
{
    double shares = 0, units = 0;
    for (size_t unit = 0; unit < rates->units; unit++) {
        double sum = 0, between = 0;
        for (size_t bin = 0; bin < totals->group_count; bin++)
            if (totals->counts[bin] > 0) {
                const double mean = cm_group_mean(totals, bin, unit);
                sum += totals->counts[bin] * mean;
                between += totals->counts[bin] * mean * mean;
            }
        const double squares = totals->squares[unit], spread = squares - sum * sum / totals->frames;
        if (spread > 1e-9 * squares) {
            shares += (squares - between) / spread;
            units++;
        }
    }
    return shares > noisy_share * units;
}

// Values that hardly vary within a bin, as those of a finished map do not, are left as they are.
static double choose_smoothing(const cm_cell_maps *maps)
{
    const cm_study *study = maps->study;
    const double side = (double)CM_MAX(maps->grid.bins[0], maps->grid.bins[1]);
    if (study->config && cogmap_config_get(study->config, "analysis.smoothing")) {
        const cm_grid meant = cm_map_grid(study);
        return study->params->smoothing * side / (double)CM_MAX(meant.bins[0], meant.bins[1]);
    }
    return is_noisy(&maps->rates, &maps->totals) ? usual_smoothing * side : 0;
}

// An unvisited bin is a hole if half of the bins around it were visited.
static bool is_visited_or_hole(const cm_grid *grid, const double *counts, size_t x, size_t y)
{
    size_t around = 0, visited = 0;
    for (size_t i = x - (x > 0); i <= CM_MIN(x + 1, grid->bins[0] - 1); i++)
        for (size_t j = y - (y > 0); j <= CM_MIN(y + 1, grid->bins[1] - 1); j++) {
            around += i != x || j != y;
            visited += counts[i * grid->bins[1] + j] > 0;
        }
    return counts[x * grid->bins[1] + y] > 0 || 2 * visited >= around + (around < 8);
}

static void find_arena(cm_cell_maps *maps)
{
    const cm_grid *grid = &maps->grid;
    maps->box[0] = maps->box[1] = (cm_range){SIZE_MAX, 0};
    for (size_t bin = 0; bin < grid->count; bin++) {
        const size_t place[] = {bin / grid->bins[1], bin % grid->bins[1]};
        if (!is_visited_or_hole(grid, maps->totals.counts, place[0], place[1])) {
            maps->smoother.scales[bin] = 0;
            continue;
        }
        maps->inside++;
        for (size_t axis = 0; axis < 2; axis++)
            maps->box[axis] = (cm_range){CM_MIN(maps->box[axis].begin, place[axis]),
                                         CM_MAX(maps->box[axis].end, place[axis] + 1)};
    }
}

// Tracking strays into many bins beside a maze's arms, but seldom. So the bins that are in use are
// counted as the perplexity of the entries into them.
static bool is_open_field(const cm_cell_maps *maps, double *entries)
{
    const uint32_t *bins = maps->totals.groups;
    double total = 0, entropy = 0;
    for (size_t i = 0; i < maps->rates.frames; i++)
        if (bins[i] != CM_NO_GROUP && (i == 0 || bins[i] != bins[i - 1])) {
            entries[bins[i]]++;
            total++;
        }
    for (size_t bin = 0; bin < maps->grid.count; bin++)
        entropy -= entries[bin] > 0 ? entries[bin] / total * log(entries[bin] / total) : 0;
    const cm_range *box = maps->box;
    const size_t area = (box[0].end - box[0].begin) * (box[1].end - box[1].begin);
    return cm_is_planar(maps) && !maps->grid.wraps[0] && !maps->grid.wraps[1] &&
           exp(entropy) >= open_share * (double)area;
}

static void smooth_group(void *shared, size_t group, size_t worker)
{
    const cm_cell_maps *maps = shared;
    float *map = maps->maps + group * maps->smoother.size;
    for (size_t bin = 0; bin < maps->grid.count; bin++)
        for (size_t i = 0; i < CM_PADDING; i++)
            map[bin * CM_PADDING + i] =
                (float)maps->totals.sums[bin * maps->totals.stride + group * CM_PADDING + i];
    cm_smooth_sums(&maps->smoother, worker, map);
}

cogmap_status cm_cell_maps_create(const cm_study *study, const cm_walk *walk, cm_cell_maps *maps)
{
    const cm_grid grid = cm_grid_over_extent(study, USUAL_BINS, MOST_BINS);
    *maps = (cm_cell_maps){
        .study = study,
        .grid = grid,
        .totals = {cm_grid_locate(study, &grid, walk), grid.count, .wants_squares = true},
        .maps = CM_NEW(study->scratch, float, walk->stride *grid.count),
        .shuffled = CM_NEW(study->scratch, float, study->context->threads *grid.count *CM_PADDING)};
    double *entries = CM_NEW(study->scratch, double, grid.count);
    CM_TRY(cm_as_rates(study, walk, &maps->rates));
    CM_TRY(cm_total_groups(study, &maps->rates, &maps->totals, 1));
    CM_TRY(cm_check_visited(study, &maps->totals));
    maps->smoothing = choose_smoothing(maps);
    CM_TRY(cm_smoother_create(study, &grid, fmax(maps->smoothing, least_smoothing),
                              maps->totals.counts, &maps->smoother));
    find_arena(maps);
    maps->is_open_field = is_open_field(maps, entries);
    cm_parallel_for(study->context, walk->stride / CM_PADDING, smooth_group, maps);
    return COGMAP_OK;
}

const float *cm_shuffled_maps(const cm_cell_maps *maps, const cm_shuffled_sums *sums, size_t worker)
{
    const size_t size = maps->smoother.size;
    float *map = memset(maps->shuffled + worker * size, 0, size * sizeof *map);
    for (size_t i = 0; i < sums->count; i++)
        memcpy(map + (size_t)sums->groups[i] * CM_PADDING, sums->sums + i * CM_PADDING,
               CM_PADDING * sizeof *map);
    cm_smooth_sums(&maps->smoother, worker, map);
    return map;
}

double cm_shorter_side(const cm_cell_maps *maps)
{
    const cm_range *box = maps->box;
    return fmin(cm_bin_width(&maps->grid, 0) * (double)(box[0].end - box[0].begin),
                cm_bin_width(&maps->grid, 1) * (double)(box[1].end - box[1].begin));
}

bool cm_is_planar(const cm_cell_maps *maps)
{
    const double coarser = fmax(cm_bin_width(&maps->grid, 0), cm_bin_width(&maps->grid, 1));
    return cm_shorter_side(maps) >= (FEWEST_BINS - 0.5) * coarser;
}
