latents_of <- function(trainer) cog_encode(cog_trained_model(trainer), dataset)

test_that("training goes on from a checkpoint as if never stopped", {
  trainer <- cog_step(cog_trainer(tiny_model(), dataset, frames = 400))
  resumed <- cog_load_trainer(saved(trainer), dataset)
  said <- capture_messages(cog_run(trainer, progress = TRUE))
  expect_match(paste(said, collapse = ""), "Training: ([0-9]+) of \\1 frames, loss")
  expect_gte(max(cog_run(resumed)$frames), 400)
  expect_identical(latents_of(resumed), latents_of(trainer))
  expect_false(identical(latents_of(trainer), cog_encode(model, dataset)))
})

test_that("a sum of gradients over ranks is what gets applied", {
  after <- function(reduce) {
    latents_of(cog_step(cog_share(cog_trainer(tiny_model(), dataset, frames = 400), 0, 1), reduce))
  }
  expect_identical(after(identity), after(identity))
  expect_false(identical(after(identity), after(`-`)))
  expect_error(after(sum), "must have the shape")
})

test_that("a model survives saveRDS as it is then, and other handles say why they do not", {
  own <- tiny_model()
  early <- reserialized(own)
  cog_run(cog_trainer(own, dataset, frames = 200))
  expect_identical(cog_encode(early, dataset), cog_encode(model, dataset))
  for (copy in list(cog_load_model(saved(own)), reserialized(reserialized(own)))) {
    expect_identical(cog_encode(copy, dataset), cog_encode(own, dataset))
  }
  path <- tempfile()
  saveRDS(list(own, ddc), path)
  said <- said_by("Rscript", "-e", "readRDS(commandArgs(TRUE))", path)
  expect_match(said, "trained on [1-9].*2 lags")
  expect_error(cog_encode(model, reserialized(dataset)), "does not survive saveRDS")
  expect_error(cog_stream(reserialized(model, version = 2)), "version 2")
  expect_identical(reserialized(samples)$states, samples$states)
})

test_that("streams and grids agree with the batch", {
  stream <- cog_stream(model)
  latents <- cog_encode(model, dataset)
  live <- function() t(sapply(1:3, function(i) cog_step(stream, cog_frames(dataset, i))))
  expect_equal(live(), latents[1:3, ], tolerance = 1e-4)
  cog_reset(stream)
  expect_equal(live(), latents[1:3, ], tolerance = 1e-4)
  expect_equal(dim(predict(stream)), c(16, 16, 3))
  grids <- cog_encode_grids(model, dataset)
  expect_equal(cog_activity(model, dataset, "attention.0.0.output.normalized"), grids)
  expect_equal(apply(grids, c(1, 4), mean), latents, tolerance = 1e-4)
  expect_equal(dim(cog_evaluate(model, dataset, 2)$predicted), c(2, 16, 16, 3))
  analyzer <- cog_analyzer(latents, dataset, decoder.epochs = 1)
  expect_gt(cog_grid_decoding(analyzer, grids)$mean_error, 0)
})

test_that("analyses keep x, y, frames and units apart", {
  places <- dataset$poses[, 1:2]
  latents <- cbind(places, stats::rnorm(600))
  analyzer <- cog_analyzer(latents, dataset, bins = c(5, 3), shuffles = 0, decoder.epochs = 1)
  maps <- cog_rate_maps(analyzer)
  expect_equal(dim(maps$rate_maps), c(3, 5, 3))
  expect_false(is.unsorted(maps$rate_maps[1, , 2], na.rm = TRUE)) # the first unit is x
  expect_lt(cog_linear_decoding(analyzer)$mean_error, 0.5)
  scores <- cog_score_positions(analyzer, sweep(places, 2, c(3, 4)))
  expect_equal(scores$mean_error, 5)
  expect_equal(scores$rows, 1:600)
  expect_equal(cog_stability(analyzer, analyzer)$mean_jaccard, 1)
  expect_error(cog_aliasing(analyzer), "aliased")

  all <- cog_run(analyzer)
  expect_equal(all$nearest.mean_error, cog_nearest_decoding(analyzer)$mean_error)
  expect_equal(all$neural.mean_error, cog_neural_decoding(analyzer)$mean_error)
  expect_equal(all$distances.pairs, cog_distances(analyzer)$pairs)
  expect_equal(all$fields.centers, cog_place_fields(analyzer)$centers)
  expect_equal(sum(all$place_units.is_place_unit), cog_place_units(analyzer)$count)
  expect_equal(all$heading.vector_length, cog_heading_tuning(analyzer)$vector_length)
  expect_equal(all$navigation.pairs, cog_vector_navigation(analyzer)$pairs)
  expect_match(cog_report_html(all, "Mine"), "Mine")
  expect_equal(cog_read_arrays(saved(maps, ".npz"))$rate_maps, maps$rate_maps)
  expect_match(readLines(saved(maps, ".json")), "mean_sparsity", all = FALSE)
})

test_that("controls have a row for each frame", {
  first <- as.numeric(aperm(cog_frames(dataset, 1))) / 255
  expect_equal(cog_control_pixels(dataset)[1, ], first, tolerance = 1e-6)
  expect_equal(dim(cog_control_patches(dataset, 8, 4)), c(600, 64))
  expect_equal(cog_control_stack(cbind(1:3), 2, c("a", "a", "b")), cbind(1:3, c(1, 1, 3)))
  shuffled <- cog_control_shuffle(cbind(1:20))
  expect_setequal(shuffled, 1:20)
  expect_true(is.unsorted(shuffled))
})

test_that("an experiment runs", {
  folder <- tempfile()
  experiment <- cog_experiment(
    written(c("world: forest", "models: {only: {}}"), ".yaml"), folder,
    size = 16, width = 4, heads = 2, walk.frames = 600, train.epochs = 1, test_frames = 300,
    controls = FALSE, stability = FALSE, neural = FALSE, shuffles = 0
  )
  expect_gt(cog_run(experiment)$models.only.linear.mean_error, 0)
  expect_output(print(experiment), "Done")
  expect_true(file.exists(file.path(folder, "report.html")))
})

test_that("maps localise, and localisers go on after saving", {
  map <- cog_map(dataset, frames = 640, width = 4, places = 64, hidden = 8)
  surveyor <- cog_step(cog_surveyor(dataset, frames = 640, width = 4, places = 64, hidden = 8))
  checkpoint <- tempfile()
  cog_save(surveyor, checkpoint)
  resumed <- cog_run(cog_load_surveyor(checkpoint, dataset))
  expect_identical(cog_localize(resumed, dataset)$poses, cog_localize(map, dataset)$poses)
  loaded <- cog_load_map(saved(map))
  expect_output(print(reserialized(map)), "[0-9]+ places")
  track <- cog_localize(loaded, dataset, dataset$odometry)
  expect_equal(dim(track$poses), c(600, 3))
  expect_equal(mean(track$fixes == "lost"), track$fix.lost)

  localizer <- cog_hint(cog_localizer(map), dataset$poses[1, ], 0.01, 0.001)
  close(map)
  cog_step(localizer, cog_frames(dataset, 1))
  for (copy in list(reserialized(localizer), cog_load_localizer(saved(localizer), loaded))) {
    expect_identical(cog_pose(copy), cog_pose(localizer))
  }
  cog_step(localizer, odometry = dataset$odometry[2, ])
  expect_lt(max(abs(cog_pose(localizer)[1:2] - dataset$poses[2, 1:2])), 2)
  expect_equal(unlist(cog_hypotheses(localizer)[1, 1:3]), cog_pose(localizer))
  expect_gt(vcov(localizer)["x", "x"], 0)
  expect_output(print(localizer), paste("2 steps,", cog_fix(localizer)))
  expect_equal(cog_steps(cog_reset(localizer)), 0)

  for (i in 1:3) cog_step(localizer, cog_frames(dataset, i), time = dataset$times[i])
  alone <- cog_localize(loaded, dataset, localize.odometry = FALSE)
  expect_equal(cog_map_frame(localizer), alone$map_frames[3])
  exact <- cog_localizer(loaded)
  timed <- cog_localizer(loaded)
  for (i in 1:3) {
    stamp <- structure(unclass(dataset$nanoseconds)[i], class = "integer64")
    cog_step(timed, cog_frames(dataset, i), time = dataset$times[i])
    cog_step(exact, cog_frames(dataset, i), time = stamp)
  }
  expect_identical(tools::md5sum(saved(exact))[[1]], tools::md5sum(saved(timed))[[1]])
  expect_error(cog_step(exact, time = unclass(stamp)), "lost their class")
  cog_save(alone, table <- tempfile(fileext = ".csv"))
  expect_equal(utils::read.csv(table)$map_frame + 1, as.numeric(alone$map_frames))
  expect_equal(cog_describe(cog_extend(loaded, dataset, frames = 64))$posed_frames, 1200)
})

test_that("spike times are counted against their tracking", {
  times <- seq(0, 20, 0.04)
  trains <- list(c(3.2, 3.1), numeric(), c(11.9, 0.5))
  listed <- cog_spike_analyzer(trains, 2 * times, times, bin = 1, epochs = rbind(c(2, 7), c(7, 12)))
  frames <- cog_measure(listed, "frames")
  expect_equal(frames$latents[c(2, 10), ], rbind(c(2, 0, 0), c(0, 0, 1)))
  expect_equal(frames$positions[2, 1], 7)
  flat <- cog_spike_analyzer(unlist(trains), 2 * times, times, units = c(1, 1, 3, 3), bin = 1)
  expect_equal(cog_measure(flat, "cells")$spike_counts, c(2, 0, 2))
  expect_output(print(listed), "10 frames of 3 units")
  cells <- cog_measure(cog_spike_analyzer(list(0.5, seq(9, 11, 0.01)), 2 * times, times), "cells")
  expect_equal(cells$unit_ids[cells$is_active], 2)
  expect_equal(cells$field_units[which.max(cells$field_peak_rates)], 2)
  expect_error(cog_spike_analyzer(data.frame(t = 1:2, unit = 1:2), times, times), "one vector")
  expect_error(cog_spike_analyzer(trains, times, times + 99), "do not overlap")
})
