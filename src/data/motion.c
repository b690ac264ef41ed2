// Odometry and headings from poses.
#include <string.h>

#include "data/dataset.h"

static bool has_whole_pose(const cogmap_dataset *dataset, size_t frame)
{
    return cm_pose_is_known(cm_dataset_pose(dataset, frame));
}

// frames.end if there is none.
static size_t first_whole_pose(const cogmap_dataset *dataset, cm_range frames)
{
    while (frames.begin < frames.end && !has_whole_pose(dataset, frames.begin))
        frames.begin++;
    return frames.begin;
}

// Through a gap in the poses the motion is not known, and the compass stays as it was.
static void derive_episode(const cogmap_dataset *dataset, cm_range frames, double *odometry,
                           double *compass)
{
    for (size_t i = frames.begin + 1; odometry && i < frames.end; i++)
        cm_step_store(cm_pose_between(cm_dataset_pose(dataset, i - 1), cm_dataset_pose(dataset, i)),
                      &odometry[3 * i]);
    size_t last = first_whole_pose(dataset, frames);
    for (size_t i = frames.begin; compass && last < frames.end && i < frames.end; i++) {
        last = has_whole_pose(dataset, i) ? i : last;
        compass[i] = cm_dataset_pose(dataset, last).yaw;
    }
}

// A row with NaN in any of its first `needed` columns is not known at all.
static void spread_gaps(double *rows, size_t count, size_t needed)
{
    for (size_t i = 0; rows && i < 3 * count; i++)
        if (i % 3 < needed && isnan(rows[i]))
            cm_pose_store((cm_pose){NAN, NAN, NAN}, &rows[i - i % 3]);
}

void cm_dataset_derive_motion(cogmap_dataset *dataset)
{
    for (size_t i = 0; dataset->odometry && i < dataset->episode_count; i++)
        memset(&dataset->odometry[3 * dataset->episode_starts[i]], 0, 3 * sizeof(double));
    spread_gaps(dataset->poses, dataset->count, 2);
    if (first_whole_pose(dataset, (cm_range){0, dataset->count}) < dataset->count) {
        cm_arena *arena = &dataset->object.arena;
        double *odometry = NULL, *compass = NULL;
        dataset->odometry_is_derived = !dataset->odometry;
        dataset->compass_is_derived = !dataset->compass;
        if (!dataset->odometry)
            dataset->odometry = odometry = CM_NEW(arena, double, 3 * dataset->count);
        if (!dataset->compass)
            dataset->compass = compass = CM_NEW(arena, double, dataset->count);
        for (size_t i = 0; i < dataset->episode_count; i++)
            derive_episode(dataset, cm_dataset_episode(dataset, i), odometry, compass);
    }
    spread_gaps(dataset->odometry, dataset->count, 3);
}
