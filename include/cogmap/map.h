/** Maps: a network that says which places a frame could show, and keyframes to match it against. */
#ifndef COGMAP_MAP_H
#define COGMAP_MAP_H

#include "trainer.h"

COGMAP_BEGIN_DECLARATIONS

/** Constant once made, so any number of threads and localisers may share one. */
typedef struct cogmap_map cogmap_map;

/**
 * Learn a map from the frames that have a pose. An episode that has no yaw faces the way that it
 * travels. If most of an episode's frames have no position, a slam estimates the poses first.
 * `model` may be NULL; otherwise the map starts from its encoder. Options: map.*, slam.*, seed. Can
 * be cancelled.
 */
COGMAP_API cogmap_status cogmap_map_create(cogmap_context *context, cogmap_dataset *dataset,
                                           cogmap_model *model, const cogmap_config *config,
                                           cogmap_map **map, cogmap_error *error);
COGMAP_API cogmap_status cogmap_map_load(cogmap_context *context, const char *path,
                                         cogmap_map **map, cogmap_error *error);
COGMAP_API cogmap_status cogmap_map_load_bytes(cogmap_context *context, const void *bytes,
                                               size_t size, cogmap_map **map, cogmap_error *error);
COGMAP_API void cogmap_map_retain(cogmap_map *map);
COGMAP_API void cogmap_map_release(cogmap_map *map);

COGMAP_API cogmap_status cogmap_map_save(const cogmap_map *map, const char *path,
                                         cogmap_error *error);

/** The contents of the map's file, as the array "bytes". */
COGMAP_API cogmap_status cogmap_map_save_bytes(const cogmap_map *map, cogmap_result **bytes,
                                               cogmap_error *error);

/** The number of places: the poses, spread over the site, that the network tells apart. */
COGMAP_API size_t cogmap_map_places(const cogmap_map *map);

/**
 * "places" (places x (x, y, yaw)); the scalars spacing (between places, in the poses' unit),
 * resolution (the least distance that it tells apart well), field_of_view (degrees, or NaN),
 * keyframe_count, view_distance (over which the view changes), origin_latitude and origin_longitude
 * (or NaN), poses_are_estimated, frames, posed_frames, held_out_frames (to calibrate the covariance
 * on), parameters, frame_height and frame_width; and each option as the text "options.KEY".
 */
COGMAP_API cogmap_status cogmap_map_describe(const cogmap_map *map, cogmap_result **description,
                                             cogmap_error *error);

/** The making of a map in steps, for a caller that shows progress. Threads: one at a time. */
typedef struct cogmap_surveyor cogmap_surveyor;

/** The arguments are those of cogmap_map_create. */
COGMAP_API cogmap_status cogmap_surveyor_create(cogmap_context *context, cogmap_dataset *dataset,
                                                cogmap_model *model, const cogmap_config *config,
                                                cogmap_surveyor **surveyor, cogmap_error *error);

/**
 * Start a new map from `map` and more frames, whose poses are in its frame of reference. Its own
 * recordings are not needed, and the new frames are numbered after theirs. Options: seed, and
 * map.frames, batch, learning_rate, places and keyframes; the rest are the map's.
 */
COGMAP_API cogmap_status cogmap_map_extend(const cogmap_map *map, cogmap_dataset *dataset,
                                           const cogmap_config *config, cogmap_surveyor **surveyor,
                                           cogmap_error *error);

/** Go on from a checkpoint, with its options and the same data, exactly as if never stopped. */
COGMAP_API cogmap_status cogmap_surveyor_load(cogmap_context *context, const char *path,
                                              cogmap_dataset *dataset, cogmap_surveyor **surveyor,
                                              cogmap_error *error);
COGMAP_API void cogmap_surveyor_retain(cogmap_surveyor *surveyor);
COGMAP_API void cogmap_surveyor_release(cogmap_surveyor *surveyor);

/**
 * The surveyor as a trainer, which writes its checkpoints, gives its history and shares its batches
 * among ranks. The two are one object, with one reference count. It has no model.
 */
COGMAP_API cogmap_trainer *cogmap_surveyor_trainer(cogmap_surveyor *surveyor);

/** Learn from one batch of frames. */
COGMAP_API cogmap_status cogmap_surveyor_step(cogmap_surveyor *surveyor, cogmap_error *error);
COGMAP_API int32_t cogmap_surveyor_done(const cogmap_surveyor *surveyor);

/** Frames learned from so far and in all, and the recent loss. Any output may be NULL. */
COGMAP_API void cogmap_surveyor_progress(const cogmap_surveyor *surveyor, int64_t *frames,
                                         int64_t *total_frames, double *loss);

/** The map as it stands, after any number of steps. Later steps do not change it. */
COGMAP_API cogmap_status cogmap_surveyor_map(cogmap_surveyor *surveyor, cogmap_map **map,
                                             cogmap_error *error);

COGMAP_END_DECLARATIONS

#endif
