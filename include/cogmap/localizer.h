/**
 * Camera frames in; a pose, its doubt and its revised past out.
 *
 * Lengths are in the unit of the poses that the map was made from. A lag counts steps back from the
 * last one taken, up to localize.lags; one that reaches before the first step gives the first step.
 * Calls marked real time make no allocation, lock or system call.
 */
#ifndef COGMAP_LOCALIZER_H
#define COGMAP_LOCALIZER_H

#include "map.h"

COGMAP_BEGIN_DECLARATIONS

/** One camera's belief about where it is. Threads: one at a time per localiser. */
typedef struct cogmap_localizer cogmap_localizer;

typedef int32_t cogmap_fix;
enum {
    COGMAP_FIX_LOST = 0,      /**< recent frames do not bear the belief out */
    COGMAP_FIX_AMBIGUOUS = 1, /**< several poses remain possible */
    COGMAP_FIX_TRACKING = 2   /**< one pose holds the belief, and the frames agree with it */
};

/** The most hypotheses that a localiser tells apart. */
#define COGMAP_MAX_HYPOTHESES 8

/** A localiser that could be anywhere on the map. Options: localize.*, seed. */
COGMAP_API cogmap_status cogmap_localizer_create(const cogmap_map *map, const cogmap_config *config,
                                                 cogmap_localizer **localizer, cogmap_error *error);

/** Go on from a saved state, with its options and the same map, exactly as if never stopped. */
COGMAP_API cogmap_status cogmap_localizer_load(const cogmap_map *map, const char *path,
                                               cogmap_localizer **localizer, cogmap_error *error);
COGMAP_API cogmap_status cogmap_localizer_load_bytes(const cogmap_map *map, const void *bytes,
                                                     size_t size, cogmap_localizer **localizer,
                                                     cogmap_error *error);
COGMAP_API void cogmap_localizer_retain(cogmap_localizer *localizer);
COGMAP_API void cogmap_localizer_release(cogmap_localizer *localizer);

/** Write the state, which leaves out the map. */
COGMAP_API cogmap_status cogmap_localizer_save(const cogmap_localizer *localizer, const char *path,
                                               cogmap_error *error);

/** The contents of that file, as the array "bytes". */
COGMAP_API cogmap_status cogmap_localizer_save_bytes(const cogmap_localizer *localizer,
                                                     cogmap_result **bytes, cogmap_error *error);

/** Forget every step and hint. Real time. */
COGMAP_API void cogmap_localizer_reset(cogmap_localizer *localizer);

/**
 * Replace the belief with `pose` (x, y, yaw), give or take these standard deviations. A NaN yaw is
 * any heading. Frames can overrule a wrong hint. Real time; on failure the belief is unchanged.
 */
COGMAP_API cogmap_status cogmap_localizer_hint(cogmap_localizer *localizer, const double *pose,
                                               double position_deviation, double yaw_deviation,
                                               cogmap_error *error);

/**
 * Move by `odometry`, and then weigh a frame of any size, whose rows are `stride` bytes apart.
 * `odometry` is dx, dy, dyaw since the last step, in that step's body frame (x forward, y left), or
 * NULL if it is not known. NULL `pixels` is a step with no frame.
 *
 * Real time. On failure the localiser is unchanged.
 */
COGMAP_API cogmap_status cogmap_localizer_step(cogmap_localizer *localizer, const uint8_t *pixels,
                                               size_t height, size_t width, size_t stride,
                                               cogmap_pixel_format format, const double *odometry,
                                               cogmap_error *error);

/**
 * The same at a time in nanoseconds, on any clock. Without odometry, times let a camera run at
 * another rate than the map's, or drop frames. A time that is no later than the last is ignored.
 */
COGMAP_API cogmap_status cogmap_localizer_step_at(cogmap_localizer *localizer, int64_t time,
                                                  const uint8_t *pixels, size_t height,
                                                  size_t width, size_t stride,
                                                  cogmap_pixel_format format,
                                                  const double *odometry, cogmap_error *error);

/** Steps taken since the last reset. */
COGMAP_API int64_t cogmap_localizer_steps(const cogmap_localizer *localizer);

/** How far the present pose can be trusted. Real time. */
COGMAP_API cogmap_fix cogmap_localizer_fix(const cogmap_localizer *localizer);

/**
 * The frame of the map's recordings that is nearest the present pose, counted from 0 through all of
 * them. -1 on a map that version 0.1 saved, which does not know its frames. Real time.
 */
COGMAP_API int64_t cogmap_localizer_map_frame(const cogmap_localizer *localizer);

/** "lost", "ambiguous" or "tracking"; NULL for any other number. */
COGMAP_API const char *cogmap_fix_name(cogmap_fix fix);

/**
 * The likeliest pose (x, y, yaw) `lag` steps ago, as it now seems, and the 3 x 3 covariance of its
 * error, which takes in the rival hypotheses. `covariance` may be NULL. Real time.
 */
COGMAP_API cogmap_status cogmap_localizer_pose(cogmap_localizer *localizer, int64_t lag,
                                               double *pose, double *covariance,
                                               cogmap_error *error);

/**
 * The separate poses that could be true `lag` steps ago, likeliest first, as up to `capacity` rows
 * of (x, y, yaw, probability). `count` receives the number written. Real time.
 */
COGMAP_API cogmap_status cogmap_localizer_hypotheses(cogmap_localizer *localizer, int64_t lag,
                                                     double *hypotheses, size_t capacity,
                                                     size_t *count, cogmap_error *error);

/**
 * Run a fresh localiser over each episode, at its times. The data set's poses are never used to
 * localise. `odometry` is `rows` x (dx, dy, dyaw), with a row for each frame, which is all NaN
 * where the motion is not known. If it is NULL, the data set's own is used, unless that was derived
 * from its poses or localize.odometry is false.
 *
 * With a row for each frame: "times"; "poses", "covariances", "fixes" and "map_frames" as they were
 * live; "hypotheses" (frames x COGMAP_MAX_HYPOTHESES x 4, with unused rows all 0); "revised_poses"
 * and "revised_covariances", as they seemed localize.revision steps later; and on a map with an
 * origin, "geodetic_positions" (latitude, longitude). Also "places", "spacing", "resolution",
 * "episode_starts", "used_odometry", "odometry_scale" (its lengths over those seen lately, or NaN),
 * the shares "fix.tracking", "fix.ambiguous" and "fix.lost", and each option as the text
 * "options.KEY". If the data set has poses, and neither they nor the map's were estimated,
 * "true_poses", "errors", "revised_errors" and the scalars "score.*" say how well it did;
 * docs/localization.md lists them.
 *
 * Options: localize.*, seed. Can be cancelled.
 */
COGMAP_API cogmap_status cogmap_map_localize(const cogmap_map *map, const cogmap_dataset *dataset,
                                             const double *odometry, size_t rows,
                                             const cogmap_config *config, cogmap_result **track,
                                             cogmap_error *error);

/** Write such a result as a CSV table, with a row for each frame; docs/localization.md has its
 * columns. */
COGMAP_API cogmap_status cogmap_result_save_track(const cogmap_result *track, const char *path,
                                                  cogmap_error *error);

COGMAP_END_DECLARATIONS

#endif
