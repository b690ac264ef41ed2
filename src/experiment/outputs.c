// The experiment's folder, in which a run's files all appear at once.
#include <cogmap/outputs.h>
#include <cogmap/report.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "experiment/experiment.h"
#include "io/file.h"
#include "settings.h"

// Another run, whether stopped or still going, keeps its own.
static void claim_unfinished_folder(cogmap_experiment *self)
{
    cm_arena *arena = &self->object.arena;
    const char *first = self->unfinished = cm_path_join(arena, self->folder, "unfinished");
    cm_make_folders(self->folder, NULL); // a failure shows when the outputs are checked
    for (int number = 2; mkdir(self->unfinished, 0777) != 0 && errno == EEXIST; number++)
        self->unfinished = cm_arena_printf(arena, "%s-%d", first, number);
}

const char *cm_experiment_output(cogmap_experiment *experiment, const char *name)
{
    cm_arena *arena = &experiment->object.arena;
    cm_names *outputs = &experiment->outputs;
    if (!experiment->folder)
        return NULL;
    if (!experiment->unfinished)
        claim_unfinished_folder(experiment);
    if (CM_RESERVE(arena, outputs->names, outputs->capacity, outputs->count + 1))
        outputs->names[outputs->count++] = name;
    return cm_path_join(arena, experiment->unfinished, name);
}

static cogmap_status check_output(const char *folder, const char *name, cogmap_error *error)
{
    CM_SCRATCH(arena);
    const char *path = cm_path_join(arena, folder, name);
    CM_TRY(cm_arena_check(arena, error));
    return cogmap_outputs_check(path, error);
}

cogmap_status cm_experiment_check_outputs(const cogmap_experiment *experiment, cogmap_error *error)
{
    const char *folder = experiment->folder;
    if (!folder)
        return COGMAP_OK;
    if (!CM_HAS_CODECS)
        return CM_FAIL(error, COGMAP_ERROR_UNSUPPORTED,
                       "this build writes no reports; build with -Dcodecs=enabled");
    if (!*folder)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "the experiment's folder has no name");
    CM_TRY(cm_make_folders(folder, error));
    for (size_t i = 0; i < experiment->outputs.count; i++)
        CM_TRY(check_output(folder, experiment->outputs.names[i], error));
    return check_output(folder, "arrays.npz", error); // of the report's, the one that could be read
}

// Unlike a rename, this keeps the old file's permissions, and a link to it.
static cogmap_status copy_out(const cogmap_experiment *self, const char *name, cogmap_error *error)
{
    CM_SCRATCH(arena);
    CM_OWNED cm_mapping *file = NULL;
    const char *from = cm_path_join(arena, self->unfinished, name);
    const char *to = cm_path_join(arena, self->folder, name);
    CM_TRY(cm_arena_check(arena, error));
    CM_TRY(cm_file_load(NULL, from, &file, error));
    return cm_file_write(to, file->data, file->size, error);
}

cogmap_status cm_experiment_write_outputs(cogmap_experiment *experiment, cogmap_error *error)
{
    const cm_names *outputs = &experiment->outputs;
    cogmap_outputs_begin_group();
    cogmap_status status = cogmap_report_write(experiment->result, NULL, experiment->folder, error);
    for (size_t i = 0; i < outputs->count && status == COGMAP_OK; i++)
        status = copy_out(experiment, outputs->names[i], error);
    CM_TRY(cogmap_outputs_end_group(status, error));
    for (size_t i = 0; i < outputs->count; i++)
        unlink(cm_path_join(&experiment->object.arena, experiment->unfinished, outputs->names[i]));
    cm_experiment_tidy_folder(experiment);
    return COGMAP_OK;
}

void cm_experiment_tidy_folder(cogmap_experiment *experiment)
{
    if (experiment->unfinished)
        rmdir(experiment->unfinished); // which fails if a finished model is waiting there
    experiment->unfinished = NULL;
}
