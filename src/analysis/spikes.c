// From spike times, and tracking on a clock of its own, to an analyzer of rates in bins of time.
#include <string.h>

#include "analysis/analyzer.h"
#include "analysis/time_bins.h"

enum {
    MOST_UNITS = 1 << 15,
    MOST_VALUES = 1 << 30,
    LEAST_OVERLAP = 500,   // one part in this many of the longer clock's span
    LONGEST_SILENCE = 1000 // mean intervals between spikes, at either end of a recording
};

typedef struct {
    double bin, sample_rate, offset;
} spike_params;

static const cm_option spike_rows[] = {
    CM_REAL_OPTION(spike_params, bin, 0.1, 0.001, 1000, "Seconds in which spikes are counted."),
    CM_REAL_OPTION(spike_params, sample_rate, 0, 0, 1e12,
                   "Ticks a second, if spike times are not in seconds: 1000 for milliseconds."),
    CM_REAL_OPTION(spike_params, offset, 0, -1e10, 1e10,
                   "Seconds to add to spike times, to put them on the tracking's clock."),
};
const cm_option_table cm_spike_options = CM_OPTION_TABLE("spikes", spike_rows);

typedef struct {
    int64_t id;
    size_t column;
} unit;

typedef struct {
    spike_params params;
    const double *times;
    const int64_t *ids; // NULL if all are of unit 0
    size_t count;
    unit *units; // by id
    size_t unit_count;
} spike_train;

static double seconds_of(const spike_train *spikes, size_t index)
{
    const double rate = spikes->params.sample_rate, time = spikes->times[index];
    return (rate > 0 ? time / rate : time) + spikes->params.offset;
}

// The time during which there was a recording, as far as the tracking needs to know.
static cogmap_status find_recorded(const spike_train *spikes, const cm_walk_arrays *tracking,
                                   cm_epoch *recorded, cogmap_error *error)
{
    cm_epoch fired = {INFINITY, -INFINITY}, tracked = fired;
    for (size_t i = 0; i < spikes->count; i++) {
        const double time = seconds_of(spikes, i);
        if (!isfinite(time))
            return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "the time of spike %zu is %g", i, time);
        fired = (cm_epoch){CM_MIN(fired.start, time), CM_MAX(fired.end, time)};
    }
    for (size_t i = 0; i < tracking->frames; i++) {
        const double time = 1e-9 * (double)tracking->times[i];
        tracked = (cm_epoch){CM_MIN(tracked.start, time), CM_MAX(tracked.end, time)};
    }
    const double overlap = fmin(fired.end, tracked.end) - fmax(fired.start, tracked.start);
    const double longer = fmax(fired.end - fired.start, tracked.end - tracked.start);
    const bool is_believed = spikes->params.sample_rate > 0;
    if (overlap < 0 || (!is_believed && overlap * LEAST_OVERLAP < longer))
        return CM_FAIL(
            error, COGMAP_ERROR_ARGUMENT,
            "the spikes run from %.10g to %.10g s but the tracking from %.10g to %.10g s, "
            "so their clocks %s overlap; set spikes.sample_rate to the spike times' ticks "
            "a second, which is 1 for seconds, and spikes.offset if the clocks began apart",
            fired.start, fired.end, tracked.start, tracked.end, overlap < 0 ? "do not" : "barely");
    const double silence = LONGEST_SILENCE * (fired.end - fired.start) / (double)spikes->count;
    *recorded =
        (cm_epoch){fired.start - tracked.start > silence && silence > 0 ? fired.start : -INFINITY,
                   tracked.end - fired.end > silence && silence > 0 ? fired.end : INFINITY};
    return COGMAP_OK;
}

static cogmap_status clip_epochs(const double *given, size_t count, cm_epoch recorded,
                                 cm_epoch *epochs, cogmap_error *error)
{
    epochs[0] = recorded;
    for (size_t i = 0; i < count; i++) {
        const cm_epoch epoch = {given[2 * i], given[2 * i + 1]};
        if (!(epoch.start <= epoch.end))
            return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                           "epoch %zu runs from %.10g to %.10g; each needs a start and then an end",
                           i, epoch.start, epoch.end);
        epochs[i] = (cm_epoch){fmax(epoch.start, recorded.start), fmin(epoch.end, recorded.end)};
    }
    return COGMAP_OK;
}

// Where an id is among the units, or would be.
static unit *find_unit(const spike_train *spikes, int64_t id)
{
    unit *place = spikes->units;
    for (size_t count = spikes->unit_count + 1; count > 1; count -= count / 2)
        place += place[count / 2 - 1].id < id ? count / 2 : 0;
    return place;
}

static bool is_unit(const spike_train *spikes, const unit *place, int64_t id)
{
    return place < spikes->units + spikes->unit_count && place->id == id;
}

// Each new id gets the next column.
static cogmap_status add_units(spike_train *spikes, const int64_t *ids, size_t count,
                               cogmap_error *error)
{
    for (size_t i = 0; i < count; i++) {
        unit *place = find_unit(spikes, ids[i]);
        if (is_unit(spikes, place, ids[i]))
            continue;
        if (spikes->unit_count == MOST_UNITS)
            return CM_FAIL(
                error, COGMAP_ERROR_ARGUMENT,
                "there are over %d different units; are the spikes' times and units swapped?",
                MOST_UNITS);
        memmove(place + 1, place,
                (size_t)(spikes->units + spikes->unit_count - place) * sizeof *place);
        *place = (unit){ids[i], spikes->unit_count++};
    }
    return COGMAP_OK;
}

// In order. Where the ids leave few gaps, a unit that never fires keeps its place among them.
static cogmap_status add_own_units(spike_train *spikes, cogmap_error *error)
{
    CM_TRY(spikes->ids ? add_units(spikes, spikes->ids, spikes->count, error)
                       : add_units(spikes, &(int64_t){0}, 1, error));
    const int64_t first = spikes->units->id;
    const uint64_t range = (uint64_t)spikes->units[spikes->unit_count - 1].id - (uint64_t)first;
    const bool is_dense = range < CM_MIN(2 * spikes->unit_count, MOST_UNITS);
    spikes->unit_count = is_dense ? range + 1 : spikes->unit_count;
    for (size_t i = 0; i < spikes->unit_count; i++)
        spikes->units[i] = (unit){is_dense ? first + (int64_t)i : spikes->units[i].id, i};
    return COGMAP_OK;
}

static void count_spikes(const spike_train *spikes, const cm_time_bins *bins, float *rates)
{
    for (size_t i = 0; i < spikes->count; i++) {
        const int64_t id = spikes->ids ? spikes->ids[i] : 0;
        const unit *place = find_unit(spikes, id);
        const size_t bin = cm_time_bin_at(bins, seconds_of(spikes, i));
        if (bin < bins->count && is_unit(spikes, place, id))
            rates[bin * spikes->unit_count + place->column]++;
    }
    for (size_t i = 0; i < bins->count * spikes->unit_count; i++)
        rates[i] *= (float)(1 / bins->width);
}

static cogmap_status label_units(const spike_train *spikes, cogmap_analyzer *analyzer,
                                 cogmap_error *error)
{
    cm_walk *walk = &analyzer->walk;
    walk->spike_size = 1 / spikes->params.bin;
    walk->unit_ids = CM_NEW(&analyzer->object.arena, int64_t, walk->units);
    for (size_t i = 0; walk->unit_ids && i < walk->units; i++)
        walk->unit_ids[spikes->units[i].column] = spikes->units[i].id;
    return cm_arena_check(&analyzer->object.arena, error);
}

cogmap_status cogmap_analyzer_from_spikes(cogmap_context *context, const cogmap_config *config,
                                          const double *spike_times, const int64_t *spike_units,
                                          size_t spike_count, const int64_t *unit_ids,
                                          size_t unit_count, const double *poses, size_t pose_rows,
                                          size_t pose_columns, const int64_t *times,
                                          size_t time_count, const double *epochs,
                                          size_t epoch_count, cogmap_analyzer **analyzer,
                                          cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(poses, error);
    CM_REQUIRE(analyzer, error);
    if (!spike_times || spike_count == 0 || (epochs && epoch_count == 0))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "there are no %s",
                       spike_times && spike_count ? "epochs" : "spikes");
    if (!times || time_count != pose_rows)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the tracking has %zu poses and %zu times; spikes need a time for each pose",
                       pose_rows, times ? time_count : 0);
    const cm_walk_arrays tracking = {NULL,         pose_rows,      1,          poses, pose_rows,
                                     pose_columns, .times = times, time_count, config};
    CM_SCRATCH(arena);
    spike_train spikes = {
        .times = spike_times, spike_units, spike_count, CM_NEW(arena, unit, MOST_UNITS)};
    cm_epoch recorded, *clipped = CM_NEW(arena, cm_epoch, epochs ? epoch_count : 1);
    cm_analysis_params params;
    cm_config_read(config, NULL, &cm_spike_options, &spikes.params);
    CM_TRY(cm_read_analysis_options(config, &params, error));
    CM_TRY(cm_check_sizes(&tracking, error));
    CM_TRY(cm_arena_check(arena, error));
    CM_TRY(find_recorded(&spikes, &tracking, &recorded, error));
    CM_TRY(clip_epochs(epochs, epochs ? epoch_count : 0, recorded, clipped, error));
    CM_TRY(unit_ids ? add_units(&spikes, unit_ids, unit_count, error)
                    : add_own_units(&spikes, error));
    if (unit_ids && (unit_count == 0 || spikes.unit_count < unit_count))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "unit_ids %s",
                       unit_count ? "has a unit twice" : "is empty");

    cm_time_bins bins = {.width = spikes.params.bin};
    CM_TRY(cm_lay_time_bins(&tracking, params.period.values, clipped, epochs ? epoch_count : 1,
                            MOST_VALUES / CM_MAX(spikes.unit_count, 1), arena, &bins, error));
    float *rates = CM_NEW(arena, float, bins.count *spikes.unit_count);
    CM_TRY(cm_arena_check(arena, error));
    count_spikes(&spikes, &bins, rates);
    CM_OWNED cogmap_analyzer *self = NULL;
    const size_t frames = bins.count;
    const cm_walk_arrays binned = {
        rates,         frames, spikes.unit_count, bins.poses, frames, 3,
        bins.episodes, frames, bins.times,        frames,     config, .are_checked = true};
    CM_TRY(cm_analyzer_create(context, &binned, &self, error));
    self->walk.origin = bins.origin;
    CM_TRY(label_units(&spikes, self, error));
    *analyzer = cm_retain(self);
    return COGMAP_OK;
}
