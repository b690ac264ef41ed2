#include "io/image.h"

#include <png.h>
#include <string.h>
#include <turbojpeg.h>

enum {
    MAX_SIDE = 32768
};

static cogmap_status make_room(cm_image_reader *reader, size_t height, size_t width,
                               cogmap_error *error)
{
    if (!height || !width)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "cannot be decoded: it holds no image");
    if (CM_MAX(height, width) > MAX_SIDE || height * width > CM_MAX_IMAGE_PIXELS)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "is %zu x %zu pixels; the limits are %d a side and %zu in all", height,
                       width, MAX_SIDE, CM_MAX_IMAGE_PIXELS);
    return CM_RESERVE(&reader->arena, reader->pixels, reader->capacity, height * width * 3)
               ? COGMAP_OK
               : CM_OUT_OF_MEMORY(error);
}

typedef struct {
    cm_bytes unread;
    cogmap_error *error;
} png_source;

static void take_png_bytes(png_structp png, png_bytep bytes, size_t size)
{
    cm_bytes *unread = &((png_source *)png_get_io_ptr(png))->unread;
    if (size > unread->size)
        png_error(png, "it is cut short");
    memcpy(bytes, unread->data, size);
    *unread = (cm_bytes){unread->data + size, unread->size - size};
}

static void on_png_error(png_structp png, png_const_charp reason)
{
    const png_source *source = png_get_error_ptr(png);
    cm_error_set(source->error, COGMAP_ERROR_FORMAT, "cannot be decoded: %s", reason);
    png_longjmp(png, 1);
}

// By default libpng prints these.
static void on_png_warning(png_structp png, png_const_charp reason)
{
    (void)png, (void)reason;
}

// Not libpng's simplified API, which applies a file's gamma, and in some releases scrambles
// interlaced 16-bit images.
static cogmap_status read_png(cm_image_reader *reader, png_structp png, png_infop info,
                              cm_decoded_image *image, cogmap_error *error)
{
    if (setjmp(png_jmpbuf(png)))
        return COGMAP_ERROR_FORMAT;
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // ours have the better message
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); // all but the pixels
    png_read_info(png, info);
    const size_t height = png_get_image_height(png, info), width = png_get_image_width(png, info);
    CM_TRY(make_room(reader, height, width, error));

    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_strip_alpha(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < height; y++)
            png_read_row(png, reader->pixels + 3 * width * y, NULL);
    *image = (cm_decoded_image){reader->pixels, height, width};
    return COGMAP_OK;
}

static cogmap_status decode_png(cm_image_reader *reader, cm_bytes file, cm_decoded_image *image,
                                cogmap_error *error)
{
    png_source source = {file, error};
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, &source, on_png_error, on_png_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &source, take_png_bytes);
    const cogmap_status status =
        info ? read_png(reader, png, info, image, error) : CM_OUT_OF_MEMORY(error);
    png_destroy_read_struct(&png, &info, NULL);
    return status;
}

// Whether the marker that ends an image follows the one that starts its last scan.
static bool jpeg_is_whole(cm_bytes file)
{
    for (size_t i = file.size - 1; i > 0; i--)
        if (file.data[i - 1] == 0xff && (file.data[i] == 0xd9 || file.data[i] == 0xda))
            return file.data[i] == 0xd9;
    return false;
}

// A warning usually means made-up pixels, but many webcams pad their frames. TurboJPEG tells only
// of the first warning, so that one would hide a file's being cut short.
static cogmap_status check_jpeg(tjhandle jpeg, cm_bytes file, int outcome, cogmap_error *error)
{
    if (outcome == 0)
        return COGMAP_OK;
    const char *reason = tjGetErrorStr2(jpeg);
    const bool is_padded = tjGetErrorCode(jpeg) == TJERR_WARNING && strstr(reason, "extraneous");
    if (is_padded && jpeg_is_whole(file))
        return COGMAP_OK;
    return CM_FAIL(error, COGMAP_ERROR_FORMAT, "cannot be decoded: %s",
                   is_padded ? "it is cut short" : reason);
}

// Shrinking twice blurs unless the second step is by a whole number, or by 2 or more.
static bool can_halve(size_t side, size_t wanted)
{
    return side % 2 == 0 && (side / 2 % wanted == 0 || side / 2 >= 2 * wanted);
}

static cogmap_status read_jpeg(cm_image_reader *reader, tjhandle jpeg, cm_bytes file,
                               size_t wanted_height, size_t wanted_width, cm_decoded_image *image,
                               cogmap_error *error)
{
    int height = 0, width = 0, subsampling, colours;
    int outcome =
        tjDecompressHeader3(jpeg, file.data, file.size, &width, &height, &subsampling, &colours);
    CM_TRY(check_jpeg(jpeg, file, outcome, error));
    CM_TRY(make_room(reader, (size_t)height, (size_t)width, error));
    for (int halvings = 0; halvings < 3 && can_halve((size_t)height, wanted_height) &&
                           can_halve((size_t)width, wanted_width);
         halvings++)
        height /= 2, width /= 2;
    *image = (cm_decoded_image){reader->pixels, (size_t)height, (size_t)width};
    outcome = tjDecompress2(jpeg, file.data, file.size, reader->pixels, width, 0, height, TJPF_RGB,
                            TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS);
    return check_jpeg(jpeg, file, outcome, error);
}

// A handle keeps one file's tables for the next, so a webcam's frame, which relies on the standard
// ones, needs a fresh handle.
static cogmap_status decode_jpeg(cm_image_reader *reader, cm_bytes file, size_t height,
                                 size_t width, cm_decoded_image *image, cogmap_error *error)
{
    tjhandle jpeg = tjInitDecompress();
    if (!jpeg)
        return CM_OUT_OF_MEMORY(error);
    const cogmap_status status = read_jpeg(reader, jpeg, file, height, width, image, error);
    tjDestroy(jpeg);
    return status;
}

static cogmap_status decode(cm_image_reader *reader, cm_bytes file, size_t height, size_t width,
                            cm_decoded_image *image, cogmap_error *error)
{
    if (cm_starts_with(file, "\xff\xd8"))
        return decode_jpeg(reader, file, height, width, image, error);
    if (cm_starts_with(file, "\x89PNG"))
        return decode_png(reader, file, image, error);
    return CM_FAIL(error, COGMAP_ERROR_FORMAT, "cannot be decoded: it is %s",
                   file.size ? "neither PNG nor JPEG" : "empty");
}

cogmap_status cm_image_read(cm_image_reader *reader, const char *path, size_t height, size_t width,
                            cm_decoded_image *image, cogmap_error *error)
{
    CM_SCRATCH(arena);
    cm_bytes file;
    CM_TRY(cm_file_read(path, CM_MAX_IMAGE_BYTES, arena, &file, error));
    return cm_error_at(error, decode(reader, file, height, width, image, error), "%s", path);
}

void cm_image_reader_free(cm_image_reader *reader)
{
    cm_arena_free(&reader->arena);
    *reader = (cm_image_reader){0};
}

cogmap_status cm_png_encode(const uint8_t *rgb, size_t height, size_t width, cm_arena *arena,
                            cm_bytes *png, cogmap_error *error)
{
    if (CM_MAX(height, width) > MAX_SIDE || height * width > CM_MAX_IMAGE_PIXELS)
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
