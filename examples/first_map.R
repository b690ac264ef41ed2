# Walk, learn a map, measure it, and filter a noisy signal. Usage: Rscript first_map.R [FRAMES]
library(cogmap)

frames <- as.numeric(c(commandArgs(trailingOnly = TRUE), 20000)[1])

forest <- cog_environment("forest")
train <- cog_walk(forest, frames = frames, size = 32, seed = 1)
test <- cog_walk(forest, frames = frames %/% 4, size = 32, seed = 2)

model <- cog_model(preset = "mapper")
cog_trainer(model, train, epochs = 10) |> cog_run()

training <- list(cog_encode(model, train), train)
measured <- cog_encode(model, test) |>
  cog_analyzer(test, training = training, neural = FALSE) |>
  cog_run()
cat(sprintf("held-out error: %.2f blocks\n", measured$linear.mean_error))
cat(sprintf("chance: %.2f blocks\n", measured$linear.chance_error))
cog_report(measured, "out/first_map", title = "A first map")

# A state that wanders about 0, and noisy sightings of it.
drifting <- function(sequences, steps) {
  states <- matrix(rnorm(sequences * steps), sequences, steps)
  for (step in 2:steps) states[, step] <- 0.95 * states[, step - 1] + 0.3 * states[, step]
  list(states = states, observations = states + rnorm(length(states)))
}

belief <- cog_custom_system(drifting) |>
  cog_ddc(lags = 4, samples = 5 * frames) |>
  cog_filter()
set.seed(0)
drift <- drifting(1, 50)
for (sighting in drift$observations) cog_step(belief, sighting)
cat(sprintf(
  "three steps ago the state was %.2f; it seems %.2f\n", drift$states[47], mean(belief, lag = 3)
))
