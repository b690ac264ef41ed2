#include "env/walk_options.h"

static const cm_option walk_rows[] = {
    CM_INT_OPTION(cm_walk_params, frames, 10000, 1, CM_MAX_WALK_FRAMES,
                  "Frames in a walk. A given path is followed to its end unless this is set."),
    CM_INT_OPTION(cm_walk_params, episodes, 1, 1, CM_MAX_WALK_FRAMES,
                  "Parts that the frames are split into. On a route, each starts somewhere new."),
    CM_CHOICE_OPTION(cm_walk_params, route, "waypoints", "waypoints|one_way|forage",
                     "Shortest ways between random places; the same, but always onwards around a "
                     "world that wraps; or random foraging. A world may have its own default."),
    CM_REAL_OPTION(cm_walk_params, speed, 1, 0.01, 8, "Blocks a frame, on a straight way."),
    CM_REAL_OPTION(cm_walk_params, speed_variation, 0.25, 0, 1,
                   "How much the speed drifts, as a share of itself."),
    CM_REAL_OPTION(cm_walk_params, turn_rate, 25, 1, 180, "The most degrees turned in a frame."),
    CM_REAL_OPTION(cm_walk_params, gaze, 20, 0, 180,
                   "Standard deviation, in degrees, of the gaze about the direction of travel."),
    CM_REAL_OPTION(cm_walk_params, clearance, 1, 0, 8,
                   "Blocks kept clear of obstacles, rounded up to a half."),
    CM_BOOL_OPTION(cm_walk_params, poses, true,
                   "Log the poses. If false, the same walk has only odometry and compass."),
    CM_REAL_OPTION(cm_walk_params, odometry_noise, 0, 0, 10,
                   "Standard deviation of each logged step's length, as a share of it."),
    CM_REAL_OPTION(cm_walk_params, turn_noise, 0, 0, 180,
                   "Standard deviation, in degrees, of each logged turn."),
    CM_REAL_OPTION(cm_walk_params, compass_noise, 0, 0, 180,
                   "Standard deviation, in degrees, of each compass reading."),
    CM_TEXT_OPTION(cm_walk_params, path, "",
                   "A file of positions to follow in place of a route: a table, .npy or .npz."),
    CM_BOOL_OPTION(cm_walk_params, fit, true,
                   "Scale and move a given path to fill the world. False by default for an array."),
    CM_BOOL_OPTION(cm_walk_params, resample, true,
                   "Take a frame every walk.speed blocks along a given path, not at each of its "
                   "points. False by default for an array."),
};
const cm_option_table cm_walk_options = CM_OPTION_TABLE("walk", walk_rows);
