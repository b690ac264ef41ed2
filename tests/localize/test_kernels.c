#include "localize/picture.h"
#include "localize/pose_swarm.h"
#include "localize/route_kernels.h"
#include "model/warp.h"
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

TEST_EACH(exposing_and_normalizing_agree_with_plain_loops, test_isa_count())
{
    cm_random random = {7};
    float values[COUNT];
    double expected[COUNT], level = 2e-3, mean = 0, variance = 0.01;
    for (size_t i = 0; i < COUNT; i++) {
        values[i] = (float)cm_random_between(&random, 0.01, 1);
        level += (expected[i] = pow(fmin(1.5 * values[i], 1), 0.7)) / COUNT;
    }
    cm_dispatch(_i, cm_expose_picture)(values, COUNT, 1.5F, 0.7F);
    assert_close(values, expected, COUNT, 1e-5);
    for (size_t i = 0; i < COUNT; i++)
        mean += (expected[i] = log(expected[i] + 2e-3 + 0.04 * level)) / COUNT;
    for (size_t i = 0; i < COUNT; i++)
        variance += (expected[i] - mean) * (expected[i] - mean) / COUNT;
    for (size_t i = 0; i < COUNT; i++)
        expected[i] = (expected[i] - mean) / sqrt(variance);
    cm_dispatch(_i, cm_normalize_picture)(values, COUNT);
    assert_close(values, expected, COUNT, 1e-3);
}

// Blocks of 4 x 4 pixels at random levels, seen from `left` on and in some light.
static const float *descriptors_of(cm_isa isa, size_t left, double gain, double gamma, size_t reach)
{
    uint8_t pixels[CM_EDGE_HEIGHT][CM_EDGE_WIDTH];
    for (size_t row = 0; row < CM_EDGE_HEIGHT; row++) {
        for (size_t column = 0; column < CM_EDGE_WIDTH; column++) {
            cm_random random = cm_random_seeded(row / 4, "block", (left + column) / 4);
            pixels[row][column] =
                (uint8_t)(255 * gain * pow(cm_random_between(&random, 0.2, 1), gamma));
        }
    }
    float edges[CM_EDGE_SIZE], usual[CM_EDGE_SIZE] = {0};
    float *descriptors = CM_NEW(&test_arena, float, CM_SHIFTS *CM_DESCRIPTOR_SIZE);
    cm_dispatch(isa, cm_find_edges)(
        &(cm_frame){*pixels, CM_EDGE_HEIGHT, CM_EDGE_WIDTH, CM_EDGE_WIDTH, COGMAP_PIXELS_GREY},
        edges);
    cm_dispatch(isa, cm_describe_edges)(edges, usual, reach, descriptors);
    cm_dispatch(isa, cm_normalize_rows)(descriptors, 2 * reach + 1, CM_DESCRIPTOR_SIZE);
    return descriptors;
}

static double cosine_of(const float *a, const float *b)
{
    double sum = 0;
    for (size_t i = 0; i < CM_DESCRIPTOR_SIZE; i++)
        sum += a[i] * b[i];
    return sum;
}

TEST_EACH(edges_outlast_the_light_and_follow_a_shift, test_isa_count())
{
    const float *plain = descriptors_of(CM_ISA_BASELINE, 0, 1, 1, 0);
    ck_assert_double_eq_tol(cosine_of(plain, descriptors_of(_i, 0, 1, 1, 0)), 1, 1e-4);
    ck_assert_double_gt(cosine_of(plain, descriptors_of(_i, 0, 0.3, 1.8, 0)), 0.95);
    ck_assert_double_lt(cosine_of(plain, descriptors_of(_i, 400, 1, 1, 0)), 0.5);
    ck_assert_double_lt(fabs(cosine_of(plain, descriptors_of(_i, 0, 0.5, 0, 0))), 1e-3);
    const float *turned = descriptors_of(_i, 6, 1, 1, CM_WIDEST_SHIFT);
    for (size_t shift = 0; shift < CM_SHIFTS; shift++)
        ck_assert_int_eq(cosine_of(plain, turned + shift * CM_DESCRIPTOR_SIZE) > 0.85,
                         shift == CM_WIDEST_SHIFT + 3);
}

TEST_EACH(a_step_on_the_route_agrees_with_a_plain_loop, test_isa_count())
{
    enum {
        KEYFRAMES = 37,
        STRIDE = CM_KEYFRAME_BLOCK + 2 * CM_LONGEST_ADVANCE
    };
    cm_random random = {8};
    float scores[CM_KEYFRAME_BLOCK] = {0}, usual[CM_KEYFRAME_BLOCK] = {0},
          ratios[CM_KEYFRAME_BLOCK], marginal[CM_KEYFRAME_BLOCK];
    float belief[CM_ROUTE_SPEEDS][STRIDE] = {0}, spare[CM_ROUTE_SPEEDS][STRIDE];
    double moved[CM_ROUTE_SPEEDS][KEYFRAMES] = {0}, expected[KEYFRAMES] = {0}, mean = 0,
           predicted = 0;
    cm_route_transition t = {KEYFRAMES, STRIDE, .speed_change = 0.1F, .ratios = ratios,
                             .power = 0.7F};
    for (size_t k = 0; k < KEYFRAMES; k++) {
        mean += exp(2. * (scores[k] = (float)cm_random_normal(&random))) / KEYFRAMES;
        for (size_t s = 0; s < CM_ROUTE_SPEEDS; s++)
            belief[s][CM_LONGEST_ADVANCE + k] = (float)cm_random_uniform(&random);
    }
    for (int s = 0; s < CM_ROUTE_SPEEDS; s++) {
        t.entries[s] = 0.01F * (float)s;
        for (int tap = 0; tap < CM_ROUTE_TAPS; tap++) {
            t.taps[s][tap].advance = s + tap - 3;
            t.taps[s][tap].weight = (float)cm_random_uniform(&random);
            for (int k = 0; k < KEYFRAMES; k++)
                moved[s][k] +=
                    t.taps[s][tap].weight * belief[s][CM_LONGEST_ADVANCE + k - (s + tap - 3)];
        }
    }
    for (size_t k = 0; k < KEYFRAMES; k++) {
        for (size_t s = 0; s < CM_ROUTE_SPEEDS; s++)
            expected[k] += moved[s][k] + t.entries[s];
        predicted += expected[k];
        expected[k] *= pow(0.1 + 0.9 * exp(2. * scores[k]) / mean, 0.7);
    }
    cm_dispatch(_i, cm_weigh_scores)(scores, KEYFRAMES, 2, 0.1F, 0.5F, usual, ratios);
    const cm_route_totals totals =
        cm_dispatch(_i, cm_advance_on_route)(&t, *belief, *spare, marginal);
    assert_close(marginal, expected, KEYFRAMES, 1e-4);
    ck_assert_double_eq_tol(totals.predicted / predicted, 1, 1e-5);
    ck_assert_float_eq(usual[5], scores[5] / 2);
    const double mixed = 0.8 * moved[4][9] + 0.1 * (moved[3][9] + moved[5][9]) + t.entries[4];
    ck_assert_double_eq_tol(belief[4][CM_LONGEST_ADVANCE + 9] / pow(ratios[9], 0.7), mixed, 1e-4);
    ck_assert_float_eq(belief[4][CM_LONGEST_ADVANCE + KEYFRAMES], 0);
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
