// Variables that let go of what they hold at the end of their block:
//     CLI_OWNED(model) model = NULL;
#pragma once

#include <cogmap/cogmap.h>
#include <stdlib.h>

#define CLI_OWNED(name) __attribute__((cleanup(cli_drop_##name))) cogmap_##name *
#define CLI_FREED __attribute__((cleanup(cli_drop_memory)))

#define CLI_DEFINE_DROP(name)                                  \
    static inline void cli_drop_##name(cogmap_##name **handle) \
    {                                                          \
        cogmap_##name##_release(*handle);                      \
    }

CLI_DEFINE_DROP(analyzer)
CLI_DEFINE_DROP(config)
CLI_DEFINE_DROP(dataset)
CLI_DEFINE_DROP(environment)
CLI_DEFINE_DROP(experiment)
CLI_DEFINE_DROP(importer)
CLI_DEFINE_DROP(map)
CLI_DEFINE_DROP(model)
CLI_DEFINE_DROP(result)
CLI_DEFINE_DROP(slam)
CLI_DEFINE_DROP(surveyor)
CLI_DEFINE_DROP(trainer)

static inline void cli_drop_memory(void *pointer)
{
    free(*(void **)pointer);
}
