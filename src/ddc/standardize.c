#include "ddc/standardize.h"

#define WRAP_TOLERANCE 0.7 // radians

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
