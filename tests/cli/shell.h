// Running the command as a user would. In a line of shell, $COGMAP is its path.
#pragma once

#include <sys/types.h>

#include "support/harness.h"

/** Start a line with its output, of both kinds, going to the file "output". */
pid_t start_line(const char *line);

/** Wait for it, and return its exit status. */
int finish_line(pid_t process);

/** Wait until a file exists. */
void await_file(const char *path);

const char *read_text(const char *path);
bool exists(const char *path);

/** A .npy file of 8 frames of 100 x 100 pixels, with detail that any blur would change. */
void write_recording(const char *path);

/** Run a line, and check its exit status and that its output has these words. */
#define EXPECT(line, status, words) expect_at(__FILE__, __LINE__, line, status, words)
void expect_at(const char *file, int number, const char *line, int status, const char *words);

#define COGMAP "\"$COGMAP\" "

/** Goes before a command to hold it to the first CPU that it may use. */
#define ON_ONE_CPU \
    "taskset -c $(sed -n 's/^Cpus_allowed_list:\\s*\\([0-9]*\\).*/\\1/p' /proc/self/status) "

// A walk and a network that take milliseconds.
#define SIMULATE COGMAP "simulate corridor --threads 1 --set camera.size=16 "
#define TRAIN                                                                                     \
    COGMAP "train walk --threads 1 --set camera.size=16 --set model.width=4 --set model.heads=2 " \
           "--set train.sequence_length=3 --set train.batch=4 "
