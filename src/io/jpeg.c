#include <setjmp.h>
#include <stdio.h>

#include <jerror.h>
#include <jpeglib.h>

#include "io/codec.h"

enum {
    MOST_SCANS = 500, // each costs a pass over the image, and a few bytes of the file
    EXIF_MARKER = JPEG_APP0 + 1
};

typedef struct {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    cm_decoding *decoding;
    cogmap_status status;
} jpeg_state;

static _Noreturn void give_up(jpeg_state *self, const char *reason)
{
    cogmap_error *error = self->decoding->error;
    self->status = self->errors.msg_code == JERR_OUT_OF_MEMORY
                       ? CM_OUT_OF_MEMORY(error)
                       : CM_FAIL(error, COGMAP_ERROR_FORMAT, "cannot be decoded: %s", reason);
    longjmp(self->escape, 1);
}

static void on_error(j_common_ptr jpeg)
{
    jpeg_state *self = (jpeg_state *)jpeg;
    char reason[JMSG_LENGTH_MAX];
    self->errors.format_message(jpeg, reason);
    const uint8_t *next = self->jpeg.src ? self->jpeg.src->next_input_byte : NULL;
    const cm_bytes file = self->decoding->file;
    const bool ran_out = next && (uintptr_t)next - (uintptr_t)file.data > file.size;
    give_up(self, ran_out ? "it is cut short" : reason);
}

// After most warnings libjpeg makes pixels up. These leave them all as the camera wrote them.
static void on_message(j_common_ptr jpeg, int level)
{
    const struct jpeg_decompress_struct *image = &((jpeg_state *)jpeg)->jpeg;
    const int code = jpeg->err->msg_code;
    // A lone scan that lacks more than the end marker draws another warning.
    const bool is_one_scan = !image->progressive_mode && !image->arith_code &&
                             image->comps_in_scan == image->num_components;
    if (level >= 0 || code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR ||
        code == JWRN_NOT_SEQUENTIAL || code == JWRN_ADOBE_XFORM ||
        (code == JWRN_JPEG_EOF && is_one_scan))
        return;
    on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg)
{
    jpeg_state *self = (jpeg_state *)jpeg;
    if (self->jpeg.input_scan_number > MOST_SCANS)
        give_up(self, "it has more than the limit of 500 scans");
}

// Shrinking twice blurs unless the second step is by a whole number, or by 2 or more.
static bool can_halve(size_t side, size_t wanted)
{
    return side % 2 == 0 && (side / 2 % wanted == 0 || side / 2 >= 2 * wanted);
}

static unsigned shrinkage(const cm_decoding *image)
{
    const size_t height = image->tag.transposes ? image->width : image->height;
    const size_t width = image->tag.transposes ? image->height : image->width;
    unsigned factor = 1;
    while (factor < 8 && can_halve(height / factor, image->least_height) &&
           can_halve(width / factor, image->least_width))
        factor *= 2;
    return factor;
}

// libjpeg leaves inks as they are stored, and Adobe's marker says that they are stored inverted.
static void inks_to_rgb(uint8_t *pixels, size_t count, bool is_inverted)
{
    const int flip = is_inverted ? 0 : 255;
    for (size_t i = 0; i < count; i++)
        for (size_t c = 0, black = pixels[4 * i + 3] ^ flip; c < 3; c++)
            pixels[3 * i + c] = (uint8_t)(((pixels[4 * i + c] ^ flip) * black + 127) / 255);
}

// Not inlined, so that none of its variables shares a frame with setjmp.
__attribute__((noinline)) static cogmap_status decode(jpeg_state *self)
{
    struct jpeg_decompress_struct *jpeg = &self->jpeg;
    cm_decoding *image = self->decoding;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &self->progress;
    jpeg_mem_src(jpeg, image->file.data, image->file.size);
    jpeg_save_markers(jpeg, EXIF_MARKER, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        cm_decoding_read_exif(image, (cm_bytes){marker->data, marker->data_length});

    const size_t channels = jpeg->out_color_space == JCS_CMYK ? 4 : 3;
    CM_TRY(cm_decoding_reserve(image, jpeg->image_height, jpeg->image_width, channels));
    jpeg->out_color_space = channels == 4 ? JCS_CMYK : JCS_RGB;
    jpeg->scale_num = 1, jpeg->scale_denom = shrinkage(image);
    jpeg_start_decompress(jpeg);
    image->height = jpeg->output_height, image->width = jpeg->output_width;
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW rows[4]; // as many as it gives at once
        for (size_t i = 0; i < CM_COUNT(rows); i++)
            rows[i] = image->reader->pixels + CM_MIN(jpeg->output_scanline + i, image->height - 1) *
                                                  image->width * channels;
        jpeg_read_scanlines(jpeg, rows, CM_COUNT(rows));
    }
    if (channels == 4)
        inks_to_rgb(image->reader->pixels, image->height * image->width, jpeg->saw_Adobe_marker);
    return COGMAP_OK;
}

static cogmap_status try_to_decode(jpeg_state *self)
{
    if (setjmp(self->escape))
        return self->status;
    return decode(self);
}

// A decoder keeps one file's tables for the next, so a webcam's frame, which relies on the standard
// ones, needs a fresh one.
cogmap_status cm_decode_jpeg(cm_decoding *decoding)
{
    jpeg_state self = {.progress.progress_monitor = on_progress, .decoding = decoding};
    self.jpeg.err = jpeg_std_error(&self.errors);
    self.errors.error_exit = on_error;
    self.errors.emit_message = on_message;
    const cogmap_status status = try_to_decode(&self);
    jpeg_destroy_decompress(&self.jpeg);
    return status;
}
