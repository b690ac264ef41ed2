# Describing any of the library's files, and reading and writing other programs'.

cog_describe.character <- function(x, ..., context = cog_default_context()) {
  result_of(shim$cogmap_file_describe, context, as_path(x))
}

cog_read_arrays <- function(path) {
  handle <- .Call(shim$cogmap_file_read_arrays, as_path(path))
  on.exit(close(handle))
  entries(handle)
}

cog_write_npy <- function(x, path) {
  if (!is.numeric(x) && !is.raw(x)) refuse("`x` must be a numeric or raw array")
  shape <- shape_of(x)
  by_rows <- as.vector(aperm(array(x, shape)))
  bytes <- if (is.raw(x)) by_rows else writeBin(as.double(by_rows), raw())
  type <- if (is.raw(x)) 3 else 0 # COGMAP_UINT8 or COGMAP_FLOAT64
  .Call(shim$cogmap_file_write_npy, as_path(path), bytes, length(bytes), type, shape, length(shape))
  invisible(x)
}

cog_read_poses <- function(path, ...) {
  result_of(shim$cogmap_file_read_poses, configure("file_read_poses", list(...)), as_path(path))
}

cog_read_odometry <- function(path, ...) {
  config <- configure("file_read_odometry", list(...))
  table <- .Call(shim$cogmap_file_read_odometry, config, as_path(path))
  sole_entry(table, "odometry")
}

cog_write_tum <- function(times, poses, path, ...) {
  poses <- as_poses(poses, "frames")
  times <- as_nanoseconds(times, nrow(poses))
  config <- configure("file_write_trajectory", list(...))
  .Call(shim$cogmap_file_write_trajectory, config, as_path(path), times, poses, nrow(poses))
  invisible()
}
