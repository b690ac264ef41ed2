#include "tensor/max_pool.h"

#include "tensor/port_lanes.h"

CM_INLINE void pool_row(const cm_pooling *shape, const cm_reader *reader, size_t y, float *output,
                        float *winners, const int kernel)
{
    const size_t border = kernel == 3, height = shape->height, width = shape->width,
                 channels = shape->channels;
    for (size_t x = 0; x < cm_pooled_side(width, kernel); x++) {
        cm_vec best = cm_splat(-INFINITY), winner = {0};
        CM_UNROLL
        for (int tap = 0; tap < kernel * kernel; tap++) {
            const size_t row = 2 * y + tap / kernel - border,
                         column = 2 * x + tap % kernel - border;
            if (row >= height || column >= width) // -1 wraps round
                continue;
            const cm_vec value = cm_read(reader, (row * width + column) * channels);
            winner = cm_select(value > best, cm_splat((float)tap), winner);
            best = cm_max(best, value);
        }
        cm_store(output + x * channels, best);
        if (winners)
            cm_store(winners + x * channels, winner);
    }
}

void cm_kernel(cm_max_pool)(const cm_pooling *shape, const cm_source *source, float *output,
                            float *winners)
{
    const size_t row_size = cm_pooled_side(shape->width, shape->kernel) * shape->channels;
    for (size_t y = 0; y < cm_pooled_side(shape->height, shape->kernel); y++) {
        for (size_t channel = 0; channel < shape->channels; channel += CM_LANES) {
            const cm_reader reader = cm_open_source(source, channel);
            const size_t at = y * row_size + channel;
            if (shape->kernel == 3 && !winners) // inference
                pool_row(shape, &reader, y, output + at, NULL, 3);
            else if (shape->kernel == 3)
                pool_row(shape, &reader, y, output + at, winners ? winners + at : NULL, 3);
            else
                pool_row(shape, &reader, y, output + at, winners ? winners + at : NULL, 2);
        }
    }
}

// Each cell of 2 x 2 inputs lies in the window of its own output and, with a kernel of 3, partly in
// those of the next row and column.
CM_INLINE void unpool_cell(const cm_pooling *shape, const float *gradient, const float *winners,
                           size_t y, size_t x, cm_writer *writer, const int kernel)
{
    const int border = kernel == 3;
    const size_t across = cm_pooled_side(shape->width, kernel);
    cm_vec sums[4] = {0};
    CM_UNROLL
    for (int window = 0; window < 1 + 3 * border; window++) {
        const int down = window / 2, right = window % 2;
        if (y + down >= cm_pooled_side(shape->height, kernel) || x + right >= across)
            continue;
        const size_t at = ((y + down) * across + x + right) * shape->channels;
        CM_UNROLL
        for (int input = 0; input < 4; input++) {
            const int row = input / 2 + border - 2 * down, column = input % 2 + border - 2 * right;
            if (row >= 0 && column >= 0)
                sums[input] += cm_select(cm_load(winners + at) == (float)(row * kernel + column),
                                         cm_load(gradient + at), (cm_vec){0});
        }
    }
    CM_UNROLL
    for (int input = 0; input < 4; input++) {
        const size_t row = 2 * y + input / 2, column = 2 * x + input % 2;
        if (row < shape->height && column < shape->width)
            cm_write(writer, (row * shape->width + column) * shape->channels, sums[input]);
    }
}

void cm_kernel(cm_max_pool_backward)(const cm_pooling *shape, const float *gradient,
                                     const float *winners, const cm_sink *sink)
{
    const cm_pooling s = *shape;
    for (size_t y = 0; 2 * y < s.height; y++) {
        for (size_t channel = 0; channel < s.channels; channel += CM_LANES) {
            cm_writer writer = cm_open_sink(sink, channel);
            for (size_t x = 0; 2 * x < s.width; x++) {
                if (s.kernel == 3)
                    unpool_cell(&s, gradient + channel, winners + channel, y, x, &writer, 3);
                else
                    unpool_cell(&s, gradient + channel, winners + channel, y, x, &writer, 2);
            }
            cm_close_sink(&writer, s.channels);
        }
    }
}
