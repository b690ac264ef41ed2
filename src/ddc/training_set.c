#include "ddc/training_set.h"

#include "ddc/belief.h"

#define MEAN_GAP 3.0 // steps

enum {
    FEWEST_STEPS = 100,
    FEWEST_WINDOWS = 4,
    HELD_OUT_PART = 10 // one window in this many
};

static size_t reach_of(const cm_ddc_params *params)
{
    return (size_t)CM_MAX(params->lags, params->ahead);
}

size_t cm_window_length(const cm_ddc_params *params, size_t total_steps)
{
    const size_t wanted = CM_MIN((size_t)params->window, total_steps / HELD_OUT_PART);
    return CM_MAX(wanted, 2 * reach_of(params) + 2);
}

// Counts the windows, and lists them if there is a list. A sequence that the lags span is left out.
static size_t cut(const cm_sequences *sequences, size_t reach, size_t window, cm_range *windows,
                  size_t *steps)
{
    size_t count = 0;
    *steps = 0;
    for (size_t i = 0; i < sequences->count; i++) {
        const size_t length = cm_sequence_length(sequences, i), first = i * sequences->steps;
        const size_t parts = length > reach ? cm_divide_up(length, window) : 0;
        for (size_t part = 0; windows && part < parts; part++) {
            const cm_range share = cm_share(length, part, parts);
            windows[count + part] = (cm_range){first + share.begin, first + share.end};
        }
        count += parts;
        *steps += parts ? length : 0;
    }
    return count;
}

// Choose windows at random. `sources` receives their places in the caller's arrays.
static cogmap_status choose_windows(const cogmap_ddc *ddc, const cm_sequences *sequences,
                                    cm_arena *arena, cm_training_set *set, cm_range **sources,
                                    cogmap_error *error)
{
    const size_t reach = reach_of(&ddc->params);
    size_t steps;
    cut(sequences, reach, SIZE_MAX, NULL, &steps);
    const size_t window = cm_window_length(&ddc->params, steps);
    const size_t count = cut(sequences, reach, window, NULL, &steps);
    if (steps < FEWEST_STEPS || count < FEWEST_WINDOWS)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "too little training data: %zu steps lie in sequences longer than the %zu "
                       "lags, and fitting needs at least %zu, or thousands to do well",
                       steps, reach, CM_MAX(FEWEST_STEPS, FEWEST_WINDOWS * window));
    cm_range *all = CM_NEW(arena, cm_range, count);
    size_t *order = CM_NEW(arena, size_t, count);
    *sources = CM_NEW(arena, cm_range, count);
    set->windows = CM_NEW(arena, cm_range, count);
    CM_TRY(cm_arena_check(arena, error));
    cut(sequences, reach, window, all, &steps);
    cm_random random = cm_random_seeded(ddc->seed, "windows", 0);
    cm_random_permutation(&random, order, count);

    const size_t wanted = (size_t)ddc->params.samples;
    size_t used = 0;
    for (steps = 0; used < count && (used < FEWEST_WINDOWS || steps < wanted); used++) {
        const cm_range source = (*sources)[used] = all[order[used]];
        set->windows[used] = (cm_range){steps, steps + source.end - source.begin};
        steps = set->windows[used].end;
    }
    set->learned = (cm_range){0, used - cm_divide_up(used, HELD_OUT_PART)};
    set->held_out = (cm_range){set->learned.end, used};
    return COGMAP_OK;
}

// One of the caller's arrays, and where its columns go.
typedef struct {
    const double *array;
    size_t size, first;
    cm_scaling *scaling;
    float *standardized;
} part;

// Returns whether any column varies. Sums are taken about the first value, so that coordinates far
// from 0 keep their detail.
static bool measure(part from, const cm_range *sources, size_t count)
{
    const cm_scaling *scaling = from.scaling;
    double *mean = scaling->mean + from.first, *deviation = scaling->deviation + from.first;
    double *low = scaling->low + from.first, *high = scaling->high + from.first, rows = 0;
    const double *origin = NULL;
    for (size_t window = 0; from.array && from.size && window < count; window++)
        for (size_t step = sources[window].begin; step < sources[window].end; step++) {
            const double *row = from.array + step * from.size;
            if (isnan(row[0]))
                continue;
            origin = origin ? origin : row;
            rows++;
            for (size_t i = 0; i < from.size; i++) {
                const double value = row[i] - origin[i];
                mean[i] += value;
                deviation[i] += value * value;
                low[i] = CM_MIN(low[i], value);
                high[i] = CM_MAX(high[i], value);
            }
        }
    bool varies = false;
    for (size_t i = 0; origin && i < from.size; i++) {
        const double centre = mean[i] / rows, variance = deviation[i] / rows - centre * centre;
        varies |= variance > 0;
        mean[i] = origin[i] + centre;
        deviation[i] = variance > 0 ? sqrt(variance) : 1;
        low[i] = (low[i] - centre) / deviation[i];
        high[i] = (high[i] - centre) / deviation[i];
    }
    return varies;
}

static void copy_standardized(part from, const cm_range *sources, size_t count)
{
    float *to = from.standardized;
    for (size_t window = 0; from.array && from.size && window < count; window++)
        for (size_t step = sources[window].begin; step < sources[window].end; step++) {
            const double *row = from.array + step * from.size;
            if (!isnan(row[0]))
                cm_standardize(from.scaling, from.first, row, from.size, to);
            to += from.scaling->size;
        }
}

cogmap_status cm_training_set_create(cogmap_ddc *ddc, const cm_sequences *sequences,
                                     cm_arena *arena, cm_training_set *set, cogmap_error *error)
{
    cm_range *sources;
    CM_TRY(choose_windows(ddc, sequences, arena, set, &sources, error));
    const size_t count = set->held_out.end, steps = set->windows[count - 1].end;
    set->targets = CM_NEW(arena, float, cm_times(steps, ddc->targets.size));
    set->inputs = CM_NEW(arena, float, cm_times(steps, ddc->inputs.size));
    set->is_seen = CM_NEW(arena, bool, steps);
    CM_TRY(cm_arena_check(arena, error));

    const cm_step_sizes sizes = ddc->sizes;
    const part parts[] = {
        {sequences->states, sizes.state, 0, &ddc->targets, set->targets},
        {sequences->observations, sizes.observation, 0, &ddc->inputs, set->inputs},
        {sequences->functions, sizes.function, sizes.state, &ddc->targets, set->targets},
        {sequences->controls, sizes.control, sizes.observation, &ddc->inputs, set->inputs},
    };
    for (size_t i = 0; i < CM_COUNT(parts); i++) {
        if (!measure(parts[i], sources, set->learned.end) && i < 2)
            return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                           "the training %s, so there is nothing to learn",
                           i == 0 ? "states are constant" : "observations are constant or missing");
        copy_standardized(parts[i], sources, count);
    }
    bool *is_seen = set->is_seen;
    for (size_t window = 0; window < count; window++)
        for (size_t step = sources[window].begin; step < sources[window].end; step++)
            *is_seen++ = cm_observation_of(sequences, step) != NULL;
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

bool cm_is_withheld(double share, bool was_withheld, cm_random *random)
{
    const double ends = fmin(1 / MEAN_GAP, 1 - share), begins = ends * share / (1 - share);
    return cm_random_uniform(random) < (was_withheld ? 1 - ends : begins);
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

static cogmap_status replay_part(void *data, size_t index, size_t parts, cogmap_error *error)
{
    const replaying *job = data;
    const cm_range windows = job->replay->windows;
    const cm_range share = cm_share(windows.end - windows.begin, index, parts);
    CM_SCRATCH(arena);
    cm_workspace work = cm_workspace_create(job->ddc, arena);
    CM_TRY(cm_arena_check(arena, error));
    for (size_t i = share.begin; i < share.end; i++)
        CM_TRY(replay_window(job, windows.begin + i, &work, error));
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
    return cm_run_parts(ddc->context, ddc->context->threads, replay_part, &job, error);
}
