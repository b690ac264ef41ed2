#include <png.h>
#include <stdio.h>
#include <turbojpeg.h>

#include "io/image.h"
#include "support/harness.h"

enum {
    HEIGHT = 9,
    WIDTH = 11
};

static uint8_t shade(size_t pixel, size_t channel)
{
    return (uint8_t)(2 * pixel + 20 * channel);
}

// With libpng's full interface, which writes the forms that our encoder does not.
static void write_png(int colour_type, int depth, int interlace, uint32_t claimed_side)
{
    FILE *file = fopen("a.png", "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_IHDR(png, info, claimed_side ? claimed_side : WIDTH,
                 claimed_side ? claimed_side : HEIGHT, depth, colour_type, interlace, 0, 0);
    png_color palette[256];
    for (size_t i = 0; i < 256; i++)
        palette[i] = (png_color){shade(i / 2, 0), shade(i / 2, 1), shade(i / 2, 2)};
    if (colour_type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, palette, 256);
        png_set_tRNS(png, info, (png_byte[]){0, 0, 100}, 3, NULL);
    }
    png_set_gAMA(png, info, 1.0); // which must change no value
    png_write_info(png, info);

    const size_t channels = png_get_channels(png, info), bytes = (size_t)depth / 8;
    uint8_t samples[HEIGHT * WIDTH * 8], *rows[HEIGHT];
    for (size_t i = 0; i < channels * bytes * HEIGHT * WIDTH; i++)
        samples[i] = shade(i / bytes / channels, i / bytes % channels);
    for (size_t y = 0; y < HEIGHT; y++)
        rows[y] = samples + y * WIDTH * channels * bytes;
    if (claimed_side) {
        png_write_chunk(png, (png_const_bytep) "IDAT", samples, 8);
    } else {
        png_write_image(png, rows);
        png_write_end(png, NULL);
    }
    png_destroy_write_struct(&png, &info);
    fclose(file);
}

TEST(grey_deep_palette_alpha_and_interlaced_pngs_give_their_stored_values)
{
    static const int types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB,
                                PNG_COLOR_TYPE_RGBA, PNG_COLOR_TYPE_PALETTE};
    cm_image_reader reader = {0};
    for (size_t form = 0; form < 4 * CM_COUNT(types); form++) {
        const int type = types[form / 4], interlace = (int)form / 2 % 2;
        const int depth = form % 2 && type != PNG_COLOR_TYPE_PALETTE ? 16 : 8;
        write_png(type, depth, interlace, 0);
        cm_decoded_image image;
        ASSERT_OK(cm_image_read(&reader, "a.png", 1, 1, &image, &test_error));
        ck_assert(image.height == HEIGHT && image.width == WIDTH);
        for (size_t i = 0; i < (size_t)HEIGHT * WIDTH * 3; i++)
            ck_assert_msg(image.pixels[i] == shade(i / 3, type & PNG_COLOR_MASK_COLOR ? i % 3 : 0),
                          "type %d, depth %d, interlace %d: value %zu is %d", type, depth,
                          interlace, i, image.pixels[i]);
    }
    cm_image_reader_free(&reader);
}

TEST(an_image_over_the_limit_is_refused_by_its_header)
{
    cm_image_reader reader = {0};
    cm_decoded_image image;
    write_png(PNG_COLOR_TYPE_RGB, 8, 0, 30000);
    ASSERT_FAILS(cm_image_read(&reader, "a.png", 1, 1, &image, &test_error), COGMAP_ERROR_FORMAT,
                 "a.png: is 30000 x 30000 pixels");
    write_png(PNG_COLOR_TYPE_RGB, 8, 0, 2000000);
    ASSERT_FAILS(cm_image_read(&reader, "a.png", 1, 1, &image, &test_error), COGMAP_ERROR_FORMAT,
                 "the limits are 32768 a side");
    write_png(PNG_COLOR_TYPE_RGB, 8, 0, 20);
    ASSERT_FAILS(cm_image_read(&reader, "a.png", 1, 1, &image, &test_error), COGMAP_ERROR_FORMAT,
                 "a.png: cannot be decoded");
    cm_image_reader_free(&reader);
}

TEST(a_png_cut_short_or_with_a_flipped_bit_is_refused)
{
    cm_image_reader reader = {0};
    cm_decoded_image image;
    cm_bytes png;
    write_png(PNG_COLOR_TYPE_RGB, 16, PNG_INTERLACE_ADAM7, 0);
    ASSERT_OK(cm_file_read("a.png", 10000, &test_arena, &png, &test_error));
    const uint8_t *pixels = memmem(png.data, png.size, "IDAT", 4);
    const size_t end_chunk = 12;
    for (size_t i = (size_t)(pixels - png.data); i < png.size - end_chunk; i++) {
        test_write_file("a.png", png.data, i);
        ASSERT_FAILS(cm_image_read(&reader, "a.png", 1, 1, &image, &test_error),
                     COGMAP_ERROR_FORMAT, "a.png: cannot be decoded: it is cut short");
        uint8_t *damaged = cm_arena_copy(&test_arena, png.data, png.size, 1);
        damaged[i] ^= 4;
        test_write_file("a.png", damaged, png.size);
        ASSERT_FAILS(cm_image_read(&reader, "a.png", 1, 1, &image, &test_error),
                     COGMAP_ERROR_FORMAT, "a.png: cannot be decoded");
    }
    cm_image_reader_free(&reader);
}

// 64 x 128: orange on the left and blue on the right.
static cm_bytes make_jpeg(int subsampling, int flags)
{
    uint8_t rgb[64 * 128 * 3], *jpeg = NULL;
    for (size_t i = 0; i < sizeof rgb / 3; i++)
        memcpy(rgb + 3 * i, i % 128 < 64 ? "\xf0\x80\x10" : "\x10\x20\xe0", 3);
    unsigned long size = 0;
    tjhandle encoder = tjInitCompress();
    ck_assert(
        tjCompress2(encoder, rgb, 128, 0, 64, TJPF_RGB, &jpeg, &size, subsampling, 95, flags) == 0);
    const cm_bytes copy = {cm_arena_copy(&test_arena, jpeg, size, 1), size};
    tjFree(jpeg);
    tjDestroy(encoder);
    return copy;
}

static void assert_jpeg(cm_image_reader *reader, cm_bytes jpeg, size_t wanted, size_t height,
                        int red)
{
    cm_decoded_image image;
    test_write_file("a.jpg", jpeg.data, jpeg.size);
    ASSERT_OK(cm_image_read(reader, "a.jpg", wanted, wanted, &image, &test_error));
    ck_assert(image.height == height && image.width == 2 * height);
    ck_assert_double_eq_tol(image.pixels[0], red, 3);
}

TEST(a_jpeg_is_shrunk_only_where_that_adds_no_blur)
{
    cm_image_reader reader = {0};
    assert_jpeg(&reader, make_jpeg(TJSAMP_420, 0), 64, 64, 0xf0);
    assert_jpeg(&reader, make_jpeg(TJSAMP_420, 0), 30, 64, 0xf0);
    assert_jpeg(&reader, make_jpeg(TJSAMP_444, TJFLAG_PROGRESSIVE), 16, 16, 0xf0);
    assert_jpeg(&reader, make_jpeg(TJSAMP_GRAY, 0), 1, 8, 149); // the orange's luma
    cm_image_reader_free(&reader);
}

TEST(a_jpeg_cut_short_is_refused_but_a_padded_one_reads)
{
    const cm_bytes jpeg = make_jpeg(TJSAMP_420, 0);
    cm_image_reader reader = {0};
    cm_decoded_image image;
    for (size_t size = 2; size < jpeg.size - 2; size += 37) {
        test_write_file("a.jpg", jpeg.data, size);
        ASSERT_FAILS(cm_image_read(&reader, "a.jpg", 64, 64, &image, &test_error),
                     COGMAP_ERROR_FORMAT, "a.jpg: cannot be decoded");
    }
    cm_text padded = {.arena = &test_arena};
    cm_text_append(&padded, jpeg.data, jpeg.size - 2);
    cm_text_printf(&padded, "%40s\xff\xd9", "");
    assert_jpeg(&reader, (cm_bytes){(uint8_t *)padded.data, padded.length}, 64, 64, 0xf0);
    cm_image_reader_free(&reader);
}

// The file with `filler` in place of its bytes from one marker up to another.
static cm_bytes splice(cm_bytes jpeg, const char *from, const char *to, const char *filler)
{
    const uint8_t *begin = memmem(jpeg.data, jpeg.size, from, 2);
    const uint8_t *end = memmem(jpeg.data, jpeg.size, to, 2);
    cm_text file = {.arena = &test_arena};
    cm_text_append(&file, jpeg.data, (size_t)(begin - jpeg.data));
    cm_text_printf(&file, "%s", filler);
    cm_text_append(&file, end, (size_t)(jpeg.data + jpeg.size - end));
    return (cm_bytes){(uint8_t *)file.data, file.length};
}

#define HUFFMAN_TABLES "\xff\xc4"
#define SCAN "\xff\xda"

TEST(padding_does_not_hide_that_a_jpeg_is_cut_short)
{
    const cm_bytes padded = splice(make_jpeg(TJSAMP_420, 0), SCAN, SCAN, "   ");
    cm_image_reader reader = {0};
    cm_decoded_image image;
    assert_jpeg(&reader, padded, 64, 64, 0xf0);
    test_write_file("a.jpg", padded.data, padded.size - 40);
    ASSERT_FAILS(cm_image_read(&reader, "a.jpg", 64, 64, &image, &test_error), COGMAP_ERROR_FORMAT,
                 "cut short");
    cm_image_reader_free(&reader);
}

TEST(a_webcam_frame_does_not_take_the_tables_of_the_image_before_it)
{
    cm_image_reader reader = {0};
    assert_jpeg(&reader, make_jpeg(TJSAMP_420, TJFLAG_PROGRESSIVE), 64, 64, 0xf0);
    assert_jpeg(&reader, splice(make_jpeg(TJSAMP_420, 0), HUFFMAN_TABLES, SCAN, ""), 64, 64, 0xf0);
    cm_image_reader_free(&reader);
}
