// The linker sends the library's allocations and thread creations through counters.
#pragma once

#include <cogmap/base.h>

size_t allocation_count(void);

/**
 * Call `attempt` with its first allocation or thread creation failing, then its second, and so on
 * until none is left to fail. Each of those calls must report COGMAP_ERROR_MEMORY, and the last
 * must succeed. `attempt` releases what it makes; LeakSanitizer finds what a failure leaks.
 */
void fail_each_allocation(cogmap_status (*attempt)(void *state), void *state);
