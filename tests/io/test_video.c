// The ffmpeg command writes these files, from frames whose contents are known.
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "data/dataset.h"
#include "io/ffmpeg.h"
#include "io/file.h"
#include "support/harness.h"

enum {
    COUNT = 12,
    HEIGHT = 48,
    WIDTH = 64,
    TENTH = 100000000
};

// Orange in the top left quarter, and elsewhere a grey that tells the frame.
static void write_source(void)
{
    static uint8_t frames[COUNT][HEIGHT][WIDTH][3];
    for (size_t i = 0; i < COUNT; i++) {
        memset(frames[i], 20 * (int)i, sizeof frames[i]);
        for (size_t pixel = 0; pixel < HEIGHT * WIDTH / 4; pixel++)
            memcpy(frames[i][pixel / (WIDTH / 2)][pixel % (WIDTH / 2)], "\xf0\x80\x10", 3);
    }
    test_write_file("source", frames, sizeof frames);
}

#define FFMPEG "ffmpeg -v error -nostdin -y "
#define ENCODE FFMPEG "-f rawvideo -pix_fmt rgb24 -s 64x48 -r 10 -i source -threads 1 "
#define H264 "-c:v libx264 -qp 4 -pix_fmt yuv420p -x264-params b-adapt=0 "

static void make(const char *line)
{
    write_source();
    ck_assert_msg(system(line) == 0, "%s", line); // NOLINT(cert-env33-c)
}

static cogmap_status try_import(const char *path, const char *threads, cogmap_dataset **dataset)
{
    return cogmap_dataset_import(test_context(threads), test_config("camera.size=[8,12]"), &path, 1,
                                 dataset, &test_error);
}

static cogmap_dataset *import(const char *path, const char *threads)
{
    cogmap_dataset *dataset;
    ASSERT_OK(try_import(path, threads, &dataset));
    return release_later(dataset);
}

static const uint8_t *corner(const cogmap_dataset *dataset, size_t frame, bool right, bool bottom)
{
    return cm_dataset_frame(dataset, frame) + 3 * (bottom * 7 * dataset->width + right * 11);
}

static void assert_orange(const uint8_t *pixel)
{
    for (size_t c = 0; c < 3; c++)
        ck_assert_double_eq_tol(pixel[c], (uint8_t) "\xf0\x80\x10"[c], 5);
}

static const struct {
    const char *path, *line;
} forms[] = {
    {"a.mp4", ENCODE H264 "-movflags faststart a.mp4"},
    {"a.mp4", ENCODE H264 "-movflags frag_keyframe+empty_moov a.mp4"},
    {"a.MOV", ENCODE "-vf scale=out_color_matrix=bt709 -colorspace bt709 " H264
                     "-pix_fmt yuv420p10le -f mov a.MOV"},
    {"a.mkv", ENCODE H264 "a.mkv"},
    {"a.mkv", ENCODE "-c:v ffv1 -f matroska - >a.mkv"}, // live, so with no size or duration
    {"a.avi", ENCODE H264 "a.avi"},
    {"a.avi", ENCODE "-c:v mjpeg -q:v 1 a.avi"},
    {"a.mkv", ENCODE "-c:v mjpeg -q:v 1 a.mkv"},
};

// Whatever goes to standard error from here on is in the file "said".
static void listen(void)
{
    ck_assert(dup2(open("said", O_WRONLY | O_CREAT, 0600), STDERR_FILENO) == STDERR_FILENO);
}

static cm_bytes contents_of(const char *path)
{
    cm_bytes contents;
    ASSERT_OK(cm_file_read(path, 1 << 20, &test_arena, &contents, &test_error));
    return contents;
}

TEST_EACH(a_video_gives_its_frames_and_times_or_says_where_it_is_cut, CM_COUNT(forms))
{
    make(forms[_i].line);
    listen();
    cogmap_dataset *dataset = import(forms[_i].path, _i % 2 ? "threads=3" : "");
    ck_assert_int_eq(dataset->count, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        ck_assert_int_eq(dataset->times[i], i * TENTH);
        ck_assert_double_eq_tol(*corner(dataset, i, true, true), 20.0 * i, 3);
        assert_orange(corner(dataset, i, false, false));
    }
    const cm_bytes whole = contents_of(forms[_i].path);
    for (size_t size = 0; size < whole.size * 8 / 10; size += whole.size / 23) {
        test_write_file(forms[_i].path, whole.data, size);
        ASSERT_FAILS(try_import(forms[_i].path, "", &dataset), COGMAP_ERROR_FORMAT, " read");
        ck_assert_ptr_nonnull(strstr(test_error.message, forms[_i].path));
    }
    ck_assert_str_eq((const char *)contents_of("said").data, "");
}

TEST_EACH(damage_is_reported_with_how_far_the_video_was_read, 2)
{
    const char *threads = _i ? "threads=3" : "";
    make(ENCODE "-c:v mjpeg a.avi");
    const cm_bytes whole = contents_of("a.avi");
    uint8_t *frame = (uint8_t *)whole.data;
    for (int i = 0; i < 6; i++)
        frame = memmem(frame + 1, whole.size - (size_t)(frame + 1 - whole.data), "\xff\xd8", 2);
    cogmap_dataset *dataset;
    test_write_file("cut.avi", whole.data, (size_t)(frame - whole.data) - 8);
    ASSERT_FAILS(try_import("cut.avi", threads, &dataset), COGMAP_ERROR_FORMAT,
                 "bytes; 5 frames were read, to 0.40 s");
    memset(frame, 0, 300);
    test_write_file("a.avi", whole.data, whole.size);
    ASSERT_FAILS(try_import("a.avi", threads, &dataset), COGMAP_ERROR_FORMAT,
                 "a.avi: is damaged; 5 frames were read");
}

TEST(uneven_time_stamps_are_kept_and_matched_with_the_table_beside_the_video)
{
    make(ENCODE "-vf 'select=not(between(n\\,2\\,4))' -fps_mode vfr -output_ts_offset 100 " H264
                "a.mkv && (echo t,x,y; seq -f '%.1f,7,8' 100 0.1 100.4; echo 100.5,1,2) >a.csv");
    const cogmap_dataset *dataset = import("a.mkv", "");
    ck_assert_int_eq(dataset->count, COUNT - 3);
    ck_assert_int_eq(dataset->times[2], INT64_C(1005) * TENTH);
    ck_assert(cm_dataset_pose(dataset, 1).x == 7 && cm_dataset_pose(dataset, 2).x == 1);
}

// A phone that is held upright writes the first of these matrices: a quarter turn clockwise.
TEST(a_video_is_turned_as_its_tag_says)
{
    static const struct {
        int8_t a, b, c, d;
        bool right, bottom;
    } turns[] = {{0, 1, -1, 0, true, false},
                 {-1, 0, 0, -1, true, true},
                 {0, -1, 1, 0, false, true},
                 {-1, 0, 0, 1, true, false}};
    make(ENCODE H264 "a.mp4");
    const cm_bytes file = contents_of("a.mp4");
    uint8_t *matrix = (uint8_t *)memmem(file.data, file.size, "tkhd", 4) + 44;
    for (size_t i = 0; i < CM_COUNT(turns); i++) {
        const int8_t entries[] = {turns[i].a, turns[i].b, 0, turns[i].c, turns[i].d};
        for (size_t j = 0; j < CM_COUNT(entries); j++) // 16.16, big-endian
            matrix[4 * j] = entries[j] < 0 ? 0xff : 0, matrix[4 * j + 1] = (uint8_t)entries[j];
        test_write_file("a.mp4", file.data, file.size);
        assert_orange(corner(import("a.mp4", ""), 0, turns[i].right, turns[i].bottom));
    }
}

TEST(a_playlist_under_a_videos_name_opens_no_other_file)
{
    make(ENCODE H264 "real.mp4 && printf 'ffconcat version 1.0\\nfile real.mp4\\n' >a.mp4");
    cogmap_dataset *dataset;
    ASSERT_FAILS(try_import("a.mp4", "", &dataset), COGMAP_ERROR_FORMAT, "is not MP4");
}

static int messages;

static void count_message(void *context, int level, const char *format, va_list arguments)
{
    (void)context, (void)format, (void)arguments;
    messages += level <= AV_LOG_WARNING;
}

TEST_EACH(a_hosts_own_ffmpeg_logs_as_before_whether_it_came_first_or_last, 2)
{
    static const char library[] = "libavutil.so." AV_STRINGIFY(LIBAVUTIL_VERSION_MAJOR);
    test_write_file("a.mp4",
                    "\0\0\0\x10"
                    "ftypisom\0\0\0\0",
                    16);
    if (_i)
        ((__typeof__(av_log_set_callback) *)dlsym(dlopen(library, RTLD_LAZY),
                                                  "av_log_set_callback"))(count_message);
    listen();
    ASSERT_FAILS(try_import("a.mp4", "", &(cogmap_dataset *){0}), COGMAP_ERROR_FORMAT, "a.mp4");
    ((__typeof__(av_log) *)dlsym(dlopen(library, RTLD_LAZY), "av_log"))(NULL, AV_LOG_ERROR, "host");
    ck_assert_int_eq(messages, _i);
    ck_assert_str_eq((const char *)contents_of("said").data, _i ? "" : "host");
}
