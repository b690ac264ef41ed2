#include <png.h>

#include "io/codec.h"

static void take_bytes(png_structp png, png_bytep bytes, size_t size)
{
    cm_bytes *unread = png_get_io_ptr(png);
    if (size > unread->size)
        png_error(png, "it is cut short");
    memcpy(bytes, unread->data, size);
    *unread = (cm_bytes){unread->data + size, unread->size - size};
}

static void on_error(png_structp png, png_const_charp reason)
{
    cm_error_set(png_get_error_ptr(png), COGMAP_ERROR_FORMAT, "cannot be decoded: %s", reason);
    png_longjmp(png, 1);
}

// By default libpng prints these.
static void on_warning(png_structp png, png_const_charp reason)
{
    (void)png, (void)reason;
}

// A PNG holds EXIF data without its first six bytes.
static cogmap_status read_exif(cm_decoding *image, png_structp png, png_infop info)
{
    png_uint_32 size;
    png_bytep data;
    if (!png_get_eXIf_1(png, info, &size, &data))
        return COGMAP_OK;
    CM_SCRATCH(arena);
    cm_text exif = {.arena = arena};
    cm_text_append(&exif, "Exif\0", 6);
    cm_text_append(&exif, data, size);
    cm_decoding_read_exif(image, (cm_bytes){(uint8_t *)exif.data, exif.length});
    return cm_arena_check(arena, image->error);
}

// Not libpng's simplified API, which applies a file's gamma, and in some releases scrambles
// interlaced 16-bit images.
static cogmap_status decode(cm_decoding *image, png_structp png, png_infop info)
{
    if (setjmp(png_jmpbuf(png)))
        return COGMAP_ERROR_FORMAT;
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // ours have the better message
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); // all but the pixels
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, (png_const_bytep) "eXIf", 1);
    png_read_info(png, info);
    CM_TRY(read_exif(image, png, info));
    CM_TRY(cm_decoding_reserve(image, png_get_image_height(png, info),
                               png_get_image_width(png, info), 3));

    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_strip_alpha(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < image->height; y++)
            png_read_row(png, image->reader->pixels + 3 * image->width * y, NULL);
    return COGMAP_OK;
}

cogmap_status cm_decode_png(cm_decoding *decoding)
{
    cm_bytes unread = decoding->file;
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, decoding->error, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &unread, take_bytes);
    const cogmap_status status =
        info ? decode(decoding, png, info) : CM_OUT_OF_MEMORY(decoding->error);
    png_destroy_read_struct(&png, &info, NULL);
    return status;
}

cogmap_status cm_png_encode(const uint8_t *rgb, size_t height, size_t width, cm_arena *arena,
                            cm_bytes *png, cogmap_error *error)
{
    if (CM_MAX(height, width) > CM_MAX_IMAGE_SIDE || height * width > CM_MAX_IMAGE_PIXELS)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "%zu x %zu pixels are too many for a PNG",
                       height, width);
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .height = (png_uint_32)height,
                       .width = (png_uint_32)width,
                       .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *bytes = CM_NEW(arena, uint8_t, size);
    if (!bytes)
        return CM_OUT_OF_MEMORY(error);
    if (!png_image_write_to_memory(&image, bytes, &size, 0, rgb, 0, NULL))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "cannot encode a PNG: %s", image.message);
    *png = (cm_bytes){bytes, size};
    return COGMAP_OK;
}
