# Poses for recordings that have none.

cog_slam <- function(dataset, ..., context = cog_default_context()) {
  .Call(shim$cogmap_slam_create, context, dataset, configure("slam_create", list(...)))
}

cog_posed_dataset <- function(slam) .Call(shim$cogmap_slam_dataset, slam)

cog_step.cogmap_slam <- function(x, ...) act(shim$cogmap_slam_step, x)

cog_done.cogmap_slam <- function(x) .Call(shim$cogmap_slam_done, x) != 0

cog_progress.cogmap_slam <- function(x) {
  as_progress("Finding poses", .Call(shim$cogmap_slam_progress, x, 1, 1))
}

cog_run.cogmap_slam <- function(x, progress = interactive(), ...) {
  chkDots(...)
  step_until_done(x, progress)
  result_of(shim$cogmap_slam_result, x)
}

outline.cogmap_slam <- function(x) outline_progress(x)
