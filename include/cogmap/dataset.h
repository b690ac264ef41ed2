/** Episodes of frames, with their poses, odometry and times. */
#ifndef COGMAP_DATASET_H
#define COGMAP_DATASET_H

#include "context.h"

COGMAP_BEGIN_DECLARATIONS

/** Constant once made, so any number of threads may read one. */
typedef struct cogmap_dataset cogmap_dataset;

typedef int32_t cogmap_pixel_format;
enum {
    COGMAP_PIXELS_RGB = 0,
    COGMAP_PIXELS_BGR = 1,
    COGMAP_PIXELS_RGBA = 2,
    COGMAP_PIXELS_GREY = 3
};

/**
 * Copy `frames` frames of height x width pixels, with no gaps between rows. They keep their size
 * unless camera.size is set. Can be cancelled. Each other array may be NULL:
 *
 * - poses, frames x (x, y, yaw), with NaN for a yaw or a position that is not known;
 * - odometry, frames x (dx, dy, dyaw): the motion since the last frame, in that frame's body frame
 *   (x forward, y left), or NaN if it is not known; by default derived from the poses;
 * - compass, a heading for each frame, by default the poses' yaw;
 * - times, one for each frame, by default 0.1 s apart;
 * - episode_starts, the first frame of each of `episodes` episodes; by default there is one.
 *
 * Poses and odometry are converted as poses.* and odometry.* say, and refused if another reading
 * fits far better (docs/conventions.md). So are times that go back within an episode.
 */
COGMAP_API cogmap_status cogmap_dataset_create(cogmap_context *context, const cogmap_config *config,
                                               const uint8_t *pixels, size_t frames, size_t height,
                                               size_t width, cogmap_pixel_format format,
                                               const double *poses, const double *odometry,
                                               const double *compass, const int64_t *times,
                                               const int64_t *episode_starts, size_t episodes,
                                               cogmap_dataset **dataset, cogmap_error *error);

/** Check and load a saved data set, which may exceed memory. Can be cancelled. */
COGMAP_API cogmap_status cogmap_dataset_load(cogmap_context *context, const char *path,
                                             cogmap_dataset **dataset, cogmap_error *error);

/**
 * The episodes of several data sets, whose frames must have one size unless camera.size is set.
 * Poses and measured odometry that a part lacks are NaN; the rest is kept if every part has it.
 * So is derived odometry beside measured, and so are estimated poses beside true ones or an earlier
 * estimate, whose frames of reference differ. GNSS positions are moved to the first origin. Can be
 * cancelled.
 */
COGMAP_API cogmap_status cogmap_dataset_concatenate(cogmap_context *context,
                                                    const cogmap_config *config,
                                                    const cogmap_dataset *const *parts,
                                                    size_t count, cogmap_dataset **dataset,
                                                    cogmap_error *error);

COGMAP_API void cogmap_dataset_retain(cogmap_dataset *dataset);
COGMAP_API void cogmap_dataset_release(cogmap_dataset *dataset);

COGMAP_API cogmap_status cogmap_dataset_save(const cogmap_dataset *dataset, const char *path,
                                             cogmap_error *error);

/** Write a table of episode,t,x,y,yaw, with t in seconds and nan where a value is not known. */
COGMAP_API cogmap_status cogmap_dataset_save_poses(const cogmap_dataset *dataset, const char *path,
                                                   cogmap_error *error);

/** The number of frames. */
COGMAP_API size_t cogmap_dataset_count(const cogmap_dataset *dataset);

/**
 * The scalars frames, episodes, frame_height, frame_width, duration (seconds), posed_frames,
 * needs_poses (a map would estimate them), has_odometry, unknown_steps (its rows of NaN),
 * has_compass, odometry_is_derived and compass_is_derived (from the poses), poses_are_estimated,
 * unmatched_frames and unmatched_poses; with poses also path_length, x_min, x_max, y_min and y_max;
 * with GNSS fixes origin_latitude and origin_longitude; and the options that made it, as
 * "options.KEY".
 */
COGMAP_API cogmap_status cogmap_dataset_describe(const cogmap_dataset *dataset,
                                                 cogmap_result **description, cogmap_error *error);

/**
 * The arrays themselves, not copies, which the result keeps alive and nobody may write to: frames
 * (frames x height x width x 3 bytes of RGB), times and episode_starts, and those of poses,
 * odometry and compass that the data set has.
 */
COGMAP_API cogmap_status cogmap_dataset_arrays(const cogmap_dataset *dataset,
                                               cogmap_result **arrays, cogmap_error *error);

COGMAP_END_DECLARATIONS

#endif
