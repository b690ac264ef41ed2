#include <png.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include "io/image.h"
#include "support/harness.h"

enum {
    HEIGHT = 9,
    WIDTH = 11
};

// Big-endian, with one entry. Byte 25 is its value.
static const char EXIF[] = "Exif\0\0MM\0*\0\0\0\x08\0\1\x01\x12\0\3\0\0\0\1\0\1\0\0\0\0\0";
static uint8_t png_exif[sizeof EXIF];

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
    if (png_exif[0])
        png_set_eXIf_1(png, info, sizeof png_exif - 6, png_exif + 6);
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

typedef struct {
    J_COLOR_SPACE colours; // in the file; YCbCr by default
    int across, down;      // the first component's sampling; 2 by default
    bool is_progressive;
    uint8_t orientation;
} jpeg_form;

// 64 x 128: orange in the top left quarter, and blue elsewhere.
static cm_bytes make_jpeg(jpeg_form form)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    uint8_t *bytes = NULL, row[128 * 4], exif[sizeof EXIF];
    unsigned long size = 0;
    const bool has_inks = form.colours == JCS_CMYK || form.colours == JCS_YCCK;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_height = 64, jpeg.image_width = 128, jpeg.input_components = 3 + has_inks;
    jpeg.in_color_space = has_inks ? JCS_CMYK : JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 95, TRUE);
    jpeg_set_colorspace(&jpeg, form.colours ? form.colours : JCS_YCbCr);
    jpeg.comp_info[0].h_samp_factor = form.across ? form.across : 2;
    jpeg.comp_info[0].v_samp_factor = form.down ? form.down : 2;
    if (form.is_progressive)
        jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    memcpy(exif, EXIF, sizeof exif);
    exif[25] = form.orientation;
    if (form.orientation)
        jpeg_write_marker(&jpeg, JPEG_APP0 + 1, exif, sizeof exif);
    for (size_t y = 0; y < 64; y++) {
        for (size_t x = 0; x < 128; x++) // inks are inverted, as Adobe's marker says
            memcpy(row + x * (3 + has_inks),
                   x < 64 && y < 32 ? "\xf0\x80\x10\xff" : "\x10\x20\xe0\xff", 3 + has_inks);
        jpeg_write_scanlines(&jpeg, (JSAMPROW[]){row}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    const cm_bytes copy = {cm_arena_copy(&test_arena, bytes, size, 1), size};
    free(bytes);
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
    assert_jpeg(&reader, make_jpeg((jpeg_form){0}), 64, 64, 0xf0);
    assert_jpeg(&reader, make_jpeg((jpeg_form){0}), 30, 64, 0xf0);
    assert_jpeg(&reader, make_jpeg((jpeg_form){.across = 1, .down = 1, .is_progressive = true}), 16,
                16, 0xf0);
    assert_jpeg(&reader, make_jpeg((jpeg_form){.colours = JCS_GRAYSCALE}), 1, 8,
                149); // the orange's luma
    cm_image_reader_free(&reader);
}

TEST(a_jpeg_cut_short_is_refused_but_a_padded_one_reads)
{
    const cm_bytes jpeg = make_jpeg((jpeg_form){0});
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
    const cm_bytes padded = splice(make_jpeg((jpeg_form){0}), SCAN, SCAN, "   ");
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
    assert_jpeg(&reader, make_jpeg((jpeg_form){.is_progressive = true}), 64, 64, 0xf0);
    assert_jpeg(&reader, splice(make_jpeg((jpeg_form){0}), HUFFMAN_TABLES, SCAN, ""), 64, 64, 0xf0);
    cm_image_reader_free(&reader);
}

TEST(inks_odd_sampling_and_harmless_faults_are_decoded)
{
    cm_image_reader reader = {0};
    assert_jpeg(&reader, make_jpeg((jpeg_form){.colours = JCS_CMYK}), 64, 64, 0xf0);
    assert_jpeg(&reader, make_jpeg((jpeg_form){.colours = JCS_YCCK, .down = 1}), 16, 16, 0xf0);
    assert_jpeg(&reader, make_jpeg((jpeg_form){.across = 4}), 64, 64, 0xf0);
    assert_jpeg(&reader, make_jpeg((jpeg_form){.across = 3, .down = 1}), 64, 64, 0xf0);

    cm_bytes jpeg = make_jpeg((jpeg_form){0});
    ((uint8_t *)memmem(jpeg.data, jpeg.size, "JFIF", 4))[5] = 2; // a revision that never was
    ((uint8_t *)memmem(jpeg.data, jpeg.size, SCAN, 2))[12] = 0;  // the last coefficient
    jpeg.size -= 2;                                              // the end marker
    assert_jpeg(&reader, jpeg, 64, 64, 0xf0);
    cm_image_reader_free(&reader);
}

TEST(a_progressive_jpeg_cut_between_its_scans_is_refused)
{
    const cm_bytes jpeg = make_jpeg((jpeg_form){.is_progressive = true});
    const uint8_t *scan = memmem(jpeg.data, jpeg.size, SCAN, 2);
    const uint8_t *next = memmem(scan, jpeg.size - (size_t)(scan - jpeg.data), HUFFMAN_TABLES, 2);
    test_write_file("a.jpg", jpeg.data, (size_t)(next - jpeg.data));
    cm_image_reader reader = {0};
    ASSERT_FAILS(cm_image_read(&reader, "a.jpg", 64, 64, &(cm_decoded_image){0}, &test_error),
                 COGMAP_ERROR_FORMAT, "a.jpg: cannot be decoded");
    cm_image_reader_free(&reader);
}

// EXIF defines its values by the sides on which the first row and column are to be shown.
TEST_EACH(an_image_is_turned_as_its_exif_data_says, 8)
{
    const bool is_sideways = _i >= 4, at_right = _i % 4 == 1 || _i % 4 == 2,
               at_bottom = _i % 4 >= 2;
    const cm_bytes jpeg = make_jpeg((jpeg_form){.orientation = (uint8_t)(_i + 1)});
    test_write_file("a.jpg", jpeg.data, jpeg.size);
    memcpy(png_exif, EXIF, sizeof EXIF);
    png_exif[25] = (uint8_t)(_i + 1);
    write_png(PNG_COLOR_TYPE_RGB, 8, 0, 0);
    png_exif[0] = 0;

    cm_image_reader reader = {0};
    for (int is_png = 0; is_png < 2; is_png++) {
        cm_decoded_image image;
        ASSERT_OK(cm_image_read(&reader, is_png ? "a.png" : "a.jpg", 32, 16, &image, &test_error));
        ck_assert(is_png || image.height >= 32);
        ck_assert_int_eq(image.height > image.width, is_sideways);
        const size_t corner =
            at_bottom * (image.height - 1) * image.width + at_right * (image.width - 1);
        ck_assert_double_eq_tol(image.pixels[3 * corner], is_png ? 0 : 0xf0, is_png ? 0.5 : 3);
    }
    cm_image_reader_free(&reader);
}
