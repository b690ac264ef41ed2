// What only the whole library knows: its version, every folder's options, and who reads them.
#include "core/config.h"
#include "settings.h"

#define DECLARE_TABLE(name) extern const cm_option_table name;
#define LIST_TABLE(name) &(name),

CM_OPTION_TABLES(DECLARE_TABLE)
static const cm_option_table *const all_tables[] = {CM_OPTION_TABLES(LIST_TABLE) NULL};

// The command and the bindings name a call, and so never repeat its groups.
static const cm_call calls[] = {
    {"context_create", "context"},
    {"environment_create", "world"},
    {"environment_walk", "seed walk camera table"},
    {"agent_create", "seed agent"},
    {"dataset_create", "camera poses odometry"},
    {"dataset_concatenate", "camera"},
    {"dataset_import", "camera import table odometry"},
    {"file_read_poses", "table"},
    {"file_read_odometry", "table odometry"},
    {"file_write_trajectory", "trajectory"},
    {"model_create", "seed model camera"},
    {"trainer_create", "seed train"},
    {"ddc_fit", "seed ddc"},
    {"analyzer_create", "seed analysis decoder ddc poses"},
    {"analyzer_from_spikes", "seed analysis decoder spikes ddc poses"},
    {"control_shuffle", "seed"},
    {"slam_create", "seed slam"},
    {"map_create", "seed map slam"},
    {"localizer_create", "seed localize"},
    {"experiment_create",
     "seed experiment walk train model camera world analysis decoder ddc map slam "
     "localize import table odometry"},
};

const char *cogmap_version(void)
{
    return CM_VERSION;
}

int32_t cogmap_abi_version(void)
{
    return COGMAP_ABI_VERSION;
}

cogmap_status cogmap_config_create(cogmap_config **config, cogmap_error *error)
{
    CM_REQUIRE(config, error);
    return cm_config_create((cm_option_index){all_tables, calls, CM_COUNT(calls)}, config, error);
}
