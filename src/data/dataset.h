// A data set's arrays. Whoever creates one fills them; once handed over it is constant.
#pragma once

#include <cogmap/dataset.h>

#include "data/geodesy.h"
#include "io/file.h"
#include "io/safetensors.h"

/** Frames with no clock of their own are this many nanoseconds apart. */
#define CM_DEFAULT_FRAME_INTERVAL 100000000

/** Poses cannot be estimated from fewer. */
#define CM_FEWEST_TRACKED_FRAMES 8

struct cogmap_dataset {
    cm_object object;
    size_t count, height, width, episode_count; // none is 0
    uint8_t *frames;                            // count x height x width x 3
    double *poses;            // NULL, or count x (x, y, yaw); a yaw or a whole row may be NaN
    double *odometry;         // NULL, or count x (dx, dy, dyaw) in the last frame's body frame;
                              // 0 at an episode's first frame, and all NaN where it is not known
    double *compass;          // NULL, or count headings; finite
    int64_t *times;           // count, in nanoseconds
    int64_t *episode_starts;  // episode_count, rising from 0
    bool odometry_is_derived; // from the poses, so it must not help to estimate them
    bool compass_is_derived;  // likewise: it is the poses' yaw
    bool poses_are_estimated; // by us, so nothing may be scored against them
    cm_geodetic origin;       // of the poses, if they came as latitude and longitude
    size_t unmatched_frames;  // that an importer found no pose for, or that a log left out
    size_t unmatched_poses;   // that an importer found no frame for
    cogmap_result *notes;     // texts that are saved and described, as from cm_config_record
    void *storage;            // the object that holds arrays which are not in the arena
};

typedef struct {
    size_t count, height, width, episode_count;
    bool has_poses, has_odometry, has_compass;
    cm_mapping *frames; // to retain, if they are there already
} cm_dataset_layout;

/** Zeroed arrays to fill, but for evenly spaced times. The frames are in scratch space. */
cogmap_status cm_dataset_create(const cm_dataset_layout *layout, cogmap_dataset **dataset,
                                cogmap_error *error);

/** The same with no arrays, for a caller that points them into `storage`. */
cogmap_status cm_dataset_create_bare(const cm_dataset_layout *layout, cogmap_dataset **dataset,
                                     cogmap_error *error);

/** Check the promises above. */
cogmap_status cm_dataset_check(const cogmap_dataset *dataset, cogmap_error *error);

/** Whether under half of some episode's frames have a position. */
bool cm_dataset_needs_poses(const cogmap_dataset *dataset);

/** Give each frame the number of its episode. */
void cm_dataset_number_episodes(const cogmap_dataset *dataset, int64_t *episodes);

/** Check the data set and hand it over, or release it if that or `status` fails. */
cogmap_status cm_dataset_finish(cogmap_dataset *dataset, cogmap_status status,
                                cogmap_dataset **destination, cogmap_error *error);

/** Mark a data set that takes records from `source` with what is derived or estimated in them. */
void cm_dataset_inherit(cogmap_dataset *dataset, const cogmap_dataset *source);

/**
 * Derive whichever of odometry and compass is missing from the poses, if they have any yaw. Given
 * odometry is set to 0 where an episode starts, and half a position or half a step to NaN.
 */
void cm_dataset_derive_motion(cogmap_dataset *dataset);

/** The data set in a saved file, which it retains. */
cogmap_status cm_dataset_read(cm_section file, cogmap_dataset **dataset, cogmap_error *error);

/** One data set of all the episodes, with frames of the given size. */
cogmap_status cm_dataset_join(cogmap_context *context, const cogmap_dataset *const *parts,
                              size_t count, size_t height, size_t width, cogmap_dataset **joined,
                              cogmap_error *error);

/** The same over `frames`, or if that is NULL over black ones. The parts need have none. */
cogmap_status cm_dataset_join_records(const cogmap_dataset *const *parts, size_t count,
                                      cm_mapping *frames, size_t height, size_t width,
                                      cogmap_dataset **joined, cogmap_error *error);

/** camera.size if it is set; or else the one size of the parts that have frames; or its default. */
cogmap_status cm_joint_frame_size(const cogmap_config *config, const cogmap_dataset *const *parts,
                                  size_t count, size_t *height, size_t *width, cogmap_error *error);

/** All NaN if the data set has no poses. */
static inline cm_pose cm_dataset_pose(const cogmap_dataset *dataset, size_t frame)
{
    return dataset->poses ? cm_pose_from(&dataset->poses[3 * frame]) : (cm_pose){NAN, NAN, NAN};
}

/** The motion from the frame before; all NaN if it is not known. */
static inline cm_step cm_dataset_step(const cogmap_dataset *dataset, size_t frame)
{
    return dataset->odometry ? cm_step_from(&dataset->odometry[3 * frame])
                             : (cm_step){NAN, NAN, NAN};
}

static inline size_t cm_dataset_frame_size(const cogmap_dataset *dataset)
{
    return dataset->height * dataset->width * 3;
}

static inline uint8_t *cm_dataset_frame(const cogmap_dataset *dataset, size_t index)
{
    return dataset->frames + index * cm_dataset_frame_size(dataset);
}

/** The frames of an episode. */
static inline cm_range cm_dataset_episode(const cogmap_dataset *dataset, size_t episode)
{
    const bool is_last = episode + 1 == dataset->episode_count;
    return (cm_range){(size_t)dataset->episode_starts[episode],
                      is_last ? dataset->count : (size_t)dataset->episode_starts[episode + 1]};
}
