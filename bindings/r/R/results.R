# Results as lists, reports, and other programs' files.

entry <- function(handle, name, rows = NULL) .Call(shim$shim_entry, handle, name, rows, FALSE)

entry_names <- function(handle) {
  indices <- seq_len(.Call(shim$cogmap_result_count, handle)) - 1
  vapply(indices, function(index) .Call(shim$cogmap_result_name, handle, index), "")
}

entries <- function(handle, names = entry_names(handle)) {
  lapply(stats::setNames(nm = names), entry, handle = handle)
}

sole_entry <- function(handle, name) {
  force(handle)
  on.exit(close(handle))
  entry(handle, name)
}

# Entries in R's terms: indices from 1, flags as logicals, and times in seconds.
translated <- function(handle, names = entry_names(handle)) {
  values <- entries(handle, names)
  indices <- grepl("(^|[.])(rows|episode_starts|keyframes|revisits|components|map_frames)$", names)
  indices <- indices & vapply(values, is.numeric, TRUE) # an option of such a name is text
  values[indices] <- lapply(values[indices], `+`, 1)
  flags <- endsWith(names, "is_place_unit") | names == "out_of_range"
  values[flags] <- lapply(values[flags], `!=`, 0)
  if ("times" %in% names) {
    values$times <- values$times / 1e9
    exact <- .Call(shim$shim_entry, handle, "times", NULL, TRUE)
    values$nanoseconds <- structure(exact, class = "integer64")
  }
  values
}

# Call a routine that makes a result. The handle stays with the list, for reports.
result_of <- function(routine, ...) {
  handle <- .Call(routine, ...)
  structure(translated(handle), handle = handle, class = "cogmap_results")
}

handle_of <- function(result) {
  if (!inherits(result, "cogmap_results")) refuse("`result` must come whole from a cog_ function")
  attr(result, "handle")
}

outline.cogmap_result <- function(x) sprintf("%d entries", .Call(shim$cogmap_result_count, x))

outline_entry <- function(value) {
  if (is.character(value)) return(strtrim(encodeString(value), 60))
  if (length(value) == 1 && !is.object(value)) return(format(value, digits = 4))
  sprintf("[%s]", toString(shape_of(value)))
}

print.cogmap_results <- function(x, ...) {
  is_option <- grepl("(^|[.])options[.]", names(x))
  shown <- x[!is_option]
  writeLines(sprintf("<cogmap results: %d entries and %d options>", length(shown), sum(is_option)))
  writeLines(paste(format(names(shown)), vapply(shown, outline_entry, "")))
  invisible(x)
}

cog_save.cogmap_results <- function(x, path) {
  path <- as_path(path)
  routine <- if (all(endsWith(path, ".json"))) {
    shim$cogmap_result_save_json
  } else if (all(endsWith(path, ".npz"))) {
    shim$cogmap_result_save_npz
  } else if (all(endsWith(path, ".csv"))) {
    shim$cogmap_result_save_track
  } else {
    refuse("`path` must end in .json, for scalars and texts, .npz, for arrays, or .csv")
  }
  .Call(routine, handle_of(x), path)
  invisible(x)
}

cog_report <- function(result, folder = tempfile("report"), title = NULL) {
  .Call(shim$cogmap_report_write, handle_of(result), title, as_path(folder))
  invisible(file.path(folder, "report.html"))
}

cog_report_html <- function(result, title = NULL) {
  sole_entry(.Call(shim$cogmap_report_html, handle_of(result), title), "html")
}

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
