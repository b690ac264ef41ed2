#include "analysis/walk.h"

#include "analysis/kernels.h"
#include "analysis/trajectory.h"

enum {
    PARTS = 16
};

cogmap_status cm_check_column(const char *name, const void *values, size_t count, size_t frames,
                              cogmap_error *error)
{
    if (!values && count)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "%s is NULL, but its count is %zu", name,
                       count);
    if (values && count != frames)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "there are %zu latents but %zu %s; the lengths must be equal", frames, count,
                       name);
    return COGMAP_OK;
}

cogmap_status cm_check_sizes(const cm_walk_arrays *arrays, cogmap_error *error)
{
    CM_TRY(cm_check_column("poses", arrays->poses, arrays->pose_rows, arrays->frames, error));
    CM_TRY(cm_check_column("episode numbers", arrays->episodes, arrays->episode_count,
                           arrays->frames, error));
    CM_TRY(cm_check_column("times", arrays->times, arrays->time_count, arrays->frames, error));
    if (arrays->pose_columns < 1 || arrays->pose_columns > 3)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the poses have %zu columns; they need x, and optionally y and yaw",
                       arrays->pose_columns);
    if (arrays->units == 0)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "the latents have no units");
    if (arrays->frames > INT32_MAX || arrays->units > INT32_MAX)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the latents are %zu x %zu; neither side may be over %d", arrays->frames,
                       arrays->units, INT32_MAX);
    return COGMAP_OK;
}

typedef struct {
    const float *from;
    cm_walk *walk;
    cm_isa isa;
    cm_unit_summary parts[PARTS];
} copy_job;

static void copy_part(void *shared, size_t part, size_t worker)
{
    (void)worker;
    copy_job *job = shared;
    cm_dispatch(job->isa, cm_copy_latents)(
        job->from, job->walk, cm_share(job->walk->frames, part, PARTS), &job->parts[part]);
}

static cogmap_status refuse_unit(const cm_walk *walk, size_t unit, cogmap_error *error)
{
    size_t frame = 0;
    while (fabsf(cm_walk_latent(walk, frame)[unit]) <= CM_LARGEST_VALUE)
        frame++;
    return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                   "the latent of frame %zu, unit %zu is %g; latents must be finite, and at most "
                   "%g in size. To leave a frame out, make its position NaN",
                   (size_t)walk->rows[frame], unit, cm_walk_latent(walk, frame)[unit],
                   CM_LARGEST_VALUE);
}

static cogmap_status summarise_units(const copy_job *job, cm_walk *walk, cogmap_error *error)
{
    for (size_t unit = 0; unit < walk->units; unit++) {
        double sum = 0;
        float low = INFINITY, high = -INFINITY;
        for (size_t part = 0; part < PARTS; part++) {
            sum += job->parts[part].sums[unit];
            low = fminf(low, job->parts[part].lows[unit]);
            high = fmaxf(high, job->parts[part].highs[unit]);
        }
        if (isnan(sum) || low < -CM_LARGEST_VALUE || high > CM_LARGEST_VALUE)
            return refuse_unit(walk, unit, error);
        walk->means[unit] = (float)(sum / (double)walk->frames);
        walk->lows[unit] = low;
        walk->highs[unit] = high;
    }
    return COGMAP_OK;
}

cogmap_status cm_walk_load(cogmap_context *context, const cm_walk_arrays *arrays,
                           const cm_analysis_params *params, cm_arena *arena, cm_walk *walk,
                           cogmap_error *error)
{
    CM_TRY(cm_check_sizes(arrays, error));
    const size_t frames = arrays->frames, stride = cm_padded(arrays->units);
    *walk = (cm_walk){
        .units = arrays->units,
        .stride = stride,
        .latents = CM_NEW(arena, float, cm_times(frames, stride)),
        .means = CM_NEW(arena, float, stride),
        .lows = CM_NEW(arena, float, stride),
        .highs = CM_NEW(arena, float, stride),
    };
    copy_job job = {.from = arrays->latents, .walk = walk, .isa = context->isa};
    for (size_t part = 0; part < PARTS; part++)
        job.parts[part] =
            (cm_unit_summary){CM_NEW(arena, double, stride), CM_NEW(arena, float, stride),
                              CM_NEW(arena, float, stride)};
    CM_TRY(cm_trace_trajectory(arrays, params, arena, walk, error));
    cm_parallel_for(context, PARTS, copy_part, &job);
    return summarise_units(&job, walk, error);
}

cm_walk cm_walk_part(const cm_walk *walk, cm_range rows)
{
    cm_walk part = *walk;
    size_t first = part.frames = 0;
    for (size_t i = 0; i < walk->frames; i++) {
        first += (size_t)walk->rows[i] < rows.begin;
        part.frames += (size_t)walk->rows[i] >= rows.begin && (size_t)walk->rows[i] < rows.end;
    }
    part.latents += first * walk->stride;
    part.positions += first;
    part.path += first;
    part.headings += first;
    part.seconds = walk->seconds ? walk->seconds + first : NULL;
    part.weights += first;
    part.speeds += first;
    part.rows += first;
    part.starts_episode += first;
    return part;
}
