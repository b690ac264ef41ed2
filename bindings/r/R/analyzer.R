# Analyses of latents or firing rates, and their controls.

# A data set in place of the poses brings its episodes.
as_walk <- function(latents, poses, episodes = NULL) {
  if (inherits(poses, "cogmap_dataset")) {
    if (is.null(poses$poses)) refuse("the data set has no poses")
    return(as_walk(latents, poses$poses, if (is.null(episodes)) poses$episodes else episodes))
  }
  list(
    latents = shaped(latents, "latents", "frames", "units"),
    poses = as_places(poses),
    episodes = as_episodes(episodes)
  )
}

as_places <- function(poses) {
  if (is.numeric(poses) && length(shape_of(poses)) == 1) dim(poses) <- c(length(poses), 1)
  shaped(poses, "poses", "frames", "1 to 3")
}

as_episodes <- function(labels) {
  if (!is.null(labels)) match(shaped(labels, "episodes", "frames"), labels)
}

cog_analyzer <- function(latents, poses, ..., episodes = NULL, times = NULL, training = NULL,
                         context = cog_default_context()) {
  options <- list(...)
  if (inherits(poses, "cogmap_dataset")) { # whose poses have been checked
    if (is.null(times)) times <- poses$nanoseconds
    known <- list(poses_check = FALSE)
    if (cog_describe(poses)$poses_are_estimated == 1) known$poses_estimated <- TRUE
    options <- c(known[setdiff(names(known), names(options))], options)
  }
  times <- as_nanoseconds(times, "frames")
  walk <- as_walk(latents, poses, episodes)
  analyzer <- .Call(
    shim$cogmap_analyzer_create, context, configure("analyzer_create", options),
    walk$latents, nrow(walk$latents), ncol(walk$latents),
    walk$poses, nrow(walk$poses), ncol(walk$poses),
    walk$episodes, length(walk$episodes), times, length(times)
  )
  if (!is.null(training)) set_training(analyzer, do.call(as_walk, training))
  analyzer
}

cog_spike_analyzer <- function(spikes, poses, times, ..., units = NULL, epochs = NULL,
                               context = cog_default_context()) {
  if (is.data.frame(spikes) || (is.list(spikes) && !is.null(units))) {
    refuse("`spikes` must be one vector, which `units` goes with, or a list of one for each unit")
  }
  unit_ids <- if (is.list(spikes)) seq_along(spikes)
  if (is.list(spikes)) units <- rep(unit_ids, lengths(spikes))
  spikes <- shaped(unlist(spikes, use.names = FALSE), "spikes", "spikes")
  units <- optional(units, "units", length(spikes))
  poses <- as_places(poses)
  times <- as_nanoseconds(times, "frames")
  if (is.numeric(epochs) && length(shape_of(epochs)) == 1) dim(epochs) <- c(1, length(epochs))
  epochs <- optional(epochs, "epochs", "epochs", 2)
  .Call(
    shim$cogmap_analyzer_from_spikes, context, configure("analyzer_from_spikes", list(...)),
    spikes, units, length(spikes), unit_ids, length(unit_ids), poses, nrow(poses), ncol(poses),
    times, length(times), epochs, NROW(epochs)
  )
}

set_training <- function(analyzer, walk) {
  .Call(
    shim$cogmap_analyzer_set_training, analyzer,
    walk$latents, nrow(walk$latents), ncol(walk$latents),
    walk$poses, nrow(walk$poses), ncol(walk$poses), walk$episodes, length(walk$episodes)
  )
}

outline.cogmap_analyzer <- function(x) {
  analysed <- .Call(shim$cogmap_analyzer_measure, x, "frames")
  on.exit(close(analysed))
  units <- ncol(entry(analysed, "latents", rows = 1))
  sprintf("%d frames of %d units", length(entry(analysed, "rows")), units)
}

cog_run.cogmap_analyzer <- function(x, ...) {
  chkDots(...)
  result_of(shim$cogmap_analyzer_run, x)
}

cog_measure <- function(analyzer, name) result_of(shim$cogmap_analyzer_measure, analyzer, name)

analysis <- function(routine) function(analyzer) result_of(shim[[routine]], analyzer)

cog_rate_maps <- analysis("cogmap_analyzer_rate_maps")
cog_linear_decoding <- analysis("cogmap_analyzer_linear_decoding")
cog_nearest_decoding <- analysis("cogmap_analyzer_nearest_decoding")
cog_neural_decoding <- analysis("cogmap_analyzer_neural_decoding")
cog_distances <- analysis("cogmap_analyzer_distances")
cog_place_fields <- analysis("cogmap_analyzer_place_fields")
cog_place_units <- analysis("cogmap_analyzer_place_units")
cog_heading_tuning <- analysis("cogmap_analyzer_heading_tuning")
cog_vector_navigation <- analysis("cogmap_analyzer_vector_navigation")
cog_aliasing <- analysis("cogmap_analyzer_aliasing")

cog_stability <- function(analyzer, changed) {
  result_of(shim$cogmap_analyzer_stability, analyzer, changed)
}

cog_score_positions <- function(analyzer, decoded) {
  decoded <- shaped(decoded, "decoded", "frames", 2)
  result_of(shim$cogmap_analyzer_score_positions, analyzer, decoded, length(decoded))
}

cog_grid_decoding <- function(analyzer, grids, training_grids = NULL) {
  shape <- dim(shaped(grids, "grids", "frames", "height", "width", "units"))
  optional(training_grids, "training_grids", "frames", shape[2], shape[3], shape[4])
  result_of(
    shim$cogmap_analyzer_grid_decoding, analyzer, grids, length(grids),
    training_grids, length(training_grids), shape[2], shape[3]
  )
}

features_of <- function(routine, ...) sole_entry(.Call(routine, ...), "features")

cog_control_pixels <- function(dataset, side = 16, context = cog_default_context()) {
  features_of(shim$cogmap_control_pixels, context, dataset, side)
}

cog_control_patches <- function(dataset, side = 32, patch = 8, context = cog_default_context()) {
  features_of(shim$cogmap_control_patches, context, dataset, side, patch)
}

cog_control_stack <- function(latents, depth, episodes = NULL) {
  latents <- shaped(latents, "latents", "frames", "units")
  episodes <- as_episodes(episodes)
  features_of(
    shim$cogmap_control_stack, latents, nrow(latents), ncol(latents),
    episodes, length(episodes), depth
  )
}

cog_control_shuffle <- function(latents, seed = 0) {
  latents <- shaped(latents, "latents", "frames", "units")
  config <- configure("control_shuffle", list(seed = seed))
  features_of(shim$cogmap_control_shuffle, config, latents, nrow(latents), ncol(latents))
}
