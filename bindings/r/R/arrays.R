# Checks of shape. The library is told each size, and reads as much as it is told.

shape_of <- function(x) if (is.null(attr(x, "dim"))) length(unclass(x)) else attr(x, "dim")

# Each of `...` is an axis: its size, or a name for one that may have any size.
shaped <- function(x, name, ...) {
  if (is.list(x) && is.data.frame(x)) x <- as.matrix(x)
  if (!.Call(shim$shim_has_shape, x, list(...))) {
    words <- function(shape) toString(lapply(shape, format, scientific = FALSE))
    refuse("`%s` must have the shape [%s], not [%s]", name, words(list(...)), words(shape_of(x)))
  }
  x
}

optional <- function(x, ...) if (!is.null(x)) shaped(x, ...)

# x, y and yaw, which is unknown if it is not given.
as_poses <- function(poses, rows) {
  poses <- shaped(poses, "poses", rows, "2 or 3")
  shaped(if (ncol(poses) == 2) cbind(poses, NA) else poses, "poses", rows, 3)
}

as_nanoseconds <- function(times, rows) {
  if (inherits(times, "POSIXt")) times <- as.numeric(times)
  times <- optional(times, "times", rows)
  if (is.null(times) || inherits(times, "integer64")) return(times)
  if (!is.numeric(times) || !all(is.finite(times) & abs(times) < 9e9)) {
    refuse("`times` must be seconds, date-times, or nanoseconds of class integer64")
  }
  if (any(times != 0 & abs(times) < 1e-100)) { # which is how an int64's bits read as a double
    refuse("`times` are nanoseconds that lost their class; load bit64 before subsetting them")
  }
  round(times * 1e9)
}

as_bytes <- function(x, name) {
  top <- if (is.integer(x)) 255 else 1
  if (!is.numeric(x) || anyNA(x) || min(x, 0) < 0 || max(x, 0) > top) {
    refuse("`%s` must be raw, integers from 0 to 255, or doubles from 0 to 1", name)
  }
  array(as.raw(if (is.integer(x)) x else x * 255 + 0.5), shape_of(x))
}

channels_of <- c(rgb = 3, bgr = 3, rgba = 4, grey = 1) # in the order of cogmap_pixel_format

# Bytes with the given axes and then one of channels, which grey may leave out.
as_pixels <- function(x, name, format, ...) {
  if (!is.raw(x)) x <- as_bytes(x, name)
  if (length(dim(x)) == ...length()) dim(x) <- c(dim(x), 1)
  code <- if (is.null(format)) {
    match(c(dim(x), 3)[...length() + 1], channels_of, nomatch = 1)
  } else {
    match(format, names(channels_of))
  }
  if (length(code) != 1 || is.na(code)) {
    refuse("`format` must be one of %s", toString(names(channels_of)))
  }
  list(bytes = shaped(x, name, ..., channels_of[[code]]), shape = dim(x), format = code - 1)
}

# Call a routine with the arguments `first`, then a frame's five, and then `...`.
with_frame <- function(first, frame, format, ...) {
  pixels <- list(shape = c(0, 0, 0), format = 0)
  if (!is.null(frame)) pixels <- as_pixels(frame, "frame", format, "height", "width")
  shape <- pixels$shape
  seen <- list(pixels$bytes, shape[1], shape[2], shape[2] * shape[3], pixels$format, ...)
  do.call(.Call, c(first, seen))
}

# [sequence, step, size]. A matrix is one sequence, and a vector is one sequence of scalars.
as_sequences <- function(x, name, sequences = "sequences", steps = "steps") {
  if (is.null(x)) return(NULL)
  if (is.data.frame(x)) x <- as.matrix(x)
  if (is.atomic(x) && length(shape_of(x)) < 3) dim(x) <- c(1, NROW(x), NCOL(x))
  shaped(x, name, sequences, steps, "size")
}

last_size <- function(x) if (is.null(x)) 0 else utils::tail(shape_of(x), 1)

as_path <- function(path) {
  if (!is.character(path)) refuse("a path must be a string, not of type %s", typeof(path))
  path.expand(path)
}
