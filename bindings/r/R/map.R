# Maps, and the localisers that find a camera on them.

cog_map <- function(dataset, model = NULL, ..., progress = interactive()) {
  run_and_close(cog_surveyor(dataset, model, ...), progress)
}

cog_extend <- function(map, dataset, ..., progress = interactive()) {
  surveyor <- .Call(shim$cogmap_map_extend, map, dataset, configure("map_create", list(...)))
  run_and_close(surveyor, progress)
}

cog_load_map <- function(path, context = cog_default_context()) {
  .Call(shim$cogmap_map_load, context, as_path(path))
}

cog_save.cogmap_map <- function(x, path) act(shim$cogmap_map_save, x, as_path(path))

cog_describe.cogmap_map <- function(x, ...) result_of(shim$cogmap_map_describe, x)

outline.cogmap_map <- function(x) sprintf("%d places", .Call(shim$cogmap_map_places, x))

cog_localize <- function(map, dataset, odometry = NULL, ...) {
  odometry <- optional(odometry, "odometry", "frames", 3)
  config <- configure("localizer_create", list(...))
  result_of(shim$cogmap_map_localize, map, dataset, odometry, length(odometry) / 3, config)
}

as_fix <- function(codes) {
  known <- 0:2
  factor(codes, known, vapply(known, function(code) .Call(shim$cogmap_fix_name, code), ""))
}

cog_localizer <- function(map, ...) {
  config <- configure("localizer_create", list(...))
  with_parent(.Call(shim$cogmap_localizer_create, map, config), map)
}

cog_load_localizer <- function(path, map) {
  with_parent(.Call(shim$cogmap_localizer_load, map, as_path(path)), map)
}

cog_save.cogmap_localizer <- function(x, path) act(shim$cogmap_localizer_save, x, as_path(path))

outline.cogmap_localizer <- function(x) {
  sprintf("%.0f steps, %s at %s", cog_steps(x), cog_fix(x), toString(signif(cog_pose(x), 4)))
}

cog_step.cogmap_localizer <- function(x, frame = NULL, odometry = NULL, format = NULL, time = NULL,
                                      ...) {
  if (...length()) chkDots(...)
  first <- list(shim$cogmap_localizer_step, x)
  if (!is.null(time)) first <- list(shim$cogmap_localizer_step_at, x, as_nanoseconds(time, 1))
  with_frame(first, frame, format, optional(odometry, "odometry", 3))
  invisible(x)
}

cog_steps.cogmap_localizer <- function(x) .Call(shim$cogmap_localizer_steps, x)

cog_reset.cogmap_localizer <- function(x, ...) act(shim$cogmap_localizer_reset, x)

cog_hint <- function(localizer, pose, position_deviation, yaw_deviation = pi / 8) {
  pose <- shaped(pose, "pose", 3)
  act(shim$cogmap_localizer_hint, localizer, pose, position_deviation, yaw_deviation)
}

cog_fix <- function(localizer) {
  .Call(shim$cogmap_fix_name, ask(shim$cogmap_localizer_fix, localizer, "localizer"))
}

cog_map_frame <- function(localizer) {
  ask(shim$cogmap_localizer_map_frame, localizer, "localizer") + 1
}

pose_axes <- c("x", "y", "yaw")

cog_pose <- function(localizer, lag = 0) {
  pose <- .Call(shim$cogmap_localizer_pose, localizer, lag, 3, NULL)[[1]]
  names(pose) <- pose_axes
  pose
}

vcov.cogmap_localizer <- function(object, lag = 0, ...) {
  chkDots(...)
  covariance <- .Call(shim$cogmap_localizer_pose, object, lag, 3, c(3, 3))[[2]]
  structure(covariance, dimnames = list(pose_axes, pose_axes))
}

cog_hypotheses <- function(localizer, lag = 0) {
  most <- 8 # COGMAP_MAX_HYPOTHESES
  found <- .Call(shim$cogmap_localizer_hypotheses, localizer, lag, c(most, 4), most, 1)
  rows <- found[[1]][seq_len(found[[2]]), , drop = FALSE]
  stats::setNames(as.data.frame(rows), c(pose_axes, "probability"))
}
