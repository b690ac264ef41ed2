// How much of the machine this process may use, under its affinity, its limits and its cgroups.
#pragma once

#include <stddef.h>

size_t cm_usable_cpus(void);

/** Bytes that it could still allocate and fill. */
size_t cm_spare_memory(void);

/** For the whole ones that lie within a block. It is only a hint. */
void cm_ask_for_huge_pages(void *block, size_t bytes);

/** The CPUs that cgroups allow, or infinity. `root` goes before /proc and /sys: "" but in tests. */
double cm_cpu_quota(const char *root);
