#include "shell.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "io/file.h"

pid_t start_line(const char *line)
{
    const pid_t process = fork();
    if (process == 0) {
        const int output = open("output", O_WRONLY | O_CREAT | O_TRUNC, 0600);
        dup2(output, STDOUT_FILENO);
        dup2(output, STDERR_FILENO);
        setenv("COGMAP", COMMAND, 1);
        execl("/bin/sh", "sh", "-c", line, (char *)NULL);
        _exit(127);
    }
    ck_assert_int_gt(process, 0);
    return process;
}

int finish_line(pid_t process)
{
    int status;
    ck_assert_int_eq(waitpid(process, &status, 0), process);
    ck_assert_msg(WIFEXITED(status), "ended by signal %d", WTERMSIG(status));
    return WEXITSTATUS(status);
}

bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

void await_file(const char *path)
{
    while (!exists(path))
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
}

const char *read_text(const char *path)
{
    cm_bytes contents;
    ASSERT_OK(cm_file_read(path, 1 << 24, &test_arena, &contents, &test_error));
    return (const char *)contents.data;
}

void expect_at(const char *file, int number, const char *line, int status, const char *words)
{
    const int actual = finish_line(start_line(line));
    const char *output = read_text("output");
    ck_assert_msg(actual == status && strstr(output, words),
                  "%s:%d: wanted status %d and \"%s\", but got %d and: %.1500s", file, number,
                  status, words, actual, output);
}

void write_recording(const char *path)
{
    static uint8_t frames[8][100][100];
    for (size_t i = 0; i < sizeof frames; i++)
        ((uint8_t *)frames)[i] = (uint8_t)(i * i % 251);
    ASSERT_OK(cogmap_file_write_npy(path, frames, sizeof frames, COGMAP_UINT8,
                                    (size_t[]){8, 100, 100}, 3, &test_error));
}
