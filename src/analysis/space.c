#include "analysis/space.h"

// The paper's arena is this many blocks long.
static const double usual_side = 65;

static void bound_axis(const cm_walk *walk, size_t axis, double bounds[2])
{
    bounds[0] = bounds[1] = walk->positions[0][axis];
    for (size_t i = 1; i < walk->frames; i++) {
        bounds[0] = CM_MIN(bounds[0], walk->positions[i][axis]);
        bounds[1] = CM_MAX(bounds[1], walk->positions[i][axis]);
    }
}

// A power of ten, so that metres, centimetres and millimetres give the same figures.
static double usual_block(const cm_space *space)
{
    const double side = fmax(cm_space_side(space, 0), cm_space_side(space, 1));
    return side > 0 ? pow(10, round(log10(side / usual_side))) : 1;
}

void cm_space_measure(const cm_walk *walk, const cm_list *extent, double block, cm_space *space)
{
    for (size_t axis = 0; axis < 2; axis++) {
        double *bounds = space->extent[axis];
        if (extent->count) {
            bounds[0] = extent->values[2 * axis];
            bounds[1] = extent->values[2 * axis + 1];
        } else if (space->period[axis] > 0) {
            bounds[0] = 0;
            bounds[1] = space->period[axis];
        } else {
            bound_axis(walk, axis, bounds);
        }
    }
    space->block = block > 0 ? block : usual_block(space);

    // A straight or motionless path still needs bins with a width.
    for (size_t axis = 0; axis < 2; axis++)
        if (cm_space_side(space, axis) == 0) {
            space->extent[axis][0] -= space->block / 2;
            space->extent[axis][1] += space->block / 2;
        }
}

static double axis_mean(const cm_space *space, const cm_walk *walk, size_t axis)
{
    const double middle = cm_space_middle(space, axis);
    double sum = 0;
    for (size_t i = 0; i < walk->frames; i++)
        sum += walk->positions[i][axis] - middle;
    return middle + sum / (double)walk->frames;
}

static double circular_mean(const cm_space *space, const cm_walk *walk, size_t axis)
{
    cm_vector sum = {0, 0};
    for (size_t i = 0; i < walk->frames; i++) {
        const double angle = cm_space_angle(space, axis, walk->positions[i][axis]);
        sum.x += cos(angle);
        sum.y += sin(angle);
    }
    return cm_space_at_angle(space, axis, sum);
}

void cm_space_mean(const cm_space *space, const cm_walk *walk, double mean[2])
{
    for (size_t axis = 0; axis < 2; axis++)
        mean[axis] = (space->period[axis] > 0 ? circular_mean : axis_mean)(space, walk, axis);
}
