# Voxel worlds, and agents that you steer.

as_yaml <- function(x) {
  quoted <- function(text) sprintf("'%s'", gsub("'", "''", text, fixed = TRUE))
  if (!is.list(x)) return(spell(if (is.character(x)) quoted(x) else x, "world"))
  items <- vapply(x, as_yaml, "")
  if (is.null(names(x))) return(sprintf("[%s]", toString(items)))
  sprintf("{%s}", toString(sprintf("%s: %s", quoted(names(x)), items)))
}

cog_environment <- function(world, ..., context = cog_default_context()) {
  world <- if (is.list(world)) as_yaml(world) else as_path(world)
  config <- configure("environment_create", list(...))
  .Call(shim$cogmap_environment_create, context, world, config)
}

cog_describe.cogmap_environment <- function(x, ...) result_of(shim$cogmap_environment_describe, x)

outline.cogmap_environment <- function(x) cog_describe(x)$name

cog_walk <- function(environment, ...) {
  .Call(shim$cogmap_environment_walk, environment, configure("environment_walk", list(...)))
}

cog_follow <- function(environment, points, ...) {
  points <- shaped(points, "points", "points", "2 or 3")
  config <- configure("environment_walk", list(...))
  .Call(shim$cogmap_environment_follow, environment, points, nrow(points), ncol(points), config)
}

is_one_row <- function(x) length(shape_of(x)) == 1 && is.atomic(x)

cog_render <- function(environment, poses, height = 64, width = height) {
  is_one <- is_one_row(poses)
  poses <- shaped(if (is_one) rbind(poses) else poses, "poses", "frames", 3)
  shape <- c(if (!is_one) nrow(poses), shaped(height, "height", 1), shaped(width, "width", 1), 3)
  .Call(
    shim$cogmap_environment_render, environment, poses, nrow(poses), height, width,
    shape, prod(shape)
  )
}

cog_top_view <- function(environment, pixels_per_block = 8) {
  result_of(shim$cogmap_environment_top_view, environment, pixels_per_block)
}

cog_is_free <- function(environment, points, radius = 0) {
  points <- shaped(if (is_one_row(points)) rbind(points) else points, "points", "points", 2)
  count <- nrow(points)
  .Call(shim$cogmap_environment_is_free, environment, points, count, radius, count) == 1
}

cog_agent <- function(environment, ..., height = 64, width = height) {
  agent <- .Call(shim$cogmap_agent_create, environment, configure("agent_create", list(...)))
  structure(agent, frame = c(shaped(height, "height", 1), shaped(width, "width", 1), 3))
}

outline.cogmap_agent <- function(x) sprintf("at (%s)", toString(round(cog_step(x)$pose, 2)))

cog_step.cogmap_agent <- function(x, motion = NULL, ...) {
  chkDots(...)
  shape <- attr(x, "frame")
  made <- .Call(
    shim$cogmap_agent_step, x, optional(motion, "motion", 3), 3, 3, 1,
    shape[1], shape[2], shape, prod(shape)
  )
  list(frame = made[[4]], pose = made[[1]], odometry = made[[2]], collided = made[[3]] == 1)
}

cog_reset.cogmap_agent <- function(x, pose = NULL, ...) {
  chkDots(...)
  cog_step(act(shim$cogmap_agent_reset, x, optional(pose, "pose", 3)))
}
