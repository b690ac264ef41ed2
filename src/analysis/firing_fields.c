#include "analysis/firing_fields.h"

// Of the arena: 9 bins in 40 x 40.
static const double least_share = 9.0 / 1600;

cm_field_finder *cm_field_finders(const cm_cell_maps *maps)
{
    cm_arena *scratch = maps->study->scratch;
    const size_t threads = maps->study->context->threads, bins = maps->grid.count;
    cm_field_finder *finders = CM_NEW(scratch, cm_field_finder, threads);
    for (size_t i = 0; finders && i < threads; i++)
        finders[i] = (cm_field_finder){CM_NEW(scratch, bool, bins), CM_NEW(scratch, uint32_t, bins),
                                       .fields = CM_NEW(scratch, cm_firing_field, bins)};
    return finders;
}

static cm_firing_field flood(const cm_grid *grid, const float *map, size_t seed, size_t first,
                             const cm_field_finder *finder)
{
    cm_firing_field field = {{first, first + 1}, seed};
    finder->bins[first] = (uint32_t)seed;
    finder->is_free[seed] = false;
    for (size_t next = first; next < field.members.end; next++) {
        const size_t bin = finder->bins[next];
        size_t beside[4];
        if (map[bin * CM_PADDING] > map[field.peak * CM_PADDING])
            field.peak = bin;
        for (size_t i = cm_neighbours(grid, bin, beside); i-- > 0;)
            if (finder->is_free[beside[i]]) {
                finder->is_free[beside[i]] = false;
                finder->bins[field.members.end++] = (uint32_t)beside[i];
            }
    }
    return field;
}

static void insert_by_peak(const float *map, cm_firing_field field, cm_field_finder *finder)
{
    cm_firing_field *place = finder->fields + finder->count++;
    for (;
         place > finder->fields && map[place[-1].peak * CM_PADDING] < map[field.peak * CM_PADDING];
         place--)
        *place = place[-1];
    *place = field;
}

void cm_find_fields(const cm_cell_maps *maps, const float *map, cm_field_finder *finder)
{
    const size_t bins = maps->grid.count;
    const double fewest = least_share * (double)maps->inside - 1e-9;
    const float threshold = cm_map_peak(maps, map) * (float)maps->study->params->field_threshold;
    for (size_t bin = 0; bin < bins; bin++)
        finder->is_free[bin] = map[bin * CM_PADDING] > threshold;
    finder->count = 0;
    for (size_t bin = 0, used = 0; bin < bins; bin++) {
        if (!finder->is_free[bin])
            continue;
        const cm_firing_field field = flood(&maps->grid, map, bin, used, finder);
        if ((double)(field.members.end - used) >= fewest) {
            used = field.members.end;
            insert_by_peak(map, field, finder);
        }
    }
}

typedef struct {
    int64_t *units;
    double *peaks, *peak_rates, *areas;
} field_table;

static void add_row(const cm_cell_maps *maps, size_t unit, const cm_firing_field *field, size_t row,
                    const field_table *table)
{
    const cm_grid *grid = &maps->grid;
    const size_t place[] = {field->peak / grid->bins[1], field->peak % grid->bins[1]};
    table->units[row] = (int64_t)unit;
    table->peak_rates[row] = cm_cell_map(maps, unit)[field->peak * CM_PADDING];
    table->areas[row] = (double)(field->members.end - field->members.begin);
    for (size_t axis = 0; axis < 2; axis++) {
        const double width = cm_bin_width(grid, axis);
        table->peaks[2 * row + axis] = grid->low[axis] + ((double)place[axis] + 0.5) * width;
        table->areas[row] *= maps->study->space->is_flat[axis] ? 1 : width;
    }
}

cogmap_status cm_output_firing_fields(const cm_cell_maps *maps, double **coverage)
{
    const cm_study *study = maps->study;
    const size_t units = maps->rates.units;
    cm_field_finder *finder = cm_field_finders(maps);
    int64_t *counts = cm_result_array(study->result, "field_counts", COGMAP_INT64, CM_SHAPE(units));
    *coverage = CM_NEW(study->scratch, double, units);
    CM_TRY(cm_study_check(study));
    size_t rows = 0;
    for (size_t unit = 0; unit < units; unit++) {
        cm_find_fields(maps, cm_cell_map(maps, unit), finder);
        counts[unit] = (int64_t)finder->count;
        rows += finder->count;
    }
    const field_table table = {
        cm_result_array(study->result, "field_units", COGMAP_INT64, CM_SHAPE(rows)),
        CM_OUTPUT(study, "field_peaks", rows, 2), CM_OUTPUT(study, "field_peak_rates", rows),
        CM_OUTPUT(study, "field_areas", rows)};
    CM_TRY(cm_study_check(study));
    for (size_t unit = 0, row = 0; unit < units; unit++) {
        cm_find_fields(maps, cm_cell_map(maps, unit), finder);
        for (const cm_firing_field *field = finder->fields; field < finder->fields + finder->count;
             field++) {
            add_row(maps, unit, field, row++, &table);
            (*coverage)[unit] +=
                (double)(field->members.end - field->members.begin) / (double)maps->inside;
        }
    }
    return COGMAP_OK;
}
