#include <stdlib.h>

#include "core/random.h"
#include "data/resize.h"
#include "support/allocations.h"
#include "support/harness.h"

static double overlap(size_t source, size_t target, size_t from, size_t to)
{
    const double ratio = (double)from / (double)to;
    return fmax(0, fmin((double)source + 1, (double)(target + 1) * ratio) -
                       fmax((double)source, (double)target * ratio)) /
           ratio;
}

static double area_mean(const cm_frame *frame, size_t y, size_t x, size_t colour, size_t height,
                        size_t width)
{
    const size_t channel = frame->format == COGMAP_PIXELS_GREY  ? 0
                           : frame->format == COGMAP_PIXELS_BGR ? 2 - colour
                                                                : colour;
    double mean = 0;
    for (size_t row = y * frame->height / height; row * height < (y + 1) * frame->height; row++)
        for (size_t column = x * frame->width / width; column * width < (x + 1) * frame->width;
             column++)
            mean +=
                overlap(row, y, frame->height, height) * overlap(column, x, frame->width, width) *
                frame
                    ->pixels[row * frame->stride + column * cm_pixel_size(frame->format) + channel];
    return mean;
}

// Both buffers are exactly as long as they must be, so that AddressSanitizer sees any overrun.
static void check_resize(cm_isa isa, cm_random *random, size_t from_height, size_t from_width,
                         size_t height, size_t width, cogmap_pixel_format format)
{
    const size_t row_size = from_width * cm_pixel_size(format);
    const size_t stride = row_size + cm_random_below(random, 2) * 5;
    const size_t size = (from_height - 1) * stride + row_size;
    uint8_t *pixels = malloc(size), *rgb = malloc(height * width * 3);
    for (size_t i = 0; i < size; i++)
        pixels[i] = (uint8_t)(cm_random_bits(random) % 128 + (i * 128 / size));
    const cm_frame frame = {pixels, from_height, from_width, stride, format};
    const size_t allocations = allocation_count();
    cm_resize(isa, &frame, rgb, height, width);
    ck_assert_uint_eq(allocation_count(), allocations);

    double worst = 0;
    for (size_t i = 0; i < height * width * 3; i++)
        worst = fmax(worst, fabs(rgb[i] - area_mean(&frame, i / 3 / width, i / 3 % width, i % 3,
                                                    height, width)));
    ck_assert_msg(worst < 0.502, "%zu x %zu to %zu x %zu in format %d is off by %g", from_height,
                  from_width, height, width, format, worst);
    free(pixels);
    free(rgb);
}

TEST_EACH(a_resized_pixel_is_the_mean_of_the_area_that_it_covers, test_isa_count())
{
    static const size_t sizes[][4] = {
        {160, 320, 32, 32}, {64, 64, 32, 32}, {16, 24, 16, 24}, {1, 1, 5, 70},  {3, 2051, 2, 2},
        {2, 1025, 1, 1},    {2, 513, 1, 1},   {5, 1920, 2, 64}, {700, 3, 1, 2}, {6, 262, 3, 131}};
    cm_random random = cm_random_seeded(1, "resize", 0);
    for (cogmap_pixel_format format = 0; format <= COGMAP_PIXELS_GREY; format++) {
        for (size_t i = 0; i < CM_COUNT(sizes); i++)
            check_resize(_i, &random, sizes[i][0], sizes[i][1], sizes[i][2], sizes[i][3], format);
        for (int trial = 0; trial < 40; trial++) {
            size_t sides[4];
            for (size_t i = 0; i < 4; i++)
                sides[i] = 1 + cm_random_below(&random, i % 2 ? 150 : 20);
            check_resize(_i, &random, sides[0], sides[1], sides[2], sides[3], format);
        }
    }
}

TEST(a_frame_that_cannot_be_is_refused)
{
    const uint8_t pixel[4] = {0};
    static const struct {
        size_t height, width, stride;
        cogmap_pixel_format format;
        const char *words;
    } cases[] = {{0, 1, 3, COGMAP_PIXELS_RGB, "0 high"},
                 {1, 40000, 120000, COGMAP_PIXELS_RGB, "40000 wide"},
                 {1, 2, 6, COGMAP_PIXELS_RGBA, "a row takes 8"},
                 {2, 1, (size_t)-3, COGMAP_PIXELS_RGB, "stride"},
                 {1, 1, 3, 4, "format is 4"}};
    for (size_t i = 0; i < CM_COUNT(cases); i++) {
        const cm_frame frame = {pixel, cases[i].height, cases[i].width, cases[i].stride,
                                cases[i].format};
        ASSERT_FAILS(cm_frame_check(&frame, &test_error), COGMAP_ERROR_ARGUMENT, cases[i].words);
    }
    const cm_frame absent = cm_rgb_frame(NULL, 1, 1);
    ASSERT_FAILS(cm_frame_check(&absent, &test_error), COGMAP_ERROR_ARGUMENT, "NULL");
}
