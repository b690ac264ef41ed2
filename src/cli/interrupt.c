#include "interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

#include "command.h"

static cogmap_context *_Atomic watched;
static atomic_int received;
static atomic_long first_second;

// Launchers often pass one signal on twice, so only a later one ends the process at once.
static void on_signal(int number)
{
    if (!received)
        first_second = time(NULL);
    else if (time(NULL) - first_second >= 2)
        _exit(128 + number);
    received = number;
    cogmap_context *context = watched;
    if (context)
        cogmap_context_cancel(context);
}

void cli_watch_signals(cogmap_context *context)
{
    watched = context;
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    struct sigaction hang_up;
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) // as under nohup
        sigaction(SIGHUP, &action, NULL);
}

int cli_signal(void)
{
    return received;
}

cogmap_status cli_check_signal(cogmap_error *error)
{
    return received ? CLI_FAIL(error, COGMAP_ERROR_CANCELLED, "interrupted") : COGMAP_OK;
}
