tiny_model <- function(...) cog_model(size = 16, width = 4, heads = 2, ...)

forest <- cog_environment("forest")
dataset <- cog_walk(forest, frames = 600, size = 16, episodes = 2, seed = 1)
model <- tiny_model()
samples <- cog_sample(cog_system("linear"), 40, 50)
ddc <- cog_ddc(samples$states, samples$observations, lags = 2, samples = 2000)

reserialized <- function(x, ...) unserialize(serialize(x, NULL, ...))

random_bytes <- function(...) array(as.raw(sample(0:255, prod(...), replace = TRUE)), c(...))

written <- function(lines, ending) {
  path <- tempfile(fileext = ending)
  writeLines(lines, path)
  path
}

saved <- function(x, ending = "") {
  path <- tempfile(fileext = ending)
  cog_save(x, path)
  path
}

# What another R says, whether or not it succeeds.
said_by <- function(program, ..., env = character()) {
  path <- file.path(R.home("bin"), program)
  lines <- suppressWarnings(system2(path, shQuote(c(...)), TRUE, TRUE, env = env))
  paste(lines, collapse = "\n")
}

skip_outside_checkout <- function() skip_if(!nzchar(Sys.getenv("COGMAP_R_SOURCE")), "no checkout")

set.seed(1)
