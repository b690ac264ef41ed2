test_that("a filter agrees with cog_infer, and goes on after serialisation", {
  seen <- matrix(samples$observations[1, 1:10, ], 10)
  beliefs <- cog_infer(ddc, seen, covariance = TRUE)
  filter <- cog_filter(ddc)
  for (t in 1:5) cog_step(filter, seen[t, ])
  restored <- cog_restore_state(cog_filter(cog_load_ddc(saved(ddc))), cog_save_state(filter))
  for (copy in list(reserialized(filter), restored, filter)) {
    for (t in 6:10) cog_step(copy, seen[t, ])
    expect_equal(mean(copy, lag = 2), beliefs$mean[1, 10, 3, ])
  }
  expect_equal(drop(vcov(filter, lag = 1)), beliefs$covariance[1, 10, 2, , ])
  expect_equal(sum(cog_density(filter, -5, 5, bins = 9)), 1)
  before <- cog_code(filter)
  expect_error(cog_step(filter, rep(Inf, ncol(seen))), class = "cogmap_argument_error")
  expect_identical(cog_code(filter), before)
  expect_equal(cog_steps(cog_step(filter)), 11)
  expect_equal(cog_steps(cog_reset(filter)), 0)
  expect_equal(dim(cog_encode(ddc, samples$states[1, , ])), c(50, length(before)))
})

test_that("a linear system takes its matrices as they are written", {
  transition <- rbind(c(0.5, 0.4), c(0, 0.9))
  drawn <- cog_sample(cog_linear_system(transition, diag(c(1e-8, 1)), rbind(1:2), 1e-8), 1, 20)
  states <- t(drawn$states[1, , ])
  expect_equal((transition %*% states)[1, -20], states[1, -1], tolerance = 0.01)
  expect_equal(drop(1:2 %*% states), drop(drawn$observations), tolerance = 0.01)

  seen <- samples$observations[1, , ]
  by_particles <- cog_infer_by_particles(cog_system("linear"), seen, lags = 1, particles = 4096)
  exact <- cog_infer_exactly(cog_system("linear"), seen, lags = 1)
  expect_equal(by_particles$mean, exact$mean, tolerance = 0.3)
})

test_that("sequences may have any lengths, controls and functions", {
  controls <- lapply(40:80, stats::rnorm)
  filter <- cog_filter(cog_ddc(
    lapply(controls, `*`, 2), lapply(40:80, stats::rnorm),
    controls = controls, functions = lapply(controls, `*`, 3), lags = 0, samples = 2000
  ))
  cog_step(filter, 0, control = 0.5)
  expect_equal(c(mean(filter), cog_functions(filter)), c(1, 1.5), tolerance = 0.1)
})

test_that("a sampler is seeded by the library, and its conditions come through", {
  mischief <- function() NULL
  shifted <- function(sequences, steps, shift) {
    mischief()
    noise <- matrix(stats::rnorm(sequences * steps), sequences)
    observations <- noise + shift + stats::rnorm(length(noise), sd = 0.1)
    list(states = noise + shift, observations = observations, functions = noise)
  }
  system <- cog_custom_system(shifted, parameters = 0)
  observations <- array(stats::rnorm(500, mean = 1), c(10, 50, 1))
  gc()
  seed <- .Random.seed
  adapted <- cog_adapt(system, observations, samples = 2000, lags = 1, adaptation_rounds = 5)
  expect_equal(adapted$parameters, 1, tolerance = 0.3)
  expect_identical(cog_sample(system, 2, 3, 7)$states, cog_sample(system, 2, 3, 7)$states)
  expect_identical(.Random.seed, seed)

  mischief <- function() stop(errorCondition("the sampler broke", class = "mine"))
  expect_error(cog_ddc(system), class = "mine")
  mischief <- function() cog_walk(forest, frames = 0)
  expect_error(cog_ddc(system), class = "cogmap_option_error")
  mischief <- function() close(system)
  expect_s3_class(cog_ddc(system, samples = 2000, lags = 1), "cogmap_ddc")
  expect_error(cog_sample(system, 1, 1), "is closed")

  small <- matrix(0, 2, 3)
  fixed <- cog_custom_system(function(...) list(states = small, observations = small))
  expect_error(cog_sample(fixed, 100, 100), "must have the shape \\[100, 100, 1\\]")
})

test_that("the maximum-entropy distribution meets its moments", {
  expect_equal(cog_max_entropy(0:1, 0.25), c(0.75, 0.25), tolerance = 1e-3)
})

test_that("ragged sequences with missing sensors are inferred as each alone", {
  set.seed(1)
  states <- replicate(40, matrix(cumsum(rnorm(100))), simplify = FALSE)
  seen <- lapply(states, function(z) cbind(z + c(NA, rnorm(99)), z + rnorm(100)))
  walk_ddc <- cog_ddc(states, seen, lags = 1)
  ragged <- cog_infer(walk_ddc, list(seen[[1]][1:7, ], seen[[2]][1:20, ]))
  expect_equal(ragged$mean[[1]][, , 1], cog_infer(walk_ddc, seen[[1]][1:7, ])$mean[1, , , 1])
  filter <- cog_step(cog_filter(walk_ddc), seen[[2]][1, ])
  expect_equal(cog_surprise(filter), ragged$surprise[[2]][1])
  expect_false(cog_out_of_range(filter))
  expect_equal(c(mean(cog_step(filter, c(500, NA)))), 500, tolerance = 0.01)
  bounded <- cog_ddc(states, states, lags = 0, update = "divisive")
  expect_true(cog_out_of_range(cog_step(cog_filter(bounded), 500)))
})
