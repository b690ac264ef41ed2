// Each kernel against a plain loop, on random shapes and every instruction set.
#include "support/numbers.h"
#include "tensor/frames.h"
#include "tensor/layout.h"
#include "tensor/max_pool.h"
#include "tensor/update.h"

#define KERNEL_TEST(name)                                                    \
    static void name##_on(int isa, cm_random *random);                       \
    TEST_EACH(name, test_isa_count())                                        \
    {                                                                        \
        for (uint64_t shape = 0; shape < 20; shape++)                        \
            name##_on(_i, (cm_random[]){cm_random_seeded(shape, #name, 0)}); \
    }                                                                        \
    static void name##_on(int isa, cm_random *random)

static size_t up_to(cm_random *random, size_t most)
{
    return 1 + cm_random_below(random, most);
}

static double *zeros(size_t count)
{
    return CM_NEW(&test_arena, double, count);
}

// With b and c in rows. Some are large enough to be copied or cut up on the way.
static cm_product random_product(cm_random *random, size_t most_rows, size_t deepest)
{
    cm_product p = {.m = up_to(random, most_rows)};
    p.b_stride = p.c_stride = p.n = CM_PADDING * up_to(random, 7);
    p.k = up_to(random, deepest);
    p.accumulate = cm_random_below(random, 2);
    p.a_stride = cm_padded(CM_MAX(p.m, p.k));
    float *a = random_floats(random, p.a_stride * (p.a_stride + 1));
    for (size_t i = 0; i < p.m; i++)
        memset(a + i * p.a_stride + p.k, 0, (p.a_stride - p.k) * sizeof *a);
    p.a = a;
    p.b = memcpy(CM_NEW(&test_arena, float, cm_padded(p.k) * p.n), random_floats(random, p.k * p.n),
                 p.k * p.n * sizeof *p.b);
    p.c = random_floats(random, p.m * p.n);
    return p;
}

static double *plain_product(const cm_product *p)
{
    double *c = zeros(p->m * p->n);
    for (size_t at = 0; at < p->m * p->n; at++) {
        c[at] = p->accumulate ? p->c[at] : 0;
        for (size_t l = 0, i = at / p->n; l < p->k; l++)
            c[at] += (double)p->a[p->a_transposed ? l * p->a_stride + i : i * p->a_stride + l] *
                     p->b[l * p->n + at % p->n];
    }
    return c;
}

static cm_product laid_out(int isa, cm_product p, cm_layout layout)
{
    const size_t rows = cm_padded(p.k);
    float *to = CM_NEW(&test_arena, float, rows *p.n),
          *fixed = CM_NEW(&test_arena, float, rows *p.n);
    (layout == CM_COLUMNS ? cm_dispatch(isa, cm_transpose)
                          : cm_dispatch(isa, cm_make_panels))(p.b, rows, p.n, to);
    cm_dispatch(isa, cm_fix_panels)(to, rows, p.k, p.n, fixed);
    p.b = layout == CM_FIXED_PANELS ? fixed : to;
    p.b_layout = layout;
    p.b_stride = rows;
    return p;
}

KERNEL_TEST(products_agree_with_a_plain_loop)
{
    cm_product p = random_product(random, 70, 150);
    p.a_transposed = cm_random_below(random, 2);
    const double *expected = plain_product(&p);
    cm_dispatch(isa, cm_gemm)(&p);
    assert_close(p.c, expected, p.m * p.n, 1e-6);
}

KERNEL_TEST(products_agree_in_every_layout)
{
    for (cm_layout layout = CM_COLUMNS; layout <= CM_FIXED_PANELS; layout++) {
        const cm_product plain = random_product(random, 60, 150), p = laid_out(isa, plain, layout);
        const double *expected = plain_product(&plain);
        cm_dispatch(isa, cm_gemm)(&p);
        assert_close(p.c, expected, p.m * p.n, layout == CM_FIXED_PANELS ? 3e-4 : 1e-6);
    }
}

// Parallel factors make the largest sum, and a lone element the largest integer.
TEST_EACH(fixed_products_never_overflow, test_isa_count())
{
    enum {
        K = CM_DEEPEST_FIXED,
        M = 8,
        N = CM_PADDING
    };
    float *a = CM_NEW(&test_arena, float, (M + 1) * K), *b = CM_NEW(&test_arena, float, K *N);
    for (size_t l = 0; l < K; l++) {
        a[l] = b[l * N] = 1e6F;
        a[K + l] = -1e-6F;
    }
    a[2 * K + 5] = b[5 * N + 1] = -3;
    float c[M * N];
    const cm_product plain = {M, N, K, a, b, c, K, N, N, .accumulate = false};
    const double *expected = plain_product(&plain);
    const cm_product p = laid_out(_i, plain, CM_FIXED_PANELS);
    cm_dispatch(_i, cm_gemm)(&p);
    for (size_t at = 0; at < M * N; at++)
        ck_assert_double_le(fabs(c[at] - expected[at]), 1e-4 * fabs(expected[at]));
}

KERNEL_TEST(transposing_agrees_with_a_plain_loop)
{
    const size_t rows = CM_PADDING * up_to(random, 4), columns = CM_PADDING * up_to(random, 4);
    float *from = random_floats(random, rows * columns),
          *to = random_floats(random, rows * columns);
    double *expected = zeros(rows * columns);
    for (size_t at = 0; at < rows * columns; at++)
        expected[at] = from[at % rows * columns + at / rows];
    cm_dispatch(isa, cm_transpose)(from, rows, columns, to);
    assert_close(to, expected, rows * columns, 0);
}

KERNEL_TEST(sources_and_sinks_agree_with_a_plain_loop)
{
    const size_t rows = up_to(random, 80), channels = CM_PADDING * up_to(random, 3),
                 size = rows * channels;
    const float *a = random_floats(random, size), *b = random_floats(random, size),
                *c = random_floats(random, size);
    const float *f = random_floats(random, channels), *g = random_floats(random, channels),
                *h = random_floats(random, channels);
    const cm_source source = {a, f, g, b, h, false};
    const cm_sink sink = {.bias = h,
                          .addend = {c, g, f, .rectified = true},
                          .rectified = cm_random_below(random, 2),
                          .gate = {.data = b},
                          .data = random_floats(random, size),
                          .sums = zeros(2 * channels),
                          .partner = a};
    double *expected = zeros(size), *sums = zeros(2 * channels);
    for (size_t at = 0; at < size; at++) {
        const size_t i = at % channels;
        const double value =
            a[at] * f[i] + g[i] + b[at] * h[i] + h[i] + fmaxf(c[at] * g[i] + f[i], 0);
        expected[at] = b[at] <= 0 || (sink.rectified && value < 0) ? 0 : value;
        sums[i] += expected[at];
        sums[channels + i] += expected[at] * a[at];
    }
    cm_dispatch(isa, cm_transfer)(&source, &sink, rows, channels);
    assert_close(sink.data, expected, size, 1e-6);
    for (size_t i = 0; i < 2 * channels; i++)
        ck_assert_double_eq_tol(sink.sums[i], sums[i], 1e-3);
}

KERNEL_TEST(pooling_and_its_gradient_agree_with_a_plain_loop)
{
    cm_pooling s = {.height = 1 + up_to(random, 8)};
    s.width = 1 + up_to(random, 8);
    s.channels = CM_PADDING * up_to(random, 2);
    s.kernel = 1 + (int)up_to(random, 2);
    const size_t across = cm_pooled_side(s.width, s.kernel), size = s.height * s.width * s.channels;
    const size_t pooled = cm_pooled_side(s.height, s.kernel) * across * s.channels;
    float *input = random_floats(random, size), *gradient = random_floats(random, pooled);
    double *expected = zeros(pooled), *expected_gradient = zeros(size);
    for (size_t at = 0; at < pooled; at++) {
        size_t winner = SIZE_MAX;
        for (int tap = 0; tap < s.kernel * s.kernel; tap++) {
            const size_t y = at / s.channels / across * 2 + tap / s.kernel - (s.kernel == 3);
            const size_t x = at / s.channels % across * 2 + tap % s.kernel - (s.kernel == 3);
            const size_t from = (y * s.width + x) * s.channels + at % s.channels;
            if (y < s.height && x < s.width && (winner == SIZE_MAX || input[from] > input[winner]))
                winner = from;
        }
        expected[at] = input[winner];
        expected_gradient[winner] += gradient[at];
    }
    float *output = random_floats(random, pooled), *winners = random_floats(random, pooled);
    cm_dispatch(isa, cm_max_pool)(&s, &(cm_source){.data = input}, output, winners);
    cm_dispatch(isa, cm_max_pool_backward)(&s, gradient, winners, &(cm_sink){.data = input});
    assert_close(output, expected, pooled, 0);
    assert_close(input, expected_gradient, size, 1e-6);
}

KERNEL_TEST(patches_agree_with_a_plain_loop)
{
    cm_patches s = {.channels = 3, .stride = 2, .kernel = up_to(random, 7)};
    s.border = (s.kernel - 1) / 2;
    s.height = 2 * (s.output_height = up_to(random, 6));
    s.width = 2 * (s.output_width = up_to(random, 6));
    const size_t pixels = s.output_height * s.output_width, depth = s.kernel * s.kernel * 3,
                 stride = depth + CM_PADDING;
    const cm_range range = {cm_random_below(random, pixels), 3 * pixels};
    float *frames = random_floats(random, 3 * s.height * s.width * 3),
          *rows = random_floats(random, range.end * stride);
    cm_dispatch(isa, cm_gather_patches)(&s, frames, range, rows, stride);
    double *expected = zeros(depth);
    for (size_t pixel = range.begin; pixel < range.end; pixel++) {
        for (size_t at = 0; at < depth; at++) {
            const size_t y = pixel % pixels / s.output_width * 2 + at / 3 / s.kernel - s.border;
            const size_t x = pixel % s.output_width * 2 + at / 3 % s.kernel - s.border;
            expected[at] =
                y < s.height && x < s.width
                    ? frames[((pixel / pixels * s.height + y) * s.width + x) * 3 + at % 3]
                    : 0;
        }
        assert_close(rows + (pixel - range.begin) * stride, expected, depth, 0);
    }
}

static cm_frame_shape random_shape(cm_random *random)
{
    const size_t channels = 1 + up_to(random, 40);
    return (cm_frame_shape){up_to(random, 9), channels, cm_padded(channels)};
}

static float *random_frame(cm_random *random, cm_frame_shape s)
{
    float *frame = random_floats(random, s.pixels * s.stride);
    for (size_t at = 0; at < s.pixels * s.stride; at++)
        frame[at] = at % s.stride < s.channels ? frame[at] + 1 : 0;
    return frame;
}

KERNEL_TEST(dots_and_mixes_agree_with_a_plain_loop)
{
    const cm_frame_shape s = random_shape(random);
    const size_t size = s.pixels * s.stride;
    const float *frames[] = {random_frame(random, s), random_frame(random, s)},
                *weights = random_floats(random, 2 * s.stride);
    double *dots = zeros(s.stride), *mix = zeros(size);
    for (size_t at = 0; at < size; at++) {
        dots[at % s.stride] += frames[0][at] * frames[1][at];
        mix[at] = frames[0][at] * weights[at % s.stride] +
                  frames[1][at] * weights[s.stride + at % s.stride];
    }
    float *actual = random_floats(random, size);
    cm_dispatch(isa, cm_channel_dots)(&s, frames[0], frames[1], actual);
    assert_close(actual, dots, s.stride, 1e-6);
    cm_dispatch(isa, cm_channel_mix)(&s, frames, weights, 2, actual);
    assert_close(actual, mix, size, 1e-6);
}

KERNEL_TEST(layer_norm_agrees_with_a_plain_loop)
{
    const cm_frame_shape s = random_shape(random);
    const size_t size = s.pixels * s.stride;
    float *input = random_frame(random, s), *output = random_floats(random, size);
    double mean = 0, square = 0, *expected = zeros(size);
    for (size_t at = 0; at < size; at++) {
        mean += input[at] / (double)(s.pixels * s.channels);
        square += (double)input[at] * input[at] / (double)(s.pixels * s.channels);
    }
    for (size_t at = 0; at < size; at++)
        expected[at] =
            at % s.stride < s.channels ? (input[at] - mean) / sqrt(square - mean * mean + 1e-5) : 0;
    cm_dispatch(isa, cm_layer_norm)(&s, input, output);
    assert_close(output, expected, size, 1e-5);
}

KERNEL_TEST(losses_agree_with_a_plain_loop)
{
    const cm_frame_shape s = random_shape(random);
    float *squared = random_frame(random, s),
          *targets = CM_NEW(&test_arena, float, (s.pixels + 1) * s.stride);
    float *logits = cm_arena_copy(&test_arena, squared, s.pixels * s.stride, sizeof *logits);
    double squares = 0, entropy = 0, *errors = zeros(s.pixels * s.stride),
           *excesses = zeros(s.pixels * s.stride);
    for (size_t pixel = 0; pixel < s.pixels; pixel++) {
        float *target = targets + pixel * s.channels;
        target[0] = 0.25F;
        target[cm_random_below(random, s.channels)] += 0.75F;
        double total = 0;
        for (size_t c = 0; c < s.channels; c++)
            total += expf(logits[pixel * s.stride + c]);
        for (size_t c = 0, at = pixel * s.stride; c < s.channels; c++, at++) {
            squares += pow(squared[at] - target[c], 2);
            errors[at] = 3 * 2 * (squared[at] - target[c]);
            entropy -= target[c] * (logits[at] - log(total));
            excesses[at] = 3 * (expf(logits[at]) / total - target[c]);
        }
    }
    ck_assert_double_eq_tol(cm_dispatch(isa, cm_squared_error)(&s, squared, targets, 3), squares,
                            1e-5 * squares);
    ck_assert_double_eq_tol(cm_dispatch(isa, cm_cross_entropy)(&s, logits, targets, 3), entropy,
                            1e-5 * entropy);
    assert_close(squared, errors, s.pixels * s.stride, 1e-6);
    assert_close(logits, excesses, s.pixels * s.stride, 1e-5);
}

KERNEL_TEST(standardising_agrees_with_a_plain_loop)
{
    const size_t pixels = up_to(random, 300);
    const float scale[] = {0.5F, 2, 3}, shift[] = {-1, 4, 9};
    uint8_t *rgb = CM_NEW(&test_arena, uint8_t, 3 * pixels);
    double *expected = zeros(3 * pixels);
    for (size_t at = 0; at < 3 * pixels; at++) {
        rgb[at] = (uint8_t)cm_random_bits(random);
        expected[at] = (float)rgb[at] * scale[at % 3] + shift[at % 3];
    }
    float *values = random_floats(random, 3 * pixels);
    cm_dispatch(isa, cm_standardize)(rgb, pixels, scale, shift, values);
    assert_close(values, expected, 3 * pixels, 0);
}

KERNEL_TEST(updates_agree_with_a_plain_loop)
{
    const size_t count = CM_PADDING * up_to(random, 5);
    const bool adam = cm_random_below(random, 2);
    cm_update u = {.count = count,
                   .rate = 0.1F,
                   .momentum = 0.9F,
                   .decay = 0.2F,
                   .second_momentum = 0.99F,
                   .first_correction = 0.3F,
                   .second_correction = 0.4F};
    u.weights = random_floats(random, count);
    u.first_moment = random_floats(random, count);
    u.second_moment = random_floats(random, count);
    u.gradients = random_floats(random, count);
    double *expected = zeros(count);
    for (size_t i = 0; i < count; i++) {
        const double w = u.weights[i], g = u.gradients[i], m = u.first_moment[i],
                     v = u.second_moment[i] = fabsf(u.second_moment[i]);
        expected[i] = adam ? w * 0.98 - 0.1 * ((0.9 * m + 0.1 * g) / 0.3) /
                                            (sqrt((0.99 * v + 0.01 * g * g) / 0.4) + 1e-8)
                           : w - 0.1 * (g + 0.2 * w + 0.9 * (0.9 * m + g + 0.2 * w));
    }
    (adam ? cm_dispatch(isa, cm_update_adamw) : cm_dispatch(isa, cm_update_nesterov))(&u);
    assert_close(u.weights, expected, count, 1e-5);

    ck_assert(cm_dispatch(isa, cm_all_finite)(u.weights, count));
    u.weights[cm_random_below(random, count)] = adam ? NAN : -INFINITY;
    ck_assert(!cm_dispatch(isa, cm_all_finite)(u.weights, count));
}
