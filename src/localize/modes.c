#include "localize/modes.h"

#include <string.h>

#define FAINTEST_MODE 1e-3

double cm_modes_total(const cm_modes *modes)
{
    double total = 0;
    for (size_t i = 0; i < modes->count; i++)
        total += modes->modes[i].probability;
    return total;
}

// By insertion, since qsort may allocate.
void cm_modes_sort(cm_modes *modes)
{
    for (size_t i = 1; i < modes->count; i++) {
        const cm_mode mode = modes->modes[i];
        size_t at = i;
        for (; at > 0 && modes->modes[at - 1].probability < mode.probability; at--)
            modes->modes[at] = modes->modes[at - 1];
        modes->modes[at] = mode;
    }
}

static bool is_within(const cm_lattice *lattice, const cm_node *node, cm_pose centre, double reach,
                      double offset[3])
{
    cm_pose_offset(lattice, centre, cm_node_pose(lattice, node), offset);
    for (size_t axis = 0; axis < 3; axis++)
        if (fabs(offset[axis]) >
            reach * (axis == CM_YAW ? lattice->pitch[axis] : fmax(lattice->pitch[axis], 1)))
            return false;
    return true;
}

// The moments of the nodes near a centre. They are moved behind the others, which `far` counts.
static cm_mode gather(const cm_lattice *lattice, cm_node *nodes, size_t count, cm_pose centre,
                      double reach, size_t *far)
{
    cm_mode mode = {0};
    double offset[3], sum[3] = {0};
    *far = count;
    for (size_t n = count; n-- > 0;) {
        const cm_node node = nodes[n];
        if (!is_within(lattice, &node, centre, reach, offset))
            continue;
        nodes[n] = nodes[--*far];
        nodes[*far] = node;
        mode.probability += node.weight;
        for (size_t i = 0; i < 3; i++) {
            sum[i] += node.weight * offset[i];
            for (size_t j = 0; j < 3; j++)
                mode.covariance[i][j] += node.weight * offset[i] * offset[j];
        }
    }
    for (size_t i = 0; i < 3; i++)
        offset[i] = sum[i] / mode.probability;
    mode.mean = cm_pose_displace(centre, offset, 1);
    for (size_t i = 0; i < 3; i++)
        for (size_t j = 0; j < 3; j++)
            mode.covariance[i][j] =
                mode.covariance[i][j] / mode.probability - offset[i] * offset[j];
    return mode;
}

// One exact pose, a share f of the way between two nodes, has a code of variance f (1 - f).
// Scaling the axes, where subtracting would not, keeps the matrix positive.
static void remove_bump_width(const cm_lattice *lattice, cm_mode *mode)
{
    double mean[3], scales[3];
    cm_pose_store(mode->mean, mean);
    for (size_t axis = 0; axis < 3; axis++) {
        const double pitch = lattice->pitch[axis], at = mean[axis] / pitch;
        const double share = at - floor(at), width = share * (1 - share) * pitch * pitch;
        const double variance = mode->covariance[axis][axis];
        scales[axis] = variance > width ? sqrt(1 - width / variance) : 0;
    }
    for (size_t i = 0; i < 3; i++)
        for (size_t j = 0; j < 3; j++)
            mode->covariance[i][j] *= scales[i] * scales[j];
}

cm_modes cm_modes_of_code(const cm_lattice *lattice, cm_node *nodes, size_t count, double reach)
{
    cm_modes found = {0};
    while (count > 0 && found.count < COGMAP_MAX_HYPOTHESES) {
        const cm_node *peak = nodes;
        for (size_t n = 1; n < count; n++)
            peak = nodes[n].weight > peak->weight ? &nodes[n] : peak;
        if (peak->weight <= FAINTEST_MODE * cm_modes_total(&found) / CM_CORNERS)
            break;
        size_t far;
        const cm_mode rough =
            gather(lattice, nodes, count, cm_node_pose(lattice, peak), reach, &far);
        cm_mode *mode = &found.modes[found.count++];
        *mode = gather(lattice, nodes, count, rough.mean, reach, &far);
        remove_bump_width(lattice, mode);
        count = far;
    }
    cm_modes_sort(&found);
    return found;
}

void cm_mode_widen(cm_mode *mode, double position_deviation, double yaw_deviation)
{
    for (size_t axis = 0; axis < 2; axis++)
        mode->covariance[axis][axis] += position_deviation * position_deviation;
    mode->covariance[CM_YAW][CM_YAW] += yaw_deviation * yaw_deviation;
}

double cm_mode_precision(const cm_mode *mode, double precision[3][3])
{
    const double(*c)[3] = mode->covariance;
    for (size_t i = 0; i < 3; i++)
        for (size_t j = 0; j < 3; j++)
            precision[j][i] = c[(i + 1) % 3][(j + 1) % 3] * c[(i + 2) % 3][(j + 2) % 3] -
                              c[(i + 1) % 3][(j + 2) % 3] * c[(i + 2) % 3][(j + 1) % 3];
    const double determinant =
        c[0][0] * precision[0][0] + c[0][1] * precision[1][0] + c[0][2] * precision[2][0];
    for (size_t i = 0; i < 3; i++)
        for (size_t j = 0; j < 3; j++)
            precision[i][j] /= determinant;
    return determinant;
}

double cm_mode_distance(const cm_lattice *lattice, const cm_mode *a, const cm_mode *b)
{
    cm_mode sum;
    double offset[3], precision[3][3];
    for (size_t i = 0; i < 3; i++)
        for (size_t j = 0; j < 3; j++)
            sum.covariance[i][j] = a->covariance[i][j] + b->covariance[i][j];
    cm_pose_offset(lattice, a->mean, b->mean, offset);
    return cm_mode_precision(&sum, precision) > 0
               ? fabs(cm_quadratic_form((const double *)precision, offset))
               : INFINITY;
}

void cm_mode_add_scatter(const cm_lattice *lattice, const cm_mode *mode, cm_pose about,
                         double sum[3][3])
{
    double offset[3];
    cm_pose_offset(lattice, about, mode->mean, offset);
    for (size_t i = 0; i < 3; i++)
        for (size_t j = 0; j < 3; j++)
            sum[i][j] += mode->probability * (mode->covariance[i][j] + offset[i] * offset[j]);
}

void cm_mode_absorb(const cm_lattice *lattice, cm_mode *mode, const cm_mode *other)
{
    cm_mode both = {.probability = mode->probability + other->probability};
    double offset[3];
    cm_pose_offset(lattice, mode->mean, other->mean, offset);
    both.mean = cm_pose_displace(mode->mean, offset, other->probability / both.probability);
    cm_mode_add_scatter(lattice, mode, both.mean, both.covariance);
    cm_mode_add_scatter(lattice, other, both.mean, both.covariance);
    for (size_t i = 0; i < 3; i++)
        for (size_t j = 0; j < 3; j++)
            both.covariance[i][j] /= both.probability;
    *mode = both;
}
