# State-space models to sample from, and the reference filters.

cog_system <- function(name, context = cog_default_context()) {
  .Call(shim$cogmap_system_create, context, name)
}

cog_linear_system <- function(transition, state_noise, emission, observation_noise,
                              context = cog_default_context()) {
  emission <- shaped(as.matrix(emission), "emission", "observations", "states")
  square <- function(x, name, size) shaped(as.matrix(x), name, size, size)
  states <- ncol(emission)
  .Call(
    shim$cogmap_system_create_linear, context, states, nrow(emission),
    square(transition, "transition", states), square(state_noise, "state_noise", states),
    emission, square(observation_noise, "observation_noise", nrow(emission))
  )
}

# The library chooses the sampler's seeds, and the user's own random numbers go on undisturbed.
with_seed <- function(seed, value) {
  global <- globalenv()
  saved <- global[[".Random.seed"]]
  set.seed(seed)
  on.exit(
    if (is.null(saved)) rm(".Random.seed", envir = global) else global[[".Random.seed"]] <- saved
  )
  value
}

sample_parts <- c("states", "observations", "controls", "functions")

# `request` is the sequences, steps and seed.
draw <- function(sampler, request, parameters, sizes) {
  drawn <- with_seed(request[3], do.call(sampler, c(as.list(request[1:2]), parameters)))
  if (!is.list(drawn) || is.null(names(drawn)) || !all(names(drawn) %in% sample_parts)) {
    refuse("a sampler must return a list with names among %s", toString(sample_parts))
  }
  lapply(seq_along(sample_parts), function(i) {
    part <- drawn[[sample_parts[i]]]
    if (is.null(part)) part <- array(0, c(request[1:2], 0))
    if (is.matrix(part)) dim(part) <- c(dim(part), 1)
    shaped(part, paste0("sampler()$", sample_parts[i]), request[1], request[2], sizes[[i]])
  })
}

cog_custom_system <- function(sampler, parameters = NULL, context = cog_default_context()) {
  sampler <- match.fun(sampler)
  optional(parameters, "parameters", "count")
  listed <- function(parameters) if (!is.null(parameters)) list(parameters)
  first <- draw(sampler, c(2, 3, 0), listed(parameters), rep("size", length(sample_parts)))
  sizes <- vapply(first, last_size, 0)
  checked <- function(request, parameters) draw(sampler, request, listed(parameters), sizes)
  .Call(shim$shim_custom_system, context, checked, sizes, parameters)
}

cog_describe.cogmap_system <- function(x, ...) result_of(shim$cogmap_system_describe, x)

outline.cogmap_system <- function(x) {
  about <- cog_describe(x)
  sprintf("%s, %d state(s), %d observed", about$name, about$state_size, about$observation_size)
}

cog_sample <- function(system, sequences, steps, seed = 0) {
  result_of(shim$cogmap_system_sample, system, sequences, steps, seed)
}

# The six arguments in which the library takes observations and controls.
observed <- function(observations, controls) {
  observations <- as_sequences(observations, "observations")
  if (is.null(observations)) refuse("`observations` must not be NULL")
  shape <- dim(observations)
  controls <- as_sequences(controls, "controls", shape[1], shape[2])
  list(shape[1], shape[2], observations, shape[3], controls, last_size(controls))
}

cog_infer_exactly <- function(system, observations, lags = 0) {
  arguments <- c(list(system), observed(observations, NULL)[1:4], list(lags))
  do.call(result_of, c(list(shim$cogmap_system_infer_exactly), arguments))
}

cog_infer_by_particles <- function(system, observations, controls = NULL, lags = 0,
                                   particles = 1024, seed = 0) {
  arguments <- c(list(system), observed(observations, controls), list(lags, particles, seed))
  do.call(result_of, c(list(shim$cogmap_system_infer_by_particles), arguments))
}

cog_adapt <- function(system, observations, controls = NULL, ...) {
  arguments <- c(list(system, configure("ddc_fit", list(...))), observed(observations, controls))
  do.call(result_of, c(list(shim$cogmap_system_adapt), arguments))
}
