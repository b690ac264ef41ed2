#include "model/motion.h"

#include "core/quantile.h"

enum {
    LONGEST_LAG = 1024, // frames; dead reckoning is not trusted for longer
    ONE_WAY_LAG = 8,
    SHORTEST_ONE_WAY = 512, // frames; shorter episodes are often straight by chance
    LAGS = 64,
    SAMPLES = 2048
};

static const double longest_step = 100; // scales
static const double largest_scale = 1e10;
static const double largest_heading = 1e6;

cm_pose cm_move_of(cm_compass_step motion, double last_heading)
{
    const cm_pose end =
        cm_pose_compose((cm_pose){.yaw = last_heading}, (cm_step){motion.ahead, motion.left, 0});
    return (cm_pose){end.x, end.y, motion.heading};
}

cogmap_status cm_check_motion(cm_compass_step motion, double scale, cogmap_error *error)
{
    if (!isfinite(motion.ahead) || !isfinite(motion.left) || !isfinite(motion.heading))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "the motion holds NaN or infinity");
    if (hypot(motion.ahead, motion.left) > longest_step * scale)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the motion (%g, %g) is too long for one step, whose limit is %g; check it "
                       "and its unit",
                       motion.ahead, motion.left, longest_step * scale);
    if (fabs(motion.heading) > largest_heading)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the motion's heading, %g, is not an angle in radians", motion.heading);
    return COGMAP_OK;
}

cm_compass_step cm_motion_at(const cogmap_dataset *dataset, size_t frame)
{
    const cm_step step = cm_dataset_step(dataset, frame);
    const bool is_known = cm_step_is_known(step);
    return (cm_compass_step){is_known ? step.ahead : 0, is_known ? step.left : 0,
                             dataset->compass[frame]};
}

const cogmap_dataset *cm_split_at_unknown_motion(const cogmap_dataset *dataset, cm_arena *arena)
{
    cogmap_dataset *view = cm_arena_copy(arena, dataset, 1, sizeof *dataset);
    int64_t *starts = CM_NEW(arena, int64_t, dataset->count);
    if (arena->failed || !dataset->odometry)
        return dataset;
    view->episode_starts = starts;
    view->episode_count = 0;
    for (size_t i = 0; i < dataset->episode_count; i++) {
        const cm_range episode = cm_dataset_episode(dataset, i);
        for (size_t frame = episode.begin; frame < episode.end; frame++)
            if (frame == episode.begin || !cm_step_is_known(cm_dataset_step(dataset, frame)))
                starts[view->episode_count++] = (int64_t)frame;
    }
    return view;
}

static cogmap_status require_motion(const cogmap_dataset *dataset, cogmap_error *error)
{
    if (dataset->compass_is_derived && !dataset->odometry_is_derived &&
        !dataset->poses_are_estimated)
        return CM_FAIL(
            error, COGMAP_ERROR_ARGUMENT,
            "the mapper needs a compass beside its odometry, and the data set's is only "
            "its true yaw; log one in a column \"compass\" (which may be a copy of the yaw, "
            "if that is meant), or use model.preset=contrastive");
    if (dataset->odometry && dataset->compass)
        return COGMAP_OK;
    return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                   "the mapper needs odometry and a compass, and the data set has %s; add them, or "
                   "choose another model.preset",
                   dataset->odometry  ? "no compass"
                   : dataset->compass ? "no odometry"
                                      : "neither");
}

cogmap_status cm_check_all_motion(const cogmap_dataset *dataset, double scale, cogmap_error *error)
{
    CM_TRY(require_motion(dataset, error));
    for (size_t frame = 0; frame < dataset->count; frame++) {
        const cogmap_status status = cm_check_motion(cm_motion_at(dataset, frame), scale, error);
        if (status != COGMAP_OK)
            return cm_error_at(error, status, "frame %zu", frame);
    }
    return COGMAP_OK;
}

// An episode's first frame has no odometry, so one sum serves all episodes.
static void sum_moves(const cogmap_dataset *dataset, cm_pose *poses)
{
    poses[0].yaw = dataset->compass[0];
    for (size_t frame = 1; frame < dataset->count; frame++) {
        const cm_pose last = poses[frame - 1];
        const cm_pose move = cm_move_of(cm_motion_at(dataset, frame), last.yaw);
        poses[frame] = (cm_pose){last.x + move.x, last.y + move.y, move.yaw};
    }
}

static double distance_between(const cm_path *path, size_t from, size_t to)
{
    const cm_pose move = cm_path_move(path, from, to);
    return hypot(move.x, move.y);
}

// The upper quartile of the distance between frames `lag` apart, which neither a glitch nor a long
// pause moves. 0 if no episode is that long, or nothing moves.
static double typical_distance(const cm_path *path, const cogmap_dataset *dataset, size_t lag)
{
    float distances[SAMPLES];
    size_t count = 0, episode = 0;
    const size_t samples = CM_MIN(dataset->count, SAMPLES);
    for (size_t i = 0; i < samples; i++) {
        const size_t frame = i * dataset->count / samples;
        while (cm_dataset_episode(dataset, episode).end <= frame)
            episode++;
        if (frame + lag >= cm_dataset_episode(dataset, episode).end)
            continue;
        distances[count] = (float)distance_between(path, frame, frame + lag);
        count += distances[count] > 0;
    }
    return count ? cm_select_share(distances, count, 0.75) : 0;
}

// A walk that never turns back has no size to measure. It may well be circling a world that wraps.
static bool goes_one_way(const cm_path *path, const cogmap_dataset *dataset)
{
    double length = 0, headway = 0;
    for (size_t i = 0; i < dataset->episode_count; i++) {
        const cm_range episode = cm_dataset_episode(dataset, i);
        headway += distance_between(path, episode.begin, episode.end - 1);
        for (size_t frame = episode.begin + 1; frame < episode.end; frame++)
            length += distance_between(path, frame - 1, frame);
    }
    return dataset->count >= SHORTEST_ONE_WAY * dataset->episode_count && headway > 0.85 * length;
}

// Lags are short beside the data set, so that few pairs of frames straddle any one glitch.
static size_t choose_longest_lag(const cm_path *path, const cogmap_dataset *dataset)
{
    if (path->scale == 0 && goes_one_way(path, dataset))
        return ONE_WAY_LAG;
    return CM_CLAMP(dataset->count / 8, 1, LONGEST_LAG);
}

static size_t next_lag(size_t lag)
{
    return lag + 1 + lag / 6;
}

cogmap_status cm_reckon(const cogmap_dataset *dataset, cm_arena *arena, cm_path *path,
                        cogmap_error *error)
{
    CM_TRY(cm_check_all_motion(dataset, largest_scale, error));
    *path = (cm_path){CM_NEW(arena, cm_pose, dataset->count), path->scale, 1};
    CM_TRY(cm_arena_check(arena, error));
    sum_moves(dataset, path->poses);

    const size_t longest_lag = choose_longest_lag(path, dataset);
    double distances[LAGS] = {0}, farthest = 0;
    for (size_t lag = 1, i = 0; lag <= longest_lag; lag = next_lag(lag), i++) {
        distances[i] = typical_distance(path, dataset, lag);
        farthest = fmax(farthest, distances[i]);
    }
    if (!isnormal(farthest))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the odometry never moves or is unknown, so there is nothing to map");
    if (path->scale == 0)
        path->scale = farthest;
    for (size_t i = 0; distances[i] < 0.8 * fmin(path->scale, farthest); i++)
        path->reach = next_lag(path->reach);
    return cm_check_all_motion(dataset, path->scale, error);
}
