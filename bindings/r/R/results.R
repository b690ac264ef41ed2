# Results as lists, and their reports.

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

index_names <- "\\b(rows|episode_starts|keyframes|revisits|components|map_frames|field_units)$"

# Entries in R's terms: indices from 1, flags as logicals, fixes as a factor, and times in seconds.
translated <- function(handle, names = entry_names(handle)) {
  values <- entries(handle, names)
  translate <- function(pattern, has_type, how) {
    chosen <- grepl(pattern, names, perl = TRUE) & vapply(values, has_type, TRUE)
    values[chosen] <<- lapply(values[chosen], how)
  }
  translate(index_names, is.numeric, function(indices) indices + 1)
  translate("\\b(is_\\w+|out_of_range)$", is.raw, function(flags) flags != 0)
  translate("\\bfixes$", is.numeric, as_fix)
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
