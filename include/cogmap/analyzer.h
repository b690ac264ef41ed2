/**
 * Measuring the map in anyone's latents, firing rates or spikes. docs/analysis.md and
 * docs/neurons.md define each figure.
 *
 * Results are in the poses' own unit of length. Definitions that need a scale count in blocks: one
 * unit in an arena 21 to 205 units long, a matching power of ten in any other, or analysis.block.
 * Arrays are float64 unless marked. Maps are x bins by y bins, and NaN only where unvisited.
 * Data that cannot support an analysis is COGMAP_ERROR_ARGUMENT, with the reason.
 */
#ifndef COGMAP_ANALYZER_H
#define COGMAP_ANALYZER_H

#include "dataset.h"

COGMAP_BEGIN_DECLARATIONS

/** Threads: any, except during cogmap_analyzer_set_training. Every analysis can be cancelled. */
typedef struct cogmap_analyzer cogmap_analyzer;

/**
 * Copy a walk: `latents` is frames x units, and `poses` has the column x, and optionally y and yaw.
 * `episodes` and `times` have an entry a frame, or are NULL with a count of 0; an episode ends
 * where the number changes. Frames whose x or y is NaN are left out of everything. Frames are
 * put in the order of their times. Options: analysis.*, decoder.*, ddc.*, poses.*, seed.
 */
COGMAP_API cogmap_status cogmap_analyzer_create(cogmap_context *context,
                                                const cogmap_config *config, const float *latents,
                                                size_t frames, size_t units, const double *poses,
                                                size_t pose_rows, size_t pose_columns,
                                                const int64_t *episodes, size_t episode_count,
                                                const int64_t *times, size_t time_count,
                                                cogmap_analyzer **analyzer, cogmap_error *error);

/**
 * The same from spikes, which are counted in bins of time and become rates in Hz.
 *
 * `spike_times` are seconds, in any order, and `spike_units` their units' ids, or NULL for a single
 * unit 0. `unit_ids` chooses the units and their order; if NULL they are those of the spikes. The
 * tracking has its own `times`, and 1 to 3 columns. `epochs` is NULL, or epoch_count x (start, end)
 * in seconds on the tracking's clock. Options: as above, and spikes.*.
 */
COGMAP_API cogmap_status cogmap_analyzer_from_spikes(
    cogmap_context *context, const cogmap_config *config, const double *spike_times,
    const int64_t *spike_units, size_t spike_count, const int64_t *unit_ids, size_t unit_count,
    const double *poses, size_t pose_rows, size_t pose_columns, const int64_t *times,
    size_t time_count, const double *epochs, size_t epoch_count, cogmap_analyzer **analyzer,
    cogmap_error *error);

/**
 * Read arrays or tables for that: "times" and "units" (int64), and with `epochs_path`, "epochs".
 * The units are in the spikes' own file unless `units_path` is given. Options: table.*.
 */
COGMAP_API cogmap_status cogmap_file_read_spikes(const cogmap_config *config, const char *path,
                                                 const char *units_path, const char *epochs_path,
                                                 cogmap_result **spikes, cogmap_error *error);

COGMAP_API void cogmap_analyzer_retain(cogmap_analyzer *analyzer);
COGMAP_API void cogmap_analyzer_release(cogmap_analyzer *analyzer);

/**
 * Copy another walk, on which everything is then fitted. Without one, each fifth of the frames, in
 * blocks of time, is scored by a fit to the rest with a gap between.
 */
COGMAP_API cogmap_status cogmap_analyzer_set_training(cogmap_analyzer *analyzer,
                                                      const float *latents, size_t frames,
                                                      size_t units, const double *poses,
                                                      size_t pose_rows, size_t pose_columns,
                                                      const int64_t *episodes, size_t episode_count,
                                                      cogmap_error *error);

/**
 * Run every analysis that applies. The entries of rate_maps, cells and speed keep their names; the
 * rest go under poisson, poisson_filter, ddc, linear, nearest, neural, distances, fields,
 * place_units, heading, navigation and aliasing, as in "linear.mean_error". The text "skipped.NAME"
 * says why one did not apply, and "options.KEY" gives each option.
 */
COGMAP_API cogmap_status cogmap_analyzer_run(const cogmap_analyzer *analyzer,
                                             cogmap_result **result, cogmap_error *error);

/**
 * Run one analysis by its name above, or "frames". These have no function of their own:
 *
 * cells. Scalars: place_cells, grid_cells, border_cells, active_units (with enough spikes),
 * is_open_field, map_smoothing (bins); the text signal ("spikes" or "continuous"). Arrays: extent,
 * smoothed_maps (units x map); for each unit mean_rates, peak_rates, field_counts (int64),
 * is_active, is_place_cell, is_grid_cell and is_border_cell (uint8); for each field field_units
 * (int64), field_peaks (x 2), field_peak_rates and field_areas. Spikes add spike_counts and the
 * text rate_unit. Two dimensions add grid_scores, grid_spacings, grid_orientations (degrees),
 * border_scores, and autocorrelograms (float32) over autocorrelogram_extent; and then shuffles add
 * grid_p_value, border_p_value, shuffled_grid_scores and shuffled_border_scores (units x up to 7).
 *
 * speed. Arrays: speed_scores, speed_curves (units x bins, NaN where empty), speed_edges, and with
 * shuffles speed_p_value and shuffled_speed_scores (absolute values).
 *
 * poisson, poisson_filter and ddc. The entries of cogmap_analyzer_score_positions, held_out, and
 * window_frames; tempering; or lags, lag_errors, revised_mean_error, revised_positions and with
 * times lag_seconds.
 *
 * frames. Those that are analysed: latents (float32), positions, speeds, rows and episodes (int64),
 * and with times seconds.
 *
 * For spike times, rate_maps, cells and frames also give unit_ids (int64).
 */
COGMAP_API cogmap_status cogmap_analyzer_measure(const cogmap_analyzer *analyzer, const char *name,
                                                 cogmap_result **result, cogmap_error *error);

/**
 * Scalars: frames (those kept), missing_frames, stray_frames, filtered_frames (by speed or
 * direction), outside_frames (of the extent), with times seconds, poses_are_estimated, units,
 * block, constant_units, shifted_units, mean_spatial_information, mean_sparsity, and with shuffles
 * significant_units.
 * Arrays: extent (x0, x1, y0, y1), x_edges, y_edges, occupancy (a map of frames; with times also
 * occupancy_seconds), rate_maps (units x map), and for each unit spatial_information (Skaggs, bits
 * a spike), sparsity, and with shuffles shuffled_information and information_p_value.
 */
COGMAP_API cogmap_status cogmap_analyzer_rate_maps(const cogmap_analyzer *analyzer,
                                                   cogmap_result **result, cogmap_error *error);

/**
 * Score positions from any source: `decoded` has x and y for each frame given at creation, so
 * `count` is twice their number. Every decoder below returns these entries too.
 *
 * Scalars: mean_error, median_error, p80_error, rms_error, within (a distance), share_within,
 * moving_frames and, if there are any, moving_mean_error and moving_share_within; the references
 * chance_error and chance_share_within (always answering the centre), shuffle_error and
 * noise_sigma (the Gaussian noise with the same mean error); circular_error with analysis.period;
 * alias_accuracy with analysis.aliased.
 * Arrays: true_positions and decoded_positions (frames x 2), errors, rows (int64: each kept frame's
 * row in the input), extent, error_map, and over error_edges the shares error_histogram,
 * noise_histogram and shuffle_histogram; period (x, y) with analysis.period.
 */
COGMAP_API cogmap_status cogmap_analyzer_score_positions(const cogmap_analyzer *analyzer,
                                                         const double *decoded, size_t count,
                                                         cogmap_result **result,
                                                         cogmap_error *error);

/** The linear read-out, by ridge regression. Adds ridge_strength, and the text held_out. */
COGMAP_API cogmap_status cogmap_analyzer_linear_decoding(const cogmap_analyzer *analyzer,
                                                         cogmap_result **result,
                                                         cogmap_error *error);

/** The position of the fitting frame with the nearest latent. Adds reference_frames, held_out. */
COGMAP_API cogmap_status cogmap_analyzer_nearest_decoding(const cogmap_analyzer *analyzer,
                                                          cogmap_result **result,
                                                          cogmap_error *error);

/** The paper's neural decoder, on the latents. Adds held_out. */
COGMAP_API cogmap_status cogmap_analyzer_neural_decoding(const cogmap_analyzer *analyzer,
                                                         cogmap_result **result,
                                                         cogmap_error *error);

/**
 * The same on whole latent grids, as cogmap_model_encode_grids writes them: frames x height x width
 * x units. `training_grids` are those of the training walk, or NULL if there is none.
 */
COGMAP_API cogmap_status cogmap_analyzer_grid_decoding(const cogmap_analyzer *analyzer,
                                                       const float *grids, size_t count,
                                                       const float *training_grids,
                                                       size_t training_count, size_t height,
                                                       size_t width, cogmap_result **result,
                                                       cogmap_error *error);

/**
 * Latent against physical distance, over pairs of frames within analysis.reach of path.
 *
 * Scalars: pairs, mutual_information (bits), the fit latent = slope ln(physical) + intercept with
 * noise_sigma, pearson_r (against the logarithm), linear_r, kl_divergence (bits, from the fit).
 * Arrays: joint_density (physical bins x latent bins, summing to 1), physical_edges, latent_edges.
 * The same entries under "random." are for pairs drawn from the whole walk. time_information is the
 * mutual information that elapsed time alone scores, and hamming_information that of binary codes,
 * with hamming.joint_density, hamming.physical_edges and hamming.latent_edges.
 */
COGMAP_API cogmap_status cogmap_analyzer_distances(const cogmap_analyzer *analyzer,
                                                   cogmap_result **result, cogmap_error *error);

typedef int32_t cogmap_field_outcome;
enum {
    COGMAP_FIELD_FITTED = 0,
    COGMAP_FIELD_SILENT = 1, /**< never above its threshold; every figure of the field is 0 */
    COGMAP_FIELD_FLAT = 2,   /**< active at one point or along one line; both areas are 0 */
    COGMAP_FIELD_DIFFUSE = 3 /**< nowhere as dense as analysis.field_density; the area is 0 */
};

/**
 * A Gaussian fitted to the places where each unit is above its 90th percentile.
 *
 * Scalars: fitted_units, silent_units, flat_units, diffuse_units, saturated_units, area_ceiling,
 * mean_active_units, and if any unit is fitted, mean_area and mean_sigma_area over those. Arrays
 * for each unit: thresholds, centers (x 2), covariances (x 2 x 2), areas, sigma_areas, outcomes
 * (int64, a cogmap_field_outcome), is_saturated (uint8). Also extent, active_units_map (the mean
 * number active at a place) and active_units_histogram (the share of frames with 0, 1, ... units
 * active).
 */
COGMAP_API cogmap_status cogmap_analyzer_place_fields(const cogmap_analyzer *analyzer,
                                                      cogmap_result **result, cogmap_error *error);

/**
 * Units whose map, on bins of 4 blocks, explains over half of their held-out variance and
 * correlates over 0.5 between opposite headings, and that score as neither grid nor border cells.
 *
 * Scalars: count, spatial_units (those that pass the first test), grid_or_border_units, units,
 * bin_size; the texts held_out and heading_source ("yaw", or "travel" without it). Arrays for each
 * unit: position_r2, heading_correlation, is_place_unit (uint8).
 */
COGMAP_API cogmap_status cogmap_analyzer_place_units(const cogmap_analyzer *analyzer,
                                                     cogmap_result **result, cogmap_error *error);

/**
 * Scalars: mean_vector_length; the text heading_source. Arrays: edges (radians), occupancy, curves
 * (units x bins, NaN where unvisited), and for each unit preferred_heading and vector_length.
 */
COGMAP_API cogmap_status cogmap_analyzer_heading_tuning(const cogmap_analyzer *analyzer,
                                                        cogmap_result **result,
                                                        cogmap_error *error);

/**
 * The vector between two held-out frames, decoded linearly from their binary codes' difference.
 *
 * Scalars: pairs, distance_error, distance_r, direction_error (degrees), direction_r,
 * chance_distance_error, chance_direction_error; the text held_out.
 * Arrays, for up to 2,000 of the pairs: true_distances, decoded_distances, true_directions and
 * decoded_directions (degrees).
 */
COGMAP_API cogmap_status cogmap_analyzer_vector_navigation(const cogmap_analyzer *analyzer,
                                                           cogmap_result **result,
                                                           cogmap_error *error);

/**
 * How well a linear classifier tells apart the two look-alike regions of analysis.aliased.
 * Scalars: accuracy (the mean of the two regions', so chance is 0.5), frames; the text held_out.
 */
COGMAP_API cogmap_status cogmap_analyzer_aliasing(const cogmap_analyzer *analyzer,
                                                  cogmap_result **result, cogmap_error *error);

/**
 * How far fields stay put in `changed`: the same units after the world has changed, on any walk.
 *
 * Scalars: mean_jaccard, chance_jaccard, mean_map_correlation, shared_bins, compared_units (those
 * with a field in either), and if both walks have the same positions, mean_frame_jaccard.
 * Arrays for each unit: jaccard, map_correlation.
 * With 3 units or more: population_vector_correlation, population_vector_map over extent,
 * population_vector_p_value and shuffled_population_vector_correlations; and the same under
 * "scaled.". In a plane that does not wrap: best_rotation (degrees), rotated_correlation,
 * rotation_p_value, rotation_correlations at rotation_angles, shuffled_rotation_correlations and
 * unit_rotations.
 */
COGMAP_API cogmap_status cogmap_analyzer_stability(const cogmap_analyzer *analyzer,
                                                   const cogmap_analyzer *changed,
                                                   cogmap_result **result, cogmap_error *error);

/*
 * Controls: features to analyse in place of latents. Each returns the float32 array "features",
 * with a row for each frame.
 */

/** Each frame resized to side x side x 3, from 0 to 1. */
COGMAP_API cogmap_status cogmap_control_pixels(cogmap_context *context,
                                               const cogmap_dataset *dataset, size_t side,
                                               cogmap_result **features, cogmap_error *error);

/** Each frame in grey at side x side, with every square of patch x patch pixels standardised. */
COGMAP_API cogmap_status cogmap_control_patches(cogmap_context *context,
                                                const cogmap_dataset *dataset, size_t side,
                                                size_t patch, cogmap_result **features,
                                                cogmap_error *error);

/** The last `depth` latents, newest first. An episode's first stands in for those before it. */
COGMAP_API cogmap_status cogmap_control_stack(const float *latents, size_t frames, size_t units,
                                              const int64_t *episodes, size_t episode_count,
                                              size_t depth, cogmap_result **features,
                                              cogmap_error *error);

/** The latents in a random order, which puts every analysis at chance. Options: seed. */
COGMAP_API cogmap_status cogmap_control_shuffle(const cogmap_config *config, const float *latents,
                                                size_t frames, size_t units,
                                                cogmap_result **features, cogmap_error *error);

COGMAP_END_DECLARATIONS

#endif
