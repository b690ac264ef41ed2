#include "data/tools.h"

#define MATRIX "r11 r12 r13 x r21 r22 r23 y r31 r32 r33 z"
#define KITTI .guessed = {[CM_UP] = CM_MINUS_Y, [CM_FORWARD] = CM_PLUS_Z}
#define COLMAP                                                                                     \
    .guessed =                                                                                     \
        {[CM_TRANSFORM] = CM_WORLD_TO_CAMERA, [CM_UP] = CM_FITTED_AXIS, [CM_FORWARD] = CM_PLUS_Z}, \
    .may_look_aside = true, .is_unordered = true

const cm_tool cm_tools[] = {
    // TUM
    {.shape = "[!i]???????", .columns = "t x y z qx qy qz qw"},
    // KITTI, with a time too, and whole matrices
    {.shape = "nnnnnnnnnnnn", .columns = MATRIX, KITTI},
    {.shape = "nnnnnnnnnnnnn", .columns = "t " MATRIX, KITTI},
    {.shape = "nnnnnnnnnnnnnnnn", .columns = MATRIX},
    // COLMAP's images.txt, and hloc with and without a header
    {.shape = "nnnnnnnnni", .columns = "- qw qx qy qz x y z - image", COLMAP},
    {.shape = "innnnnnn", .columns = "image qw qx qy qz x y z", COLMAP},
    {.names = "*name qw tx", COLMAP},
    // ros2 topic echo --csv, of a PoseStamped and of an Odometry
    {.shape = "nnwnnnnnnn", .columns = "sec nanosec - x y z qx qy qz qw"},
    {.shape = "nnwwnnnnnnn*", .columns = "sec nanosec - - x y z qx qy qz qw"},
    // rostopic echo -p
    {.names = "time field.*", .guessed = {[CM_TIME_UNIT] = CM_NANOSECONDS}},
    // EuRoC
    {.names = "p_RS_R_x* q_RS_w*",
     .guessed = {[CM_TIME_UNIT] = CM_NANOSECONDS, [CM_FORWARD] = CM_PLUS_Z},
     .may_look_aside = true},
    // AirSim
    {.names = "TimeStamp POS_X Q_W ImageFile",
     .guessed = {[CM_TIME_UNIT] = CM_MILLISECONDS},
     .may_look_aside = true},
    // Udacity's rover simulator
    {.names = "path steer throttle brake speed pitch roll",
     .guessed = {[CM_ANGLE_UNIT] = CM_DEGREES}},
    // DeepLabCut and SLEAP
    {.names = "coords", .counts_from_zero = true},
    {.names = "frame_idx instance.score", .counts_from_zero = true},
    // cogmap's localize --table, and encode
    {.names = "fix map_frame", .is_estimate = true},
    {.names = "episode yaw estimated", .is_estimate = true},
    {0},
};
