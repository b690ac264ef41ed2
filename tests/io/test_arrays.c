#include "io/arrays.h"
#include "io/json.h"
#include "io/npz.h"
#include "settings.h"
#include "support/allocations.h"
#include "support/harness.h"

static cogmap_status try_npy(const char *header, const void *data, size_t size,
                             cogmap_result **arrays)
{
    cm_text file = {.arena = &test_arena};
    cm_text_append(&file, "\x93NUMPY\2\0", 8);
    cm_text_append(&file, &(uint32_t){(uint32_t)strlen(header)}, 4);
    cm_text_printf(&file, "%s", header);
    cm_text_append(&file, data, size);
    test_write_file("a.npy", file.data, file.length);
    CM_TRY(cogmap_file_read_arrays("a.npy", arrays, &test_error));
    release_later(*arrays);
    return COGMAP_OK;
}

TEST(every_numeric_type_reads_in_either_byte_order)
{
    static const struct {
        const char *type, *bytes; // big-endian
        size_t size;
        cogmap_type delivered;
        double value;
    } cases[] = {{"b1", "\1", 1, COGMAP_UINT8, 1},
                 {"u1", "\xfe", 1, COGMAP_UINT8, 254},
                 {"i1", "\xfe", 1, COGMAP_INT64, -2},
                 {"u2", "\xff\xfe", 2, COGMAP_INT64, 65534},
                 {"i4", "\xff\xff\xff\xfe", 4, COGMAP_INT64, -2},
                 {"u8", "\0\0\0\1\0\0\0\2", 8, COGMAP_INT64, 4294967298},
                 {"f2", "\xc1\0", 2, COGMAP_FLOAT32, -2.5},
                 {"f2", "\0\1", 2, COGMAP_FLOAT32, 0x1p-24},
                 {"f4", "\x3f\xc0\0\0", 4, COGMAP_FLOAT32, 1.5},
                 {"f8", "\x3f\xf8\0\0\0\0\0\0", 8, COGMAP_FLOAT64, 1.5}};
    for (size_t i = 0; i < 2 * CM_COUNT(cases); i++) {
        const size_t size = cases[i / 2].size;
        char header[99], bytes[8];
        for (size_t j = 0; j < size; j++)
            bytes[j] = cases[i / 2].bytes[i % 2 ? j : size - 1 - j];
        cm_format(header, sizeof header, "{'descr': '%c%s', 'fortran_order': False, 'shape': ()}",
                  "<>"[i % 2], cases[i / 2].type);
        cogmap_result *arrays;
        ASSERT_OK(try_npy(header, bytes, size, &arrays));
        ck_assert_double_eq(test_number(arrays, "array"), cases[i / 2].value);
        ck_assert_int_eq(arrays->entries[0].type, cases[i / 2].delivered);
    }
}

TEST(fortran_order_becomes_row_major)
{
    cogmap_result *arrays;
    ASSERT_OK(try_npy("{\"shape\":(2L,3L,2L),\"fortran_order\":True,\"descr\":\"|u1\"}",
                      "agciekbhdjfl", 12, &arrays));
    ck_assert_mem_eq(test_array(arrays, "array", COGMAP_UINT8, 12), "abcdefghijkl", 12);
}

TEST(an_array_that_cannot_be_used_says_why)
{
    static const char *const cases[][2] = {
        {"{'descr': '<c8', 'fortran_order': False, 'shape': (1,)}", "no plain real numbers"},
        {"{'descr': [('x', '<f4')], 'fortran_order': False, 'shape': (1,)}", "no plain real"},
        {"{'descr': '<f8', 'fortran_order': False, 'shape': (2,)}", "a.npy: is cut short"},
        {"{'descr': '<f8', 'fortran_order': False, 'shape': (4294967296, 4294967296)}",
         "cut short"},
        {"{'descr': '<f8', 'fortran_order': False, 'shape': (1,1,1,1,1,1,1)}", "6 dimensions"},
        {"{'descr': '<f8', 'fortran_order': False, 'shape': (-1,)}", "damaged"},
        {"{'descr': '<f8', 'shape': (1,)}", "damaged"},
        {"{'descr': '<u8', 'fortran_order': False, 'shape': (1,)}", "too large for int64"}};
    cogmap_result *arrays;
    for (size_t i = 0; i < CM_COUNT(cases); i++)
        ASSERT_FAILS(try_npy(cases[i][0], &(int64_t){-1}, 8, &arrays), COGMAP_ERROR_FORMAT,
                     cases[i][1]);
    ASSERT_FAILS(
        cogmap_file_write_npy("a.npy", "abc", 3, COGMAP_UINT8, (size_t[]){4}, 1, &test_error),
        COGMAP_ERROR_ARGUMENT, "take 4 bytes");
}

TEST(arrays_that_were_read_outlast_their_file)
{
    cogmap_result *arrays;
    ASSERT_OK(
        cogmap_file_write_npy("a.npy", "abc", 3, COGMAP_UINT8, (size_t[]){3}, 1, &test_error));
    ASSERT_OK(cogmap_file_read_arrays("a.npy", &arrays, &test_error));
    test_write_file("a.npy", "", 0);
    ck_assert_mem_eq(test_array(release_later(arrays), "array", COGMAP_UINT8, 3), "abc", 3);
}

static cogmap_result *sample_result(void)
{
    cogmap_result *result;
    ASSERT_OK(cm_result_create(&result, &test_error));
    cm_result_real(result, "a", 0.25);
    cm_result_real(result, "a.b.c", NAN);
    cm_result_integer(result, "a.b", 1305031102175304001);
    cm_result_text(result, "=\"<b>\"", "=1+\"</script>\"\n\u00e9");
    cm_result_text(result, "latin", "caf\xe9");
    cm_result_copy(result, "maps.rate", (float[]){1, 2, 3, 4, 5, 6}, COGMAP_FLOAT32,
                   CM_SHAPE(2, 3));
    cm_result_array(result, "none", COGMAP_INT64, CM_SHAPE(0));
    return release_later(result);
}

TEST(json_nests_at_dots_and_keeps_text_as_text)
{
    cm_bytes json;
    ASSERT_OK(cogmap_result_save_json(sample_result(), "a.json", &test_error));
    ASSERT_OK(cm_file_read("a.json", 1000, &test_arena, &json, &test_error));
    ck_assert_str_eq((const char *)json.data,
                     "{\n  \"a\": {\n    \"value\": 0.25,\n    \"b\": {\n      \"c\": null,\n"
                     "      \"value\": 1305031102175304001\n    }\n  },\n"
                     "  \"=\\\"<b>\\\"\": \"=1+\\\"</script>\\\"\\n\u00e9\",\n"
                     "  \"latin\": \"caf?\"\n}\n");
}

TEST(a_tum_trajectory_has_exact_times_and_a_turn_about_z)
{
    const double poses[] = {5400000.001, -2, CM_PI, NAN, NAN, NAN, 1, 2, NAN};
    cm_bytes text;
    ASSERT_OK(cogmap_file_write_tum("a.tum", (int64_t[]){1305031102175304001, 1, 2}, poses, 3,
                                    &test_error));
    ASSERT_OK(cm_file_read("a.tum", 1000, &test_arena, &text, &test_error));
    ck_assert_str_eq((const char *)text.data,
                     "1305031102.175304001 5400000.001 -2 0 0 0 1 6.123233995736766e-17\n"
                     "0.000000002 1 2 0 0 0 0 1\n");
}

#if CM_HAS_CODECS
TEST(an_npz_holds_the_arrays_and_its_checksums_are_checked)
{
    cogmap_result *arrays;
    ASSERT_OK(cogmap_result_save_npz(sample_result(), "a.npz", &test_error));
    ASSERT_OK(cogmap_file_read_arrays("a.npz", &arrays, &test_error));
    ck_assert_uint_eq(cogmap_result_count(release_later(arrays)), 2);
    const float *rates = test_array(arrays, "maps.rate", COGMAP_FLOAT32, 6);
    ck_assert(rates[5] == 6 && arrays->entries[0].shape[1] == 3);

    cm_bytes npz;
    ASSERT_OK(cm_result_npz(arrays, &test_arena, &npz, &test_error));
    *(uint8_t *)memmem(npz.data, npz.size, rates, 24) ^= 1;
    test_write_file("a.npz", npz.data, npz.size);
    ASSERT_FAILS(cogmap_file_read_arrays("a.npz", &arrays, &test_error), COGMAP_ERROR_FORMAT,
                 "CRC");
    test_write_file("a.npz", npz.data, npz.size / 2);
    ASSERT_FAILS(cogmap_file_read_arrays("a.npz", &arrays, &test_error), COGMAP_ERROR_FORMAT,
                 "a.npz: is not a usable .npz");
}

static cogmap_status save_and_read(void *result)
{
    cogmap_result *arrays;
    CM_TRY(cogmap_result_save_json(result, "a.json", &test_error));
    CM_TRY(cogmap_result_save_npz(result, "a.npz", &test_error));
    CM_TRY(cogmap_file_read_arrays("a.npz", &arrays, &test_error));
    cm_release(arrays);
    return COGMAP_OK;
}

TEST(results_and_arrays_survive_failed_allocations)
{
    fail_each_allocation(save_and_read, sample_result());
}
#endif
