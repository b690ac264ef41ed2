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

// Through a gap in the poses the agent seems to wait, and then to make the whole move at once.
static void derive_episode(const cogmap_dataset *dataset, cm_range frames, double *odometry,
                           double *compass)
{
    size_t last = first_whole_pose(dataset, frames);
    for (size_t i = frames.begin; last < frames.end && i < frames.end; i++) {
        const size_t known = has_whole_pose(dataset, i) ? i : last;
        if (odometry && known != last)
            cm_step_store(
                cm_pose_between(cm_dataset_pose(dataset, last), cm_dataset_pose(dataset, known)),
                &odometry[3 * i]);
        if (compass)
            compass[i] = dataset->poses[3 * known + 2];
        last = known;
    }
}

void cm_dataset_derive_motion(cogmap_dataset *dataset)
{
    for (size_t i = 0; dataset->odometry && i < dataset->episode_count; i++)
        memset(&dataset->odometry[3 * dataset->episode_starts[i]], 0, 3 * sizeof(double));
    if (!dataset->poses)
        return;
    for (size_t i = 0; i < dataset->count; i++) {
        double *pose = &dataset->poses[3 * i];
        if (isnan(pose[0]) || isnan(pose[1]))
            pose[0] = pose[1] = pose[2] = NAN;
    }
    if (first_whole_pose(dataset, (cm_range){0, dataset->count}) == dataset->count)
        return;

    cm_arena *arena = &dataset->object.arena;
    double *odometry = NULL, *compass = NULL;
    if (!dataset->odometry) {
        dataset->odometry = odometry = CM_NEW(arena, double, 3 * dataset->count);
        dataset->odometry_is_derived = true;
    }
    if (!dataset->compass)
        dataset->compass = compass = CM_NEW(arena, double, dataset->count);
    for (size_t i = 0; i < dataset->episode_count; i++)
        derive_episode(dataset, cm_dataset_episode(dataset, i), odometry, compass);
}
