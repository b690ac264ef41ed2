# Data sets.

cog_dataset <- function(frames, poses = NULL, ..., odometry = NULL, compass = NULL, times = NULL,
                        episode_starts = NULL, format = NULL, context = cog_default_context()) {
  pixels <- as_pixels(frames, "frames", format, "frames", "height", "width")
  count <- pixels$shape[1]
  starts <- if (!is.null(episode_starts)) shaped(episode_starts, "episode_starts", "episodes") - 1
  .Call(
    shim$cogmap_dataset_create, context, configure("dataset_create", list(...)),
    pixels$bytes, count, pixels$shape[2], pixels$shape[3], pixels$format,
    if (!is.null(poses)) as_poses(poses, count), optional(odometry, "odometry", count, 3),
    optional(compass, "compass", count), as_nanoseconds(times, count), starts, length(starts)
  )
}

cog_load_dataset <- function(path, context = cog_default_context()) {
  .Call(shim$cogmap_dataset_load, context, as_path(path))
}

cog_concatenate <- function(datasets, ..., context = cog_default_context()) {
  config <- configure("dataset_concatenate", list(...))
  .Call(shim$cogmap_dataset_concatenate, context, config, datasets, length(datasets))
}

cog_save.cogmap_dataset <- function(x, path) act(shim$cogmap_dataset_save, x, as_path(path))

cog_save_poses <- function(dataset, path) {
  act(shim$cogmap_dataset_save_poses, dataset, as_path(path))
}

cog_describe.cogmap_dataset <- function(x, ...) result_of(shim$cogmap_dataset_describe, x)

# R asks for lengths at any time, such as for a traceback, so this must not fail.
length.cogmap_dataset <- function(x) {
  if (cog_is_open(x)) .Call(shim$cogmap_dataset_count, x) else 0
}

outline.cogmap_dataset <- function(x) {
  about <- cog_describe(x)
  sprintf(
    "%d frames of %d x %d in %d episode(s), %d with poses",
    about$frames, about$frame_height, about$frame_width, about$episodes, about$posed_frames
  )
}

cog_frames <- function(dataset, indices) {
  arrays <- .Call(shim$cogmap_dataset_arrays, dataset)
  on.exit(close(arrays))
  frames <- entry(arrays, "frames", shaped(indices, "indices", "frames"))
  if (length(indices) == 1) dim(frames) <- dim(frames)[-1]
  frames
}

dataset_fields <- c(
  "frames", "poses", "odometry", "compass", "times", "nanoseconds", "episode_starts", "episodes"
)

`$.cogmap_dataset` <- function(x, name) {
  if (!name %in% dataset_fields) refuse("a data set has %s, not %s", toString(dataset_fields), name)
  if (name == "episodes") return(findInterval(seq_along(x$times), x$episode_starts))
  arrays <- .Call(shim$cogmap_dataset_arrays, x)
  on.exit(close(arrays))
  stored <- if (name == "nanoseconds") "times" else name
  if (stored %in% entry_names(arrays)) translated(arrays, stored)[[name]]
}
