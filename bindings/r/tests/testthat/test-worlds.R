room <- cog_environment(list(
  extent = c(0, 10, 0, 10),
  blocks = list("it's red" = list(colour = c(200, 40, 40), solid = TRUE)),
  shapes = list(list(box = "it's red", x = 6:7, y = c(0, 8), z = c(0, 3)))
))

test_that("a list and a text give one world, with its free space", {
  copy <- cog_environment(cog_describe(room)$source)
  expect_identical(cog_render(room, c(3, 4, 0)), cog_render(copy, c(3, 4, 0)))
  expect_identical(cog_is_free(room, cbind(c(5.5, 6.5, 6.5), c(4, 4, 9))), c(TRUE, FALSE, TRUE))
  expect_false(cog_is_free(room, c(5.5, 4), radius = 0.6))
})

test_that("an agent stops at a wall", {
  agent <- cog_agent(room, height = 6, width = 8, radius = 0.5)
  expect_equal(cog_reset(agent, c(4, 2, 0))$pose, c(4, 2, 0))
  seen <- cog_step(agent, c(3, 0, 1))
  expect_true(seen$collided)
  expect_equal(c(seen$pose, seen$odometry), c(5.5, 2, 1, 1.5, 0, 1))
  expect_identical(seen$frame, cog_render(room, seen$pose, 6, 8))
  expect_false(identical(cog_reset(agent)$pose, seen$pose))
  expect_error(cog_reset(agent, c(6.5, 2, 0)), "cannot stand")
})
