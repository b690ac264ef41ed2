// The camera is level, so the rays of one image column share a line on the ground. That line is
// walked once, cell by cell, and each box on it is tested against a vector of rows at a time.
// A pixel is the mean of 2 x 2 samples. Depth is measured along the camera's axis.
#include "env/scene.h"
#include "tensor/simd.h"

enum {
    BAND_ROWS = 256, // of samples: what is drawn at a time, so that the stack holds it
    BAND_VECTORS = BAND_ROWS / CM_LANES,
    GROUND = -2, // in place of a face, whose code is 4 x its tile + the axis that it faces along
    SKY = -1,
    SHORTEST_LEAP = 2, // cells of open ground that are worth leaping over
};

#define VIEW_DISTANCE 400.0F
#define HALF_HAZE_DISTANCE 130.0F
#define SKY_DEPTH 1e5F

typedef struct {
    const cm_scene *scene;
    int cell[2];     // the camera's, on the grid or off it
    float within[2]; // its place in that cell
    float eye;
    float pitch; // between samples, at a depth of 1

    int rows, vectors;
    float top_slope, vectors_per_slope;
    cm_vec slope[BAND_VECTORS], inverse_slope[BAND_VECTORS];
    cm_vec open_depth[BAND_VECTORS]; // with no box in the way
} view;

typedef struct {
    float direction[2], inverse[2];
    cm_vec depth[BAND_VECTORS];
    cm_ivec face[BAND_VECTORS];
} column;

typedef struct {
    float low, high;
} slopes;

typedef struct {
    int offset[2];     // of a cell from the camera's
    float crossing[2]; // the depths at which the rays cross its far edges
} cursor;

CM_INLINE cm_ivec to_integers(cm_vec value)
{
    return __builtin_convertvector(value, cm_ivec);
}

CM_INLINE cm_vec to_floats(cm_ivec value)
{
    return __builtin_convertvector(value, cm_vec);
}

CM_INLINE cm_vec round_down(cm_vec value)
{
#if CM_LANES > 4
    return CM_INTRINSIC(floor)(value);
#else
    const cm_vec truncated = to_floats(to_integers(value));
    return cm_select(truncated > value, truncated - 1, truncated);
#endif
}

CM_INLINE cm_ivec choose(cm_ivec mask, cm_ivec yes, cm_ivec no)
{
    return (mask & yes) | (~mask & no);
}

CM_INLINE cm_ivec repeated(int32_t value)
{
    return value + (cm_ivec){0};
}

CM_INLINE cm_ivec gather(const uint32_t *table, cm_ivec indices)
{
    CM_UNROLL
    for (int lane = 0; lane < CM_LANES; lane++)
        indices[lane] = (int32_t)table[indices[lane]];
    return indices;
}

static void start_band(view *self, size_t first_row, size_t all_rows)
{
    self->rows = (int)CM_MIN(all_rows - first_row, BAND_ROWS);
    self->vectors = (int)cm_divide_up(self->rows, CM_LANES);
    const float above_horizon = 0.5F * (float)(all_rows - 1) - (float)first_row;
    self->vectors_per_slope = 1 / (self->pitch * CM_LANES);
    self->top_slope = above_horizon * self->pitch;
    for (int i = 0; i < self->vectors; i++) {
        const cm_vec slope =
            (above_horizon - to_floats(cm_lane_numbers() + i * CM_LANES)) * self->pitch;
        self->slope[i] = slope;
        self->inverse_slope[i] = 1 / slope;
        self->open_depth[i] = cm_select(slope < 0, -self->eye / slope, cm_splat(SKY_DEPTH));
    }
}

// Draw a box in the cell that is `offset` from the camera's, if it shows among the `open` slopes.
// Then narrow `left_open` if the box covers either end of it.
CM_INLINE void draw_box(const view *self, column *rays, const cm_box *box, const int *offset,
                        slopes open, slopes *left_open)
{
    float entries[2], exits[2];
    for (int axis = 0; axis < 2; axis++) {
        const float low = (float)offset[axis] + box->bounds.low[axis] - self->within[axis];
        const float high = (float)offset[axis] + box->bounds.high[axis] - self->within[axis];
        entries[axis] = CM_MIN(low * rays->inverse[axis], high * rays->inverse[axis]);
        exits[axis] = CM_MAX(low * rays->inverse[axis], high * rays->inverse[axis]);
    }
    const float entry = CM_MAX(entries[0], entries[1]), exit = CM_MIN(exits[0], exits[1]);
    const float below = box->bounds.low[2] - self->eye, above = box->bounds.high[2] - self->eye;
    const bool holds_camera = entry < 0 && below < 0 && above > 0;
    if (entry > exit || exit <= 0 || holds_camera)
        return;

    const float nearness = 1 / CM_MAX(entry, 1e-6F), farness = 1 / CM_MAX(exit, 1e-6F);
    const slopes covered = {CM_MIN(below * nearness, below * farness),
                            CM_MAX(above * nearness, above * farness)};
    if (covered.high < open.low || covered.low > open.high)
        return;
    if (covered.low <= left_open->low || box->bounds.low[2] <= 0)
        left_open->low = CM_MAX(left_open->low, covered.high);
    if (covered.high >= left_open->high)
        left_open->high = CM_MIN(left_open->high, covered.low);

    const int axis = entries[1] > entries[0];
    const cm_ivec side = repeated(4 * box->tiles[2 * axis + (rays->direction[axis] < 0)] + axis);
    const cm_ivec cap = repeated(4 * box->tiles[above < 0 ? 5 : 4] + 2);
    const int first =
        (int)((self->top_slope - CM_MIN(covered.high, open.high)) * self->vectors_per_slope);
    const int last =
        (int)((self->top_slope - CM_MAX(covered.low, open.low)) * self->vectors_per_slope);
    for (int i = first; i <= last && i < self->vectors; i++) {
        const cm_vec to_floor = below * self->inverse_slope[i];
        const cm_vec to_top = above * self->inverse_slope[i];
        const cm_vec depth = cm_max(cm_min(to_floor, to_top), cm_splat(entry));
        const cm_ivec hit = (depth <= cm_min(cm_max(to_floor, to_top), cm_splat(exit))) &
                            (depth < rays->depth[i]) & (depth >= 0);
        rays->depth[i] = cm_select(hit, depth, rays->depth[i]);
        rays->face[i] = choose(hit, choose(depth > entry, cap, side), rays->face[i]);
    }
}

// The depths between which a ray is over the grid, along one axis.
static void clip_to_grid(const view *self, const column *rays, int axis, float *near, float *far)
{
    const cm_world *world = self->scene->world;
    if (world->wraps[axis])
        return;
    const float start = (float)self->cell[axis] + self->within[axis];
    const float inset = 0.01F; // so that rounding cannot land in a cell beyond the grid
    const float low = (inset - start) * rays->inverse[axis];
    const float high = ((float)world->size[axis] - inset - start) * rays->inverse[axis];
    *near = CM_MAX(*near, CM_MIN(low, high));
    *far = CM_MIN(*far, CM_MAX(low, high));
}

CM_INLINE cursor cursor_at(const view *self, const column *rays, float depth)
{
    cursor at;
    for (int axis = 0; axis < 2; axis++) {
        const float cell = floorf(self->within[axis] + depth * rays->direction[axis]);
        const float edge = rays->direction[axis] < 0 ? cell : cell + 1;
        at.offset[axis] = (int)cell;
        at.crossing[axis] = (edge - self->within[axis]) * rays->inverse[axis];
    }
    return at;
}

// Without a branch, as none could be predicted.
CM_INLINE void enter_next_cell(cursor *at, const column *rays)
{
    const int along_y = at->crossing[1] < at->crossing[0];
    for (int axis = 0; axis < 2; axis++) {
        const int moves = along_y == axis;
        at->offset[axis] += (rays->direction[axis] < 0 ? -1 : 1) * moves;
        at->crossing[axis] += fabsf(rays->inverse[axis]) * (float)moves;
    }
}

static void find_faces(const view *self, column *rays)
{
    const cm_scene *scene = self->scene;
    const cm_world *world = scene->world;
    for (int i = 0; i < self->vectors; i++) {
        rays->depth[i] = self->open_depth[i];
        rays->face[i] = choose(self->slope[i] < 0, repeated(GROUND), repeated(SKY));
    }

    float near = 0, far = VIEW_DISTANCE;
    for (int axis = 0; axis < 2; axis++)
        clip_to_grid(self, rays, axis, &near, &far);
    if (near >= far)
        return;
    const float depth_per_cell = CM_MIN(fabsf(rays->inverse[0]), fabsf(rays->inverse[1]));
    slopes open = {self->top_slope - ((float)self->rows - 0.5F) * self->pitch,
                   self->top_slope + 0.5F * self->pitch};
    cursor at = cursor_at(self, rays, near);
    for (float depth = near; depth < far;) {
        const int x = cm_fold_index(self->cell[0] + at.offset[0], world->size[0], world->wraps[0]);
        const int y = cm_fold_index(self->cell[1] + at.offset[1], world->size[1], world->wraps[1]);
        const int cell = y * world->size[0] + x, clearance = scene->clearances[cell];
        depth = CM_MIN(at.crossing[0], at.crossing[1]);
        if (clearance > SHORTEST_LEAP) {
            depth += ((float)clearance - 1.05F) * depth_per_cell;
            at = cursor_at(self, rays, depth);
            continue;
        }
        if (clearance == 0) {
            slopes left_open = open;
            for (uint32_t i = scene->first_box[cell]; i < scene->first_box[cell + 1]; i++)
                draw_box(self, rays, &scene->boxes[i], at.offset, open, &left_open);
            open = left_open;
            if (open.low > open.high)
                return;
            if (open.low > 0) // from there on, the rays that are left pass over every block
                far = CM_MIN(far, ((float)world->height - self->eye) / open.low);
        }
        enter_next_cell(&at, rays);
    }
}

// As cm_fold_index, for offsets from the camera's cell.
CM_INLINE cm_vec fold_cells(const view *self, int axis, cm_vec offset)
{
    const cm_world *world = self->scene->world;
    const float size = (float)world->size[axis];
    cm_vec cell = offset + (float)self->cell[axis];
    if (world->wraps[axis])
        cell -= size * round_down((cell + 0.5F) * (1 / size));
    return cm_min(cm_max(cell, cm_splat(0)), cm_splat(size - 1));
}

// The texel that each ray of a vector meets, in the tile whose texels are about a sample's size.
CM_INLINE cm_ivec find_texels(const view *self, const column *rays, int i, cm_vec sharpness)
{
    const cm_scene *scene = self->scene;
    const cm_vec depth = rays->depth[i];
    const cm_ivec face = rays->face[i], across_x = (face & 3) == 0, level = (face & 3) == 2;
    const cm_vec x = self->within[0] + depth * rays->direction[0];
    const cm_vec y = self->within[1] + depth * rays->direction[1];
    const cm_vec u = cm_select(across_x, y, x);
    const cm_vec v = cm_select(level, y, self->eye + depth * self->slope[i]);
    const cm_vec whole_u = round_down(u), whole_v = round_down(v);
    const cm_vec ground =
        fold_cells(self, 1, whole_v) * (float)scene->world->size[0] + fold_cells(self, 0, whole_u);
    const cm_ivec tile = choose(face < 0, to_integers(ground), face >> 2);

    // A surface seen at a slant is stretched one way only; take the mean of the two ways.
    const cm_vec slant = cm_select(level, cm_max(self->slope[i], -self->slope[i]),
                                   cm_select(across_x, cm_splat(fabsf(rays->direction[0])),
                                             cm_splat(fabsf(rays->direction[1]))));
    const cm_vec fitting = sharpness * cm_sqrt(slant) / depth;
    const cm_vec limited = cm_min(cm_max(fitting, cm_splat(1)), cm_splat(CM_TILE_SIDE));
    const cm_vec side = (cm_vec)((cm_ivec)limited & 0x7f800000); // down to a power of two
    const cm_ivec area = to_integers(side * side), last = to_integers(side) - 1;
    const cm_ivec texel_u = to_integers((u - whole_u) * side) & last;
    const cm_ivec texel_v = to_integers((v - whole_v) * side) & last;
    const cm_ivec smaller_levels = (area - 1) & 0x55; // (area - 1) / 3
    return smaller_levels * scene->tile_count + tile * area + texel_v * (last + 1) + texel_u;
}

// Add each sample's colour to `sums`, in 10 bits a channel. `phase` is 0 or 1.
static void shade(const view *self, const column *rays, int phase, cm_ivec *sums)
{
    const cm_scene *scene = self->scene;
    const float length =
        sqrtf(rays->direction[0] * rays->direction[0] + rays->direction[1] * rays->direction[1]);
    const float turn = atan2f(rays->direction[1], rays->direction[0]) / (2 * (float)CM_PI) + 1;
    const int32_t sky =
        (int32_t)cm_scene_sky(scene) + (int)(turn * CM_SKY_COLUMNS) % CM_SKY_COLUMNS * CM_SKY_ROWS;
    const float sky_rows_per_slope = (CM_SKY_ROWS - 1) / (CM_SKY_TOP * length);

    // A pixel's four samples change level at four different distances, which blends the levels.
    const cm_vec stagger = cm_select((cm_lane_numbers() & 1) == 0, cm_splat(1), cm_splat(1.414F));
    const cm_vec sharpness = stagger * ((phase ? 0.84F : 0.707F) / self->pitch);

    cm_ivec texels[BAND_VECTORS];
    for (int i = 0; i < self->vectors; i++) {
        const cm_vec sky_row =
            cm_min(self->slope[i] * sky_rows_per_slope + 0.5F, cm_splat(CM_SKY_ROWS - 1));
        texels[i] = choose(rays->face[i] == SKY, sky + to_integers(sky_row),
                           find_texels(self, rays, i, sharpness));
    }
    for (int i = 0; i < self->vectors; i++) {
        const cm_ivec colour = gather(scene->texels, texels[i]);
        const cm_vec distance = rays->depth[i] * (length / HALF_HAZE_DISTANCE);
        const cm_vec haze = cm_select(rays->face[i] == SKY, cm_splat(0),
                                      distance * distance / (distance * distance + 1));
        CM_UNROLL
        for (int channel = 0; channel < 3; channel++) {
            const cm_vec clear = to_floats(colour >> 8 * channel & 255);
            const cm_vec hazy = clear + (scene->world->horizon[channel] - clear) * haze;
            sums[i] += to_integers(hazy + 0.5F) << 10 * channel;
        }
    }
}

static void store_column(const cm_ivec *sums, int rows, size_t stride, uint8_t *pixel)
{
    int32_t samples[BAND_ROWS];
    memcpy(samples, sums, (size_t)rows * sizeof *samples);
    for (int row = 0; row + 1 < rows; row += 2, pixel += stride) {
        const int32_t sum = samples[row] + samples[row + 1] + (2 | 2 << 10 | 2 << 20);
        pixel[0] = (uint8_t)(sum >> 2);
        pixel[1] = (uint8_t)(sum >> 12);
        pixel[2] = (uint8_t)(sum >> 22);
    }
}

void cm_kernel(cm_ray_cast)(const cm_scene *scene, cm_pose pose, size_t height, size_t width,
                            uint8_t *pixels)
{
    const cm_world *world = scene->world;
    view self = {.scene = scene, .eye = (float)world->eye_height};
    self.pitch = (float)(tan(world->field_of_view * CM_PI / 360) / (double)height);
    for (int axis = 0; axis < 2; axis++) {
        const double position = axis ? pose.y : pose.x, whole = floor(position);
        const int cell = (int)whole - world->origin[axis];
        self.cell[axis] = world->wraps[axis] ? cm_fold_index(cell, world->size[axis], true) : cell;
        self.within[axis] = (float)(position - whole);
    }
    const float forward[2] = {(float)cos(pose.yaw), (float)sin(pose.yaw)};
    const float right[2] = {forward[1], -forward[0]};

    for (size_t first_row = 0; first_row < 2 * height; first_row += BAND_ROWS) {
        start_band(&self, first_row, 2 * height);
        for (size_t x = 0; x < width; x++) {
            cm_ivec sums[BAND_VECTORS];
            memset(sums, 0, (size_t)self.vectors * sizeof *sums);
            for (int phase = 0; phase < 2; phase++) {
                const float aside = ((float)(2 * x + phase) + 0.5F - (float)width) * self.pitch;
                column rays;
                for (int axis = 0; axis < 2; axis++) {
                    const float direction = forward[axis] + aside * right[axis];
                    rays.direction[axis] = fabsf(direction) < 1e-9F ? 1e-9F : direction;
                    rays.inverse[axis] = 1 / rays.direction[axis];
                }
                find_faces(&self, &rays);
                shade(&self, &rays, phase, sums);
            }
            store_column(sums, self.rows, 3 * width, pixels + 3 * (first_row / 2 * width + x));
        }
    }
}
