// The processes that mpirun started. Without it, or without MPI, there is one.
#pragma once

#include <cogmap/cogmap.h>
#include <stdbool.h>

/** Join the others, if a launcher started this process. */
cogmap_status cli_ranks_join(cogmap_error *error);
void cli_ranks_leave(void);

size_t cli_rank(void);
size_t cli_rank_count(void);

// Every rank must make the calls below, in the same order.

/** This rank's share of its machine's CPUs, or 0 for all that it may use. */
size_t cli_ranks_threads(void);

/** The failure of the first rank that has one, with its message. */
cogmap_status cli_ranks_agree(cogmap_status status, cogmap_error *error);

void cli_ranks_sum(float *values, size_t count);

bool cli_ranks_hold_same(const void *bytes, size_t size);
