library(testthat)
library(cogmap)

tests <- as.data.frame(test_check("cogmap", reporter = "summary", stop_on_failure = FALSE))
failed <- sum(tests$failed, tests$error, tests$warning)
cat(sprintf("%d passed, %d failed, %d skipped\n", sum(tests$passed), failed, sum(tests$skipped)))
quit(status = failed > 0)
