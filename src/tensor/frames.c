#include "tensor/frames.h"

#include "tensor/simd.h"

// The lanes of a vector that starts at `position` which lie in [0, end).
CM_INLINE cm_vec keep_within(cm_vec value, ptrdiff_t position, size_t end)
{
    const cm_uvec positions = (cm_uvec)(cm_lane_numbers() + (int32_t)position);
    return cm_select(positions < (uint32_t)end, value, (cm_vec){0});
}

// One row of the windows of some pixels in a row of outputs. `line` is the frame's row, and
// `length` its floats: 0 if it lies outside.
CM_INLINE void gather_runs(const cm_patches *s, const float *line, size_t length, cm_range xs,
                           float *row, size_t row_stride, const size_t run)
{
    const size_t step = s->stride * s->channels;
    ptrdiff_t left = (ptrdiff_t)(xs.begin * step) - (ptrdiff_t)(s->border * s->channels);
    for (size_t x = xs.begin; x < xs.end; x++, left += (ptrdiff_t)step, row += row_stride) {
        if (__builtin_expect(left >= 0 && (size_t)left + run <= length, 1))
            memcpy(row, line + left, run * sizeof *row);
        else
            for (size_t j = 0; j < run; j += CM_LANES)
                cm_store(row + j,
                         keep_within(cm_load(line + left + j), left + (ptrdiff_t)j, length));
    }
}

// What a kernel row's last vector spills past its run, the next row overwrites.
CM_INLINE void gather_patches(const cm_patches s, const float *frames, cm_range pixels, float *rows,
                              size_t row_stride, const size_t run)
{
    const size_t length = s.width * s.channels;
    size_t x = pixels.begin % s.output_width, y = pixels.begin / s.output_width % s.output_height;
    frames += pixels.begin / (s.output_width * s.output_height) * s.height * length;
    for (size_t left = pixels.end - pixels.begin; left; x = 0) {
        const size_t count = CM_MIN(left, s.output_width - x);
        for (size_t i = 0; i < s.kernel; i++) {
            const size_t source = y * s.stride + i - s.border; // negative rows wrap round
            const bool inside = source < s.height;
            gather_runs(&s, frames + (inside ? source : 0) * length, inside ? length : 0,
                        (cm_range){x, x + count}, rows + i * run, row_stride, run);
        }
        left -= count;
        rows += count * row_stride;
        if (++y == s.output_height) {
            y = 0;
            frames += s.height * length;
        }
    }
}

void cm_kernel(cm_gather_patches)(const cm_patches *shape, const float *frames, cm_range pixels,
                                  float *rows, size_t row_stride)
{
    const size_t run = shape->kernel * shape->channels;
    if (run == 4 * 3) // the usual kernel, with no inner loop
        gather_patches(*shape, frames, pixels, rows, row_stride, 4 * 3);
    else
        gather_patches(*shape, frames, pixels, rows, row_stride, run);
}

void cm_kernel(cm_standardize)(const uint8_t *restrict rgb, size_t pixels, const float scale[3],
                               const float shift[3], float *restrict values)
{
    enum {
        RUN = 3 * 64
    }; // whole pixels and whole vectors of bytes
    float scales[RUN], shifts[RUN];
    for (size_t i = 0; i < RUN; i += 3) {
        memcpy(scales + i, scale, 3 * sizeof *scale);
        memcpy(shifts + i, shift, 3 * sizeof *shift);
    }
    for (size_t first = 0; first < 3 * pixels; first += RUN)
        for (size_t i = 0, count = CM_MIN(RUN, 3 * pixels - first); i < count; i++)
            values[first + i] = (float)rgb[first + i] * scales[i] + shifts[i];
}

void cm_kernel(cm_channel_dots)(const cm_frame_shape *shape, const float *a, const float *b,
                                float *dots)
{
    const size_t stride = shape->stride, size = shape->pixels * stride;
    for (size_t channel = 0; channel < stride; channel += CM_LANES) {
        cm_vec sums[4] = {0}; // apart, so that no addition waits for the last
        size_t at = channel;
        while (at + 3 * stride < size)
            for (int i = 0; i < 4; i++, at += stride)
                sums[i] += cm_load(a + at) * cm_load(b + at);
        for (; at < size; at += stride)
            sums[0] += cm_load(a + at) * cm_load(b + at);
        cm_store(dots + channel, (sums[0] + sums[1]) + (sums[2] + sums[3]));
    }
}

CM_INLINE void mix_pixels(size_t stride, const float *const *frames, const float *weights,
                          size_t count, size_t row, float *mix, const int pixels)
{
    for (size_t channel = 0; channel < stride; channel += CM_LANES) {
        cm_vec sums[4] = {0};
        for (size_t i = 0; i < count; i++)
            for (int j = 0; j < pixels; j++)
                sums[j] += cm_load(weights + i * stride + channel) *
                           cm_load(frames[i] + row + j * stride + channel);
        for (int j = 0; j < pixels; j++)
            cm_store(mix + row + j * stride + channel, sums[j]);
    }
}

void cm_kernel(cm_channel_mix)(const cm_frame_shape *shape, const float *const *frames,
                               const float *weights, size_t count, float *mix)
{
    const size_t stride = shape->stride, size = shape->pixels * stride;
    size_t row = 0;
    for (; row + 4 * stride <= size; row += 4 * stride)
        mix_pixels(stride, frames, weights, count, row, mix, 4);
    for (; row < size; row += stride)
        mix_pixels(stride, frames, weights, count, row, mix, 1);
}

// Loops over the vectors of a frame, with `at` its offset and `channel` its first channel.
#define FOR_EACH_VECTOR(shape)                                                                  \
    for (size_t at = 0, channel = 0, stride = (shape)->stride, size = (shape)->pixels * stride; \
         at < size;                                                                             \
         at += CM_LANES, channel = channel + CM_LANES < stride ? channel + CM_LANES : 0)

float cm_kernel(cm_layer_norm)(const cm_frame_shape *shape, const float *input, float *output)
{
    const size_t channels = shape->channels;
    const float count = (float)(shape->pixels * channels);
    cm_vec sum = {0}, squares = {0};
    FOR_EACH_VECTOR(shape)
        sum += cm_load(input + at);
    const float mean = cm_sum(sum) / count;
    FOR_EACH_VECTOR(shape) {
        const cm_vec deviation = keep_within(cm_load(input + at) - mean, channel, channels);
        squares += deviation * deviation;
    }
    const float factor = 1 / sqrtf(cm_sum(squares) / count + 1e-5F);
    FOR_EACH_VECTOR(shape)
        cm_store(output + at,
                 keep_within((cm_load(input + at) - mean) * factor, channel, channels));
    return factor;
}

void cm_kernel(cm_layer_norm_backward)(const cm_frame_shape *shape, const float *output,
                                       float factor, const float *gradient, float *input_gradient)
{
    const size_t channels = shape->channels;
    const float count = (float)(shape->pixels * channels);
    cm_vec sum = {0}, products = {0};
    FOR_EACH_VECTOR(shape) {
        sum += cm_load(gradient + at);
        products += cm_load(gradient + at) * cm_load(output + at);
    }
    const float mean = cm_sum(sum) / count, slope = cm_sum(products) / count;
    FOR_EACH_VECTOR(shape) {
        const cm_vec residue = cm_load(gradient + at) - mean - cm_load(output + at) * slope;
        cm_store(input_gradient + at, keep_within(residue * factor, channel, channels));
    }
}

double cm_kernel(cm_squared_error)(const cm_frame_shape *shape, float *predictions,
                                   const float *targets, float weight)
{
    const cm_frame_shape s = *shape;
    cm_vec squares = {0};
    for (size_t pixel = 0; pixel < s.pixels;
         pixel++, predictions += s.stride, targets += s.channels) {
        for (size_t channel = 0; channel < s.stride; channel += CM_LANES) {
            const cm_vec error = keep_within(
                cm_load(predictions + channel) - cm_load(targets + channel), channel, s.channels);
            squares += error * error;
            cm_store(predictions + channel, error * (2 * weight));
        }
    }
    return cm_sum(squares);
}

static double cross_entropy_of_row(const cm_frame_shape *s, float *logits, const float *targets,
                                   float weight)
{
    cm_vec peaks = cm_splat(logits[0]), exponentials = {0}, expected = {0};
    for (size_t at = 0; at < s->stride; at += CM_LANES)
        peaks = cm_max(peaks,
                       logits[0] + keep_within(cm_load(logits + at) - logits[0], at, s->channels));
    float peak = peaks[0];
    for (int lane = 1; lane < CM_LANES; lane++)
        peak = CM_MAX(peak, peaks[lane]);
    for (size_t at = 0; at < s->stride; at += CM_LANES) {
        const cm_vec shifted = cm_load(logits + at) - peak;
        const cm_vec exponential = keep_within(cm_exp(shifted), at, s->channels);
        expected += keep_within(shifted * cm_load(targets + at), at, s->channels);
        exponentials += exponential;
        cm_store(logits + at, exponential);
    }
    const float total = cm_sum(exponentials);
    for (size_t at = 0; at < s->stride; at += CM_LANES) {
        const cm_vec error = cm_load(logits + at) * (1 / total) - cm_load(targets + at);
        cm_store(logits + at, keep_within(error * weight, at, s->channels));
    }
    return logf(total) - cm_sum(expected);
}

double cm_kernel(cm_cross_entropy)(const cm_frame_shape *shape, float *predictions,
                                   const float *targets, float weight)
{
    double loss = 0;
    for (size_t pixel = 0; pixel < shape->pixels; pixel++)
        loss += cross_entropy_of_row(shape, predictions + pixel * shape->stride,
                                     targets + pixel * shape->channels, weight);
    return loss;
}
