// Gauss-Newton on the difference of two pyramids, coarse to fine. The later frame is cut into cells
// of 4 x 4 pixels, one to a vector's lane. Each has its own inverse depth beyond the
// ground's, which is eliminated by the Schur complement.
#include "data/image_motion.h"

#include "core/elimination.h"
#include "tensor/simd.h"

#define CONTRAST ((float)(CM_PYRAMID_CONTRAST * CM_PYRAMID_CONTRAST))
#define QUIET_VARIANCE (0.01F * CONTRAST) // of a pixel's difference, in a cell that matches
#define PLAIN_VARIANCE (0.3F * CONTRAST)  // a cell with less has little say in the fit
#define LEAST_TRUST 0.3F                  // in a cell that does not correlate
#define USUAL_STEP 0.3
#define SETTLED 3e-3
#define FARTHEST_ZOOM 4.F

// The prior on inverse depth. Above the ground it is positive, since relief that is turned inside
// out explains a sideways step to the other side nearly as well.
#define USUAL_INVERSE_DEPTH 0.1F
#define WALL_INVERSE_DEPTH 0.5F
#define OPEN_GROUND 0.25F // below the horizon by more, a cell most likely shows the ground
#define GROUND_DEVIATION 0.03F
#define OBSTACLE_DEVIATION 0.3F
#define TAIL 1.5F

enum {
    AHEAD,
    LEFT,
    TURN,
    PITCH, // as the shift that it gives the picture
    ROLL,
    PARAMETERS
};

enum {
    CELL = 4,
    COARSEST = CM_PYRAMID_SIDE / 4,
    MOST_GROUPS = CM_PYRAMID_SIDE * CM_PYRAMID_SIDE / (CELL * CELL * CM_LANES),
    MOST_STARTS = 5
};

typedef struct {
    cm_vec value, along_u, along_v;
} sample;

typedef struct {
    int side, groups;
    float focal_length, horizon;
    float pixel_weight; // well below 1, as neighbours' differences are far from independent
    double deviations[PARAMETERS]; // of the prior
    const int32_t *before;
    struct {
        cm_vec u, v; // each cell's centre
        sample pixels[CELL * CELL];
    } after[MOST_GROUPS];
} level;

typedef struct {
    cm_vec inverse_depth[MOST_GROUPS];
    double motion[PARAMETERS];
    double fit, shift;
} estimate;

/** The sums of Lucas and Kanade's method over each cell. */
typedef struct {
    cm_vec uu, uv, vv, ur, vr, rr, energy, count;
} cell_sums;

typedef struct {
    cm_vec u, v;
    cm_vec zoom; // the distance after, over that before
} projection;

typedef struct {
    float ahead, left, cosine, sine, pitch, roll;
} warp;

CM_INLINE cm_vec byte_of(cm_uvec words, int index)
{
    return __builtin_convertvector((cm_ivec)(words << (24 - 8 * index)) >> 24, cm_vec);
}

/** Where each pixel of a cell falls in a level. */
typedef struct {
    cm_vec across[CELL * CELL], down[CELL * CELL];
    cm_ivec inside[CELL * CELL];
    int32_t words[CELL * CELL * CM_LANES]; // a block's index, and once fetched the block
} footprint;

CM_INLINE void locate(footprint *self, int pixel, int side, cm_vec u, cm_vec v)
{
    const float half = (float)side / 2;
    const cm_vec wanted_x = u * half + (half - 0.5F), wanted_y = v * half + (half - 0.5F);
    const cm_vec last = cm_splat((float)side - 1.001F);
    const cm_vec x = cm_min(cm_max(wanted_x, cm_splat(0)), last);
    const cm_vec y = cm_min(cm_max(wanted_y, cm_splat(0)), last);
    const cm_ivec column = __builtin_convertvector(x, cm_ivec);
    const cm_ivec row = __builtin_convertvector(y, cm_ivec), index = row * side + column;
    self->inside[pixel] = (x == wanted_x) & (y == wanted_y);
    self->across[pixel] = x - __builtin_convertvector(column, cm_vec);
    self->down[pixel] = y - __builtin_convertvector(row, cm_vec);
    memcpy(self->words + pixel * CM_LANES, &index, sizeof index);
}

// Plain loads, all together, are faster than gather instructions amid the arithmetic.
CM_INLINE void fetch(footprint *self, const int32_t *blocks)
{
    CM_UNROLL
    for (size_t i = 0; i < CM_COUNT(self->words); i++)
        self->words[i] = blocks[self->words[i]];
}

// Bilinear, in bytes, with slopes for each pixel.
CM_INLINE sample interpolate(const footprint *self, int pixel)
{
    cm_uvec words;
    memcpy(&words, self->words + pixel * CM_LANES, sizeof words);
    const cm_vec across = self->across[pixel], down = self->down[pixel];
    const cm_vec upper_slope = byte_of(words, 1) - byte_of(words, 0);
    const cm_vec lower_slope = byte_of(words, 3) - byte_of(words, 2);
    const cm_vec upper = byte_of(words, 0) + across * upper_slope;
    const cm_vec lower = byte_of(words, 2) + across * lower_slope;
    return (sample){upper + down * (lower - upper),
                    upper_slope + down * (lower_slope - upper_slope), lower - upper};
}

// Samples lie between pixels, where their slopes are centred.
CM_INLINE float offset_in_cell(const level *at, int index)
{
    return ((float)index - 1.5F) * 2 / (float)at->side;
}

static void prepare_level(const cm_pyramid *before, const cm_pyramid *after, int side, level *at)
{
    const int first = (CM_PYRAMID_SIDE * CM_PYRAMID_SIDE - side * side) * 4 / 3;
    const int cells = side / CELL;
    const float corner = 1 / (float)side - 1;
    at->side = side;
    at->pixel_weight = side == COARSEST ? 0.05F : 0.25F;
    at->groups = cells * cells / CM_LANES;
    at->before = before->blocks + first;
    for (int group = 0; group < at->groups; group++) {
        const cm_ivec cell = cm_lane_numbers() + group * CM_LANES;
        const cm_vec column = __builtin_convertvector(cell & (cells - 1), cm_vec);
        const cm_vec row = __builtin_convertvector(cell >> __builtin_ctz((unsigned)cells), cm_vec);
        const cm_vec u = at->after[group].u = (2 * column + 1) / (float)cells + corner;
        const cm_vec v = at->after[group].v = (2 * row + 1) / (float)cells + corner;
        footprint own;
        for (int i = 0; i < CELL * CELL; i++)
            locate(&own, i, side, u + offset_in_cell(at, i % CELL),
                   v + offset_in_cell(at, i / CELL));
        fetch(&own, after->blocks + first);
        for (int i = 0; i < CELL * CELL; i++) {
            sample is = interpolate(&own, i);
            is.along_u = cm_select(own.inside[i], is.along_u, cm_splat(0));
            is.along_v = cm_select(own.inside[i], is.along_v, cm_splat(0));
            at->after[group].pixels[i] = is;
        }
    }
}

CM_INLINE cm_vec ground_inverse_depth(const level *at, cm_vec v)
{
    return cm_max(v - at->horizon, cm_splat(0));
}

// Where the frame before saw a point of the frame after.
CM_INLINE projection project(const level *at, const warp *by, cm_vec u, cm_vec v,
                             cm_vec inverse_depth)
{
    const cm_vec right = u * (1 / at->focal_length);
    const cm_vec ahead = inverse_depth * by->ahead + by->cosine + right * by->sine;
    const cm_vec left = inverse_depth * by->left + by->sine - right * by->cosine;
    const cm_vec zoom = 1 / cm_max(ahead, cm_splat(1 / FARTHEST_ZOOM));
    return (projection){-at->focal_length * left * zoom - by->roll * v,
                        (v - at->horizon) * zoom + (at->horizon + by->pitch) + by->roll * u, zoom};
}

CM_INLINE cell_sums compare_cells(const level *at, const warp *by, int group, cm_vec inverse_depth)
{
    footprint before;
    CM_UNROLL
    for (int i = 0; i < CELL * CELL; i++) {
        const cm_vec u = at->after[group].u + offset_in_cell(at, i % CELL);
        const cm_vec v = at->after[group].v + offset_in_cell(at, i / CELL);
        const projection to = project(at, by, u, v, ground_inverse_depth(at, v) + inverse_depth);
        locate(&before, i, at->side, to.u, to.v);
    }
    fetch(&before, at->before);
    cell_sums sums = {0};
    for (int i = 0; i < CELL * CELL; i++) {
        const sample *is = &at->after[group].pixels[i];
        const cm_vec was = interpolate(&before, i).value;
        const cm_vec seen = cm_select(before.inside[i], cm_splat(1), cm_splat(0));
        const cm_vec r = (is->value - was) * seen;
        const cm_vec gu = is->along_u * seen, gv = is->along_v * seen;
        sums.uu += gu * gu, sums.uv += gu * gv, sums.vv += gv * gv;
        sums.ur += gu * r, sums.vr += gv * r, sums.rr += r * r;
        sums.energy += is->value * was * seen;
        sums.count += seen;
    }
    sums.energy = sums.rr + 2 * sums.energy;
    return sums;
}

static warp warp_of(const double motion[PARAMETERS])
{
    return (warp){(float)motion[AHEAD],      (float)motion[LEFT],  cosf((float)motion[TURN]),
                  sinf((float)motion[TURN]), (float)motion[PITCH], (float)motion[ROLL]};
}

// Each cell has one vote, so that what is plain counts for as little as what is out of view.
CM_INLINE cm_vec agreement(const cell_sums *sums)
{
    return (sums->energy - sums->rr) / (sums->energy + PLAIN_VARIANCE * sums->count + 1) *
           sums->count;
}

static double fit_of(const level *at, cm_vec agreements, cm_vec counts)
{
    return cm_sum(agreements) / sqrtf((cm_sum(counts) + 1) * (float)(at->side * at->side));
}

static double measure_fit(const level *at, const double motion[PARAMETERS])
{
    const warp by = warp_of(motion);
    cm_vec agreements = {0}, counts = {0};
    for (int group = 0; group < at->groups; group++) {
        const cell_sums sums = compare_cells(at, &by, group, cm_splat(0));
        agreements += agreement(&sums), counts += sums.count;
    }
    return fit_of(at, agreements, counts);
}

/** Normal equations, with the gradient as the last column; and how inverse depth follows the
 * motion. */
typedef struct {
    cm_vec normal[PARAMETERS][PARAMETERS + 1];
    cm_vec inverse_depth[MOST_GROUPS][PARAMETERS + 1];
    cm_vec agreements, counts, shifts;
} equations;

static void add_cells(const level *at, const warp *by, int group, cm_vec extra, equations *system)
{
    const cell_sums sums = compare_cells(at, by, group, extra);
    const cm_vec u = at->after[group].u, v = at->after[group].v;
    const cm_vec ground = ground_inverse_depth(at, v), inverse_depth = ground + extra;
    const projection to = project(at, by, u, v, inverse_depth);
    system->agreements += agreement(&sums), system->counts += sums.count;
    system->shifts += cm_sqrt((to.u - u) * (to.u - u) + (to.v - v) * (to.v - v));

    // How the cell moves, in pixels of the frame after, with each parameter and lastly its
    // inverse depth.
    const float half = (float)at->side / 2, f = at->focal_length * half;
    const cm_vec au = -to.u * half, av = (at->horizon - v) * to.zoom * half, scale = half / to.zoom;
    const cm_vec right = u / at->focal_length, turn_ahead = right * by->cosine - by->sine;
    const cm_vec du[] = {au * inverse_depth,
                         -f * inverse_depth,
                         au * turn_ahead - f * (by->cosine + right * by->sine),
                         cm_splat(0),
                         -v * scale,
                         au * by->ahead - f * by->left};
    const cm_vec dv[] = {av * inverse_depth, cm_splat(0),   av * turn_ahead, scale,
                         u * scale,          av * by->ahead};

    // Student's weights: a cell that matches badly is hidden or misplaced, and one whose inverse
    // depth has left the ground's is an obstacle.
    const cm_vec trust = cm_max(1 - sums.rr / (sums.energy + 1), cm_splat(LEAST_TRUST));
    const cm_vec weight =
        at->pixel_weight * trust / (sums.rr / (sums.count + 1e-3F) + QUIET_VARIANCE);
    const cm_vec deviation =
        cm_select(ground > OPEN_GROUND, cm_splat(GROUND_DEVIATION), cm_splat(OBSTACLE_DEVIATION));
    const cm_vec stiffness = 1 / (deviation * deviation + TAIL * extra * extra);
    cm_vec mu[PARAMETERS + 1], mv[PARAMETERS + 1], coupling[PARAMETERS + 1];
    CM_UNROLL
    for (int k = 0; k < PARAMETERS; k++) {
        mu[k] = weight * (sums.uu * du[k] + sums.uv * dv[k]);
        mv[k] = weight * (sums.uv * du[k] + sums.vv * dv[k]);
    }
    mu[PARAMETERS] = weight * sums.ur, mv[PARAMETERS] = weight * sums.vr;
    const cm_vec nu = du[PARAMETERS], nv = dv[PARAMETERS];
    const cm_vec pivot =
        1 / (stiffness + weight * (sums.uu * nu * nu + 2 * sums.uv * nu * nv + sums.vv * nv * nv));
    CM_UNROLL
    for (int k = 0; k <= PARAMETERS; k++)
        coupling[k] = mu[k] * nu + mv[k] * nv;
    coupling[PARAMETERS] -= stiffness * (extra - cm_max(USUAL_INVERSE_DEPTH - ground, cm_splat(0)));
    CM_UNROLL
    for (int k = 0; k <= PARAMETERS; k++) {
        system->inverse_depth[group][k] = coupling[k] * pivot;
        CM_UNROLL
        for (int j = 0; j <= CM_MIN(k, PARAMETERS - 1); j++)
            system->normal[j][k] +=
                du[j] * mu[k] + dv[j] * mv[k] - coupling[j] * system->inverse_depth[group][k];
    }
}

// Returns how much the step changed.
static double improve(const level *at, estimate *guess)
{
    const warp by = warp_of(guess->motion);
    equations system;
    memset(system.normal, 0, sizeof system.normal);
    system.agreements = system.counts = system.shifts = cm_splat(0);
    for (int group = 0; group < at->groups; group++)
        add_cells(at, &by, group, guess->inverse_depth[group], &system);
    guess->fit = fit_of(at, system.agreements, system.counts);
    guess->shift = cm_sum(system.shifts) / (float)(at->groups * CM_LANES);

    double covariance[PARAMETERS][PARAMETERS], gradient[PARAMETERS], change[PARAMETERS] = {0};
    for (int j = 0; j < PARAMETERS; j++) {
        const double stiffness = 1 / (at->deviations[j] * at->deviations[j]);
        for (int k = j; k < PARAMETERS; k++)
            covariance[j][k] = covariance[k][j] = cm_sum(system.normal[j][k]);
        covariance[j][j] += stiffness;
        gradient[j] = cm_sum(system.normal[j][PARAMETERS]) - stiffness * guess->motion[j];
    }
    cm_invert_small(PARAMETERS, covariance);
    for (int j = 0; j < PARAMETERS; j++) {
        for (int k = 0; k < PARAMETERS; k++)
            change[j] += covariance[j][k] * gradient[k];
        guess->motion[j] += change[j];
    }
    for (int group = 0; group < at->groups; group++) {
        cm_vec step = system.inverse_depth[group][PARAMETERS];
        for (int k = 0; k < PARAMETERS; k++)
            step -= system.inverse_depth[group][k] * (float)change[k];
        guess->inverse_depth[group] =
            cm_min(cm_max(guess->inverse_depth[group] + step, cm_splat(-0.05F)), cm_splat(3));
    }
    return fabs(change[AHEAD]) + fabs(change[LEFT]) + fabs(change[TURN]);
}

static void descend(const level *at, int iterations, estimate *guess)
{
    for (int i = 0; i < iterations; i++)
        if (improve(at, guess) < SETTLED)
            return;
}

// Each cell's inverse depth passes to the four that it becomes.
static void split_cells(int cells, estimate *guess)
{
    float coarse[MOST_GROUPS * CM_LANES / 4];
    memcpy(coarse, guess->inverse_depth, (size_t)(cells * cells / 4) * sizeof *coarse);
    for (int y = 0; y < cells; y++)
        for (int x = 0; x < cells; x++)
            guess->inverse_depth[(y * cells + x) / CM_LANES][(y * cells + x) % CM_LANES] =
                coarse[y / 2 * (cells / 2) + x / 2];
}

// A pixel at a time, to half the picture's width each way.
static double search_turns(const level *at, cm_step step)
{
    double best = 0, best_fit = -INFINITY;
    for (int pixels = -at->side / 2; pixels <= at->side / 2; pixels++) {
        const double turn = 2 * pixels / (at->focal_length * (double)at->side);
        const double fit = measure_fit(at, (double[PARAMETERS]){step.ahead, step.left, turn});
        if (fit > best_fit)
            best = turn, best_fit = fit;
    }
    return best;
}

static estimate start_at(const level *at, cm_step step, float inverse_depth, int iterations)
{
    estimate start = {.motion = {step.ahead, step.left, step.turn}};
    for (int group = 0; group < at->groups; group++)
        start.inverse_depth[group] =
            cm_max(inverse_depth - ground_inverse_depth(at, at->after[group].v), cm_splat(0));
    descend(at, iterations, &start);
    return start;
}

static int choose_starts(const level *at, cm_step guess, estimate starts[MOST_STARTS])
{
    if (cm_step_is_known(guess)) {
        const cm_step turned = {guess.ahead, guess.left, search_turns(at, guess)};
        const cm_step straight = {USUAL_STEP, 0, search_turns(at, (cm_step){USUAL_STEP, 0, 0})};
        starts[0] = start_at(at, guess, 2 * USUAL_INVERSE_DEPTH, 0);
        starts[1] = start_at(at, turned, 2 * USUAL_INVERSE_DEPTH, 3);
        starts[2] = start_at(at, guess, WALL_INVERSE_DEPTH, 3);
        starts[3] = start_at(at, straight, 2 * USUAL_INVERSE_DEPTH, 3);
        return 4;
    }
    static const double around[MOST_STARTS][2] = {
        {0, 0}, {0.5, 0}, {-0.5, 0}, {0, 0.35}, {0, -0.35}};
    const double turn = search_turns(at, (cm_step){0});
    for (int i = 0; i < MOST_STARTS; i++)
        starts[i] =
            start_at(at, (cm_step){around[i][0], around[i][1], turn}, 2 * USUAL_INVERSE_DEPTH, 3);
    return MOST_STARTS;
}

cm_image_motion cm_kernel(cm_align_frames)(const cm_camera_model *camera, const cm_pyramid *before,
                                           const cm_pyramid *after, cm_step guess)
{
    level at;
    at.focal_length = (float)camera->focal_length, at.horizon = (float)camera->horizon;
    const double sideways =
        camera->sideways > 0 && cm_step_is_known(guess) ? camera->sideways : 0.5;
    memcpy(at.deviations, (double[]){1, sideways, 1, 0.03, 0.01}, sizeof at.deviations);
    estimate starts[MOST_STARTS], *best = starts;
    prepare_level(before, after, COARSEST, &at);
    const int count = choose_starts(&at, guess, starts);

    prepare_level(before, after, 2 * COARSEST, &at);
    for (estimate *start = starts; start < starts + count; start++) {
        split_cells(at.side / CELL, start);
        descend(&at, 4, start);
        best = start->fit > best->fit ? start : best;
    }
    descend(&at, 2, best);

    prepare_level(before, after, CM_PYRAMID_SIDE, &at);
    split_cells(at.side / CELL, best);
    descend(&at, 10, best);
    return (cm_image_motion){cm_step_from(best->motion), best->fit, best->shift};
}
