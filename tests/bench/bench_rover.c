// Accuracy on the rover drives in $COGMAP_TEST_DATA/rover: a map from two drivers, and three others
// to follow. `bench_rover MAP` uses a map that is already made.
#include <string.h>

#include "core/random.h"
#include "data/dataset.h"
#include "shorthand.h"

#define MOVING_STEP 0.02 // metres
#define WITHIN 5

enum {
    QUERIES = 3,
    RANDOM_STARTS = 8,
    TRIALS = 20,
    SETTLING = 100, // frames before each trial
    SIDE = 64
};

static cogmap_context *context;

static cogmap_dataset *import(const char *const *names, size_t count)
{
    char paths[2][1024];
    for (size_t i = 0; i < count; i++)
        snprintf(paths[i], sizeof paths[i], "%s/rover/%s", getenv("COGMAP_TEST_DATA"), names[i]);
    cogmap_dataset *dataset;
    MUST(cogmap_dataset_import(context, NULL, (const char *[]){paths[0], paths[1]}, count, &dataset,
                               &bench_error));
    return dataset;
}

// The true step, with 10 % noise on its length and up to a degree on its turn.
static void read_wheels(const cogmap_dataset *drive, size_t frame, cm_random *random, double *step)
{
    const double *truth = drive->odometry + 3 * frame, scale = 1 + 0.1 * cm_random_normal(random);
    step[0] = scale * truth[0];
    step[1] = scale * truth[1];
    step[2] = truth[2] + cm_random_between(random, -1, 1) * CM_PI / 180;
}

// An episode from each start to the end of the drive. Random starts lie in its first four fifths.
static cogmap_dataset *restarted(const cogmap_dataset *drive, size_t starts, cm_random *random)
{
    size_t firsts[RANDOM_STARTS] = {0}, count = 0;
    for (size_t i = 0; i < starts; i++) {
        firsts[i] = starts > 1 ? cm_random_below(random, drive->count * 4 / 5) : 0;
        count += drive->count - firsts[i];
    }
    cogmap_dataset *runs;
    MUST(cm_dataset_create(
        &(cm_dataset_layout){count, SIDE, SIDE, starts, .has_poses = true, .has_odometry = true},
        &runs, &bench_error));
    for (size_t i = 0, at = 0; i < starts; i++) {
        runs->episode_starts[i] = (int64_t)at;
        for (size_t frame = firsts[i]; frame < drive->count; frame++, at++) {
            memcpy(cm_dataset_frame(runs, at), cm_dataset_frame(drive, frame), SIDE * SIDE * 3);
            memcpy(runs->poses + 3 * at, drive->poses + 3 * frame, 3 * sizeof(double));
            read_wheels(drive, frame, random, runs->odometry + 3 * at);
            runs->times[at] = drive->times[frame];
        }
    }
    return runs;
}

static void score(const cogmap_map *map, const cogmap_dataset *runs, const char *label,
                  const char *belief, const char *odometry)
{
    cogmap_config *config =
        CONFIG("localize.belief", belief, "localize.odometry", odometry, "localize.within", "5");
    cogmap_result *track;
    MUST(cogmap_map_localize(map, runs, NULL, 0, config, &track, &bench_error));
    printf("| %s | %s | %s | %.1f | %.2f | %.2f | %.1f | %.1f | %.2f |\n", belief,
           *odometry == 't' ? "noisy" : "none", label,
           100 * number_of(track, "score.moving.share_within"),
           number_of(track, "score.moving.median_error"),
           number_of(track, "score.moving.revised_median_error"),
           100 * number_of(track, "score.tracking.coverage"),
           100 * number_of(track, "fix.tracking"),
           100 * number_of(track, "score.all.false_tracking"));
    cogmap_result_release(track);
    cogmap_config_release(config);
}

// Step with one drive's wheels and any frame, and return the error against that drive.
static double step(cogmap_localizer *localizer, const cogmap_dataset *drive, size_t frame,
                   const uint8_t *pixels, cm_random *random)
{
    double odometry[3], pose[3];
    read_wheels(drive, frame, random, odometry);
    MUST(cogmap_localizer_step(localizer, pixels ? pixels : cm_dataset_frame(drive, frame), SIDE,
                               SIDE, SIDE * 3, COGMAP_PIXELS_RGB, odometry, &bench_error));
    MUST(cogmap_localizer_pose(localizer, 0, pose, NULL, &bench_error));
    return hypot(pose[0] - drive->poses[3 * frame], pose[1] - drive->poses[3 * frame + 1]);
}

// Drive until it is tracking, and return the next frame.
static size_t settle(cogmap_localizer *localizer, const cogmap_dataset *drive, cm_random *random)
{
    for (;;) {
        const size_t first = cm_random_below(random, drive->count - 2 * SETTLING);
        cogmap_localizer_reset(localizer);
        for (size_t i = first; i < first + SETTLING; i++)
            step(localizer, drive, i, NULL, random);
        if (cogmap_localizer_fix(localizer) == COGMAP_FIX_TRACKING)
            return first + SETTLING;
    }
}

// The last of SETTLING strange frames at which it was still tracking, counted from 1.
static double frames_to_doubt(cogmap_localizer *localizer, const cogmap_dataset *drive,
                              const uint8_t *frames, size_t frame_step, cm_random *random)
{
    size_t last = 0;
    for (size_t i = 0, first = settle(localizer, drive, random); i < SETTLING; i++) {
        step(localizer, drive, first + i, frames + i * frame_step, random);
        last = cogmap_localizer_fix(localizer) == COGMAP_FIX_TRACKING ? i + 1 : last;
    }
    return (double)last;
}

static double frames_to_recover(cogmap_localizer *localizer, const cogmap_dataset *from,
                                const cogmap_dataset *to, cm_random *random)
{
    const double *left = from->poses + 3 * settle(localizer, from, random);
    size_t frame, moving = 0;
    do
        frame = cm_random_below(random, to->count * 4 / 5);
    while (hypot(left[0] - to->poses[3 * frame], left[1] - to->poses[3 * frame + 1]) < 4 * WITHIN);
    for (; frame < to->count; frame++) {
        moving += hypot(to->odometry[3 * frame], to->odometry[3 * frame + 1]) > MOVING_STEP;
        if (step(localizer, to, frame, NULL, random) <= WITHIN)
            return (double)moving;
    }
    return INFINITY;
}

static void print_trials(const char *label, double frames[TRIALS], double target)
{
    int met = 0;
    for (size_t i = 0; i < TRIALS; i++)
        met += frames[i] <= target;
    const double median = quantile(frames, TRIALS, 0.5);
    printf("| %s | %.0f | %.0f | %d of %d within %.0f |\n", label, median, frames[TRIALS - 1], met,
           TRIALS, target);
}

static void upset(const cogmap_map *map, cogmap_dataset *const *drives, cm_random *random)
{
    static const uint8_t covered[SIDE * SIDE * 3];
    cogmap_environment *forest;
    cogmap_dataset *walk;
    cogmap_localizer *localizer;
    MUST(cogmap_environment_create(context, "forest", NULL, &forest, &bench_error));
    MUST(cogmap_environment_walk(forest, CONFIG("walk.frames", "2000"), &walk, &bench_error));
    MUST(cogmap_localizer_create(map, NULL, &localizer, &bench_error));
    double blind[TRIALS], abroad[TRIALS], carried[TRIALS];
    for (size_t i = 0; i < TRIALS; i++) {
        const cogmap_dataset *drive = drives[i % QUERIES];
        blind[i] = frames_to_doubt(localizer, drive, covered, 0, random);
        abroad[i] = frames_to_doubt(localizer, drive, cm_dataset_frame(walk, i * SETTLING),
                                    sizeof covered, random);
        carried[i] = frames_to_recover(localizer, drive, drives[(i + 1) % QUERIES], random);
    }
    puts("\n| upset | median (frames) | most | trials |\n|---|---|---|---|");
    print_trials("covered lens, until it is not tracking", blind, 30);
    print_trials("frames of the forest, likewise", abroad, 30);
    print_trials("kidnapped, until it is within 5 m", carried, 60);
}

int main(int count, char **arguments)
{
    static const char *const names[QUERIES] = {"query-1", "query-2", "query-3"};
    if (!getenv("COGMAP_TEST_DATA"))
        return puts("skipped, as COGMAP_TEST_DATA is not set"), 77;
    MUST(cogmap_context_create(CONFIG("threads", "2"), &context, &bench_error));
    cogmap_map *map;
    MUST(count > 1 ? cogmap_map_load(context, arguments[1], &map, &bench_error)
                   : cogmap_map_create(context, import((const char *[]){"map-1", "map-2"}, 2), NULL,
                                       NULL, &map, &bench_error));

    cm_random random = cm_random_seeded(0, "rover", 0);
    cogmap_dataset *drives[QUERIES];
    puts(
        "| belief | odometry | drive, start | within 5 m (%) | median error (m) | revised (m) | in "
        "the 95 % region (%) | tracking (%) | tracking and 10 m out (%) |\n"
        "|---|---|---|---|---|---|---|---|---|");
    for (size_t i = 0; i < 2 * QUERIES; i++) {
        if (i < QUERIES)
            drives[i] = import(&names[i], 1);
        cogmap_dataset *runs =
            restarted(drives[i % QUERIES], i < QUERIES ? 1 : RANDOM_STARTS, &random);
        char label[64];
        snprintf(label, sizeof label, "%s, %s", names[i % QUERIES],
                 i < QUERIES ? "beginning" : "random");
        score(map, runs, label, "particles", "true");
        score(map, runs, label, "particles", "false");
        score(map, runs, label, "ddc", "true");
        if (i < QUERIES)
            score(map, runs, label, "ddc", "false");
        cogmap_dataset_release(runs);
    }
    upset(map, drives, &random);
}
