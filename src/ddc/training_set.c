#include "ddc/training_set.h"

#include "ddc/belief.h"

// Copy a stretch of known steps, as windows. An observation that lacks a sensor counts as missing.
static void add_stretch(const cogmap_ddc *ddc, const cm_split *split, cm_range stretch, double *row,
                        cm_training_set *set)
{
    const size_t length = stretch.end - stretch.begin,
                 parts = cm_divide_up(length, split->chain_length);
    const size_t first = set->held_out.end ? set->windows[set->held_out.end - 1].end : 0;
    if (length <= (size_t)CM_MAX(ddc->params.lags, ddc->params.ahead))
        return;
    for (size_t part = 0; part < parts; part++) {
        const cm_range share = cm_share(length, part, parts);
        set->windows[set->held_out.end++] = (cm_range){first + share.begin, first + share.end};
    }
    for (size_t step = stretch.begin, at = first; step < stretch.end; step++, at++) {
        cm_standardize_targets(ddc, split->sequences, step, row);
        for (size_t i = 0; i < ddc->targets.size; i++)
            set->targets[at * ddc->targets.size + i] = (float)cm_bounded(&ddc->targets, i, row[i]);
        cm_standardize_inputs(ddc, split->sequences, step, row);
        set->is_seen[at] = true;
        for (size_t i = 0; i < ddc->inputs.size; i++) {
            set->inputs[at * ddc->inputs.size + i] = (float)cm_bounded(&ddc->inputs, i, row[i]);
            set->is_seen[at] &= !isnan(row[i]);
        }
    }
}

cogmap_status cm_training_set_create(const cogmap_ddc *ddc, const cm_split *split, cm_arena *arena,
                                     cm_training_set *set, cogmap_error *error)
{
    *set = (cm_training_set){
        .windows = CM_NEW(arena, cm_range, split->steps),
        .targets = CM_NEW(arena, float, cm_times(split->steps, ddc->targets.size)),
        .inputs = CM_NEW(arena, float, cm_times(split->steps, ddc->inputs.size)),
        .is_seen = CM_NEW(arena, bool, split->steps)};
    double *row = CM_NEW(arena, double, CM_MAX(ddc->targets.size, ddc->inputs.size));
    CM_TRY(cm_arena_check(arena, error));
    for (size_t i = 0; i < split->held_out.end; i++) {
        const cm_range window = split->windows[i];
        for (size_t begin = window.begin, end = begin; end <= window.end; end++)
            if (end == window.end || !cm_is_known(split->sequences, end)) {
                add_stretch(ddc, split, (cm_range){begin, end}, row, set);
                begin = end + 1;
            }
        set->learned.end = i < split->learned.end ? set->held_out.end : set->learned.end;
        set->held_out.begin = i < split->held_out.begin ? set->held_out.end : set->held_out.begin;
    }
    size_t seen = 0;
    for (size_t step = 0; set->learned.end && step < cm_steps_in(set, set->learned).end; step++)
        seen += set->is_seen[step];
    if (seen < 2 || set->held_out.begin == set->held_out.end)
        return CM_FAIL(
            error, COGMAP_ERROR_ARGUMENT,
            "too little training data: this update learns only from whole observations, in "
            "runs of known states that are longer than the lags");
    return COGMAP_OK;
}

cm_range cm_first_windows(const cm_training_set *set, cm_range windows, size_t steps)
{
    const size_t enough = set->windows[windows.begin].begin + steps;
    size_t end = windows.begin + 1;
    while (end < windows.end && set->windows[end - 1].end < enough)
        end++;
    return (cm_range){windows.begin, end};
}

typedef struct {
    const cogmap_ddc *ddc;
    const cm_training_set *set;
    const cm_replay *replay;
    double gaps;
} replaying;

static cogmap_status replay_window(const replaying *job, size_t index, cm_workspace *work,
                                   cogmap_error *error)
{
    const cogmap_ddc *ddc = job->ddc;
    const cm_training_set *set = job->set;
    cm_random random = cm_random_seeded(ddc->seed, "replay", index);
    const float *previous = ddc->code.prior;
    bool is_withheld = false;
    for (size_t step = set->windows[index].begin; step < set->windows[index].end; step++) {
        float *next = cm_replay_at(job->replay, step);
        is_withheld = cm_is_withheld(job->gaps, is_withheld, &random);
        CM_TRY(cm_belief_advance(ddc, previous, set->inputs + step * ddc->inputs.size,
                                 set->is_seen[step] && !is_withheld, &random, work, next, error));
        previous = next;
    }
    return cm_check_cancelled(ddc->context, error);
}

static cogmap_status replay_part(void *data, cm_range share, cogmap_error *error)
{
    const replaying *job = data;
    CM_SCRATCH(arena);
    cm_workspace work = cm_workspace_create(job->ddc, arena);
    CM_TRY(cm_arena_check(arena, error));
    for (size_t i = share.begin; i < share.end; i++)
        CM_TRY(replay_window(job, job->replay->windows.begin + i, &work, error));
    return COGMAP_OK;
}

cogmap_status cm_replay_create(const cogmap_ddc *ddc, const cm_training_set *set, cm_range windows,
                               double gaps, cm_arena *arena, cm_replay *replay, cogmap_error *error)
{
    const cm_range steps = cm_steps_in(set, windows);
    *replay =
        (cm_replay){windows, steps.begin, ddc->belief_width,
                    CM_NEW(arena, float, cm_times(steps.end - steps.begin, ddc->belief_width))};
    CM_TRY(cm_arena_check(arena, error));
    replaying job = {ddc, set, replay, gaps};
    return cm_run_shares(ddc->context, windows.end - windows.begin, replay_part, &job, error);
}
