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

cm_space cm_space_measure(const cm_walk *walk, const cm_analysis_params *params)
{
    cm_space space = {.period = {params->period.values[0], params->period.values[1]}};
    for (size_t axis = 0; axis < 2; axis++) {
        double *bounds = space.extent[axis];
        if (params->extent.count) {
            bounds[0] = params->extent.values[2 * axis];
            bounds[1] = params->extent.values[2 * axis + 1];
        } else if (space.period[axis] > 0) {
            bounds[1] = space.period[axis];
        } else {
            bound_axis(walk, axis, bounds);
        }
    }
    space.block = params->block > 0 ? params->block : usual_block(&space);

    // A straight or motionless path still needs bins with a width.
    for (size_t axis = 0; axis < 2; axis++)
        if (cm_space_side(&space, axis) == 0) {
            space.is_flat[axis] = true;
            space.extent[axis][0] -= space.block / 2;
            space.extent[axis][1] += space.block / 2;
        }
    return space;
}

void cm_space_mean(const cm_space *space, const cm_walk *walk, double mean[2])
{
    for (size_t axis = 0; axis < 2; axis++) {
        const double middle = cm_space_middle(space, axis);
        const bool wraps = space->period[axis] > 0;
        cm_vector sum = {0, 0};
        for (size_t i = 0; i < walk->frames; i++) {
            const double value = walk->positions[i][axis];
            sum.x += wraps ? cos(cm_space_angle(space, axis, value)) : value - middle;
            sum.y += wraps ? sin(cm_space_angle(space, axis, value)) : 0;
        }
        mean[axis] =
            wraps ? cm_space_at_angle(space, axis, sum) : middle + sum.x / (double)walk->frames;
    }
}
