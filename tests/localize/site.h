// The corridor, the stored map of it, and drives through it.
#pragma once

#include "data/dataset.h"
#include "support/harness.h"

#define STORED SOURCE_ROOT "/tests/stored/"
#define LAP 30 // the corridor's period in x; its red rooms begin at 0 and at 12

/** For TEST_EACH(name, BELIEFS), with belief_setting(_i). */
enum {
    BELIEFS = 2
};
const char *belief_setting(int index);

// Every handle is released later.

cogmap_environment *open_world(const char *name);

/** A walk with 32 x 32 frames and noisy odometry, and these settings over those. */
cogmap_dataset *take_walk(const char *world, const char *settings);

/** A straight drive down the corridor, a block a frame. */
cogmap_dataset *drive_from(double x, size_t frames);

cogmap_map *stored_map(const char *context_settings);
// Options for a map that learns in a second, and for one that learns nothing.
#define SMALL "map.width=8 map.hidden=32 map.places=128 map.frame_size=16 "
#define TINY SMALL "map.frames=16 map.batch=8 "

cogmap_map *make_map(cogmap_dataset *dataset, cogmap_model *model, const char *settings);
const cogmap_result *describe(const cogmap_map *map);
const cogmap_result *follow(const cogmap_map *map, const cogmap_dataset *walk);

cogmap_localizer *new_localizer(const cogmap_map *map, const char *settings);

void step_frame(cogmap_localizer *localizer, const cogmap_dataset *drive, size_t frame,
                bool with_odometry);
void step_frames(cogmap_localizer *localizer, const cogmap_dataset *drive, size_t first,
                 size_t end);

/** From a pose in the corridor to another, the short way round. */
double corridor_distance(const double *a, const double *b);
double present_error(cogmap_localizer *localizer, const cogmap_dataset *drive, size_t frame);

void assert_same_state(const cogmap_localizer *a, const cogmap_localizer *b);
void assert_same_entry(const cogmap_result *a, const cogmap_result *b, const char *name);
