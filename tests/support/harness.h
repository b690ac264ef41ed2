// Check, with tests that register themselves. CK_RUN_CASE=NAME runs one of them.
// Each test has a process of its own, in an empty working folder that is removed afterwards.
#pragma once

#include <check.h>
#include <cogmap/cogmap.h>
#include <stdbool.h>
#include <string.h>

#include "core/arena.h"

void register_test(const TTest *test, int repeats, bool needs_data);

#define DEFINE_TEST(name, repeats, needs_data)                     \
    static void name##_body(int _i);                               \
    START_TEST(name)                                               \
    {                                                              \
        name##_body(_i);                                           \
    }                                                              \
    END_TEST                                                       \
    __attribute__((constructor)) static void name##_register(void) \
    {                                                              \
        register_test(name, repeats, needs_data);                  \
    }                                                              \
    static void name##_body(int _i __attribute__((unused)))

#define TEST(name) DEFINE_TEST(name, 1, false)

/** Runs with _i from 0 to repeats - 1. */
#define TEST_EACH(name, repeats) DEFINE_TEST(name, (int)(repeats), false)

/** Reported as skipped unless COGMAP_TEST_DATA names the folder of outside data. */
#define TEST_WITH_DATA(name) DEFINE_TEST(name, 1, true)

/** The error record for calls inside the two assertions below. */
extern cogmap_error test_error;

#define ASSERT_OK(call) ck_assert_msg((call) == COGMAP_OK, "%s: %s", #call, test_error.message)

#define ASSERT_FAILS(call, expected, words)                                     \
    do {                                                                        \
        ck_assert_int_eq(call, expected);                                       \
        ck_assert_msg(strstr(test_error.message, words), "\"%s\" lacks \"%s\"", \
                      test_error.message, words);                               \
    } while (0)

/** Memory, and below it handles, that are let go when the test ends. */
extern cm_arena test_arena;
void *release_later(void *handle);

/** A config from settings with spaces between: "threads=2 analysis.bins=[4,3]". Released later. */
cogmap_config *test_config(const char *settings);

/** A context from the same kind of settings. Released later. */
cogmap_context *test_context(const char *settings);

/** How many instruction sets this machine has, and a context on one of them. */
int test_isa_count(void);
cogmap_context *test_isa_context(int isa, int threads);

/** A path within COGMAP_TEST_DATA. */
const char *test_data_path(const char *relative);

void test_write_file(const char *path, const void *bytes, size_t size);

/** Give the process a locale with decimal commas. */
void speak_german(void);

/** A result's scalar, or its array after a check of the type and the number of elements. */
double test_number(const cogmap_result *result, const char *name);
const void *test_array(const cogmap_result *result, const char *name, cogmap_type type,
                       size_t count);
