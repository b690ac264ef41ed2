#include "experiments.h"

#include "core/result.h"
#include "io/file.h"

cogmap_status open_experiment(const char *path, const char *text, const char *folder,
                              const char *settings, cogmap_experiment **experiment)
{
    if (text)
        ASSERT_OK(cm_file_write(path, text, strlen(text), &test_error));
    CM_TRY(cogmap_experiment_create(test_context(""), path, folder, test_config(settings),
                                    experiment, &test_error));
    release_later(*experiment);
    return COGMAP_OK;
}

const cogmap_result *run_experiment(const char *text, const char *folder, const char *settings)
{
    cogmap_experiment *experiment = NULL;
    cogmap_result *result;
    ASSERT_OK(open_experiment("trial.yaml", text, folder, settings, &experiment));
    ASSERT_OK(cogmap_experiment_run(experiment, &test_error));
    ASSERT_OK(cogmap_experiment_result(experiment, &result, &test_error));
    return release_later(result);
}

const char *result_text(const cogmap_result *result, const char *name)
{
    const cm_entry *entry = cm_result_find(result, name);
    return entry && entry->type == COGMAP_TEXT ? entry->data : NULL;
}
