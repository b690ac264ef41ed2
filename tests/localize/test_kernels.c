#include "localize/picture.h"
#include "localize/pose_swarm.h"
#include "support/numbers.h"

enum {
    COUNT = 4096
};

static double bilinear(const cm_frame *frame, double x, double y, size_t channel)
{
    const double mirrored[] = {fabs(x) > 1 ? copysign(2, x) - x : x,
                               fabs(y) > 1 ? copysign(2, y) - y : y};
    const double column = (mirrored[0] + 1) * (double)frame->width / 2 - 0.5;
    const double row = (mirrored[1] + 1) * (double)frame->height / 2 - 0.5;
    double sum = 0;
    for (size_t r = 0; r < frame->height; r++)
        for (size_t c = 0; c < frame->width; c++)
            sum += frame->pixels[r * frame->stride + 3 * c + channel] *
                   fmax(0, 1 - fabs(CM_CLAMP(row, 0, (double)frame->height - 1) - (double)r)) *
                   fmax(0, 1 - fabs(CM_CLAMP(column, 0, (double)frame->width - 1) - (double)c));
    return sum;
}

TEST_EACH(a_warp_agrees_with_a_plain_loop, test_isa_count())
{
    enum {
        HEIGHT = 5,
        WIDTH = 21
    };
    uint8_t pixels[7 * 9 * 3];
    cm_random random = {2};
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)cm_random_bits(&random);
    const cm_frame frame = cm_rgb_frame(pixels, 7, 9);
    const cm_warp warp = {.homography = {{1.1F, 0.2F, 0.3F}, {-0.1F, 0.9F, 0.2F}, {0.2F, 0, 1}},
                          .colour = {{1, 0, 0, 0}, {0.5F, 0.5F, 0, 3}, {0, 0, -1, 255}}};
    float view[HEIGHT * WIDTH * 3];
    double expected[HEIGHT * WIDTH * 3];
    cm_dispatch(_i, cm_warp_frame)(&frame, &warp, HEIGHT, WIDTH, view);
    for (size_t i = 0; i < HEIGHT * WIDTH; i++) {
        const size_t row = i / WIDTH, column = i % WIDTH;
        const double x = (2. * (double)column + 1) / WIDTH - 1;
        const double y = (2. * (double)row + 1) / HEIGHT - 1, depth = 0.2 * x + 1;
        double rgb[3];
        for (size_t c = 0; c < 3; c++)
            rgb[c] = bilinear(&frame, (1.1 * x + 0.2 * y + 0.3) / depth,
                              (-0.1 * x + 0.9 * y + 0.2) / depth, c);
        expected[3 * i] = rgb[0];
        expected[3 * i + 1] = (rgb[0] + rgb[1]) / 2 + 3;
        expected[3 * i + 2] = 255 - rgb[2];
    }
    assert_close(view, expected, CM_COUNT(view), 3e-3);
}

TEST_EACH(change_is_0_for_one_picture_and_1_for_unrelated_or_blank_ones, test_isa_count())
{
    cm_random random = {3};
    const float *a = random_floats(&random, 3 * COUNT), *b = random_floats(&random, 3 * COUNT);
    const float *blank = CM_NEW(&test_arena, float, 3 * COUNT);
    cm_picture_change_kernel *change = cm_dispatch(_i, cm_picture_change);
    ck_assert_float_eq(change(a, a, COUNT), 0);
    ck_assert_float_eq_tol(change(a, b, COUNT), 1, 0.03);
    ck_assert_float_eq(change(blank, blank, COUNT), 1);
}

static cm_pose_swarm scattered_swarm(cm_isa isa, const double deviation[3], cm_random *random)
{
    const cm_pose_swarm swarm = {
        COUNT, CM_NEW(&test_arena, float, 3 * COUNT), CM_NEW(&test_arena, float, 3 * COUNT),
        CM_NEW(&test_arena, float, COUNT), CM_NEW(&test_arena, float, COUNT)};
    cm_dispatch(isa, cm_pose_swarm_scatter)(&swarm, deviation, random);
    return swarm;
}

TEST_EACH(a_swarm_has_the_moments_that_it_was_scattered_with, test_isa_count())
{
    const double deviation[] = {2, 0.5, 0.1};
    const cm_pose_swarm swarm = scattered_swarm(_i, deviation, &(cm_random){4});
    double mean[3], covariance[3][3];
    cm_dispatch(_i, cm_pose_swarm_moments)(&swarm, mean, covariance);
    for (size_t a = 0; a < 3; a++) {
        ck_assert_double_eq_tol(mean[a] / deviation[a], 0, 0.06);
        for (size_t b = 0; b < 3; b++)
            ck_assert_double_eq_tol(covariance[a][b] / (deviation[a] * deviation[b]), a == b, 0.08);
    }
}

TEST_EACH(each_particle_moves_in_its_own_body_frame, test_isa_count())
{
    cm_random random = {5};
    const cm_pose_swarm swarm = scattered_swarm(_i, (double[]){1, 1, 2}, &random);
    const double shift[] = {0.1, -0.2, 0.3}, yaw = -2.5;
    double *expected = CM_NEW(&test_arena, double, 3 * COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        const double offset = swarm.offsets[2 * COUNT + i] - shift[2],
                     scale = exp(0.1 * swarm.scales[i]);
        const double c = cos(yaw + offset) * scale, s = sin(yaw + offset) * scale;
        expected[i] = swarm.offsets[i] - shift[0] + 2 * c - 0.5 * s;
        expected[COUNT + i] = swarm.offsets[COUNT + i] - shift[1] + 2 * s + 0.5 * c;
        expected[2 * COUNT + i] = cm_wrap_angle(offset + 0.7);
    }
    cm_dispatch(_i, cm_pose_swarm_move)(
        &swarm, shift, yaw, &(cm_motion){.mean = {2, 0.5, 0.7}, .scale_deviation = 0.1}, &random);
    assert_close(swarm.offsets, expected, 3 * COUNT, 1e-5);
}

TEST_EACH(weighing_agrees_with_a_plain_loop, test_isa_count())
{
    const cm_pose_swarm swarm = scattered_swarm(_i, (double[]){1, 1, 2}, &(cm_random){6});
    const cm_evidence evidence = {
        .count = 1,
        .candidates = {{.precision = {{2, 0.5, 0.1}, {0.5, 3, 0.2}, {0.1, 0.2, 1}}, .gain = 40}},
        .floor = 0.3,
        .independence = 0.6};
    const double at[] = {0.4, -0.3, 2.8};
    double *expected = CM_NEW(&test_arena, double, COUNT), mean = 0;
    for (size_t i = 0; i < COUNT; i++) {
        const double x = swarm.offsets[i] - at[0], y = swarm.offsets[COUNT + i] - at[1];
        const double yaw = cm_wrap_angle(swarm.offsets[2 * COUNT + i] - at[2]);
        const double square = 2 * x * x + 3 * y * y + yaw * yaw + x * y + yaw * (0.2 * x + 0.4 * y);
        mean += expected[i] = pow(0.3 + 40 * pow(1 + square / 5, -4), 0.6) / COUNT;
    }
    for (size_t i = 0; i < COUNT; i++)
        expected[i] /= mean;
    ck_assert_double_eq_tol(cm_dispatch(_i, cm_pose_swarm_weigh)(&swarm, &evidence, at), mean,
                            1e-4);
    assert_close(swarm.weights, expected, COUNT, 1e-4);
}
