#include "localize/flow.h"

#include "localize/picture.h"

#define FAINTEST_GRADIENT 3e-5F // squared; a cell with less has no flow to speak of

typedef struct {
    float *values;
    size_t height, width;
} plane;

// Along one axis by [1 2 1] / 4, with the edges repeated.
static void blur(const float *from, size_t lines, size_t line_step, size_t length, size_t step,
                 float *to)
{
    for (size_t line = 0; line < lines; line++, from += line_step, to += line_step)
        for (size_t i = 0; i < length; i++)
            to[i * step] = (from[(i - (i > 0)) * step] + 2 * from[i * step] +
                            from[(i + (i + 1 < length)) * step]) /
                           4;
}

// Grey, half the size and smooth, so that a frame's motion is about a pixel.
static plane shrink(const cm_value *shape, const float *picture, float *spare, float *values)
{
    const plane small = {values, shape->height / 2, shape->width / 2};
    for (size_t row = 0; row < small.height; row++) {
        const float *upper = picture + 6 * row * shape->width, *lower = upper + 3 * shape->width;
        for (size_t column = 0; column < small.width; column++) {
            float sum = 0;
            for (size_t i = 6 * column; i < 6 * column + 6; i++)
                sum += upper[i] + lower[i];
            values[row * small.width + column] = sum / 12;
        }
    }
    blur(values, small.height, small.width, small.width, 1, spare);
    blur(spare, small.width, 1, small.height, small.width, values);
    return small;
}

static void solve_cell(plane a, plane b, cm_range rows, cm_range columns, float shift[2])
{
    const size_t pixels = CM_MAX((rows.end - rows.begin) * (columns.end - columns.begin), 1);
    float xx = FAINTEST_GRADIENT * (float)pixels, yy = xx, xy = 0, xt = 0, yt = 0;
    for (size_t row = rows.begin; row < rows.end; row++) {
        for (size_t column = columns.begin; column < columns.end; column++) {
            const size_t at = row * a.width + column;
            const size_t left = at - (column > 0), right = at + (column + 1 < a.width);
            const size_t up = at - (row > 0) * a.width, down = at + (row + 1 < a.height) * a.width;
            const float x =
                (a.values[right] - a.values[left] + b.values[right] - b.values[left]) / 4;
            const float y = (a.values[down] - a.values[up] + b.values[down] - b.values[up]) / 4;
            const float t = a.values[at] - b.values[at];
            xx += x * x;
            xy += x * y;
            yy += y * y;
            xt += x * t;
            yt += y * t;
        }
    }
    const float determinant = fmaxf(xx * yy - xy * xy, FAINTEST_GRADIENT * (xx + yy) / 2);
    shift[0] = (yy * xt - xy * yt) / determinant;
    shift[1] = (xx * yt - xy * xt) / determinant;
}

cm_change cm_measure_change(cm_isa isa, const cm_value *shape, const float *before,
                            const float *after, float *scratch)
{
    const size_t pixels = shape->height * shape->width;
    cm_change change = {.amount = cm_dispatch(isa, cm_picture_change)(before, after, pixels)};
    const plane a = shrink(shape, before, scratch, scratch + pixels / 4);
    const plane b = shrink(shape, after, scratch, scratch + pixels / 2);
    for (size_t cell = 0; cell < CM_FLOW_SIZE / 2; cell++)
        solve_cell(a, b, cm_share(a.height, cell / CM_FLOW_COLUMNS, CM_FLOW_ROWS),
                   cm_share(a.width, cell % CM_FLOW_COLUMNS, CM_FLOW_COLUMNS),
                   change.flow + 2 * cell);
    return change;
}
