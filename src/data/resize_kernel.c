// For each new row, the source rows under it are summed into floats, and then those sums across.
// The frame is taken in strips of columns, so that any size fits a few kilobytes of stack.
#include "data/resize.h"
#include "tensor/simd.h"

enum {
    STRIP_COLUMNS = 64, // of the new frame
    STRIP_PIXELS = 512  // of the source
};

typedef float pixel_vec __attribute__((vector_size(16), aligned(4)));

// The source pixels under a new one, along one axis. Those between the first and the last weigh 1.
typedef struct {
    uint32_t first, last;
    float first_weight, last_weight; // the second is 0 if the two pixels are one
} footprint;

CM_INLINE footprint footprint_of(uint32_t index, uint32_t from, uint32_t to)
{
    const uint32_t begin = index * from, end = begin + from; // in 1 / `to` of a source pixel
    const uint32_t first = begin / to, last = (end - 1) / to;
    if (first == last)
        return (footprint){first, last, (float)from / (float)to, 0};
    return (footprint){first, last, (float)((first + 1) * to - begin) / (float)to,
                       (float)(end - last * to) / (float)to};
}

CM_INLINE cm_ivec load_bytes(const uint8_t *from)
{
#if CM_LANES == 16
    return (cm_ivec)_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)from));
#elif CM_LANES == 8
    return (cm_ivec)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)from));
#else
    typedef uint8_t bytes __attribute__((vector_size(16)));
    typedef uint16_t halves __attribute__((vector_size(16)));
    uint32_t word;
    memcpy(&word, from, sizeof word);
    const halves wide = (halves)__builtin_shufflevector(
        (bytes)(cm_uvec){word}, (bytes){0}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    return (cm_ivec)__builtin_shufflevector(wide, (halves){0}, 0, 8, 1, 9, 2, 10, 3, 11);
#endif
}

CM_INLINE cm_vec to_floats(cm_ivec values)
{
    return __builtin_convertvector(values, cm_vec);
}

// Sum `vectors` vectors of bytes from `top` down to `bottom`.
CM_INLINE void sum_vectors(const uint8_t *top, const uint8_t *bottom, size_t stride, footprint rows,
                           size_t vectors, float *sums)
{
    cm_ivec between[4] = {{0}};
    for (const uint8_t *row = top; (size_t)(bottom - row) > stride;) {
        row += stride;
        for (size_t i = 0; i < vectors; i++)
            between[i] += load_bytes(row + i * CM_LANES);
    }
    for (size_t i = 0; i < vectors; i++)
        cm_store(sums + i * CM_LANES,
                 to_floats(between[i]) +
                     rows.first_weight * to_floats(load_bytes(top + i * CM_LANES)) +
                     rows.last_weight * to_floats(load_bytes(bottom + i * CM_LANES)));
}

// Sum `size` bytes of each row in the footprint, from `offset` on.
static void sum_down(const cm_frame *frame, footprint rows, size_t offset, size_t size, float *sums)
{
    const size_t stride = frame->stride;
    const uint8_t *top = frame->pixels + rows.first * stride + offset;
    const uint8_t *bottom = frame->pixels + rows.last * stride + offset;
    memset(sums + size, 0, sizeof(pixel_vec)); // the last pixel is loaded as four floats
    if (size < CM_LANES) {
        for (size_t i = 0; i < size; i++) {
            sums[i] = rows.first_weight * (float)top[i] + rows.last_weight * (float)bottom[i];
            for (size_t row = 1; row < rows.last - rows.first; row++)
                sums[i] += (float)top[row * stride + i];
        }
        return;
    }
    size_t done = 0;
    for (; done + 4 * CM_LANES <= size; done += 4 * CM_LANES)
        sum_vectors(top + done, bottom + done, stride, rows, 4, sums + done);
    for (; done < size; done += CM_LANES) {
        const size_t at = CM_MIN(done, size - CM_LANES);
        sum_vectors(top + at, bottom + at, stride, rows, 1, sums + at);
    }
}

CM_INLINE pixel_vec sum_across(const float *sums, footprint columns, size_t channels)
{
    const float *pixel = sums + columns.first * channels, *last = sums + columns.last * channels;
    pixel_vec total = columns.first_weight * *(const pixel_vec *)pixel +
                      columns.last_weight * *(const pixel_vec *)last;
    for (pixel += channels; pixel < last; pixel += channels)
        total += *(const pixel_vec *)pixel;
    return total;
}

// Only when shrinking by hundreds does one new pixel cover more than a strip.
static pixel_vec sum_wide_footprint(const cm_frame *frame, footprint rows, footprint columns,
                                    float *sums)
{
    const size_t channels = cm_pixel_size(frame->format);
    pixel_vec total = {0};
    for (uint32_t first = columns.first; first <= columns.last; first += STRIP_PIXELS) {
        const uint32_t last = CM_MIN(first + STRIP_PIXELS - 1, columns.last);
        const float last_weight = last == columns.last ? columns.last_weight : 1;
        footprint piece = {0, last - first, first == columns.first ? columns.first_weight : 1,
                           last_weight};
        if (first == last)
            piece.first_weight = 0;
        sum_down(frame, rows, first * channels, (piece.last + 1) * channels, sums);
        total += sum_across(sums, piece, channels);
    }
    return total;
}

CM_INLINE void store_rgb(float *to, pixel_vec value, cogmap_pixel_format format)
{
    if (format == COGMAP_PIXELS_BGR)
        value = __builtin_shufflevector(value, value, 2, 1, 0, 3);
    else if (format == COGMAP_PIXELS_GREY)
        value = __builtin_shufflevector(value, value, 0, 0, 0, 0);
    *(pixel_vec *)to = value;
}

// Resize the new columns from `left` on, as many as fit a strip, and return their number.
CM_INLINE size_t resize_strip(const cm_frame *frame, cogmap_pixel_format format, uint8_t *rgb,
                              size_t height, size_t width, size_t left)
{
    footprint columns[STRIP_COLUMNS];
    const footprint leftmost = footprint_of(left, frame->width, width);
    size_t count = 0;
    for (; count < STRIP_COLUMNS && left + count < width; count++) {
        columns[count] = footprint_of(left + count, frame->width, width);
        columns[count].first -= leftmost.first;
        columns[count].last -= leftmost.first;
        if (columns[count].last >= STRIP_PIXELS)
            break;
    }
    const size_t channels = cm_pixel_size(format), taken = CM_MAX(count, 1);
    const float scale = (float)(height * width) / (float)(frame->height * frame->width);
    _Alignas(CM_ALIGNMENT) float sums[STRIP_PIXELS * 4 + 4], totals[STRIP_COLUMNS * 3 + 1];
    for (size_t y = 0; y < height; y++) {
        const footprint rows = footprint_of(y, frame->height, height);
        if (count)
            sum_down(frame, rows, leftmost.first * channels,
                     (columns[count - 1].last + 1) * channels, sums);
        else
            store_rgb(totals, sum_wide_footprint(frame, rows, leftmost, sums), format);
        for (size_t x = 0; x < count; x++)
            store_rgb(totals + 3 * x, sum_across(sums, columns[x], channels), format);
        uint8_t *row = rgb + (y * width + left) * 3;
        for (size_t i = 0; i < taken * 3; i++)
            row[i] = (uint8_t)(int32_t)(totals[i] * scale + 0.5F);
    }
    return taken;
}

void cm_kernel(cm_resize)(const cm_frame *frame, uint8_t *rgb, size_t height, size_t width)
{
    if (frame->format == COGMAP_PIXELS_RGB && frame->height == height && frame->width == width) {
        for (size_t y = 0; y < height; y++)
            memcpy(rgb + y * width * 3, frame->pixels + y * frame->stride, width * 3);
        return;
    }
    // A constant format lets the compiler drop the choices from the usual case's loops.
    for (size_t left = 0; left < width;)
        left += frame->format == COGMAP_PIXELS_RGB
                    ? resize_strip(frame, COGMAP_PIXELS_RGB, rgb, height, width, left)
                    : resize_strip(frame, frame->format, rgb, height, width, left);
}
