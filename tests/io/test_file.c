#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/file.h"
#include "io/path.h"
#include "io/seconds.h"
#include "support/harness.h"

static const char *contents_of(const char *path)
{
    cm_bytes contents;
    ASSERT_OK(cm_file_read(path, 1 << 20, &test_arena, &contents, &test_error));
    return (const char *)contents.data;
}

static int count_entries(void)
{
    DIR *folder = opendir(".");
    int count = -2; // . and ..
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

// To the writer, a limit on the size of files is a disk that fills up part of the way through.
TEST(a_full_disk_leaves_the_old_file_and_no_litter)
{
    static const char large[1 << 20];
    ASSERT_OK(cm_file_write("kept", "old", 3, &test_error));
    struct rlimit before;
    ck_assert(getrlimit(RLIMIT_FSIZE, &before) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){sizeof large / 2, before.rlim_max});
    ASSERT_FAILS(cm_file_write("kept", large, sizeof large, &test_error), COGMAP_ERROR_FILE,
                 "kept: cannot write");
    cm_mapping *scratch;
    setenv("TMPDIR", ".", 1);
    ASSERT_FAILS(cm_scratch_create((size_t)2 << 30, &scratch, &test_error), COGMAP_ERROR_FILE,
                 "2048 MiB of scratch space");
    setrlimit(RLIMIT_FSIZE, &before);
    ck_assert_str_eq(contents_of("kept"), "old");
    ck_assert_int_eq(count_entries(), 1);
}

TEST(scratch_space_beyond_a_gibibyte_is_a_nameless_file)
{
    cm_mapping *scratch;
    setenv("TMPDIR", ".", 1);
    ASSERT_OK(cm_scratch_create(((size_t)1 << 30) + 1, &scratch, &test_error));
    release_later(scratch);
    scratch->data[scratch->size - 1] = 7;
    ck_assert(scratch->is_mapped && scratch->data[0] == 0 && count_entries() == 0);
}

TEST(a_group_replaces_all_of_its_files_or_none)
{
    ASSERT_OK(cm_file_write("kept", "old", 3, &test_error));
    for (int succeeds = 0; succeeds < 2; succeeds++) {
        cogmap_outputs_begin_group();
        cogmap_outputs_begin_group();
        ASSERT_OK(cogmap_outputs_end_group(cm_file_write("kept", "new", 3, NULL), &test_error));
        ASSERT_OK(cm_file_write("other", "new", 3, &test_error));
        ck_assert_str_eq(contents_of("kept"), "old");
        const cogmap_status status = succeeds ? COGMAP_OK : COGMAP_ERROR_NUMERIC;
        ck_assert_int_eq(cogmap_outputs_end_group(status, NULL), status);
        ck_assert_str_eq(contents_of("kept"), succeeds ? "new" : "old");
        ck_assert_int_eq(count_entries(), 1 + succeeds);
    }
    ASSERT_FAILS(cogmap_outputs_end_group(COGMAP_OK, &test_error), COGMAP_ERROR_ARGUMENT,
                 "no group");
}

TEST(a_group_waits_for_another_in_its_folder)
{
    const int folder = open(".", O_RDONLY);
    ck_assert(flock(folder, LOCK_EX) == 0);
    const pid_t child = fork();
    if (child == 0) {
        cogmap_outputs_begin_group();
        _exit(cogmap_outputs_end_group(cm_file_write("late", "", 0, NULL), NULL));
    }
    while (count_entries() == 0)
        usleep(1000);
    usleep(100000);
    ck_assert(!cm_is_file("late") && flock(folder, LOCK_UN) == 0);
    int status;
    ck_assert(waitpid(child, &status, 0) == child && status == 0 && cm_is_file("late"));
}

static void read_by_number(void *barrier, size_t index, size_t worker)
{
    (void)worker;
    cm_arena arena = {0};
    pthread_barrier_wait(barrier); // so one of the two is a worker
    cm_file_read(index ? "1" : "0", 9, &arena, &(cm_bytes){0}, NULL);
    cm_arena_free(&arena);
}

TEST(a_file_that_was_read_is_spared_under_any_name)
{
    static const char *const names[] = {"0", "1", "./1", "soft", "hard", "new/../0"};
    test_write_file("0", "old", 3);
    test_write_file("1", "old", 3);
    ck_assert(symlink("0", "soft") == 0 && link("1", "hard") == 0);
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, 2);
    cogmap_outputs_spare_inputs(true);
    cm_parallel_for(test_context("threads=2"), 2, read_by_number, &barrier);
    for (size_t i = 0; i < CM_COUNT(names); i++)
        ASSERT_FAILS(cm_file_write(names[i], "new", 3, &test_error), COGMAP_ERROR_FILE,
                     "is also an input");
    for (int again = 0; again < 2; again++)
        ASSERT_OK(cm_file_write("2", "new", 3, &test_error));
    cogmap_outputs_spare_inputs(false);
    ASSERT_OK(cm_file_write("0", "new", 3, &test_error));
}

TEST(an_open_descriptor_is_written_as_it_was_opened)
{
    test_write_file("log", "old ", 4);
    char path[32];
    cm_format(path, sizeof path, "/dev/fd/%d", open("log", O_WRONLY | O_APPEND));
    ck_assert(symlink(path, "link") == 0);
    ASSERT_OK(cm_file_write(path, "new ", 4, &test_error));
    ASSERT_OK(cm_file_write("link", "newer", 5, &test_error));
    ck_assert_str_eq(contents_of("log"), "old new newer");
}

TEST(a_link_to_nothing_yet_gets_its_file)
{
    ck_assert(mkdir("a", 0777) == 0 && symlink("../real", "a/link") == 0);
    ASSERT_OK(cm_file_write("a/link", "new", 3, &test_error));
    ck_assert_str_eq(contents_of("real"), "new");
}

// Only root can give a file away, and only others are stopped by its mode.
TEST(a_file_keeps_its_owner_and_a_protected_one_is_not_replaced)
{
    struct stat facts;
    test_write_file("theirs", "old", 3);
    if (chown("theirs", 1234, 4321) == 0) {
        ASSERT_OK(cm_file_write("theirs", "old", 3, &test_error));
        ck_assert(stat("theirs", &facts) == 0 && facts.st_uid == 1234 && facts.st_gid == 4321);
    }
    ck_assert(chmod(".", 0777) == 0 && chmod("theirs", 0444) == 0);
    const bool was_root = seteuid(1234) == 0;
    const cogmap_status status = cm_file_write("theirs", "new", 3, &test_error);
    ck_assert(!was_root || seteuid(0) == 0);
    ASSERT_FAILS(status, COGMAP_ERROR_FILE, "Permission denied");
}

// A limit on the heap makes the file too large to hold there. With no disk either, it is mapped.
TEST_EACH(a_loaded_file_outlasts_being_rewritten_whatever_its_size, 3)
{
    const size_t size = _i ? (64 << 20) + 1 : 3;
    test_write_file("a", "old", 3);
    ck_assert(truncate("a", (off_t)size) == 0);
    setenv("TMPDIR", _i == 2 ? "absent" : "/var/tmp", 1);
    struct rlimit before;
    ck_assert(getrlimit(RLIMIT_DATA, &before) == 0);
    const size_t heap = strtoul(strstr(contents_of("/proc/self/status"), "VmData:") + 7, NULL, 10);
    setrlimit(RLIMIT_DATA, &(struct rlimit){(heap << 10) + (32 << 20), before.rlim_max});
    cm_mapping *loaded;
    ASSERT_OK(cm_file_load(NULL, "a", &loaded, &test_error));
    setrlimit(RLIMIT_DATA, &before);
    release_later(loaded);
    ck_assert(_i == 2 || truncate("a", 0) == 0);
    ck_assert(loaded->is_mapped == (_i > 0) && memcmp(loaded->data, "old", 3) == 0);
    ck_assert_int_eq(loaded->data[size - 1], _i ? 0 : 'd');
}

TEST(writing_keeps_links_private_modes_and_pipes)
{
    struct stat facts;
    ASSERT_OK(cm_file_write("real", "old", 3, &test_error));
    ck_assert(chmod("real", 0600) == 0 && symlink("real", "link") == 0);
    ASSERT_OK(cm_file_write("link", "new", 3, &test_error));
    ck_assert_str_eq(contents_of("real"), "new");
    ck_assert(stat("real", &facts) == 0 && (facts.st_mode & 0777) == 0600);

    ck_assert(mkfifo("pipe", 0600) == 0);
    const int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    char got[4] = "";
    ASSERT_OK(cm_file_write("pipe", "new", 3, &test_error));
    ck_assert(read(reader, got, 3) == 3 && strcmp(got, "new") == 0);
    cm_mapping *mapping;
    ASSERT_FAILS(cm_file_load(NULL, "pipe", &mapping, &test_error), COGMAP_ERROR_FILE, "is a pipe");
    close(reader);
}

TEST(a_replaced_file_stays_writable_by_its_group)
{
    struct stat facts;
    umask(022);
    ASSERT_OK(cm_file_write("shared", "old", 3, &test_error));
    ck_assert(stat("shared", &facts) == 0 && (facts.st_mode & 0777) == 0644);
    ck_assert(chmod("shared", 0664) == 0);
    ASSERT_OK(cm_file_write("shared", "new", 3, &test_error));
    ck_assert(stat("shared", &facts) == 0 && (facts.st_mode & 0777) == 0664);
}

TEST(file_errors_name_the_path_and_the_cause)
{
    cm_bytes contents;
    ASSERT_OK(cm_make_folders("a/b", &test_error));
    ASSERT_OK(cm_file_write("a/file", "", 0, &test_error));
    ASSERT_FAILS(cm_file_read("a/b", 9, &test_arena, &contents, &test_error), COGMAP_ERROR_FILE,
                 "a/b: cannot read: Is a directory");
    ASSERT_FAILS(cm_file_write("a/b", "", 0, &test_error), COGMAP_ERROR_FILE, "Is a directory");
    ASSERT_FAILS(cm_file_write("a/file/c", "", 0, &test_error), COGMAP_ERROR_FILE,
                 "a/file: cannot make this folder");
    ASSERT_FAILS(cm_file_write("", "", 0, &test_error), COGMAP_ERROR_FILE, "cannot write");
    ck_assert(truncate("a/file", (off_t)1 << 36) == 0);
    ASSERT_FAILS(cm_file_read("a/file", 1 << 20, &test_arena, &contents, &test_error),
                 COGMAP_ERROR_FORMAT, "a/file: is over the limit of 1 MiB");
}

TEST(numbers_in_names_sort_by_value)
{
    static const char *const names[] = {"0.png",  "2.png",   "09.png",   "9.png",   "010.png",
                                        "10.png", "a9b.png", "a10a.png", "a10b.png"};
    for (size_t i = 0; i < CM_COUNT(names); i++)
        for (size_t j = 0; j < CM_COUNT(names); j++)
            ck_assert_msg((cm_compare_naturally(names[i], names[j]) < 0) == (i < j), "%s, %s",
                          names[i], names[j]);
}

TEST(times_keep_their_nanoseconds)
{
    static const struct {
        const char *text;
        int64_t nanoseconds;
    } numbers[] = {{"1305031102.175304001", 1305031102175304001},
                   {"1.305031102175304001e+09", 1305031102175304001},
                   {"-.5", -500000000},
                   {"0.29999999999999999", 300000000},
                   {"5e-10", 1},
                   {"7.", 7000000000}},
      dates[] = {{"2011-05-10 12:38:22.175304001", 1305031102175304001},
                 {"2011-05-10T18:08:22+05:30", 1305031102000000000},
                 {"20110510T123822Z", 1305031102000000000}};
    int64_t time;
    for (size_t i = 0; i < CM_COUNT(numbers); i++)
        ck_assert(cm_parse_time(numbers[i].text, 9, &time) && time == numbers[i].nanoseconds);
    for (size_t i = 0; i < CM_COUNT(dates); i++)
        ck_assert(cm_parse_date(dates[i].text, &time) && time == dates[i].nanoseconds);
    static const char *const days[] = {"13.5.2011", "13/05/2011", "5/13/2011", "13-MAY-2011"};
    for (size_t i = 0; i < CM_COUNT(days); i++) {
        char text[32];
        cm_format(text, sizeof text, "%s 12:38:22", days[i]);
        ck_assert(cm_parse_date(text, &time) && time == 1305290302000000000);
    }
    static const char *const refused[] = {"",
                                          ".",
                                          "1e",
                                          "1e10",
                                          "1.2.3",
                                          "2011-13-10 12:38:22",
                                          "2011-02-31 12:38:22",
                                          "2011-05-10 12:38",
                                          "10/05/2011 12:38:22"};
    for (size_t i = 0; i < CM_COUNT(refused); i++)
        ck_assert(!cm_parse_time(refused[i], 9, &time) && !cm_parse_date(refused[i], &time));
    ck_assert_str_eq(cm_format_seconds(INT64_MIN).text, "-9223372036.854775808");
}
