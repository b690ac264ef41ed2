# The seeded scenario through the R package, against the same calls from C.
# Usage: bindings/r/test BUILD_FOLDER tests/bench/bench_r.R [SCALE [ROUNDS]]
library(cogmap)
source(file.path(Sys.getenv("COGMAP_R_SOURCE"), "tests/testthat/helper-scenario.R"))

given <- as.numeric(commandArgs(trailingOnly = TRUE))
settings <- replace(c(scale = 20, rounds = 7), seq_along(given), given)

seconds <- function(found) vapply(found[startsWith(names(found), "seconds.")], as.numeric, 0)

# Each round runs both, so that a change in the machine's load falls on both.
invisible(scenario_in_r())
rounds <- replicate(settings[["rounds"]], cbind(
  c = seconds(scenario_in_c(settings[["scale"]])), r = seconds(scenario_in_r(settings[["scale"]]))
))
medians <- apply(rounds, 1:2, median)
writeLines(c("| call | C, ms | R, ms | R / C | extra, microseconds |", "|---|---|---|---|---|"))
writeLines(sprintf(
  "| %s | %.4g | %.4g | %.3f | %.1f |", sub("seconds.", "", rownames(medians)),
  medians[, "c"] * 1e3, medians[, "r"] * 1e3, medians[, "r"] / medians[, "c"],
  (medians[, "r"] - medians[, "c"]) * 1e6
))
peak <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
cat(sprintf("\nR's peak memory: %.0f MB\n", as.numeric(gsub("\\D", "", peak)) / 1024))
