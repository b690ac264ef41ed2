// The border score of Solstad and others (2008): (c - d) / (c + d), where c is the most of any one
// wall that a field lines, and d is the fields' mean distance from the walls, weighted by rate.
#include "analysis/cell_scores.h"
#include "analysis/firing_fields.h"

enum {
    WALLS = 4
};

// A wall is the first bin of each row that begins within this share of the arena's side. So a round
// arena has four walls too, each a good quarter of its rim.
static const double wall_depth = 0.2;

typedef struct {
    const cm_cell_maps *maps;
    uint8_t *walls; // a bit for each that a bin lines
    double wall_lengths[WALLS];
    float *distances; // to the nearest wall, in halves of the shorter side
    cm_field_finder *finders;
    double *scores;
} border_job;

// Walk each row in from one side. As in opexebo, the bin at the wall is a whole bin away from it.
static void trace_wall(border_job *job, size_t wall, double unit_length)
{
    const cm_cell_maps *maps = job->maps;
    const size_t axis = wall / 2, steps[] = {maps->grid.bins[1], 1};
    const cm_range along = maps->box[axis], rows = maps->box[!axis];
    const size_t length = along.end - along.begin;
    for (size_t row = rows.begin; row < rows.end; row++)
        for (size_t depth = 0, inside = 0; depth < length; depth++) {
            const size_t place = wall % 2 ? along.end - 1 - depth : along.begin + depth;
            const size_t bin = place * steps[axis] + row * steps[!axis];
            if (inside == 0 && !cm_is_inside(maps, bin))
                continue;
            if (inside++ == 0 && (double)depth <= wall_depth * (double)length) {
                job->walls[bin] |= (uint8_t)(1U << wall);
                job->wall_lengths[wall]++;
            }
            const float distance =
                (float)((double)inside * cm_bin_width(&maps->grid, axis) / unit_length);
            job->distances[bin] = wall ? fminf(job->distances[bin], distance) : distance;
        }
}

static double border_score(const border_job *job, const float *map, cm_field_finder *finder)
{
    cm_find_fields(job->maps, map, finder);
    double coverage = 0, rates = 0, distance = 0;
    for (size_t field = 0; field < finder->count; field++) {
        const cm_range members = finder->fields[field].members;
        unsigned lined[WALLS] = {0};
        for (size_t i = members.begin; i < members.end; i++) {
            const size_t bin = finder->bins[i];
            rates += map[bin * CM_PADDING];
            distance += map[bin * CM_PADDING] * job->distances[bin];
            for (size_t wall = 0; wall < WALLS; wall++)
                lined[wall] += job->walls[bin] >> wall & 1;
        }
        for (size_t wall = 0; wall < WALLS; wall++)
            coverage = fmax(coverage, lined[wall] / job->wall_lengths[wall]);
    }
    return rates > 0 ? (coverage - distance / rates) / (coverage + distance / rates) : -1;
}

static void score_unit(void *shared, size_t unit, size_t worker)
{
    const border_job *job = shared;
    job->scores[unit] = border_score(job, cm_cell_map(job->maps, unit), &job->finders[worker]);
}

static void score_shuffled(const void *shared, const cm_shuffled_sums *sums, size_t worker,
                           float scores[CM_PADDING])
{
    const border_job *job = shared;
    const float *maps = cm_shuffled_maps(job->maps, sums, worker);
    for (size_t i = 0; i < CM_PADDING; i++)
        scores[i] = (float)border_score(job, maps + i, &job->finders[worker]);
}

cogmap_status cm_score_borders(const cm_cell_maps *maps, double **scores, cm_null *null)
{
    const cm_study *study = maps->study;
    border_job job = {.maps = maps,
                      .walls = CM_NEW(study->scratch, uint8_t, maps->grid.count),
                      .distances = CM_NEW(study->scratch, float, maps->grid.count),
                      .finders = cm_field_finders(maps),
                      .scores = *scores = CM_NEW(study->scratch, double, maps->rates.units)};
    CM_TRY(cm_study_check(study));
    for (size_t wall = 0; wall < WALLS; wall++)
        trace_wall(&job, wall, cm_shorter_side(maps) / 2);
    cm_parallel_for(study->context, maps->rates.units, score_unit, &job);
    if (!null)
        return COGMAP_OK;
    CM_TRY(cm_shuffle_test(study, &maps->rates, &maps->totals,
                           (cm_statistic){score_shuffled, &job, .stops_early = true}, null));
    cm_output_values(study, "border_scores", job.scores, maps->rates.units);
    cm_output_null(study, "border", null);
    return COGMAP_OK;
}
