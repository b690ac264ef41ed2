#include "io/image.h"

#include <png.h>
#include <string.h>
#include <turbojpeg.h>

enum {
    MAX_SIDE = 32768
};

static cogmap_status make_room(cm_image_reader *reader, size_t height, size_t width,
                               size_t channels, cogmap_error *error)
{
    if (!height || !width)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "cannot be decoded: it holds no image");
    if (CM_MAX(height, width) > MAX_SIDE || height * width > CM_MAX_IMAGE_PIXELS)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "is %zu x %zu pixels; the limits are %d a side and %zu in all", height,
                       width, MAX_SIDE, CM_MAX_IMAGE_PIXELS);
    return CM_RESERVE(&reader->arena, reader->pixels, reader->capacity, height * width * channels)
               ? COGMAP_OK
               : CM_OUT_OF_MEMORY(error);
}

static cogmap_status decode_png(cm_image_reader *reader, cm_bytes file, png_image *png,
                                cm_decoded_image *image, cogmap_error *error)
{
    if (!png_image_begin_read_from_memory(png, file.data, file.size))
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "cannot be decoded: %s", png->message);
    // The simplified API of libpng 1.6.39, as Debian 12 patches it, scrambles these silently.
    const size_t interlace_offset = 28;
    if (png->format & PNG_FORMAT_FLAG_LINEAR && file.data[interlace_offset])
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "is 16-bit and interlaced; save it without interlacing");
    // Asked for RGB, libpng would blend with the buffer; and it takes 16 bits for linear light.
    const bool has_alpha = png->format & PNG_FORMAT_FLAG_ALPHA;
    png->format = has_alpha ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB;
    png->flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    CM_TRY(make_room(reader, png->height, png->width, has_alpha ? 4 : 3, error));
    if (!png_image_finish_read(png, NULL, reader->pixels, 0, NULL))
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "cannot be decoded: %s", png->message);
    *image = (cm_decoded_image){reader->pixels, png->height, png->width};
    for (size_t i = 1; has_alpha && i < image->height * image->width; i++)
        memmove(reader->pixels + 3 * i, reader->pixels + 4 * i, 3);
    return COGMAP_OK;
}

// A warning, such as for a file cut short, means made-up pixels. But many webcams pad their frames.
static cogmap_status check_jpeg(tjhandle jpeg, int outcome, cogmap_error *error)
{
    if (outcome == 0)
        return COGMAP_OK;
    const char *reason = tjGetErrorStr2(jpeg);
    if (tjGetErrorCode(jpeg) == TJERR_WARNING && strstr(reason, "extraneous bytes"))
        return COGMAP_OK;
    return CM_FAIL(error, COGMAP_ERROR_FORMAT, "cannot be decoded: %s", reason);
}

// Shrinking twice blurs unless the second step is by a whole number, or by 2 or more.
static bool can_halve(size_t side, size_t wanted)
{
    return side % 2 == 0 && (side / 2 % wanted == 0 || side / 2 >= 2 * wanted);
}

static cogmap_status decode_jpeg(cm_image_reader *reader, cm_bytes file, size_t wanted_height,
                                 size_t wanted_width, cm_decoded_image *image, cogmap_error *error)
{
    if (!reader->jpeg && !(reader->jpeg = tjInitDecompress()))
        return CM_OUT_OF_MEMORY(error);
    tjhandle jpeg = reader->jpeg;
    int height = 0, width = 0, subsampling, colours;
    CM_TRY(check_jpeg(
        jpeg,
        tjDecompressHeader3(jpeg, file.data, file.size, &width, &height, &subsampling, &colours),
        error));
    CM_TRY(make_room(reader, (size_t)height, (size_t)width, 3, error));
    for (int halvings = 0; halvings < 3 && can_halve((size_t)height, wanted_height) &&
                           can_halve((size_t)width, wanted_width);
         halvings++)
        height /= 2, width /= 2;
    *image = (cm_decoded_image){reader->pixels, (size_t)height, (size_t)width};
    return check_jpeg(jpeg,
                      tjDecompress2(jpeg, file.data, file.size, reader->pixels, width, 0, height,
                                    TJPF_RGB, TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS),
                      error);
}

static cogmap_status decode(cm_image_reader *reader, cm_bytes file, size_t height, size_t width,
                            cm_decoded_image *image, cogmap_error *error)
{
    if (cm_starts_with(file, "\xff\xd8")) {
        const cogmap_status status = decode_jpeg(reader, file, height, width, image, error);
        // A handle that failed in a header is left in the middle of that file.
        if (status != COGMAP_OK)
            cm_image_reader_free(reader);
        return status;
    }
    if (!cm_starts_with(file, "\x89PNG"))
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "cannot be decoded: it is %s",
                       file.size ? "neither PNG nor JPEG" : "empty");
    png_image png = {.version = PNG_IMAGE_VERSION};
    const cogmap_status status = decode_png(reader, file, &png, image, error);
    png_image_free(&png);
    return status;
}

cogmap_status cm_image_read(cm_image_reader *reader, const char *path, size_t height, size_t width,
                            cm_decoded_image *image, cogmap_error *error)
{
    cm_arena arena = {0};
    cm_bytes file;
    cogmap_status status = cm_file_read(path, CM_MAX_IMAGE_BYTES, &arena, &file, error);
    if (status == COGMAP_OK)
        status = cm_error_at(error, decode(reader, file, height, width, image, error), "%s", path);
    cm_arena_free(&arena);
    return status;
}

void cm_image_reader_free(cm_image_reader *reader)
{
    if (reader->jpeg)
        tjDestroy(reader->jpeg);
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
