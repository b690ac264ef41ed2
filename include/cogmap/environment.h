/** Voxel worlds, walks through them, and agents that you steer. Lengths are in blocks. */
#ifndef COGMAP_ENVIRONMENT_H
#define COGMAP_ENVIRONMENT_H

#include "dataset.h"

COGMAP_BEGIN_DECLARATIONS

/** Constant once made. Threads: any. */
typedef struct cogmap_environment cogmap_environment;

/**
 * `world` is "forest", "corridor", "arena", "cylinder", a YAML file, or the text of one, which may
 * be JSON. Options: world.*. Can be cancelled.
 */
COGMAP_API cogmap_status cogmap_environment_create(cogmap_context *context, const char *world,
                                                   const cogmap_config *config,
                                                   cogmap_environment **environment,
                                                   cogmap_error *error);
COGMAP_API void cogmap_environment_retain(cogmap_environment *environment);
COGMAP_API void cogmap_environment_release(cogmap_environment *environment);

/**
 * The texts "name" and "source" (the world's YAML); "extent" (x0, x1, y0, y1), where the agent may
 * go; "period" (x, y), which is 0 along an axis that does not wrap; "trees" (count x 2); the
 * scalars eye_height and field_of_view (degrees); each named region as "regions.NAME", an extent;
 * and each option as the text "options.KEY".
 */
COGMAP_API cogmap_status cogmap_environment_describe(const cogmap_environment *environment,
                                                     cogmap_result **description,
                                                     cogmap_error *error);

/**
 * Draw what the agent sees from each of `frames` poses (x, y, yaw). `count` is the size of
 * `pixels`: frames x height x width x 3. Can be cancelled.
 */
COGMAP_API cogmap_status cogmap_environment_render(const cogmap_environment *environment,
                                                   const double *poses, size_t frames,
                                                   size_t height, size_t width, uint8_t *pixels,
                                                   size_t count, cogmap_error *error);

/**
 * The world from above: "image" (height x width x 3 bytes, +y up, +x right) and the "extent" that
 * it covers, which takes in one more block along each edge that does not wrap.
 */
COGMAP_API cogmap_status cogmap_environment_top_view(const cogmap_environment *environment,
                                                     size_t pixels_per_block, cogmap_result **view,
                                                     cogmap_error *error);

/**
 * Let the agent walk, and log it. Options: walk.*, camera.size, seed, and table.* for the file of
 * walk.path. Can be cancelled.
 */
COGMAP_API cogmap_status cogmap_environment_walk(const cogmap_environment *environment,
                                                 const cogmap_config *config,
                                                 cogmap_dataset **dataset, cogmap_error *error);

/**
 * The same along a path of `count` points, each of 2 `columns` (x, y) or 3 (x, y, yaw). The points
 * are the frames' own unless walk.fit or walk.resample is set.
 */
COGMAP_API cogmap_status cogmap_environment_follow(const cogmap_environment *environment,
                                                   const double *points, size_t count,
                                                   size_t columns, const cogmap_config *config,
                                                   cogmap_dataset **dataset, cogmap_error *error);

/**
 * For each of `count` points (x, y), write 1 if a disc of `radius` there is within the extent and
 * clear of every obstacle, or else 0. The radius is from 0 to 8.
 */
COGMAP_API cogmap_status cogmap_environment_is_free(const cogmap_environment *environment,
                                                    const double *points, size_t count,
                                                    double radius, uint8_t *answers,
                                                    cogmap_error *error);

/** A disc with a camera, which you steer. Threads: one at a time; agents do not see each other. */
typedef struct cogmap_agent cogmap_agent;

/** An agent at a random pose. Options: agent.*, seed. */
COGMAP_API cogmap_status cogmap_agent_create(const cogmap_environment *environment,
                                             const cogmap_config *config, cogmap_agent **agent,
                                             cogmap_error *error);
COGMAP_API void cogmap_agent_retain(cogmap_agent *agent);
COGMAP_API void cogmap_agent_release(cogmap_agent *agent);

/**
 * Put the agent at a free `pose` (x, y, yaw); or, if that is NULL, at a random one in the largest
 * connected area. Real time.
 */
COGMAP_API cogmap_status cogmap_agent_reset(cogmap_agent *agent, const double *pose,
                                            cogmap_error *error);

/**
 * Move by `motion` (dx ahead, dy to the left, and then dyaw) as far as obstacles allow; NULL stands
 * still. Each output may be NULL: the new `pose`; the `odometry`, which is the motion that was
 * made; whether it `collided`, as 0 or 1; and what it sees, as `count` = height x width x 3 bytes.
 *
 * Real time: no allocation, lock or system call. On failure the agent is unchanged.
 */
COGMAP_API cogmap_status cogmap_agent_step(cogmap_agent *agent, const double *motion, double *pose,
                                           double *odometry, uint8_t *collided, size_t height,
                                           size_t width, uint8_t *pixels, size_t count,
                                           cogmap_error *error);

COGMAP_END_DECLARATIONS

#endif
