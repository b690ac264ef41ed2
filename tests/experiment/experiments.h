// Experiments small enough for tests.
#pragma once

#include "support/harness.h"

/** Overrides that make any comparison take a moment. */
#define TINY                                                                      \
    "camera.size=16 model.width=4 model.heads=2 train.epochs=1 decoder.epochs=1 " \
    "analysis.shuffles=2 analysis.pairs=2000 "

/** Write `text` to `path` and open it with settings as for test_config. Released later. */
cogmap_status open_experiment(const char *path, const char *text, const char *folder,
                              const char *settings, cogmap_experiment **experiment);

/** Run `text`, as the file "trial.yaml", to its end. Released later. */
const cogmap_result *run_experiment(const char *text, const char *folder, const char *settings);

/** NULL if the result has no such text. */
const char *result_text(const cogmap_result *result, const char *name);
