test_that("wrong types and shapes are named", {
  stream <- cog_stream(model)
  frame <- random_bytes(16, 16, 3)
  expect_error(cog_step(stream, aperm(frame)), "`frame` must have the shape \\[height, width, 3\\]")
  expect_error(cog_step(stream, frame, motion = 1:2), "`motion` must have the shape \\[3\\]")
  expect_error(cog_step(stream, array(200, dim(frame))), "doubles from 0 to 1")
  expect_error(cog_step(cog_filter(ddc), "one"), "`observation` must be numeric")
  expect_error(cog_dataset(random_bytes(5, 4, 4, 3), diag(3)), "`poses` must have the shape")
  expect_error(cog_ddc(array(0, c(4, 50, 1)), array(0, c(4, 49, 1))), "`observations` must have")
  expect_error(cog_ddc(cog_system("linear"), 1:9), "brings its own sequences")
  expect_error(cog_encode(model, ddc), "must be a cogmap_dataset, not a cogmap_ddc")
  expect_error(cog_frames(dataset, 601), "from 1 to 600")
  expect_error(cog_sample(cog_system("linear"), -1, 5), "`sequences` must not be negative")
  expect_error(cog_render(forest, c(1, 2, 3), 1e9), "cannot make an array")
  expect_error(dataset$pose, "a data set has")
})

test_that("no function crashes on a first argument of the wrong kind", {
  closed <- tiny_model()
  close(closed)
  forged <- structure(list(), class = class(model))
  functions <- mget(getNamespaceExports("cogmap"), asNamespace("cogmap"))
  functions[c("cog_version", "cog_options", "cog_is_open")] <- NULL
  for (wrong in list(closed, forged, reserialized(dataset), sum)) {
    outcomes <- lapply(functions, function(f) try(f(wrong), silent = TRUE))
    expect_identical(names(Filter(Negate(is.character), outcomes)), character())
  }
  outcomes <- lapply(functions, function(f) try(f(NULL), silent = TRUE))
  expect_setequal(
    names(Filter(Negate(is.character), outcomes)), c("cog_context", "cog_default_context")
  )
})

test_that("handles close twice and in any order", {
  context <- cog_context(2)
  world <- cog_environment("corridor", context = context)
  walked <- cog_walk(world, frames = 100, size = 16)
  own <- tiny_model(context = context)
  trainer <- cog_trainer(own, walked, frames = 200)
  for (handle in list(context, world, walked, own, context, walked)) close(handle)
  gc()
  expect_gte(max(cog_run(trainer)$frames), 200)
  expect_false(cog_is_open(own))
  expect_output(print(own), "<cogmap_model: closed>")
  expect_error(cog_encode(own, dataset), "this cogmap_model is closed")
  expect_error(cog_concatenate(list(dataset, walked)), "this cogmap_dataset is closed")
})

test_that("the shim protects what it makes from the collector", {
  filter <- reserialized(cog_filter(ddc))
  gctorture2(50)
  on.exit(gctorture(FALSE))
  shuffled <- cog_control_shuffle(matrix(1:6, 3))
  steps <- cog_steps(cog_step(filter))
  gctorture(FALSE)
  expect_setequal(shuffled, 1:6)
  expect_equal(steps, 1)
})

# Each piece of work would take hours, so a test that ends at all has been cancelled.
is_interrupted <- function(work) {
  system(sprintf("(sleep 0.5; kill -INT %d)", Sys.getpid()), wait = FALSE)
  inherits(tryCatch(work, interrupt = identity), "interrupt")
}

test_that("Ctrl-C stops a long call, a sampler or a training, and all goes on afterwards", {
  analyzer <- cog_analyzer(dataset$poses, dataset, decoder.epochs = 1e6)
  expect_true(is_interrupted(cog_neural_decoding(analyzer)))
  expect_length(cog_walk(forest, frames = 5), 5)

  stuck <- cog_custom_system(function(sequences, steps) {
    while (sequences > 2) Sys.sleep(0.01)
    list(states = diag(1, sequences, steps), observations = diag(1, sequences, steps))
  })
  expect_true(is_interrupted(cog_sample(stuck, 3, 3)))

  trainer <- cog_step(cog_trainer(tiny_model(), dataset, epochs = 1e6))
  expect_true(is_interrupted(cog_run(trainer)))
  reloaded <- cog_load_model(saved(cog_trained_model(cog_step(trainer))))
  expect_gt(cog_describe(reloaded)$trained_frames, 0)
})

test_that("forked children train as the parent does, and hand their models back", {
  context <- cog_context(2)
  trained <- function(seed) {
    own <- tiny_model(seed = seed, context = context)
    cog_run(cog_trainer(own, dataset, frames = 200))
    gc()
    own
  }
  crossprod(matrix(1, 300, 300))
  before <- trained(1)
  children <- parallel::mclapply(1:2, trained, mc.cores = 2)
  expect_identical(cog_encode(children[[1]], dataset), cog_encode(before, dataset))
  expect_identical(cog_encode(children[[2]], dataset), cog_encode(trained(2), dataset))
})
