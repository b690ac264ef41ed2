// The built-in systems' equations, each state in one lane of a vector.
#include "ddc/noise.h"
#include "ddc/system.h"

#define PIXEL_SPACING (4.F / (CM_SYSTEM_PIXELS - 1)) // the pixels span [-2, 2]
#define TRACKING_NOISE 0.1F

// One vector of an ensemble, and the key of the random numbers that it draws.
typedef struct {
    const cm_ensemble *ensemble;
    size_t first;
    uint64_t key;
} lanes;

CM_INLINE cm_vec get(lanes at, size_t dimension)
{
    return cm_load(at.ensemble->states + dimension * at.ensemble->count + at.first);
}

CM_INLINE void set(lanes at, size_t dimension, cm_vec value)
{
    cm_store(at.ensemble->states + dimension * at.ensemble->count + at.first, value);
}

CM_INLINE cm_vec normal(lanes at, size_t draw)
{
    return cm_normals(at.key, draw * at.ensemble->count + at.first);
}

CM_INLINE cm_vec uniform(lanes at, size_t draw)
{
    return cm_uniforms(at.key, draw * at.ensemble->count + at.first);
}

CM_INLINE cm_vec square(cm_vec value)
{
    return value * value;
}

// to += matrix (rows x columns) from
CM_INLINE void add_product(const double *matrix, size_t rows, size_t columns, const cm_vec *from,
                           cm_vec *to)
{
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            to[i] += (float)matrix[i * columns + j] * from[j];
}

// to = root n, for fresh normal n
CM_INLINE void draw_correlated(lanes at, const double *root, size_t size, cm_vec *to)
{
    cm_vec normals[CM_MOST_SYSTEM_SIZE];
    for (size_t i = 0; i < size; i++) {
        normals[i] = normal(at, i);
        to[i] = cm_splat(0);
    }
    add_product(root, size, size, normals, to);
}

CM_INLINE void add_state_product(lanes at, const double *matrix, size_t rows, cm_vec *to)
{
    const size_t size = at.ensemble->system->sizes.state;
    cm_vec state[CM_MOST_SYSTEM_SIZE];
    for (size_t i = 0; i < size; i++)
        state[i] = get(at, i);
    add_product(matrix, rows, size, state, to);
}

// Tones: the state is the level of the tone and of the mask.

CM_INLINE cm_vec next_level(cm_vec level, cm_vec chance)
{
    const cm_vec onset = cm_select(chance < 0.1F, cm_splat(1), cm_splat(2));
    return cm_select(chance < 0.2F, cm_select(level > 0, cm_splat(0), onset), level);
}

CM_INLINE cm_vec loudness(lanes at, size_t band)
{
    return cm_max(band == 1 ? get(at, 0) : cm_splat(0), get(at, 1) - 0.5F);
}

// Flash-lag: the state is a position, which bounces between walls, and its velocity.

CM_INLINE void move_flash(lanes at)
{
    const cm_vec velocity = get(at, 1), ahead = get(at, 0) + velocity;
    set(at, 0, cm_min(cm_max(ahead, cm_splat(-1)), cm_splat(1)) + 0.01F * normal(at, 0));
    set(at, 1, cm_select(square(ahead) > 1, -velocity, velocity) + 0.002F * normal(at, 1));
}

CM_INLINE cm_vec firing_rate(lanes at, size_t pixel)
{
    const cm_vec distance = get(at, 0) - (PIXEL_SPACING * (float)pixel - 2);
    return 0.1F + 3 * cm_exp(square(distance) * (-0.5F / (0.2F * 0.2F)));
}

// By inversion. At the highest rate, a count above 20 is rarer than the smallest uniform number.
CM_INLINE cm_vec poisson(cm_vec rate, cm_vec chance)
{
    cm_vec count = cm_splat(0), term = cm_exp(-rate), total = term;
    for (int n = 1; n <= 20; n++) {
        count += cm_select((chance > total) & (term > 1e-8F), cm_splat(1), cm_splat(0));
        term = cm_max(term * rate * (1.F / (float)n), cm_splat(1e-9F));
        total += term;
    }
    return count;
}

// Tracking: the state is a point that circles clockwise, and whether it is occluded.

CM_INLINE void move_target(lanes at)
{
    const float cosine = 0.923879533F, sine = 0.382683432F; // of pi / 8
    const cm_vec x = get(at, 0), y = get(at, 1), occluded = get(at, 2);
    const cm_vec radius = cm_sqrt(x * x + y * y + 1e-20F);
    const cm_vec gain = 1 / (radius + radius * cm_exp(-4 * (radius - 0.3F)));
    set(at, 0, gain * (cosine * x + sine * y) + 0.3F * normal(at, 0));
    set(at, 1, gain * (cosine * y - sine * x) + 0.3F * normal(at, 1));
    set(at, 2, cm_select(uniform(at, 2) < 0.1F, 1 - occluded, occluded));
}

// A Gaussian on an even grid has ratios that fall geometrically, so two exponentials draw it all.
CM_INLINE void draw_target(lanes at, cm_vec image[CM_SYSTEM_PIXELS])
{
    const float sharpness = 0.5F / (0.4F * 0.4F);
    const float decay = expf(-2 * sharpness * PIXEL_SPACING * PIXEL_SPACING);
    const cm_vec offset = cm_min(cm_max(get(at, 0), cm_splat(-3)), cm_splat(3)) + 2;
    const cm_vec occluded = get(at, 2);
    cm_vec value = cm_exp(-sharpness * square(offset));
    cm_vec ratio = cm_exp(sharpness * PIXEL_SPACING * (2 * offset - PIXEL_SPACING));
    for (size_t pixel = 0; pixel < CM_SYSTEM_PIXELS; pixel++, value *= ratio, ratio *= decay)
        image[pixel] = cm_max(value, occluded);
}

CM_INLINE void start(lanes at)
{
    const cogmap_system *system = at.ensemble->system;
    cm_vec state[CM_MOST_SYSTEM_SIZE] = {0};
    if (system->kind == CM_SYSTEM_FLASH_LAG) {
        state[0] = 0.2F * normal(at, 0);
    } else if (system->kind == CM_SYSTEM_TRACKING) {
        state[0] = 0.1F * normal(at, 0);
        state[1] = 0.1F * normal(at, 1);
    } else if (system->kind == CM_SYSTEM_LINEAR) {
        draw_correlated(at, system->linear.stationary_root, system->sizes.state, state);
    } else if (system->kind == CM_SYSTEM_GROWTH) {
        state[0] = sqrtf(10) * normal(at, 0);
    }
    for (size_t i = 0; i < system->sizes.state; i++)
        set(at, i, state[i]);
}

CM_INLINE void move(lanes at, float control)
{
    const cogmap_system *system = at.ensemble->system;
    if (system->kind == CM_SYSTEM_TONES) {
        set(at, 0, next_level(get(at, 0), uniform(at, 0)));
        set(at, 1, next_level(get(at, 1), uniform(at, 1)));
    } else if (system->kind == CM_SYSTEM_FLASH_LAG) {
        move_flash(at);
    } else if (system->kind == CM_SYSTEM_TRACKING) {
        move_target(at);
    } else if (system->kind == CM_SYSTEM_GROWTH) {
        const cm_vec z = get(at, 0);
        set(at, 0, z / 2 + 25 * z / (1 + z * z) + control + sqrtf(10) * normal(at, 0));
    } else {
        cm_vec next[CM_MOST_SYSTEM_SIZE];
        draw_correlated(at, system->linear.state_root, system->sizes.state, next);
        add_state_product(at, system->linear.transition, system->sizes.state, next);
        for (size_t i = 0; i < system->sizes.state; i++)
            set(at, i, next[i]);
    }
}

CM_INLINE void observe(lanes at, cm_vec *seen)
{
    const cogmap_system *system = at.ensemble->system;
    const size_t size = system->sizes.observation;
    if (system->kind == CM_SYSTEM_TONES) {
        for (size_t band = 0; band < size; band++)
            seen[band] = loudness(at, band) + (float)CM_TONE_NOISE * normal(at, band);
    } else if (system->kind == CM_SYSTEM_FLASH_LAG) {
        for (size_t pixel = 0; pixel < size; pixel++)
            seen[pixel] = poisson(firing_rate(at, pixel), uniform(at, pixel));
    } else if (system->kind == CM_SYSTEM_TRACKING) {
        draw_target(at, seen);
        for (size_t pixel = 0; pixel < CM_SYSTEM_PIXELS; pixel++)
            seen[pixel] += TRACKING_NOISE * normal(at, pixel);
    } else if (system->kind == CM_SYSTEM_GROWTH) {
        seen[0] = square(get(at, 0)) / 20 + normal(at, 0);
    } else {
        draw_correlated(at, system->linear.observation_root, size, seen);
        add_state_product(at, system->linear.emission, size, seen);
    }
}

CM_INLINE cm_vec log_likelihood(lanes at, const float *seen)
{
    const cogmap_system *system = at.ensemble->system;
    const size_t size = system->sizes.observation;
    cm_vec sum = cm_splat(0), expected[CM_MOST_SYSTEM_SIZE], whitened[CM_MOST_SYSTEM_SIZE];
    switch (system->kind) {
    case CM_SYSTEM_TONES:
        for (size_t band = 0; band < size; band++)
            sum += square(seen[band] - loudness(at, band));
        return sum * (float)(-0.5 / (CM_TONE_NOISE * CM_TONE_NOISE));
    case CM_SYSTEM_FLASH_LAG:
        for (size_t pixel = 0; pixel < size; pixel++) {
            const cm_vec rate = firing_rate(at, pixel);
            sum += seen[pixel] > 0 ? seen[pixel] * cm_logarithm(rate) - rate : -rate;
        }
        return sum;
    case CM_SYSTEM_TRACKING:
        draw_target(at, expected);
        for (size_t pixel = 0; pixel < CM_SYSTEM_PIXELS; pixel++)
            sum += square(seen[pixel] - expected[pixel]);
        return sum * (-0.5F / (TRACKING_NOISE * TRACKING_NOISE));
    case CM_SYSTEM_GROWTH:
        return -0.5F * square(seen[0] - square(get(at, 0)) * 0.05F);
    default:
        for (size_t i = 0; i < size; i++) {
            expected[i] = cm_splat(-seen[i]);
            whitened[i] = cm_splat(0);
        }
        add_state_product(at, system->linear.emission, size, expected);
        add_product(system->linear.whitening, size, size, expected, whitened);
        for (size_t i = 0; i < size; i++)
            sum += square(whitened[i]);
        return -0.5F * sum;
    }
}

static lanes first_lanes(cm_ensemble *ensemble)
{
    return (lanes){ensemble, 0, cm_random_bits(&ensemble->random)};
}

void cm_kernel(cm_ensemble_start)(cm_ensemble *ensemble)
{
    for (lanes at = first_lanes(ensemble); at.first < ensemble->count; at.first += CM_LANES)
        start(at);
}

void cm_kernel(cm_ensemble_move)(cm_ensemble *ensemble, float control)
{
    for (lanes at = first_lanes(ensemble); at.first < ensemble->count; at.first += CM_LANES)
        move(at, control);
}

void cm_kernel(cm_ensemble_observe)(cm_ensemble *ensemble, float *observations)
{
    cm_vec seen[CM_MOST_SYSTEM_SIZE] = {0};
    for (lanes at = first_lanes(ensemble); at.first < ensemble->count; at.first += CM_LANES) {
        observe(at, seen);
        for (size_t i = 0; i < ensemble->system->sizes.observation; i++)
            cm_store(observations + i * ensemble->count + at.first, seen[i]);
    }
}

void cm_kernel(cm_ensemble_weigh)(const cm_ensemble *ensemble, const double *observation,
                                  float *log_weights)
{
    float seen[CM_MOST_SYSTEM_SIZE] = {0};
    for (size_t i = 0; i < ensemble->system->sizes.observation; i++)
        seen[i] = (float)observation[i];
    for (lanes at = {ensemble, 0, 0}; at.first < ensemble->count; at.first += CM_LANES) {
        float *weights = log_weights + at.first;
        cm_store(weights, cm_load(weights) + log_likelihood(at, seen));
    }
}
