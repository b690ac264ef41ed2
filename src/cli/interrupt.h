// Ctrl-C, and the signals with which terminals and schedulers end a job.
#pragma once

#include <cogmap/cogmap.h>

/** From now on a signal cancels `context`. With NULL it is only noted. */
void cli_watch_signals(cogmap_context *context);

/** The signal that came, or 0. */
int cli_signal(void);

/** COGMAP_ERROR_CANCELLED once a signal has come. */
cogmap_status cli_check_signal(cogmap_error *error);
