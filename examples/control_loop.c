// A controller that runs at a fixed rate and steers by the localiser. A simulated robot stands in
// for the camera and the wheels: it is set down somewhere in the corridor, and must find its way
// to the middle of the blue room. `control_loop MAP` uses a saved map instead of making one.
#include <cogmap/cogmap.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    PERIOD = 5000000, // nanoseconds: 200 Hz
    TICKS_A_FRAME = 2,
    MOST_TICKS = 2000,
    SIDE = 32
};

static const double goal[2] = {21, 2.5}, lap = 30, speed = 0.25;
static cogmap_error error;

static void check(cogmap_status status)
{
    if (status != COGMAP_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

// Done once, and seldom on the robot: drive the site with poses, and learn a map.
static cogmap_map *survey(cogmap_context *context, const cogmap_environment *world)
{
    static const char *const settings[][2] = {{"walk.frames", "2000"},
                                              {"camera.size", "32"},
                                              {"map.frames", "30000"},
                                              {"map.width", "16"},
                                              {"map.places", "256"}};
    cogmap_config *config;
    cogmap_dataset *drive;
    cogmap_map *map;
    check(cogmap_config_create(&config, &error));
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        check(cogmap_config_set(config, settings[i][0], settings[i][1], &error));
    check(cogmap_environment_walk(world, config, &drive, &error));
    check(cogmap_map_create(context, drive, NULL, config, &map, &error));
    cogmap_dataset_release(drive);
    cogmap_config_release(config);
    return map;
}

// The wheels read 5 % long.
static void drive(double truth[3], double turn, double odometry[3])
{
    truth[0] = fmod(truth[0] + speed * cos(truth[2]), lap);
    truth[1] += speed * sin(truth[2]);
    truth[2] += turn;
    odometry[0] = 1.05 * speed;
    odometry[2] = turn;
}

// To an absolute time, so that the work of a tick does not add to the period.
static void await_tick(struct timespec *tick)
{
    tick->tv_sec += (tick->tv_nsec + PERIOD) / 1000000000;
    tick->tv_nsec = (tick->tv_nsec + PERIOD) % 1000000000;
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, tick, NULL);
}

// In here the localiser makes no allocation, lock or system call. Returns the ticks taken.
static int control(cogmap_localizer *localizer, const cogmap_environment *world, double truth[3])
{
    uint8_t frame[SIDE * SIDE * 3];
    double odometry[3] = {0}, pose[3];
    struct timespec tick;
    clock_gettime(CLOCK_MONOTONIC, &tick);
    for (int ticks = 0; ticks < MOST_TICKS; ticks++, await_tick(&tick)) {
        const int has_frame = ticks % TICKS_A_FRAME == 0;
        if (has_frame)
            check(cogmap_environment_render(world, truth, 1, SIDE, SIDE, frame, sizeof frame,
                                            &error));
        check(cogmap_localizer_step(localizer, has_frame ? frame : NULL, SIDE, SIDE, SIDE * 3,
                                    COGMAP_PIXELS_RGB, odometry, &error));
        check(cogmap_localizer_pose(localizer, 0, pose, NULL, &error));

        // Steer only by a pose that can be trusted; until then, go straight on.
        double turn = 0;
        if (cogmap_localizer_fix(localizer) == COGMAP_FIX_TRACKING) {
            if (fabs(pose[0] - goal[0]) < speed)
                return ticks;
            turn = 0.2 * (atan2(goal[1] - pose[1], 4) - pose[2]);
        }
        drive(truth, turn, odometry);
    }
    return MOST_TICKS;
}

int main(int count, char **arguments)
{
    cogmap_context *context;
    cogmap_environment *world;
    cogmap_map *map;
    cogmap_localizer *localizer;
    check(cogmap_context_create(NULL, &context, &error));
    check(cogmap_environment_create(context, "corridor", NULL, &world, &error));
    if (count > 1)
        check(cogmap_map_load(context, arguments[1], &map, &error));
    else
        map = survey(context, world);
    check(cogmap_localizer_create(map, NULL, &localizer, &error));

    double truth[3] = {2, 1.8, 0};
    const int ticks = control(localizer, world, truth);
    const double miss = hypot(truth[0] - goal[0], truth[1] - goal[1]);
    printf("Stopped after %d ticks, %.2f blocks from the goal.\n", ticks, miss);

    cogmap_localizer_release(localizer);
    cogmap_map_release(map);
    cogmap_environment_release(world);
    cogmap_context_release(context);
    return ticks < MOST_TICKS && miss < 1.5 ? EXIT_SUCCESS : EXIT_FAILURE;
}
