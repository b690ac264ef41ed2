#include "ddc/rows.h"

#define USUAL_SCALE 1.5

typedef struct {
    const cogmap_ddc *ddc;
    const cm_sequences *sequences;
    const cm_rows *rows;
} copying;

static cogmap_status standardize_rows(void *data, cm_range share, cogmap_error *error)
{
    const copying *job = data;
    const cogmap_ddc *ddc = job->ddc;
    const cm_rows *rows = job->rows;
    for (size_t row = share.begin; row < share.end; row++) {
        cm_standardize_targets(ddc, job->sequences, rows->steps[row],
                               rows->targets + row * ddc->targets.size);
        cm_standardize_inputs(ddc, job->sequences, rows->steps[row],
                              rows->inputs + row * ddc->inputs.size);
    }
    return cm_check_cancelled(ddc->context, error);
}

cogmap_status cm_rows_create(const cogmap_ddc *ddc, const cm_split *split, cm_arena *arena,
                             cm_rows *rows, cogmap_error *error)
{
    *rows = (cm_rows){0, CM_NEW(arena, size_t, split->steps), CM_NEW(arena, size_t, split->steps),
                      CM_NEW(arena, double, cm_times(split->steps, ddc->targets.size)),
                      CM_NEW(arena, double, cm_times(split->steps, ddc->inputs.size))};
    CM_TRY(cm_arena_check(arena, error));
    for (const cm_range *w = split->windows; w < split->windows + split->learned.end; w++)
        for (size_t step = w->begin, history = 0; step < w->end; step++) {
            if (!cm_is_known(split->sequences, step)) {
                history = 0;
                continue;
            }
            rows->steps[rows->count] = step;
            rows->history[rows->count++] = history++;
        }
    return cm_run_shares(ddc->context, rows->count, standardize_rows,
                         &(copying){ddc, split->sequences, rows}, error);
}

cm_points cm_spread_rows(const double *values, size_t count, size_t stride, size_t size,
                         size_t most, cm_arena *arena)
{
    const size_t period = cm_sampling_period(count, most), rows = cm_divide_up(count, period);
    float *points = CM_NEW(arena, float, (rows * size));
    for (size_t at = 0; points && at < rows * size; at++)
        points[at] = (float)values[at / size * period * stride + at % size];
    return (cm_points){points, rows, size};
}

cogmap_status cm_place_gamma_on(cogmap_ddc *ddc, const cm_rows *rows, cogmap_error *error)
{
    CM_SCRATCH(arena);
    const cm_points states = cm_spread_rows(rows->targets, rows->count, ddc->targets.size,
                                            ddc->sizes.state, CM_CLUSTERED_POINTS, arena);
    CM_TRY(cm_arena_check(arena, error));
    return cm_features_place(ddc->context, &ddc->code.gamma, states,
                             ddc->params.state_scale > 0 ? ddc->params.state_scale : USUAL_SCALE,
                             false, cm_random_seeded(ddc->seed, "gamma", 0), error);
}
