#include "analysis/time_bins.h"

#include <stdlib.h>

#include "analysis/space.h"
#include "analysis/timing.h"

typedef struct {
    const double *period;
    cm_walk samples; // of the tracking, in order
    cm_pose *poses;
    double origin; // the seconds from which the samples count
    const cm_epoch *epochs;
    size_t epoch_count;
} timeline;

static int by_start(const void *first, const void *second)
{
    const cm_epoch *a = first, *b = second;
    return (a->start > b->start) - (a->start < b->start);
}

static size_t join_overlapping(cm_epoch *epochs, size_t count)
{
    qsort(epochs, count, sizeof *epochs, by_start);
    size_t joined = 0;
    for (size_t i = 0; i < count; i++)
        if (joined > 0 && epochs[i].start < epochs[joined - 1].end)
            epochs[joined - 1].end = fmax(epochs[joined - 1].end, epochs[i].end);
        else
            epochs[joined++] = epochs[i];
    return joined;
}

// Between a sample and the one before it. If either has no position, neither has this.
static cm_pose interpolate(const timeline *line, size_t after, double time)
{
    const double *seconds = line->samples.seconds;
    const cm_pose from = line->poses[after - 1], to = line->poses[after];
    const double share = (time - seconds[after - 1]) / (seconds[after] - seconds[after - 1]);
    return (cm_pose){from.x + share * cm_shortest(to.x - from.x, line->period[0]),
                     from.y + share * cm_shortest(to.y - from.y, line->period[1]),
                     cm_wrap_angle(from.yaw + share * cm_wrap_angle(to.yaw - from.yaw))};
}

// Bins are only counted until they have arrays.
static void lay_stretch(const timeline *line, cm_range samples, cm_time_bins *bins)
{
    const double *seconds = line->samples.seconds, width = bins->width;
    size_t after = samples.begin + 1;
    for (const cm_epoch *epoch = line->epochs; epoch < line->epochs + line->epoch_count; epoch++) {
        const double start = fmax(epoch->start - line->origin, seconds[samples.begin]);
        const double end = fmin(epoch->end - line->origin, seconds[samples.end - 1]);
        const size_t first = bins->count;
        bins->count += (size_t)fmax(0, (end - start) / width + 1e-4);
        for (size_t bin = first; bins->starts && bin < bins->count; bin++) {
            const double middle = start + ((double)(bin - first) + 0.5) * width;
            while (seconds[after] < middle)
                after++;
            cm_pose_store(interpolate(line, after, middle), bins->poses + 3 * bin);
            bins->starts[bin] = line->origin + start + (double)(bin - first) * width;
            bins->times[bin] = line->samples.first_time + llround(middle * 1e9);
            bins->episodes[bin] = (int64_t)first;
        }
    }
}

static void lay_stretches(const timeline *line, cm_time_bins *bins)
{
    bins->count = 0;
    for (cm_range run = {0, 0}; run.end < line->samples.frames;) {
        run = cm_episode_from(&line->samples, run.end);
        lay_stretch(line, run, bins);
    }
}

static cogmap_status check_clock(const cm_walk *samples, cogmap_error *error)
{
    if (samples->interval == 0)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "the tracking's times never advance");
    for (size_t i = 1; i < samples->frames; i++)
        if (samples->seconds[i] < samples->seconds[i - 1])
            return CM_FAIL(
                error, COGMAP_ERROR_ARGUMENT,
                "the tracking's clock goes back at row %zu, so a spike's time could mean "
                "two places; analyse each session by itself",
                (size_t)samples->rows[i]);
    return COGMAP_OK;
}

cogmap_status cm_lay_time_bins(const cm_walk_arrays *tracking, const double period[2],
                               cm_epoch *epochs, size_t epoch_count, size_t most, cm_arena *arena,
                               cm_time_bins *bins, cogmap_error *error)
{
    timeline line = {period,
                     {.frames = tracking->frames},
                     .epochs = epochs,
                     .epoch_count = join_overlapping(epochs, epoch_count)};
    CM_TRY(cm_time_frames(tracking, arena, arena, &line.samples, &line.poses, error));
    CM_TRY(check_clock(&line.samples, error));
    bins->origin = line.samples.origin;
    line.origin = 1e-9 * (double)line.samples.first_time;
    lay_stretches(&line, bins);
    if (bins->count < CM_FEWEST_PLACED_FRAMES)
        return CM_FAIL(
            error, COGMAP_ERROR_ARGUMENT,
            "only %zu bins of %g s are tracked, recorded and in any epochs; the tracking "
            "runs from %.10g to %.10g s, and epochs are in seconds on its clock",
            bins->count, bins->width, line.origin,
            line.origin + line.samples.seconds[tracking->frames - 1]);
    if (bins->count > most)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "there are %zu bins of %g s, and so many units allow %zu; raise spikes.bin, "
                       "or give epochs",
                       bins->count, bins->width, most);
    bins->starts = CM_NEW(arena, double, bins->count);
    bins->poses = CM_NEW(arena, double, 3 * bins->count);
    bins->episodes = CM_NEW(arena, int64_t, bins->count);
    bins->times = CM_NEW(arena, int64_t, bins->count);
    CM_TRY(cm_arena_check(arena, error));
    lay_stretches(&line, bins);
    return COGMAP_OK;
}
