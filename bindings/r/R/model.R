# Models, and streams of live frames through them.

cog_model <- function(..., sequence_length = NULL, context = cog_default_context()) {
  config <- configure("model_create", list(...))
  config <- configure("train", list(config = config, sequence_length = sequence_length))
  .Call(shim$cogmap_model_create, context, config)
}

cog_load_model <- function(path, context = cog_default_context()) {
  .Call(shim$cogmap_model_load, context, as_path(path))
}

cog_save.cogmap_model <- function(x, path) act(shim$cogmap_model_save, x, as_path(path))

cog_describe.cogmap_model <- function(x, ...) result_of(shim$cogmap_model_describe, x)

outline.cogmap_model <- function(x) {
  about <- cog_describe(x)
  sprintf(
    "%s, %d units, trained on %.0f frames",
    about$options.model.preset, about$units, about$trained_frames
  )
}

cog_encode.cogmap_model <- function(x, dataset, ...) {
  chkDots(...)
  shape <- c(.Call(shim$cogmap_dataset_count, dataset), .Call(shim$cogmap_model_units, x))
  .Call(shim$cogmap_model_encode, x, dataset, shape, prod(shape))
}

cog_encode_grids <- function(model, dataset) {
  about <- cog_describe.cogmap_model(model)
  frames <- .Call(shim$cogmap_dataset_count, dataset)
  shape <- c(frames, about$latent_height, about$latent_width, about$units)
  .Call(shim$cogmap_model_encode_grids, model, dataset, shape, prod(shape))
}

cog_activity <- function(model, dataset, layer) {
  result_of(shim$cogmap_model_activity, model, dataset, layer)$activity
}

cog_evaluate <- function(model, dataset, examples = 0) {
  result_of(shim$cogmap_model_evaluate, model, dataset, examples)
}

cog_stream <- function(model) {
  stream <- .Call(shim$cogmap_stream_create, model)
  about <- cog_describe(model)
  structure(stream, units = about$units, frame = c(about$frame_height, about$frame_width, 3))
}

outline.cogmap_stream <- function(x) sprintf("%d units", attr(x, "units"))

cog_step.cogmap_stream <- function(x, frame, motion = NULL, format = NULL, ...) {
  if (...length()) chkDots(...)
  units <- attr(x, "units")
  motion <- optional(motion, "motion", 3)
  with_frame(list(shim$cogmap_stream_step, x), frame, format, motion, units, units)
}

cog_reset.cogmap_stream <- function(x, ...) act(shim$cogmap_stream_reset, x)

predict.cogmap_stream <- function(object, ...) {
  shape <- attr(object, "frame")
  .Call(shim$cogmap_stream_predict, object, shape, prod(shape))
}
