// What only the whole library knows: its version and every folder's options.
#include "core/config.h"
#include "settings.h"

#define DECLARE_TABLE(name) extern const cm_option_table name;
#define LIST_TABLE(name) &(name),

CM_OPTION_TABLES(DECLARE_TABLE)
static const cm_option_table *const all_tables[] = {CM_OPTION_TABLES(LIST_TABLE) NULL};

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
    return cm_config_create(all_tables, config, error);
}
