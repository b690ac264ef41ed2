test_that("the seeded scenario gives C's numbers", {
  skip_outside_checkout()
  numbers <- function(...) {
    grep("^seconds", system2(..., stdout = TRUE, input = "100"), value = TRUE, invert = TRUE)
  }
  expected <- numbers(file.path(Sys.getenv("COGMAP_BUILD"), "tests/api/scenario"))
  expect_length(expected, 16)
  expect_identical(numbers(file.path(R.home("bin"), "Rscript"), "scenario.R"), expected)
})

test_that("the example runs", {
  skip_outside_checkout()
  before <- setwd(tempdir())
  on.exit(setwd(before))
  said <- said_by("Rscript", file.path(Sys.getenv("COGMAP_EXAMPLES"), "first_map.R"), "600")
  expect_match(said, "held-out error: [0-9].*it seems -?[0-9]")
  expect_true(file.exists("out/first_map/report.html"))
})

test_that("a library that is missing, broken or of another ABI is explained", {
  skip_outside_checkout()
  expect_identical(cog_version(), format(utils::packageVersion("cogmap")))
  folder <- tempfile()
  dir.create(folder)
  hidden <- paste0(c("PKG_CONFIG_PATH=", "PKG_CONFIG_LIBDIR="), folder)
  said <- said_by("R", "CMD", "INSTALL", "-l", folder, Sys.getenv("COGMAP_R_SOURCE"), env = hidden)
  expect_match(said, "needs libcogmap.*meson install")

  file.create(file.path(folder, "libcogmap.so.1"))
  said <- said_by("Rscript", "-e", "library(cogmap)", env = paste0("LD_LIBRARY_PATH=", folder))
  expect_match(said, "needs libcogmap.*meson install")

  other <- file.path(folder, "other.so")
  source <- written("int cogmap_abi_version(void) { return 99; }", ".c")
  system2("cc", c("-shared", "-fPIC", source, "-o", other))
  said <- said_by("Rscript", "-e", "library(cogmap)", env = paste0("LD_PRELOAD=", other))
  expect_match(said, "has ABI version 99")
})

test_that("options come from arguments, files and configs", {
  config <- cog_config(file = written("walk: {frames: 7}", ".yaml"), camera.size = 8)
  expect_equal(dim(cog_walk(forest, config = config)$frames), c(7, 8, 8, 3))
  walked <- cog_walk(forest, config = config, camera.size = c(4, 6), frames = NULL, poses = FALSE)
  expect_equal(dim(walked$frames), c(7, 4, 6, 3))
  expect_null(walked$poses)
  expect_equal(as.list(config), list(camera.size = "8", walk.frames = "7"))
  expect_equal(subset(cog_options(), key == "train.optimizer")$default, "adamw")
  expect_error(cog_walk(forest, frame = 7), "did you mean \"walk.frames\"")
  expect_error(cog_walk(forest, epochs = 7), class = "cogmap_option_error")
  expect_error(cog_walk(forest, 7), "must have a name")
  expect_error(cog_walk(forest, frames = NA), "must be numbers")
  expect_error(cog_walk(forest, frames = 5, frames = 6), "twice")
})

test_that("every handle prints", {
  expect_output(print(cog_context(3, "baseline")), "<cogmap_context: 3 threads, baseline>")
  expect_output(print(cog_config(seed = 2)), "seed = 2")
  expect_output(print(forest), "forest")
  expect_output(print(dataset), "600 frames of 16 x 16 in 2 episode")
  expect_output(print(model), "small, 8 units")
  expect_output(print(cog_stream(model)), "8 units")
  expect_output(print(cog_trainer(model, dataset)), "Training: 0 of")
  expect_output(print(cog_analyzer(dataset$poses, dataset)), "600 frames of 3 units")
  expect_output(print(cog_system("tones")), "tones")
  expect_output(print(ddc), "2 lags")
  expect_output(print(cog_filter(ddc)), "0 steps")
  expect_output(print(samples), "states +\\[40, 50, ")
  expect_output(str(list(dataset, samples)), "cogmap_dataset")
})
