test_that("an asymmetric frame gives one answer however it is held", {
  frame <- random_bytes(12, 20, 3)
  latent <- function(image, ...) cog_step(cog_stream(model), image, ...)
  expected <- latent(frame)
  numbers <- array(as.integer(frame), dim(frame))
  padded <- array(0L, c(13, 40, 4))
  padded[-1, c(TRUE, FALSE), 1:3] <- numbers
  expect_identical(latent(numbers), expected)
  expect_identical(latent(numbers / 255), expected)
  expect_identical(latent(padded[-1, c(TRUE, FALSE), ]), expected)
  expect_identical(latent(frame[, , 3:1], format = "bgr"), expected)
  expect_identical(latent(frame[, , 1]), latent(frame[, , c(1, 1, 1)]))
  expect_false(identical(latent(frame[, 20:1, ]), expected))
  batch <- cog_encode(model, cog_dataset(array(frame, c(1, dim(frame)))))
  expect_equal(batch[1, ], expected, tolerance = 1e-4)
})

test_that("an index means what it means in C", {
  values <- array(as.numeric(1:(70 * 3 * 4 * 2)), c(70, 3, 4, 2))
  path <- tempfile(fileext = ".npy")
  cog_write_npy(values, path)
  stored <- utils::tail(readBin(path, "double", 1e4), length(values))
  expect_equal(stored[1:3], c(values[1, 1, 1, 1], values[1, 1, 1, 2], values[1, 1, 2, 1]))
  expect_identical(cog_read_arrays(path)$array, values)
})

test_that("a data set gives back what it was made from", {
  frames <- random_bytes(3, 4, 5, 3)
  poses <- data.frame(x = c(1, 2, NA), y = c(4, 5, NA))
  made <- cog_dataset(frames, poses, times = c(1, 1.5, 3), episode_starts = c(1, 3))
  path <- saved(made)
  for (copy in list(made, cog_load_dataset(path), cog_import(path))) {
    expect_identical(copy$frames, frames)
    expect_equal(copy$poses[1:2, 1:2], rbind(c(1, 4), c(2, 5)))
    expect_equal(copy$times, c(1, 1.5, 3))
    expect_equal(copy$episodes, c(1, 1, 2))
  }
  expect_identical(cog_frames(made, c(3, 1)), frames[c(3, 1), , , ])
  expect_equal(cog_concatenate(list(made, made))$episode_starts, c(1, 3, 4, 6))
  expect_equal(cog_describe(path)$frame_width, 5)
})

test_that("nanoseconds survive exactly", {
  table <- cog_read_poses(written(c("t,x,y", "1700000000.000000001,1,2"), ".csv"))
  made <- cog_dataset(random_bytes(1, 4, 4, 3), table$poses, times = table$nanoseconds)
  path <- tempfile(fileext = ".tum")
  cog_write_tum(made$nanoseconds, made$poses, path)
  expect_match(readLines(path), "^1700000000.000000001 1 2")
  cog_write_tum(0, cbind(1, 2, 0), path, frame = "optical")
  expect_equal(scan(path, quiet = TRUE), c(0, 1, 2, 0, -0.5, 0.5, -0.5, 0.5))
})

test_that("worlds are drawn and followed", {
  poses <- dataset$poses[1:4, ]
  expect_identical(cog_render(forest, poses, 16), cog_frames(dataset, 1:4))
  expect_equal(dim(cog_render(forest, poses[1, ], 4, 6)), c(4, 6, 3))
  expect_equal(cog_follow(forest, poses, size = 8)$poses, poses)
  top <- cog_top_view(forest, 1)
  expect_equal(dim(top$image), c(diff(top$extent[3:4]), diff(top$extent[1:2]), 3))
})

test_that("tables are written and read", {
  path <- tempfile(fileext = ".csv")
  cog_save_poses(dataset, path)
  expect_equal(utils::read.csv(path)$y, dataset$poses[, 2])
  odometry <- written(c("dx,dy,dyaw", "1,2,0.5", "3,4,0.25"), ".csv")
  expect_equal(cog_read_odometry(odometry), rbind(c(1, 2, 0.5), c(3, 4, 0.25)))
  expect_error(cog_load_model(tempfile()), class = "cogmap_file_error")
})
