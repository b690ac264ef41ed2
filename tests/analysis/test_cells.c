// Fields, grid, border and speed scores, and remapping, on units whose answers are known.
#include <stdio.h>

#include "made_up.h"

enum {
    GRID,
    SQUARE,
    PLACE,
    TWO_FIELDS,
    BORDER,
    UNIFORM,
    SILENT,
    KINDS
};

static double bump(double x, double y, double width)
{
    return exp(-(x * x + y * y) / (2 * width * width));
}

// Peaks 14 apart, along axes at `degrees` and 60 and 120 more.
static double hexagonal(double x, double y, double degrees)
{
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        const double angle = (degrees + 30 + 60 * i) * CM_PI / 180;
        sum += cos(4 * CM_PI / (sqrt(3) * 14) * (x * cos(angle) + y * sin(angle)));
    }
    return fmax(sum / 3, 0);
}

static void fire(const made_up *walk, size_t frame, double x, double y, double to_wall)
{
    const double rates[KINDS] = {hexagonal(x, y, 20),
                                 fmax(0, cos(x / 2) + cos(y / 2)),
                                 bump(x - 12, y - 41, 4),
                                 bump(x - 10, y - 15, 3) + 0.6 * bump(x - 29, y - 33, 3),
                                 exp(-to_wall / 2),
                                 1,
                                 0};
    for (size_t unit = 0; unit < KINDS; unit++)
        latent_of(walk, frame)[unit] = (float)rates[unit];
}

static made_up zoo(size_t frames)
{
    const made_up walk = place_cell_walk(frames, KINDS, 1);
    for (size_t i = 0; i < frames; i++)
        fire(&walk, i, pose_of(&walk, i)[0], pose_of(&walk, i)[1], pose_of(&walk, i)[0]);
    return walk;
}

static const uint8_t *flags(const cogmap_result *result, const char *name)
{
    return test_array(result, name, COGMAP_UINT8, KINDS);
}

TEST_EACH(each_kind_of_cell_gets_its_scores_and_its_type, test_isa_count() + 1)
{
    const char *const settings[] = {"instruction_set=baseline", "instruction_set=avx2", "threads=2",
                                    ""};
    const made_up walk = zoo(20000);
    const bool as_spikes = _i == test_isa_count();
    if (as_spikes)
        draw_spikes(&walk, 1, 1);
    const cogmap_result *cells =
        measure(analyzer_of(&walk, as_spikes ? "" : settings[_i]), "cells");
    ck_assert_str_eq(text_of(cells, "signal"), as_spikes ? "spikes" : "continuous");
    const double *grid = reals(cells, "grid_scores", KINDS),
                 *border = reals(cells, "border_scores", KINDS);
    for (size_t unit = 0; unit < KINDS; unit++) {
        ck_assert(unit == GRID ? grid[unit] > 1.2 : grid[unit] < 0.4 || unit == UNIFORM);
        ck_assert(unit == BORDER ? border[unit] > 0.6 : border[unit] < 0.5);
    }
    ck_assert_double_eq_tol(reals(cells, "grid_spacings", KINDS)[GRID], 14, 0.3);
    ck_assert_double_eq_tol(reals(cells, "grid_orientations", KINDS)[GRID], 20, 1.5);
    ck_assert_double_eq_tol(reals(cells, "grid_p_value", KINDS)[GRID], 1.0 / 101, 1e-12);
    ck_assert_double_eq_tol(reals(cells, "border_p_value", KINDS)[BORDER], 1.0 / 101, 1e-12);
    ck_assert_mem_eq(flags(cells, "is_grid_cell"), ((uint8_t[KINDS]){[GRID] = 1}), KINDS);
    ck_assert_mem_eq(flags(cells, "is_border_cell"), ((uint8_t[KINDS]){[BORDER] = 1}), KINDS);
    const uint8_t *place = flags(cells, "is_place_cell");
    ck_assert(place[PLACE] && place[TWO_FIELDS]);
    ck_assert(!place[GRID] && !place[BORDER] && !place[UNIFORM] && !place[SILENT]);
}

TEST(grid_and_border_cells_are_not_place_units)
{
    const made_up walk = zoo(20000);
    const cogmap_result *units = measure(analyzer_of(&walk, "analysis.place_bin=2"), "place_units");
    ck_assert(reals(units, "position_r2", KINDS)[GRID] > 0.5 &&
              reals(units, "position_r2", KINDS)[BORDER] > 0.5);
    ck_assert_mem_eq(flags(units, "is_place_unit"), ((uint8_t[KINDS]){[SQUARE] = 1, 1, 1}), KINDS);
    ck_assert(test_number(units, "count") == 3 && test_number(units, "grid_or_border_units") == 2);
}

TEST(fields_are_the_connected_peaks_with_the_highest_first)
{
    made_up walk = scattered_walk(40000, 1, 1);
    for (size_t i = 0; i < walk.frames; i++) {
        const double x = pose_of(&walk, i)[0], y = pose_of(&walk, i)[1];
        walk.latents[i] =
            (float)(bump(remainder(x - 0.5, 40), y - 45.5, 3) + 0.6 * bump(x - 20.5, y - 10.5, 3) +
                    0.2 * bump(x - 20, y - 30, 3));
    }
    const cogmap_result *cells =
        measure(analyzer_of(&walk, "analysis.bins=[40,60] analysis.extent=[0,40,0,60] "
                                   "analysis.period=[40,0] analysis.shuffles=0"),
                "cells");
    const double *peaks = reals(cells, "field_peaks", 4);
    ck_assert(peaks[0] == 0.5 && peaks[1] == 45.5 && peaks[2] == 20.5 && peaks[3] == 10.5);
    // A bump of height h is over 0.3 within an area of 2 pi sigma^2 ln(h / 0.3).
    ck_assert_double_eq_tol(reals(cells, "field_areas", 2)[0], 18 * CM_PI * log(1 / 0.3), 4);
    ck_assert_double_eq_tol(reals(cells, "field_areas", 2)[1], 18 * CM_PI * log(0.6 / 0.3), 4);
    ck_assert_double_eq_tol(reals(cells, "field_peak_rates", 2)[1], 0.6, 0.02);
}

// A frame in each bin of a 12 x 10 map, but for a corner.
TEST_EACH(an_autocorrelogram_is_pearsons_r_over_the_bins_that_overlap, test_isa_count())
{
    const made_up walk = blank_walk(120, 1);
    cm_random random = {4};
    for (size_t i = 0; i < 120; i++) {
        const size_t x = i / 10, y = i % 10;
        memcpy(pose_of(&walk, i),
               (double[]){x < 4 && y < 4 ? NAN : (double)x + 0.5, (double)y + 0.5},
               2 * sizeof(double));
        walk.latents[i] = (float)(5 + cm_random_uniform(&random));
    }
    char settings[160];
    snprintf(settings, sizeof settings,
             "analysis.bins=[12,10] analysis.extent=[0,12,0,10] analysis.shuffles=0 %s",
             (const char *[]){"instruction_set=baseline", "instruction_set=avx2", ""}[_i]);
    const cogmap_result *cells = measure(analyzer_of(&walk, settings), "cells");
    const double *map = reals(cells, "smoothed_maps", 120);
    const float *found = test_array(cells, "autocorrelograms", COGMAP_FLOAT32, 17 * 17);
    for (int lag = 0; lag < 17 * 17; lag++) {
        double n = 0, a = 0, b = 0, aa = 0, ab = 0, bb = 0;
        for (int bin = 0; bin < 120; bin++) {
            const int x = bin / 10 + lag / 17 - 8, y = bin % 10 + lag % 17 - 8;
            const double other = x >= 0 && x < 12 && y >= 0 && y < 10 ? map[x * 10 + y] : NAN;
            if (!isnan(map[bin] + other))
                n++, a += map[bin], b += other, aa += map[bin] * map[bin], ab += map[bin] * other,
                    bb += other * other;
        }
        const double r = (ab - a * b / n) / sqrt((aa - a * a / n) * (bb - b * b / n));
        ck_assert_double_eq_tol(found[lag], n < 20 ? 0 : r, 1e-4);
    }
}

// One row of bins along a whole wall: coverage 1, at a distance of 1 bin in half a side of 10.
TEST(the_border_score_has_its_closed_form)
{
    const made_up walk = blank_walk(400, 3);
    for (size_t i = 0; i < 400; i++) {
        const size_t x = i / 20, y = i % 20;
        memcpy(pose_of(&walk, i), (double[]){(double)x, (double)y}, 2 * sizeof(double));
        memcpy(latent_of(&walk, i),
               (float[]){y == 19, x == 0 && y >= 5 && y < 15, x / 4 == 2 && y / 4 == 2},
               3 * sizeof(float));
    }
    const double *scores =
        reals(measure(analyzer_of(&walk, "analysis.bins=20 analysis.shuffles=0"), "cells"),
              "border_scores", 3);
    ck_assert_double_eq_tol(scores[0], 0.9 / 1.1, 1e-6);
    ck_assert_double_eq_tol(scores[1], 0.4 / 0.6, 1e-6);
    ck_assert_double_eq(scores[2], -1);
}

TEST(a_round_arena_has_border_cells_and_a_maze_has_none)
{
    const made_up walk = scattered_walk(30000, KINDS, 1);
    for (size_t i = 0; i < walk.frames; i++) {
        double *pose = pose_of(&walk, i);
        const double to_wall = 20 - hypot(pose[0] - 20, pose[1] - 30);
        fire(&walk, i, pose[0], pose[1], pose[0] > 30 ? to_wall : 99);
        pose[0] = to_wall < 0 ? NAN : pose[0];
    }
    const cogmap_result *disc = measure(analyzer_of(&walk, "analysis.shuffles=20"), "cells");
    ck_assert_mem_eq(flags(disc, "is_border_cell"), ((uint8_t[KINDS]){[BORDER] = 1}), KINDS);
    ck_assert(flags(disc, "is_grid_cell")[GRID]);

    for (size_t i = 0; i < walk.frames; i++)
        if (hypot(pose_of(&walk, i)[0] - 20, pose_of(&walk, i)[1] - 30) < 16)
            pose_of(&walk, i)[0] = NAN;
    const cogmap_result *ring = measure(analyzer_of(&walk, "analysis.shuffles=20"), "cells");
    ck_assert(test_number(ring, "is_open_field") == 0 && test_number(ring, "border_cells") == 0);
    ck_assert(flags(ring, "is_place_cell")[BORDER]);
}

TEST(noise_passes_the_grid_test_about_one_time_in_twenty)
{
    const made_up walk = place_cell_walk(3000, 160, 1);
    for (size_t i = 0; i < walk.frames * walk.units; i++)
        walk.latents[i] = 0.3F;
    draw_spikes(&walk, 1, 1);
    const double *p =
        reals(measure(analyzer_of(&walk, "analysis.bins=[16,24]"), "cells"), "grid_p_value", 160);
    size_t passed = 0, low = 0;
    for (size_t unit = 0; unit < 160; unit++)
        passed += p[unit] <= 0.05, low += p[unit] <= 0.5;
    ck_assert(passed < 20 && low > 50 && low < 110);
}

TEST(the_speed_score_is_the_correlation_with_speed)
{
    made_up walk = blank_walk(12000, 4);
    walk.times = CM_NEW(&test_arena, int64_t, walk.frames);
    cm_random random = {1};
    double drifts[2] = {0}, slow[2] = {0}, angle = 0;
    for (size_t i = 0; i < walk.frames; i++) {
        for (size_t j = 0; j < 2; j++)
            slow[j] +=
                0.05 * ((drifts[j] = 0.97 * drifts[j] + cm_random_normal(&random)) - slow[j]);
        const double speed = 20 + slow[0];
        angle += speed * 0.05 / 100;
        memcpy(pose_of(&walk, i), (double[]){100 * cos(angle), 100 * sin(angle)},
               2 * sizeof(double));
        memcpy(latent_of(&walk, i),
               (float[]){(float)speed, (float)(-2 * speed), (float)(speed + slow[1]), 3},
               4 * sizeof(float));
        walk.times[i] = (int64_t)i * 50000000;
    }
    const cogmap_result *result = measure(analyzer_of(&walk, ""), "speed");
    const double expected[] = {1, -1, M_SQRT1_2, 0}, tolerances[] = {0.01, 0.01, 0.1, 1e-12};
    for (size_t unit = 0; unit < 4; unit++) {
        ck_assert_double_eq_tol(reals(result, "speed_scores", 4)[unit], expected[unit],
                                tolerances[unit]);
        ck_assert_double_eq_tol(reals(result, "speed_p_value", 4)[unit], unit < 3 ? 1.0 / 101 : 1,
                                1e-12);
    }
    const double *edges = reals(result, "speed_edges", 21),
                 rate = reals(result, "speed_curves", 80)[14];
    ck_assert(rate > edges[14] && rate < edges[15]);
}

// Place cells in a square of 40, turned about its middle.
static made_up turned_cells(double degrees, uint64_t cell_seed, uint64_t walk_seed)
{
    const made_up walk = scattered_walk(8000, 24, walk_seed),
                  cells = scattered_walk(24, 1, cell_seed);
    const double cosine = cos(degrees * CM_PI / 180), sine = sin(degrees * CM_PI / 180);
    for (size_t i = 0; i < walk.frames; i++) {
        double *pose = pose_of(&walk, i);
        pose[0] -= 20, pose[1] = pose[1] * 2 / 3 - 20;
        for (size_t unit = 0; unit < 22; unit++) { // two are silent
            const double x = pose_of(&cells, unit)[0] * 0.7 - 14,
                         y = pose_of(&cells, unit)[1] * 0.47 - 14;
            latent_of(&walk, i)[unit] = (float)bump(pose[0] - (cosine * x - sine * y),
                                                    pose[1] - (sine * x + cosine * y), 4);
        }
    }
    return walk;
}

static const cogmap_result *remap(const made_up *before, made_up after)
{
    cogmap_result *result;
    ASSERT_OK(cogmap_analyzer_stability(analyzer_of(before, ""), analyzer_of(&after, ""), &result,
                                        &test_error));
    return release_later(result);
}

TEST(remapping_tells_a_stable_map_from_a_turned_one_and_a_new_one)
{
    const made_up before = turned_cells(0, 7, 1);
    const cogmap_result *same = remap(&before, turned_cells(0, 7, 2));
    ASSERT_NEAR(same, "population_vector_correlation", 1, 0.01);
    ASSERT_NEAR(same, "population_vector_p_value", 1.0 / 101, 1e-12);
    ASSERT_NEAR(same, "best_rotation", 0, 0.5);

    const cogmap_result *turned = remap(&before, turned_cells(-112, 7, 2));
    ASSERT_NEAR(turned, "best_rotation", -112, 1);
    ASSERT_NEAR(turned, "rotated_correlation", 1, 0.03);
    ASSERT_NEAR(turned, "rotation_p_value", 1.0 / 101, 1e-12);
    ck_assert_double_eq_tol(reals(turned, "unit_rotations", 24)[0], -112, 5);

    const cogmap_result *other = remap(&before, turned_cells(0, 8, 2));
    ASSERT_NEAR(other, "population_vector_correlation", 0, 0.2);
    ck_assert_double_lt(test_number(other, "rotated_correlation"), 0.3);
}

TEST(scaled_population_vectors_show_remapping_beside_a_fast_unit)
{
    const made_up walks[] = {turned_cells(0, 7, 1), turned_cells(0, 8, 2)};
    for (size_t i = 0; i < 2 * walks->frames; i++)
        latent_of(&walks[i % 2], i / 2)[23] = 100;
    const cogmap_result *result = remap(walks, walks[1]);
    ASSERT_NEAR(result, "population_vector_correlation", 1, 0.001);
    ASSERT_NEAR(result, "scaled.population_vector_correlation", 0, 0.2);
}

TEST(an_area_by_density_says_when_it_is_at_its_ceiling)
{
    const made_up walk = scattered_walk(20000, 2, 1);
    for (size_t i = 0; i < walk.frames; i++) {
        const double x = pose_of(&walk, i)[0] - 20, y = pose_of(&walk, i)[1] - 30;
        memcpy(latent_of(&walk, i),
               (float[]){(float)bump(x, y, 9), (float)bump(hypot(x, y) - 15, 0, 9)},
               2 * sizeof(float));
    }
    const cogmap_result *fields = measure(analyzer_of(&walk, ""), "fields");
    ck_assert_mem_eq(test_array(fields, "is_saturated", COGMAP_UINT8, 2), ((uint8_t[]){0, 1}), 2);
    ASSERT_NEAR(fields, "area_ceiling", reals(fields, "areas", 2)[1], 2); // of a ring of radius 15
}
