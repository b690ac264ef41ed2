#include "ddc/split.h"

#define MEAN_GAP 3.0 // steps

enum {
    FEWEST_STEPS = 100,
    FEWEST_WINDOWS = 4,
    HELD_OUT_PART = 10, // one window in this many
    SCARCE_HELD_OUT_PART = 4,
    SCARCE_STEPS = 50000,
    LONGEST_WINDOW = 2000,
    FEWEST_LONG_WINDOWS = 40
};

static size_t reach_of(const cm_ddc_params *params)
{
    return (size_t)CM_MAX(params->lags, params->ahead);
}

size_t cm_chain_length(const cm_ddc_params *params, size_t total_steps)
{
    const size_t wanted = CM_MIN((size_t)params->window, total_steps / HELD_OUT_PART);
    return CM_MAX(wanted, 2 * reach_of(params) + 2);
}

// Counts the windows and their known steps, and lists them if there is a list. A window is left out
// if the lags span what is known of it.
static size_t cut(const cm_sequences *sequences, size_t reach, size_t length, cm_range *windows,
                  size_t *steps)
{
    size_t count = 0;
    *steps = 0;
    for (size_t i = 0; i < sequences->count; i++) {
        const size_t whole = cm_sequence_length(sequences, i), first = i * sequences->steps;
        const size_t parts = cm_divide_up(whole, length);
        for (size_t part = 0; part < parts; part++) {
            const cm_range share = cm_share(whole, part, parts);
            size_t known = 0;
            for (size_t t = share.begin; t < share.end; t++)
                known += cm_is_known(sequences, first + t);
            if (known <= reach)
                continue;
            if (windows)
                windows[count] = (cm_range){first + share.begin, first + share.end};
            count++;
            *steps += known;
        }
    }
    return count;
}

cogmap_status cm_split_create(const cm_ddc_params *params, uint64_t seed, bool is_long,
                              const cm_sequences *sequences, cm_arena *arena, cm_split *split,
                              cogmap_error *error)
{
    const size_t reach = reach_of(params), wanted = (size_t)params->samples;
    size_t steps;
    cut(sequences, reach, SIZE_MAX, NULL, &steps);
    const size_t chain = cm_chain_length(params, steps);
    const size_t longest = CM_MIN(CM_MIN(steps, wanted) / FEWEST_LONG_WINDOWS, LONGEST_WINDOW);
    const size_t length = is_long ? CM_MAX(chain, longest) : chain;
    const size_t count = cut(sequences, reach, length, NULL, &steps);
    if (steps < FEWEST_STEPS || count < FEWEST_WINDOWS)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "too little training data: %zu steps lie in sequences longer than the %zu "
                       "lags, and fitting needs at least %zu, or thousands to do well",
                       steps, reach, CM_MAX(FEWEST_STEPS, FEWEST_WINDOWS * length));
    cm_range *all = CM_NEW(arena, cm_range, count);
    size_t *order = CM_NEW(arena, size_t, count), used = 0;
    *split = (cm_split){sequences, CM_NEW(arena, cm_range, count), .chain_length = chain};
    CM_TRY(cm_arena_check(arena, error));
    cut(sequences, reach, length, all, &steps);
    cm_random random = cm_random_seeded(is_long ? 0 : seed, "windows", 0);
    cm_random_permutation(&random, order, count);
    for (; used < count && (used < FEWEST_WINDOWS || split->steps < wanted); used++) {
        split->windows[used] = all[order[used]];
        split->steps += split->windows[used].end - split->windows[used].begin;
    }
    split->is_scarce = is_long && split->steps < SCARCE_STEPS;
    const size_t held_out =
        cm_divide_up(used, split->is_scarce ? SCARCE_HELD_OUT_PART : HELD_OUT_PART);
    split->learned = (cm_range){0, used - held_out};
    split->held_out = (cm_range){split->learned.end, used};
    return COGMAP_OK;
}

bool cm_is_withheld(double share, bool was_withheld, cm_random *random)
{
    const double ends = fmin(1 / MEAN_GAP, 1 - share), begins = ends * share / (1 - share);
    return cm_random_uniform(random) < (was_withheld ? 1 - ends : begins);
}
