# The seeded scenario of tests/api/scenario.c, from C and from R.

scenario_in_c <- function(scale = 1) {
  program <- file.path(Sys.getenv("COGMAP_BUILD"), "tests/api/scenario")
  lines <- system2(program, scale, stdout = TRUE)
  # R's own reading of 17 digits can be a bit off, so values are compared as text.
  stats::setNames(sub(".* ", "", lines), sub(" .*", "", lines))
}

take_steps <- function(belief, sightings) {
  for (seen in sightings) cog_step(belief, seen)
}

rows_of <- function(x) lapply(seq_len(nrow(x)), function(row) x[row, ])

scenario_in_r <- function(scale = 1) {
  found <- c()
  timed <- function(stage, value) {
    gc() # as system.time does, so that no stage pays for the garbage of another
    start <- Sys.time()
    force(value)
    found[paste0("seconds.", stage)] <<- as.numeric(Sys.time()) - as.numeric(start)
    value
  }
  context <- cog_context(threads = 2)

  forest <- cog_environment("forest", context = context)
  dataset <- timed("walk", cog_walk(forest, frames = 400 * scale, size = 32, seed = 1))
  poses <- dataset$poses
  found["walk.pixel"] <- as.numeric(cog_frames(dataset, 8)[21, 6, 2])
  found["walk.last_y"] <- poses[nrow(poses), 2]

  model <- cog_model(preset = "small", size = 32, seed = 2, context = context)
  trainer <- cog_trainer(model, dataset, frames = 800 * scale, seed = 2)
  timed("train", cog_run(trainer, progress = FALSE))
  found["train.loss"] <- cog_progress(trainer)$loss

  latents <- timed("encode", cog_encode(model, dataset))
  found["encode.latent"] <- latents[12, 3]

  measured <- timed("analyze", {
    analyzer <- cog_analyzer(latents, poses, bins = c(8, 6), seed = 3, context = context)
    list(decoding = cog_linear_decoding(analyzer), maps = cog_rate_maps(analyzer))
  })
  found["analyze.mean_error"] <- measured$decoding$mean_error
  found["analyze.mean_spatial_information"] <- measured$maps$mean_spatial_information
  found["analyze.occupancy"] <- measured$maps$occupancy[5, 3]

  steps <- 4000 * scale
  samples <- cog_sample(cog_system("linear", context), 40 * scale, 100, seed = 4)
  ddc <- timed("fit", cog_ddc(
    samples$states, samples$observations, lags = 4, samples = steps, seed = 5, context = context
  ))
  belief <- cog_filter(ddc)
  sightings <- rows_of(matrix(aperm(samples$observations, c(2, 1, 3)), steps))
  timed("filter_step", take_steps(belief, sightings))
  found["seconds.filter_step"] <- found["seconds.filter_step"] / steps
  found["filter.mean"] <- mean(belief, lag = 3)[1]
  vapply(found, sprintf, "", fmt = "%.17g")
}
