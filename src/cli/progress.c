#include "progress.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "ranks.h"

enum {
    LONGEST_BAR = 30,
    SHORTEST_BAR = 5,
    LINE_SIZE = 256,
};

double cli_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

typedef struct {
    char text[40];
} phrase;

static phrase duration(double seconds)
{
    phrase said;
    const long whole = lround(seconds);
    if (seconds < 59.95)
        snprintf(said.text, sizeof said.text, "%.1f s", seconds);
    else if (whole < 3600)
        snprintf(said.text, sizeof said.text, "%d min %02d s", (int)(whole / 60),
                 (int)(whole % 60));
    else
        snprintf(said.text, sizeof said.text, "%ld h %02d min", whole / 3600,
                 (int)(whole / 60 % 60));
    return said;
}

static void write_figures(const cli_progress *progress, bool has_ended, char *figures)
{
    const double elapsed = cli_seconds() - progress->began;
    const double rate = (double)(progress->frames - progress->frames_before) / elapsed;
    phrase loss = {""};
    if (!isnan(progress->loss))
        snprintf(loss.text, sizeof loss.text, ", loss %.4g", progress->loss);
    const int64_t percent = progress->total ? 100 * progress->frames / progress->total : 0;
    if (progress->total && rate > 0)
        snprintf(figures, LINE_SIZE, "%3" PRId64 "%%, %.0f frames/s%s, %s %s", percent, rate,
                 loss.text,
                 duration(has_ended ? elapsed : (double)(progress->total - progress->frames) / rate)
                     .text,
                 has_ended ? "in all" : "left");
    else
        snprintf(figures, LINE_SIZE, "%s", has_ended ? duration(elapsed).text : "...");
}

// The line must not wrap, or the carriage return could not reach its start.
static void draw_bar(const cli_progress *progress, const char *figures)
{
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    const int columns = (window.ws_col ? window.ws_col : 80) - 1;
    const int room = columns - (int)strlen(progress->label) - 54; // for figures of any usual length
    char bar[LONGEST_BAR + 4] = "", line[2 * LINE_SIZE];
    if (progress->total && room >= SHORTEST_BAR) {
        const int length = room < LONGEST_BAR ? room : LONGEST_BAR;
        bar[0] = '[';
        for (int i = 0; i < length; i++)
            bar[1 + i] = i < length * progress->frames / progress->total ? '#' : '-';
        memcpy(bar + 1 + length, "] ", 3);
    }
    snprintf(line, sizeof line, "%.200s %s%s", progress->label, bar, figures);
    fprintf(stderr, "\r%.*s\033[K", columns, line);
}

static void show(cli_progress *progress, bool has_ended)
{
    progress->shown = cli_seconds();
    if (cli_rank() != 0)
        return;
    char figures[LINE_SIZE];
    write_figures(progress, has_ended, figures);
    if (!isatty(STDERR_FILENO)) {
        fprintf(stderr, "%s %s\n", progress->label, figures + strspn(figures, " "));
        return;
    }
    draw_bar(progress, figures);
    if (has_ended)
        fputc('\n', stderr);
}

cli_progress cli_progress_begin(const char *label, int64_t frames, int64_t total)
{
    cli_progress progress = {label, cli_seconds(), cli_seconds(), frames, frames, total, NAN};
    if (isatty(STDERR_FILENO))
        show(&progress, false);
    return progress;
}

void cli_progress_update(cli_progress *progress, int64_t frames, double loss)
{
    progress->frames = frames;
    progress->loss = loss;
    // A log gets its first line soon, for the time left, and then fewer as the run grows long.
    const double since = cli_seconds() - progress->shown;
    if (since > 0.1 &&
        (isatty(STDERR_FILENO) || since > fmin(2 + (progress->shown - progress->began) / 2, 60)))
        show(progress, false);
}

void cli_progress_end(cli_progress *progress)
{
    show(progress, true);
}
