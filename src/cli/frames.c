// Data sets in and out, for the commands that share them.
#include <math.h>
#include <stdio.h>

#include "command.h"
#include "interrupt.h"
#include "owned.h"
#include "progress.h"
#include "results.h"

cogmap_status cli_read_frames(const cli_call *call, const char *const *paths, size_t count,
                              cogmap_dataset **dataset, cogmap_error *error)
{
    CLI_OWNED(importer) importer = NULL;
    CLI_TRY(cogmap_importer_create(call->context, call->config, paths, count, &importer, error));
    if (!cogmap_importer_done(importer)) {
        int64_t frames, total;
        cogmap_importer_progress(importer, &frames, &total);
        cli_progress progress = cli_progress_begin("Importing", frames, total);
        cogmap_status status = COGMAP_OK;
        while (status == COGMAP_OK && !cogmap_importer_done(importer)) {
            status = cli_signal() ? cli_check_signal(error) : cogmap_importer_step(importer, error);
            cogmap_importer_progress(importer, &frames, &progress.total); // a video's is a guess
            cli_progress_update(&progress, frames, NAN);
        }
        cli_progress_end(&progress);
        CLI_TRY(status);
    }
    CLI_TRY(cli_recheck_outputs(error));
    return cogmap_importer_finish(importer, dataset, error);
}

static cogmap_status suit_frames(const cli_call *call, const cogmap_result *network,
                                 cogmap_error *error)
{
    CLI_OWNED(result) options = NULL;
    CLI_TRY(cogmap_config_describe(call->config, &options, error));
    const double height = cli_number(network, "frame_height"),
                 width = cli_number(network, "frame_width");
    const double usual = strtod(cli_data(options, "camera.size.default", NULL), NULL);
    // Shrinking twice blurs, unless the second step is by a whole number.
    if (cogmap_config_get(call->config, "camera.size") ||
        (fmod(usual, height) == 0 && fmod(usual, width) == 0))
        return COGMAP_OK;
    char size[64];
    snprintf(size, sizeof size, "[%.0f, %.0f]", height, width);
    return cogmap_config_set(call->config, "camera.size", size, error);
}

cogmap_status cli_load_model(const cli_call *call, const char *path, cogmap_model **model,
                             cogmap_error *error)
{
    CLI_OWNED(result) network = NULL;
    CLI_TRY(cogmap_model_load(call->context, path, model, error));
    CLI_TRY(cogmap_model_describe(*model, &network, error));
    return suit_frames(call, network, error);
}

cogmap_status cli_load_map(const cli_call *call, const char *path, cogmap_map **map,
                           cogmap_error *error)
{
    CLI_OWNED(result) network = NULL;
    CLI_TRY(cogmap_map_load(call->context, path, map, error));
    CLI_TRY(cogmap_map_describe(*map, &network, error));
    return suit_frames(call, network, error);
}

cogmap_status cli_save_frames(const cli_call *call, const cogmap_dataset *dataset,
                              cogmap_error *error)
{
    CLI_OWNED(result) facts = NULL;
    CLI_TRY(cogmap_dataset_describe(dataset, &facts, error));
    CLI_TRY(cogmap_dataset_save(dataset, call->output, error));
    const double episodes = cli_number(facts, "episodes");
    printf("Wrote %s: %.0f frames of %.0f x %.0f in %.0f episode%s, %.0f with a position\n",
           call->output, cli_number(facts, "frames"), cli_number(facts, "frame_height"),
           cli_number(facts, "frame_width"), episodes, episodes == 1 ? "" : "s",
           cli_number(facts, "posed_frames"));
    const double frames = cli_number(facts, "unmatched_frames");
    const double poses = cli_number(facts, "unmatched_poses");
    if (frames > 0 || poses > 0)
        printf("Unmatched: %.0f frames and %.0f poses\n", frames, poses);
    if (cli_number(facts, "unknown_steps") > 0)
        printf("Unknown motion: %.0f steps\n", cli_number(facts, "unknown_steps"));
    if (!isnan(cli_number(facts, "origin_latitude")))
        printf("Positions are metres east and north of %.8f, %.8f\n",
               cli_number(facts, "origin_latitude"), cli_number(facts, "origin_longitude"));
    if (cli_number(facts, "poses_are_estimated") > 0)
        printf("The poses are estimates, so nothing will be scored against them\n");
    return COGMAP_OK;
}
