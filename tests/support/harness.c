#include "support/harness.h"

#include <ftw.h>
#include <locale.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/context.h"
#include "core/result.h"
#include "core/text.h"

cogmap_error test_error;
cm_arena test_arena;

static Suite *suite;
static int skipped;
static char folder[] = "/tmp/cogmap-test-XXXXXX";
static void **handles;
static size_t handle_count, handle_capacity;

void *release_later(void *handle)
{
    ck_assert(CM_RESERVE(&test_arena, handles, handle_capacity, handle_count + 1));
    return handles[handle_count++] = handle;
}

static void enter_empty_folder(void)
{
    char own[sizeof folder + 8];
    cm_format(own, sizeof own, "%s/XXXXXX", folder);
    ck_assert(mkdtemp(own) && chdir(own) == 0);
}

static void let_go(void)
{
    while (handle_count)
        cm_release(handles[--handle_count]);
    handles = NULL;
    handle_capacity = 0;
    cm_arena_free(&test_arena);
}

void register_test(const TTest *test, int repeats, bool needs_data)
{
    if (!suite)
        suite = suite_create("cogmap");
    if (needs_data && !getenv("COGMAP_TEST_DATA")) {
        printf("%s: skipped, as COGMAP_TEST_DATA is not set\n", test->name);
        skipped++;
        return;
    }
    TCase *test_case = tcase_create(test->name);
    tcase_set_timeout(test_case, 300);
    tcase_add_checked_fixture(test_case, enter_empty_folder, let_go);
    tcase_add_loop_test(test_case, test, 0, repeats);
    suite_add_tcase(suite, test_case);
}

cogmap_config *test_config(const char *settings)
{
    cogmap_config *config;
    ASSERT_OK(cogmap_config_create(&config, &test_error));
    char *rest = cm_arena_string(&test_arena, settings);
    for (char *key; (key = strsep(&rest, " "));) {
        if (!*key)
            continue;
        char *value = key;
        strsep(&value, "=");
        ASSERT_OK(cogmap_config_set(config, key, value, &test_error));
    }
    return release_later(config);
}

cogmap_context *test_context(const char *settings)
{
    cogmap_context *context;
    ASSERT_OK(cogmap_context_create(test_config(settings), &context, &test_error));
    return release_later(context);
}

int test_isa_count(void)
{
#if defined(__x86_64__)
    __builtin_cpu_init(); // tests register before main
#endif
    return (int)cm_best_isa() + 1;
}

cogmap_context *test_isa_context(int isa, int threads)
{
    static const char *const names[] = {"baseline", "avx2", "avx512"};
    char settings[64];
    cm_format(settings, sizeof settings, "instruction_set=%s threads=%d", names[isa], threads);
    return test_context(settings);
}

const char *test_data_path(const char *relative)
{
    cm_text path = {.arena = &test_arena};
    cm_text_printf(&path, "%s/%s", getenv("COGMAP_TEST_DATA"), relative);
    return path.data;
}

void test_write_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0,
                  "cannot write %s", path);
}

// Few machines have the locale installed, so it is compiled into the test's folder.
void speak_german(void)
{
    char *arguments[] = {"localedef", "-i", "de_DE", "-f", "ISO-8859-1", "./de_DE", NULL};
    pid_t child;
    ck_assert(posix_spawnp(&child, arguments[0], NULL, NULL, arguments, environ) == 0 &&
              waitpid(child, NULL, 0) == child);
    setenv("LOCPATH", ".", 1);
    ck_assert_msg(setlocale(LC_NUMERIC, "de_DE") && *localeconv()->decimal_point == ',',
                  "this test needs the locales package");
}

double test_number(const cogmap_result *result, const char *name)
{
    double value;
    ASSERT_OK(cogmap_result_number(result, name, &value, &test_error));
    return value;
}

const void *test_array(const cogmap_result *result, const char *name, cogmap_type type,
                       size_t count)
{
    const void *data;
    ASSERT_OK(cogmap_result_get(result, name, NULL, NULL, NULL, &data, &test_error));
    ck_assert_int_eq(cm_result_find(result, name)->type, type);
    ck_assert_uint_eq(cm_result_find(result, name)->count, count);
    return data;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int main(void)
{
    if (!mkdtemp(folder) || fflush(stdout) != 0)
        return EXIT_FAILURE;
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int run = srunner_ntests_run(runner), failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    printf("%d passed, %d failed, %d skipped\n", run - failed, failed, skipped);
    return failed || run + skipped == 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
