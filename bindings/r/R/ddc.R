# Temporal DDCs and their filters.

is_ragged <- function(x) is.list(x) && !is.data.frame(x)

# A list of sequences of the given lengths, as one array.
padded <- function(x, name, lengths) {
  if (is.null(x)) return(NULL)
  if (!is_ragged(x) || length(x) != length(lengths) || length(x) == 0) {
    refuse("`%s` must be a list of sequences, as many as the others", name)
  }
  size <- NCOL(x[[1]])
  whole <- array(0, c(length(x), max(lengths), size))
  for (i in seq_along(x)) {
    sequence <- shaped(as.matrix(x[[i]]), sprintf("%s[[%d]]", name, i), lengths[i], size)
    whole[i, seq_len(lengths[i]), ] <- sequence
  }
  whole
}

cog_ddc <- function(states, observations, ..., controls = NULL, functions = NULL,
                    context = cog_default_context()) {
  config <- configure("ddc_fit", list(...))
  if (inherits(states, "cogmap_system")) {
    if (nargs() > ...length() + 1) refuse("a system brings its own sequences and context")
    return(.Call(shim$cogmap_ddc_fit_system, states, config))
  }
  parts <- stats::setNames(list(states, observations, controls, functions), sample_parts)
  lengths <- if (is_ragged(states)) vapply(states, NROW, 0)
  if (!is.null(lengths)) parts <- Map(padded, parts, sample_parts, list(lengths))
  shape <- dim(as_sequences(parts$states, "states"))
  if (is.null(shape)) refuse("`states` must not be NULL")
  parts <- Map(as_sequences, parts, sample_parts, shape[1], shape[2])
  sizes <- lapply(parts, last_size)
  .Call(
    shim$cogmap_ddc_fit, context, config, shape[1], shape[2], lengths,
    parts$states, sizes$states, parts$observations, sizes$observations,
    parts$controls, sizes$controls, parts$functions, sizes$functions
  )
}

cog_load_ddc <- function(path, context = cog_default_context()) {
  .Call(shim$cogmap_ddc_load, context, as_path(path))
}

cog_save.cogmap_ddc <- function(x, path) act(shim$cogmap_ddc_save, x, as_path(path))

cog_describe.cogmap_ddc <- function(x, ...) result_of(shim$cogmap_ddc_describe, x)

outline.cogmap_ddc <- function(x) {
  about <- cog_describe(x)
  sprintf("%d state(s), %d lags, a code of %d", about$state_size, about$lags, about$code_size)
}

cog_encode.cogmap_ddc <- function(x, states, functions = NULL, ...) {
  chkDots(...)
  states <- shaped(as_sequences(states, "states"), "states", 1, "steps", "size")
  steps <- dim(states)[2]
  functions <- as_sequences(functions, "functions", 1, steps)
  shape <- c(steps, cog_describe(x)$code_size)
  .Call(
    shim$cogmap_ddc_encode, x, steps, states, last_size(states), functions, last_size(functions),
    shape, prod(shape)
  )
}

# One array of sequences, as a list of arrays of the given lengths.
unpadded <- function(x, lengths) {
  rest <- dim(x)[-(1:2)]
  dim(x) <- c(dim(x)[1:2], prod(rest))
  lapply(seq_along(lengths), function(i) array(x[i, seq_len(lengths[i]), ], c(lengths[i], rest)))
}

cog_infer <- function(ddc, observations, controls = NULL, covariance = FALSE) {
  if (is_ragged(observations)) {
    lengths <- vapply(observations, NROW, 0)
    seen <- padded(observations, "observations", lengths)
    whole <- cog_infer(ddc, seen, padded(controls, "controls", lengths), covariance)
    return(lapply(unclass(whole), unpadded, lengths))
  }
  arguments <- c(list(ddc), observed(observations, controls), list(covariance))
  do.call(result_of, c(list(shim$cogmap_ddc_infer), arguments))
}

cog_max_entropy <- function(features, moments, base = NULL, ridge = 1e-6) {
  features <- shaped(as.matrix(features), "features", "points", "size")
  points <- nrow(features)
  .Call(
    shim$cogmap_max_entropy, features, points, ncol(features), optional(base, "base", points),
    shaped(moments, "moments", ncol(features)), ridge, points
  )
}

cog_filter <- function(ddc) {
  filter <- with_parent(.Call(shim$cogmap_filter_create, ddc), ddc)
  attributes(filter)[c("state_size", "function_size", "code_size")] <-
    cog_describe(ddc)[c("state_size", "function_size", "code_size")]
  filter
}

outline.cogmap_filter <- function(x) {
  sprintf("%.0f steps, mean %s", cog_steps(x), toString(signif(mean(x), 4), width = 50))
}

# This runs for every observation, so it calls no helper.
cog_step.cogmap_filter <- function(x, observation = NULL, control = NULL, ...) {
  if (...length()) chkDots(...)
  if (is.null(control)) {
    .Call(shim$cogmap_filter_step, x, observation, length(observation))
  } else {
    .Call(
      shim$cogmap_filter_step_controlled, x, observation, length(observation),
      control, length(control)
    )
  }
  invisible(x)
}

cog_steps.cogmap_filter <- function(x) .Call(shim$cogmap_filter_steps, x)

cog_reset.cogmap_filter <- function(x, ...) act(shim$cogmap_filter_reset, x)

mean.cogmap_filter <- function(x, lag = 0, ...) {
  if (...length()) chkDots(...)
  size <- attr(x, "state_size")
  .Call(shim$cogmap_filter_mean, x, lag, size, size)
}

vcov.cogmap_filter <- function(object, lag = 0, ...) {
  chkDots(...)
  size <- attr(object, "state_size")
  .Call(shim$cogmap_filter_covariance, object, lag, c(size, size), size^2)
}

cog_surprise <- function(filter) ask(shim$cogmap_filter_surprise, filter, "filter")

cog_out_of_range <- function(filter) ask(shim$cogmap_filter_out_of_range, filter, "filter") != 0

cog_functions <- function(filter, lag = 0) {
  size <- attr(filter, "function_size")
  .Call(shim$cogmap_filter_functions, filter, lag, size, size)
}

cog_code <- function(filter) {
  size <- attr(filter, "code_size")
  .Call(shim$cogmap_filter_code, filter, size, size)
}

cog_density <- function(filter, low, high, bins = 64, lag = 0, dimension = 1) {
  if (!isTRUE(dimension %in% seq_len(max(attr(filter, "state_size"), 1)))) {
    refuse("`dimension` must be from 1 to the size of the state")
  }
  .Call(shim$cogmap_filter_density, filter, lag, dimension - 1, low, high, bins, bins)
}

cog_save_state <- function(filter) sole_entry(storable$cogmap_filter$save(filter), "bytes")

cog_restore_state <- function(filter, state) {
  act(shim$cogmap_filter_restore_state, filter, state, length(state))
}
