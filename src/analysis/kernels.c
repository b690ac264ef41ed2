#include "analysis/kernels.h"

#include <float.h>

#include "tensor/simd.h"

void cm_kernel(cm_copy_latents)(const float *from, const cm_walk *walk, cm_range frames,
                                const cm_unit_summary *summary)
{
    const size_t units = walk->units;
    double *restrict sums = summary->sums;
    float *restrict lows = summary->lows, *restrict highs = summary->highs;
    for (size_t unit = 0; unit < units; unit++) {
        lows[unit] = INFINITY;
        highs[unit] = -INFINITY;
    }
    for (size_t frame = frames.begin; frame < frames.end; frame++) {
        const float *restrict row = from + (size_t)walk->rows[frame] * units;
        float *restrict to = walk->latents + frame * walk->stride;
        for (size_t unit = 0; unit < units; unit++) {
            const float value = row[unit];
            to[unit] = value;
            sums[unit] += value;
            lows[unit] = CM_MIN(value, lows[unit]);
            highs[unit] = CM_MAX(value, highs[unit]);
        }
    }
}

void cm_kernel(cm_sum_groups)(const cm_walk *walk, const uint32_t *groups, cm_range frames,
                              cm_range units, double *restrict sums, double *restrict squares)
{
    const size_t stride = walk->stride;
    for (size_t frame = frames.begin; frame < frames.end; frame++) {
        if (groups[frame] == CM_NO_GROUP || walk->weights[frame] == 0)
            continue;
        const float *row = cm_walk_latent(walk, frame);
        const double weight = walk->weights[frame];
        double *to = sums + groups[frame] * stride;
        for (size_t unit = units.begin; unit < units.end; unit++)
            to[unit] += weight * row[unit];
        for (size_t unit = units.begin; squares && unit < units.end; unit++)
            squares[unit] += weight * row[unit] * row[unit];
    }
}

// Several shifts go together, so that a run of frames in one bin does not wait on its own sum.
void cm_kernel(cm_sum_shifted)(const cm_shifted_maps *maps, const size_t *shifts)
{
    const size_t map_size = maps->bins * CM_PADDING, frames = maps->frames;
    const float *rates = maps->rates, *weights = maps->weights;
    const uint32_t *bins = maps->bin_of_frame;
    float *sums = memset(maps->sums, 0, CM_SHIFTS_AT_ONCE * map_size * sizeof(float));
    size_t ahead[CM_SHIFTS_AT_ONCE];
    memcpy(ahead, shifts, sizeof ahead);
    for (size_t frame = 0; frame < frames; frame++) {
        cm_vec rate[CM_PADDING / CM_LANES];
        CM_UNROLL
        for (size_t j = 0; j < CM_COUNT(rate); j++) // a memcpy would go by halves, and stall
            rate[j] = cm_load(rates + frame * CM_PADDING + j * CM_LANES);
        CM_UNROLL
        for (size_t i = 0; i < CM_SHIFTS_AT_ONCE; i++) {
            const float weight = weights[frame + ahead[i]];
            float *sum = sums + i * map_size + (size_t)bins[frame + ahead[i]] * CM_PADDING;
            CM_UNROLL
            for (size_t j = 0; j < CM_COUNT(rate); j++)
                cm_store(sum + j * CM_LANES, cm_load(sum + j * CM_LANES) + weight * rate[j]);
        }
    }
}

void cm_kernel(cm_skaggs_information)(const float *sums, const float *occupancy, size_t bins,
                                      float *information)
{
    const cm_vec tiny = cm_splat(FLT_MIN);
    for (size_t lane = 0; lane < CM_PADDING; lane += CM_LANES) {
        cm_vec total = tiny, nats = {0};
        for (size_t bin = 0; bin < bins; bin++)
            total += cm_load(sums + bin * CM_PADDING + lane);
        for (size_t bin = 0; bin < bins; bin++) {
            const cm_vec share = cm_load(sums + bin * CM_PADDING + lane) / total;
            nats += share * cm_logarithm(cm_max(share / occupancy[bin], tiny));
        }
        cm_store(information + lane, cm_max(nats * (float)M_LOG2E, cm_splat(0)));
    }
}

// Values count from the first pair's, so that floats lose nothing to an offset.
void cm_kernel(cm_pair_bins)(const float *before, const float *after, const uint32_t *images,
                             size_t bins, cm_moments moments[CM_PADDING])
{
    for (size_t lane = 0; lane < CM_PADDING; lane += CM_LANES) {
        cm_vec origins[2] = {0}, x = {0}, y = {0}, xx = {0}, xy = {0}, yy = {0};
        size_t count = 0;
        for (size_t bin = 0; bin < bins; bin++) {
            if (images[bin] == CM_NO_GROUP)
                continue;
            cm_vec a = cm_load(before + bin * CM_PADDING + lane);
            cm_vec b = cm_load(after + (size_t)images[bin] * CM_PADDING + lane);
            if (count++ == 0)
                origins[0] = a, origins[1] = b;
            a -= origins[0], b -= origins[1];
            x += a, y += b, xx += a * a, xy += a * b, yy += b * b;
        }
        for (size_t i = 0; i < CM_LANES; i++)
            moments[lane + i] = (cm_moments){(double)count, x[i], y[i], xx[i], xy[i], yy[i]};
    }
}

CM_INLINE uint64_t lanes_above(cm_vec values, cm_vec bounds)
{
#if CM_LANES == 16
    return _mm512_cmp_ps_mask(values, bounds, _CMP_GT_OQ);
#elif defined(CM_INTRINSIC)
    return (uint64_t)CM_INTRINSIC(movemask)((cm_vec)(values > bounds));
#else
    const cm_ivec bits = (values > bounds) & (cm_ivec){1, 2, 4, 8};
    return (uint64_t)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

void cm_kernel(cm_collect_tails)(const cm_walk *walk, size_t first_unit, cm_tails *tails)
{
    // The bits of several frames share a word, so that the loop over them seldom ends.
    const size_t frames_a_word = 64 / CM_LANES, stride = walk->stride, frames = walk->frames;
    for (size_t lane = 0; lane < CM_PADDING; lane += CM_LANES) {
        const cm_vec floors = cm_load(tails->floors + lane);
        cm_ivec reaching = {0};
        for (size_t first = 0; first < frames; first += frames_a_word) {
            const float *rows = cm_walk_latent(walk, first) + first_unit + lane;
            uint64_t above = 0;
            for (size_t i = 0; i < CM_MIN(frames_a_word, frames - first); i++) {
                __builtin_prefetch(rows + (i + 32) * stride);
                const cm_vec values = cm_load(rows + i * stride);
                above |= lanes_above(values, floors) << (i * CM_LANES);
                reaching -= values >= floors;
            }
            for (; above; above &= above - 1) {
                const size_t bit = (size_t)__builtin_ctzll(above), unit = lane + bit % CM_LANES;
                tails->above[unit][tails->above_count[unit]++] =
                    rows[bit / CM_LANES * stride + bit % CM_LANES];
            }
        }
        memcpy(tails->reaching_count + lane, &reaching, sizeof reaching);
    }
}

void cm_kernel(cm_binarize)(const cm_walk *walk, cm_range frames, const float *thresholds,
                            size_t words, uint64_t *bits)
{
    const size_t stride = walk->stride;
    for (size_t frame = frames.begin; frame < frames.end; frame++) {
        const float *row = cm_walk_latent(walk, frame);
        for (size_t unit = 0; unit < stride; unit += CM_LANES)
            bits[frame * words + unit / 64] |=
                lanes_above(cm_load(row + unit), cm_load(thresholds + unit)) << unit % 64;
    }
}

void cm_kernel(cm_latent_distances)(const cm_walk *walk, const cm_pair *pairs, size_t count,
                                    float *distances)
{
    for (size_t i = 0; i < count; i++) {
        const float *first = cm_walk_latent(walk, pairs[i].first);
        const float *second = cm_walk_latent(walk, pairs[i].second);
        cm_vec sum = {0};
        for (size_t unit = 0; unit < walk->stride; unit += CM_LANES) {
            const cm_vec difference = cm_load(first + unit) - cm_load(second + unit);
            sum += difference * difference;
        }
        distances[i] = cm_sum(sum);
    }
    for (size_t i = 0; i < count; i++)
        distances[i] = sqrtf(distances[i]);
}

void cm_kernel(cm_hamming_distances)(const uint64_t *bits, size_t words, const cm_pair *pairs,
                                     size_t count, float *distances)
{
    for (size_t i = 0; i < count; i++) {
        const uint64_t *first = bits + pairs[i].first * words;
        const uint64_t *second = bits + pairs[i].second * words;
        int differing = 0;
        for (size_t word = 0; word < words; word++)
            differing += __builtin_popcountll(first[word] ^ second[word]);
        distances[i] = (float)differing;
    }
}

void cm_kernel(cm_widen)(const float *values, size_t count, cm_interval *interval)
{
    cm_vec lows = cm_splat(interval->low), highs = cm_splat(interval->high);
    for (size_t i = 0; i < count; i += CM_LANES) {
        const cm_ivec is_given = cm_lane_numbers() < (int32_t)CM_MIN(count - i, CM_LANES);
        const cm_vec given = cm_select(is_given, cm_load(values + i), cm_splat(values[0]));
        lows = cm_min(lows, given);
        highs = cm_max(highs, given);
    }
    *interval = (cm_interval){-cm_highest(-lows), cm_highest(highs)};
}

// Dividing last is exact for whole numbers, such as Hamming distances, that lie on an edge.
void cm_kernel(cm_bin_values)(const float *values, size_t count, cm_interval interval, int32_t bins,
                              int32_t *places)
{
    const float width = CM_MAX(interval.high - interval.low, FLT_MIN);
    for (size_t i = 0; i < count; i++) {
        const int32_t place = (int32_t)((values[i] - interval.low) * (float)bins / width);
        places[i] = CM_MIN(place, bins - 1);
    }
}

void cm_kernel(cm_logarithms)(const float *values, size_t count, float least, float *logs)
{
    for (size_t i = 0; i < count; i += CM_LANES)
        cm_store(logs + i, cm_logarithm(cm_max(cm_load(values + i), cm_splat(least))));
}

void cm_kernel(cm_gaussians)(float *values, size_t count)
{
    for (size_t i = 0; i < count; i += CM_LANES) {
        const cm_vec square = cm_load(values + i) * cm_load(values + i);
        cm_store(values + i, cm_select(square < 9.01F, cm_exp(-0.5F * square), cm_splat(0)));
    }
}

// For t from 0 to 1. Halving the angle twice leaves a short series.
CM_INLINE cm_vec arctangent(cm_vec t)
{
    t /= 1 + cm_sqrt(1 + t * t);
    t /= 1 + cm_sqrt(1 + t * t);
    const cm_vec t2 = t * t;
    return 4 * t * (1 - t2 * (1.F / 3 - t2 * (1.F / 5 - t2 * (1.F / 7))));
}

void cm_kernel(cm_to_polar)(float *x, float *y, size_t count)
{
    for (size_t i = 0; i < count; i += CM_LANES) {
        const cm_vec east = cm_load(x + i), north = cm_load(y + i);
        const cm_vec across = cm_max(east, -east), up = cm_max(north, -north);
        const cm_vec longer = cm_max(cm_max(across, up), cm_splat(FLT_MIN));
        cm_vec angle = arctangent(cm_min(across, up) / longer) * (float)(1 / CM_DEGREE);
        angle = cm_select(up > across, 90 - angle, angle);
        angle = cm_select(east < 0, 180 - angle, angle);
        cm_store(x + i, cm_sqrt(east * east + north * north));
        cm_store(y + i, cm_select(north < 0, -angle, angle));
    }
}
