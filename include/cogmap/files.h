/**
 * Reading and writing other programs' files. A file that is written replaces the old one only once
 * it is whole, and missing folders above it are made. docs/formats.md gives the limits.
 *
 * In a build without codecs, images, tables and .npz files are COGMAP_ERROR_UNSUPPORTED.
 */
#ifndef COGMAP_FILES_H
#define COGMAP_FILES_H

#include "dataset.h"

COGMAP_BEGIN_DECLARATIONS

/** Set options from a YAML file with nested or dotted keys. A file with a mistake sets none. */
COGMAP_API cogmap_status cogmap_config_load(cogmap_config *config, const char *path,
                                            cogmap_error *error);

/**
 * Import recordings and saved data sets, in order, as one data set; docs/recordings.md lists the
 * layouts. Frames get camera.size, which if it is not set is that of the saved data sets, or else
 * its default. Options: camera.size, import.*, table.*, odometry.*. Can be cancelled.
 */
COGMAP_API cogmap_status cogmap_dataset_import(cogmap_context *context, const cogmap_config *config,
                                               const char *const *paths, size_t count,
                                               cogmap_dataset **dataset, cogmap_error *error);

/** The same in steps, for a caller that shows progress. Threads: one at a time. */
typedef struct cogmap_importer cogmap_importer;

/** Reads the tables, so most mistakes show here. Doubts about poses wait for their frames. */
COGMAP_API cogmap_status cogmap_importer_create(cogmap_context *context,
                                                const cogmap_config *config,
                                                const char *const *paths, size_t count,
                                                cogmap_importer **importer, cogmap_error *error);
COGMAP_API void cogmap_importer_retain(cogmap_importer *importer);
COGMAP_API void cogmap_importer_release(cogmap_importer *importer);

/** Import some more frames. After a failure, the next call tries the same frames again. */
COGMAP_API cogmap_status cogmap_importer_step(cogmap_importer *importer, cogmap_error *error);
COGMAP_API int32_t cogmap_importer_done(const cogmap_importer *importer);

/** Frames so far and in all. Either output may be NULL. */
COGMAP_API void cogmap_importer_progress(const cogmap_importer *importer, int64_t *frames,
                                         int64_t *total_frames);

/** Do any steps that are left, and give the data set. Can be cancelled. */
COGMAP_API cogmap_status cogmap_importer_finish(cogmap_importer *importer, cogmap_dataset **dataset,
                                                cogmap_error *error);

/**
 * Read a .npy file as the entry "array", or each numeric array of a .npz file under its name, in
 * row-major order. Floats of up to 32 bits become float32, bytes and booleans uint8, other integers
 * int64, and the rest float64. A .npy file with no room for a copy, in memory or under TMPDIR, is
 * mapped, and must not be rewritten while the result lasts.
 */
COGMAP_API cogmap_status cogmap_file_read_arrays(const char *path, cogmap_result **arrays,
                                                 cogmap_error *error);

/**
 * Read a pose table, a TUM trajectory or an array of poses: "poses" (rows x (x, y, yaw), with NaN
 * for what is not known), in the file's order; and if the file has them "times" and "episodes"
 * (int64, one a row), poses_are_estimated, origin_latitude and origin_longitude. Options: table.*.
 */
COGMAP_API cogmap_status cogmap_file_read_poses(const cogmap_config *config, const char *path,
                                                cogmap_result **poses, cogmap_error *error);

/**
 * Read a table of steps, or of poses to take them from: "odometry" (rows x (dx, dy, dyaw), with NaN
 * for what is not known) and any "times", in the order of those. Options: table.*, odometry.*.
 */
COGMAP_API cogmap_status cogmap_file_read_odometry(const cogmap_config *config, const char *path,
                                                   cogmap_result **odometry, cogmap_error *error);

/** Write an array as a .npy file. `size` is its length in bytes. */
COGMAP_API cogmap_status cogmap_file_write_npy(const char *path, const void *data, size_t size,
                                               cogmap_type type, const size_t *shape, size_t rank,
                                               cogmap_error *error);

/**
 * Write `count` times and poses (count x (x, y, yaw)) as a TUM trajectory: a line of
 * "t x y z qx qy qz qw" for each, with z = 0 and no header. A pose with no position is left
 * out, and an unknown yaw is written as 0. An import takes the file for ground truth.
 */
COGMAP_API cogmap_status cogmap_file_write_tum(const char *path, const int64_t *times,
                                               const double *poses, size_t count,
                                               cogmap_error *error);

/**
 * The same for poses that were estimated: z is spelt 0e0, by which an import knows them from ground
 * truth. Options: trajectory.*.
 */
COGMAP_API cogmap_status cogmap_file_write_trajectory(const cogmap_config *config, const char *path,
                                                      const int64_t *times, const double *poses,
                                                      size_t count, cogmap_error *error);

/**
 * Check any file that cogmap saved, and describe it: the text "kind" ("dataset", "model", "ddc",
 * "map" and so on), format_version, bytes, tensors, values, and its options and other texts. A data
 * set adds the entries of cogmap_dataset_describe. Can be cancelled.
 */
COGMAP_API cogmap_status cogmap_file_describe(cogmap_context *context, const char *path,
                                              cogmap_result **description, cogmap_error *error);

/** Write a result's scalars and texts as JSON, nested at the dots. NaN and infinity are null. */
COGMAP_API cogmap_status cogmap_result_save_json(const cogmap_result *result, const char *path,
                                                 cogmap_error *error);

/** Write a result's arrays, those of rank 1 or more, as a .npz file. */
COGMAP_API cogmap_status cogmap_result_save_npz(const cogmap_result *result, const char *path,
                                                cogmap_error *error);

COGMAP_END_DECLARATIONS

#endif
