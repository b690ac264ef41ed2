# Long work that goes in steps: importing, training, surveying and experiments.

as_progress <- function(stage, figures) {
  names(figures) <- c("frames", "total_frames", "loss")[seq_along(figures)]
  c(stage = stage, figures)
}

outline_progress <- function(x) {
  now <- cog_progress(x)
  paste0(
    now$stage,
    if (now$total_frames > 0) sprintf(": %.0f of %.0f frames", now$frames, now$total_frames),
    if (isTRUE(now$loss > 0)) sprintf(", loss %.4g", now$loss)
  )
}

outline.cogmap_trainer <- outline_progress
outline.cogmap_importer <- outline_progress
outline.cogmap_surveyor <- outline_progress
outline.cogmap_experiment <- outline_progress

step_until_done <- function(x, progress) {
  show <- function() message("\r", formatC(outline_progress(x), width = -72), appendLF = FALSE)
  if (progress) on.exit(message(show()))
  shown_at <- -Inf
  while (!cog_done(x)) {
    if (progress && proc.time()[["elapsed"]] > shown_at + 0.2) {
      show()
      shown_at <- proc.time()[["elapsed"]]
    }
    cog_step(x)
  }
}

run_and_close <- function(x, progress) {
  force(x)
  on.exit(close(x))
  cog_run(x, progress = progress)
}

cog_trainer <- function(model, training, validation = NULL, ...) {
  config <- configure("trainer_create", list(...))
  .Call(shim$cogmap_trainer_create, model, training, validation, config)
}

cog_load_trainer <- function(path, training, validation = NULL, context = cog_default_context()) {
  .Call(shim$cogmap_trainer_load, context, as_path(path), training, validation)
}

cog_save.cogmap_trainer <- function(x, path) act(shim$cogmap_trainer_save, x, as_path(path))

cog_trained_model <- function(trainer) ask(shim$cogmap_trainer_model, trainer, "trainer")

cog_history <- function(trainer) result_of(shim$cogmap_trainer_history, trainer)

cog_share <- function(trainer, rank, ranks) act(shim$cogmap_trainer_share, trainer, rank, ranks)

cog_step.cogmap_trainer <- function(x, reduce = NULL, ...) {
  if (is.null(reduce)) return(act(shim$cogmap_trainer_step, x))
  own <- .Call(shim$shim_share, x)
  on.exit(close(own))
  checked <- function(gradients) shaped(reduce(gradients), "reduce(gradients)", length(gradients))
  .Call(shim$shim_reduce_gradients, own, checked)
  act(shim$cogmap_trainer_apply, x)
}

cog_done.cogmap_trainer <- function(x) .Call(shim$cogmap_trainer_done, x) != 0

cog_progress.cogmap_trainer <- function(x) {
  as_progress("Training", .Call(shim$cogmap_trainer_progress, x, 1, 1, 1))
}

cog_run.cogmap_trainer <- function(x, progress = interactive(), ...) {
  chkDots(...)
  step_until_done(x, progress)
  invisible(cog_history(x))
}

cog_importer <- function(paths, ..., context = cog_default_context()) {
  config <- configure("dataset_import", list(...))
  .Call(shim$cogmap_importer_create, context, config, as_path(paths), length(paths))
}

cog_import <- function(paths, ..., progress = interactive()) {
  run_and_close(cog_importer(paths, ...), progress)
}

cog_step.cogmap_importer <- function(x, ...) act(shim$cogmap_importer_step, x)

cog_done.cogmap_importer <- function(x) .Call(shim$cogmap_importer_done, x) != 0

cog_progress.cogmap_importer <- function(x) {
  as_progress("Importing", .Call(shim$cogmap_importer_progress, x, 1, 1))
}

cog_run.cogmap_importer <- function(x, progress = interactive(), ...) {
  chkDots(...)
  step_until_done(x, progress)
  .Call(shim$cogmap_importer_finish, x)
}

cog_surveyor <- function(dataset, model = NULL, ..., context = cog_default_context()) {
  .Call(shim$cogmap_surveyor_create, context, dataset, model, configure("map_create", list(...)))
}

cog_load_surveyor <- function(path, dataset, context = cog_default_context()) {
  .Call(shim$cogmap_surveyor_load, context, as_path(path), dataset)
}

cog_save.cogmap_surveyor <- function(x, path) {
  trainer <- .Call(shim$cogmap_surveyor_trainer, x)
  on.exit(close(trainer))
  cog_save(trainer, path)
  invisible(x)
}

cog_current_map <- function(surveyor) .Call(shim$cogmap_surveyor_map, surveyor)

cog_step.cogmap_surveyor <- function(x, ...) act(shim$cogmap_surveyor_step, x)

cog_done.cogmap_surveyor <- function(x) .Call(shim$cogmap_surveyor_done, x) != 0

cog_progress.cogmap_surveyor <- function(x) {
  as_progress("Mapping", .Call(shim$cogmap_surveyor_progress, x, 1, 1, 1))
}

cog_run.cogmap_surveyor <- function(x, progress = interactive(), ...) {
  chkDots(...)
  step_until_done(x, progress)
  cog_current_map(x)
}

cog_experiment <- function(path, folder = NULL, ..., context = cog_default_context()) {
  .Call(
    shim$cogmap_experiment_create, context, as_path(path), if (!is.null(folder)) as_path(folder),
    configure("experiment_create", list(...))
  )
}

cog_step.cogmap_experiment <- function(x, ...) act(shim$cogmap_experiment_step, x)

cog_done.cogmap_experiment <- function(x) .Call(shim$cogmap_experiment_done, x) != 0

cog_progress.cogmap_experiment <- function(x) {
  stage <- .Call(shim$cogmap_experiment_stage, x)
  as_progress(stage, .Call(shim$cogmap_experiment_progress, x, 1, 1, 1))
}

cog_run.cogmap_experiment <- function(x, progress = interactive(), ...) {
  chkDots(...)
  step_until_done(x, progress)
  result_of(shim$cogmap_experiment_result, x)
}
