#include "ddc/split.h"

#define MEAN_GAP 3.0 // steps
#define USUAL_SCALE 1.5
#define WRAP_TOLERANCE 0.7 // radians

enum {
    FEWEST_STEPS = 100,
    FEWEST_WINDOWS = 4,
    HELD_OUT_PART = 10, // one window in this many
    SCARCE_HELD_OUT_PART = 4,
    SCARCE_STEPS = 50000,
    LONGEST_WINDOW = 2000,
    FEWEST_LONG_WINDOWS = 40,
    CLUSTERED_POINTS = 2000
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

// Sums over one column. They are taken about its first value, so that coordinates far from 0 keep
// their detail.
typedef struct {
    double count, origin, sum, squares, low, high, cosines, sines;
} column;

static void add_value(column *c, double value, bool is_angle)
{
    c->origin = c->count++ > 0 ? c->origin : value;
    if (is_angle) {
        c->cosines += cos(value);
        c->sines += sin(value);
    }
    value -= c->origin;
    c->sum += value;
    c->squares += value * value;
    c->low = CM_MIN(c->low, value);
    c->high = CM_MAX(c->high, value);
}

// Returns whether the column varies.
static bool set_scaling(const cm_scaling *scaling, size_t i, column c)
{
    const double centre = c.sum / fmax(c.count, 1),
                 variance = c.squares / fmax(c.count, 1) - centre * centre;
    const bool is_angle = scaling->is_angle[i];
    scaling->mean[i] = is_angle ? atan2(c.sines, c.cosines) : c.origin + centre;
    scaling->deviation[i] = variance > 0 && !is_angle ? sqrt(variance) : 1;
    scaling->low[i] = is_angle ? -CM_PI : (c.low - centre) / scaling->deviation[i];
    scaling->high[i] = is_angle ? CM_PI : (c.high - centre) / scaling->deviation[i];
    return variance > 0;
}

// A sensor that rests at its least value, as a count does, may well go on to twice its greatest.
static void set_usual_inputs(const cogmap_ddc *ddc)
{
    const cm_scaling *inputs = &ddc->inputs;
    for (size_t i = 0; i < inputs->size; i++) {
        const double low = inputs->low[i], high = inputs->high[i];
        ddc->usual_inputs[2 * i] = cm_bounded(inputs, i, -INFINITY);
        ddc->usual_inputs[2 * i + 1] = low == high       ? INFINITY
                                       : high > -3 * low ? 4 * high
                                                         : cm_bounded(inputs, i, INFINITY);
    }
}

cogmap_status cm_measure_scalings(cogmap_ddc *ddc, const cm_split *split, cogmap_error *error)
{
    const cm_step_sizes sizes = ddc->sizes;
    const struct {
        const double *array;
        size_t size, first;
        const cm_scaling *scaling;
        const char *complaint;
    } parts[] = {
        {split->sequences->states, sizes.state, 0, &ddc->targets, "states are constant or missing"},
        {split->sequences->observations, sizes.observation, 0, &ddc->inputs,
         "observations are constant or missing"},
        {split->sequences->functions, sizes.function, sizes.state, &ddc->targets, NULL},
        {split->sequences->controls, sizes.control, sizes.observation, &ddc->inputs, NULL},
    };
    CM_SCRATCH(arena);
    for (size_t p = 0; p < CM_COUNT(parts); p++) {
        const size_t size = parts[p].size;
        const bool *is_angle = parts[p].scaling->is_angle + parts[p].first;
        column *columns = CM_NEW(arena, column, size);
        CM_TRY(cm_arena_check(arena, error));
        for (const cm_range *w = split->windows; size && w < split->windows + split->learned.end;
             w++)
            for (const double *row = parts[p].array + w->begin * size;
                 row < parts[p].array + w->end * size; row += size)
                for (size_t i = 0; i < size; i++)
                    if (!isnan(row[i]))
                        add_value(&columns[i], row[i], is_angle[i]);
        bool varies = false;
        for (size_t i = 0; i < size; i++)
            varies |= set_scaling(parts[p].scaling, parts[p].first + i, columns[i]);
        if (!varies && parts[p].complaint)
            return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                           "the training %s, so there is nothing to learn", parts[p].complaint);
    }
    set_usual_inputs(ddc);
    return COGMAP_OK;
}

static void standardize(const cm_scaling *scaling, size_t first, const double *array, size_t step,
                        size_t size, double *row)
{
    for (size_t i = 0; i < size; i++)
        row[first + i] = cm_standardize(scaling, first + i, array[step * size + i]);
}

void cm_standardize_targets(const cogmap_ddc *ddc, const cm_sequences *sequences, size_t step,
                            double *targets)
{
    standardize(&ddc->targets, 0, sequences->states, step, ddc->sizes.state, targets);
    standardize(&ddc->targets, ddc->sizes.state, sequences->functions, step, ddc->sizes.function,
                targets);
}

void cm_standardize_inputs(const cogmap_ddc *ddc, const cm_sequences *sequences, size_t step,
                           double *inputs)
{
    standardize(&ddc->inputs, 0, sequences->observations, step, ddc->sizes.observation, inputs);
    standardize(&ddc->inputs, ddc->sizes.observation, sequences->controls, step, ddc->sizes.control,
                inputs);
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
            const size_t row = rows->count++;
            rows->steps[row] = step;
            rows->history[row] = history++;
            cm_standardize_targets(ddc, split->sequences, step,
                                   rows->targets + row * ddc->targets.size);
            cm_standardize_inputs(ddc, split->sequences, step,
                                  rows->inputs + row * ddc->inputs.size);
        }
    return COGMAP_OK;
}

cm_points cm_spread_rows(const double *values, size_t count, size_t stride, size_t size,
                         size_t most, cm_arena *arena)
{
    const size_t period = (count / most) | 1, rows = cm_divide_up(count, period);
    float *points = CM_NEW(arena, float, (rows * size));
    for (size_t at = 0; points && at < rows * size; at++)
        points[at] = (float)values[at / size * period * stride + at % size];
    return (cm_points){points, rows, size};
}

cogmap_status cm_place_gamma_on(cogmap_ddc *ddc, const cm_rows *rows, cogmap_error *error)
{
    CM_SCRATCH(arena);
    const cm_points states = cm_spread_rows(rows->targets, rows->count, ddc->targets.size,
                                            ddc->sizes.state, CLUSTERED_POINTS, arena);
    CM_TRY(cm_arena_check(arena, error));
    return cm_features_place(&ddc->code.gamma, states,
                             ddc->params.state_scale > 0 ? ddc->params.state_scale : USUAL_SCALE,
                             false, cm_random_seeded(ddc->seed, "gamma", 0), error);
}

bool cm_is_withheld(double share, bool was_withheld, cm_random *random)
{
    const double ends = fmin(1 / MEAN_GAP, 1 - share), begins = ends * share / (1 - share);
    return cm_random_uniform(random) < (was_withheld ? 1 - ends : begins);
}

cm_list cm_find_wrapping_sensors(const cm_split *split)
{
    const size_t m = split->sequences->sizes.observation;
    cm_list found = {0};
    for (size_t i = 0; i < m && found.count < CM_LIST_CAPACITY; i++) {
        const double *values = split->sequences->observations + i;
        double low = INFINITY, high = -INFINITY;
        size_t wraps = 0, leaps = 0;
        for (const cm_range *w = split->windows; w < split->windows + split->learned.end; w++)
            for (size_t step = w->begin + 1; step < w->end; step++) {
                const double value = values[step * m], jump = fabs(value - values[(step - 1) * m]);
                low = value < low ? value : low;
                high = value > high ? value : high;
                wraps += jump > 2 * CM_PI - WRAP_TOLERANCE;
                leaps += jump > CM_PI;
            }
        if (wraps >= 2 && 2 * wraps > leaps && high - low < 2 * CM_PI + WRAP_TOLERANCE &&
            fmax(-low, high) < 2 * CM_PI + WRAP_TOLERANCE)
            found.values[found.count++] = (double)i;
    }
    return found;
}
