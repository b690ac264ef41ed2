# tests/api/scenario.c, call for call, with the same input and output.
library(cogmap)

report <- function(name, value) writeLines(sprintf("%s %.17g", name, as.numeric(value)))

timed <- function(name, value, repeats = 1) {
  start <- unclass(Sys.time())
  force(value)
  seconds <- unclass(Sys.time()) - start
  report(paste0("seconds.", name), seconds / repeats)
  value
}

# Loops are in functions of their own, which R compiles.
take_steps <- function(x, inputs) {
  for (input in inputs) last <- cog_step(x, input)
  last
}

follow <- function(localizer, views) {
  for (view in views) pose <- cog_pose(cog_step(localizer, view))
  pose
}

learn <- function(dataset, views, poses) {
  model <- cog_model(preset = "contrastive", size = 32, seed = 2)
  timed("train", {
    trainer <- cog_trainer(model, dataset, frames = length(views), seed = 2)
    cog_run(trainer)
  })
  report("train.loss", cog_progress(trainer)$loss)
  latents <- timed("encode", cog_encode(model, dataset))
  report("encode.latent", latents[12, 3])

  measured <- timed("analyze", {
    analyzer <- cog_analyzer(latents, poses, bins = c(8, 6), shuffles = 0)
    list(decoding = cog_linear_decoding(analyzer), maps = cog_rate_maps(analyzer))
  })
  report("analyze.mean_error", measured$decoding$mean_error)
  report("analyze.occupancy", measured$maps$occupancy[6, 5])

  stream <- cog_stream(model)
  report("stream.latent", timed("stream_step", take_steps(stream, views), length(views))[3])
}

map_and_localize <- function(unposed, views) {
  frames <- length(views)
  report("slam.last_y", timed("slam", cog_run(cog_slam(unposed, frames = frames)))$poses[frames, 2])
  site <- timed("map", cog_map(unposed, slam.frames = frames, map.frames = frames))
  report("localize.last_y", timed("localize", cog_localize(site, unposed))$poses[frames, 2])
  localizer <- cog_localizer(site)
  report("localizer.y", timed("localizer_step", follow(localizer, views[1:100]), 100)[2])
}

analyze_spikes <- function(poses, seconds) {
  i <- seq_len(50 * length(seconds)) - 1
  spikes <- i / 500
  ids <- i^2 %% 10007 %% 40
  analyzer <- timed("spikes", cog_spike_analyzer(spikes, poses, seconds, units = ids, shuffles = 0))
  report("cells", timed("cells", cog_measure(analyzer, "cells"))$mean_rates[3])
  report("poisson", timed("poisson", cog_measure(analyzer, "poisson"))$errors[3])
}

fit_and_filter <- function(form, sequences) {
  named <- function(call) paste0(form, "_", call)
  drawn <- cog_sample(cog_system("linear"), sequences, 100, seed = 4)
  seen <- drawn$observations
  steps <- 100 * sequences
  ddc <- timed(named("fit"), cog_ddc(drawn$states, seen, update = form, lags = 4, samples = steps))
  report(named("belief"), timed(named("infer"), cog_infer(ddc, seen))$mean[1, 8, 4, 1])

  belief <- cog_filter(ddc)
  sightings <- split(aperm(seen), rep(seq_len(steps), each = dim(seen)[3]))
  timed(named("step"), take_steps(belief, sightings), steps)
  report(named("mean"), mean(belief, lag = 3)[1])
}

run <- function(frames, video) {
  forest <- cog_environment("forest")
  walked <- timed("walk", cog_walk(forest, frames = frames, size = 32, seed = 1))
  pixels <- walked$frames
  odometry <- walked$odometry
  views <- lapply(seq_len(frames), cog_frames, dataset = walked)
  report("walk.pixel", pixels[8, 21, 6, 2])
  unposed <- timed("dataset", cog_dataset(pixels, odometry = odometry))
  learn(unposed, views, walked$poses)
  map_and_localize(unposed, views)
  analyze_spikes(walked$poses, walked$times)
  fit_and_filter("surprise", frames / 10)
  fit_and_filter("divisive", frames / 10)
  if (nzchar(video)) report("import.frames", length(timed("import", cog_import(video, size = 32))))
}

cog_default_context(cog_context(threads = 2))
input <- file("stdin", "r")
while (length(line <- readLines(input, 1))) {
  run(as.numeric(sub(" .*", "", line)), sub("^[0-9]+ ?", "", line))
  writeLines("")
  flush(stdout())
  gc() # so that no round pays for the garbage of another
}
