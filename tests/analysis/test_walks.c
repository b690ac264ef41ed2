// What is made of the caller's rows: their order, weights, strays, speeds and tracks.
#include "core/pose.h"
#include "made_up.h"

static int64_t *add_times(made_up *walk, double interval)
{
    walk->times = CM_NEW(&test_arena, int64_t, walk->frames);
    for (size_t i = 0; i < walk->frames; i++)
        walk->times[i] = llround((double)i * interval * 1e9);
    return walk->times;
}

static void copy_frame(const made_up *from, size_t row, const made_up *to, size_t place)
{
    memcpy(pose_of(to, place), pose_of(from, row), 3 * sizeof(double));
    memcpy(latent_of(to, place), latent_of(from, row), from->units * sizeof(float));
    to->times[place] = from->times[row];
}

// To and fro over 0..4 at one unit a second, sampled `denser` times as often below x = 1.
TEST_EACH(uneven_sampling_biases_neither_occupancy_nor_information, 2)
{
    const size_t denser = _i ? 20 : 4;
    made_up walk = blank_walk(20000, 1);
    add_times(&walk, 0);
    walk.frames = 0;
    for (size_t tick = 0; tick < 16000; tick++) {
        const double time = ((double)tick + 0.5) / 200, x = 4 - fabs(fmod(time, 8) - 4);
        if (x >= 1 && tick % denser != denser / 2)
            continue;
        pose_of(&walk, walk.frames)[0] = x;
        latent_of(&walk, walk.frames)[0] = x < 1;
        walk.times[walk.frames++] = llround(time * 1e9);
    }
    const cogmap_result *maps =
        measure(analyzer_of(&walk, "analysis.bins=[4,1] analysis.extent=[0,4,-1,1]"), "rate_maps");
    for (size_t bin = 0; bin < 4; bin++)
        ck_assert_double_eq_tol(reals(maps, "occupancy_seconds", 4)[bin], 20, 0.6);
    ASSERT_NEAR(maps, "mean_spatial_information", 2, 0.05);

    // One bin for all: the unit is on for a quarter of the time, but in most of the rows.
    const cogmap_result *one = measure(analyzer_of(&walk, "analysis.bins=1"), "rate_maps");
    ck_assert_double_eq_tol(reals(one, "rate_maps", 1)[0], 0.25, 0.01);
}

TEST_EACH(rows_are_put_in_the_order_of_their_times, 3)
{
    made_up ordered = place_cell_walk(1000, 12, 1), moved = blank_walk(1000, 12);
    add_times(&ordered, 0.1);
    add_times(&moved, 0);
    size_t order[1000];
    cm_random_permutation(&(cm_random){3}, order, 1000);
    for (size_t i = 0; i < 1000; i++)
        copy_frame(&ordered, _i == 0 ? order[i] : _i == 1 ? 999 - i : (i + 400) % 1000, &moved, i);
    const cogmap_result *result = measure(analyzer_of(&moved, ""), "nearest");
    ASSERT_NEAR(result, "mean_error",
                test_number(measure(analyzer_of(&ordered, ""), "nearest"), "mean_error"), 1e-12);
    const int64_t *rows = test_array(result, "rows", COGMAP_INT64, 1000);
    ck_assert_int_eq(moved.times[rows[7]], ordered.times[7]);
}

TEST(a_pause_or_a_clock_that_starts_again_begins_an_episode)
{
    made_up walk = place_cell_walk(900, 1, 1);
    int64_t *times = add_times(&walk, 0.1);
    for (size_t i = 300; i < 900; i++)
        times[i] += i < 600 ? 500000000000 : -60000000000;
    const cogmap_analyzer *analyzer = analyzer_of(&walk, "");
    const cogmap_result *frames = measure(analyzer, "frames");
    const int64_t *episodes = test_array(frames, "episodes", COGMAP_INT64, 900);
    for (size_t i = 0; i < 900; i++)
        ck_assert(episodes[i] == (int64_t)i / 300);
    ASSERT_NEAR(measure(analyzer, "rate_maps"), "seconds", 90, 1e-4);
}

TEST_EACH(a_stray_position_sets_neither_the_extent_nor_the_block, 3)
{
    const double strays[][2] = {{1e6, 30}, {20, -25}, {-9999, -9999}};
    const made_up walk = place_cell_walk(600, 4, 1);
    pose_of(&walk, 300)[0] = NAN;
    const cogmap_result *clean = measure(analyzer_of(&walk, ""), "rate_maps");
    memcpy(pose_of(&walk, 300), strays[_i], sizeof strays[_i]);
    const cogmap_result *maps = measure(analyzer_of(&walk, ""), "rate_maps");
    ck_assert_mem_eq(reals(maps, "extent", 4), reals(clean, "extent", 4), 4 * sizeof(double));
    ck_assert(test_number(maps, "block") == 1 && test_number(maps, "frames") == 599);
    ck_assert(test_number(maps, _i < 2 ? "stray_frames" : "missing_frames") == 1);
}

TEST(a_brief_excursion_or_a_short_episode_elsewhere_is_not_stray)
{
    made_up walk = scattered_walk(5000, 1, 1);
    walk.episodes = CM_NEW(&test_arena, int64_t, walk.frames);
    for (size_t i = 0; i < 20; i++) {
        pose_of(&walk, i)[0] = 40 + 5 * (double)i;
        pose_of(&walk, 4999 - i)[1] += 1000;
        walk.episodes[4999 - i] = 1;
    }
    ck_assert(test_number(measure(analyzer_of(&walk, ""), "rate_maps"), "stray_frames") == 0);
}

// Along an L of 30 + 20 and back at 10 a second, with 2 s of rest at each end.
static made_up shuttle(void)
{
    made_up walk = blank_walk(1400, 1);
    add_times(&walk, 0.1);
    for (size_t i = 0; i < walk.frames; i++) {
        const double phase = (double)(i % 140), along = fmax(0, fmin(50, 60 - fabs(phase - 70)));
        pose_of(&walk, i)[0] = fmin(along, 30);
        pose_of(&walk, i)[1] = fmax(along - 30, 0) + (along < 25 ? 0.2 : 0);
        latent_of(&walk, i)[0] = phase < 70 ? (float)along : 0;
    }
    return walk;
}

TEST(a_track_gives_distances_along_it_in_each_direction_above_a_speed)
{
    const made_up walk = shuttle();
    const cogmap_result *out = measure(
        analyzer_of(
            &walk,
            "analysis.track=[0,0,30,0,30,20] analysis.direction=forward analysis.min_speed=9"),
        "frames");
    size_t shape[COGMAP_MAX_RANK];
    ASSERT_OK(cogmap_result_get(out, "positions", NULL, NULL, shape, NULL, &test_error));
    ck_assert_uint_eq(shape[0], 470); // 47 of each outward run's frames have no rest within 0.25 s
    const double *positions = reals(out, "positions", 940);
    const float *rates = test_array(out, "latents", COGMAP_FLOAT32, 470);
    for (size_t i = 0; i < 470; i++) {
        ck_assert(fabs(positions[2 * i] - rates[i]) < 1e-9 && positions[2 * i + 1] == 0);
        ck_assert_double_eq_tol(reals(out, "speeds", 470)[i], 10, 1e-4);
    }
    const cogmap_result *back =
        measure(analyzer_of(&walk, "analysis.track=[0,0,30,0,30,20] analysis.direction=backward"),
                "rate_maps");
    ck_assert(reals(back, "rate_maps", 32)[16] == 0 && test_number(back, "filtered_frames") > 700);
}

TEST(a_speed_filter_that_cannot_work_says_why)
{
    made_up walk = shuttle();
    cogmap_analyzer *analyzer;
    ASSERT_FAILS(try_analyzer(&walk, "analysis.min_speed=20", &analyzer), COGMAP_ERROR_ARGUMENT,
                 "leave 0 of 1400 frames");
    ASSERT_FAILS(try_analyzer(&walk, "analysis.track=[1,2,3]", &analyzer), COGMAP_ERROR_OPTION,
                 "analysis.track");
    walk.times = NULL;
    ASSERT_FAILS(try_analyzer(&walk, "analysis.min_speed=1", &analyzer), COGMAP_ERROR_ARGUMENT,
                 "needs the frames' times");
}

TEST(one_column_of_positions_is_a_line)
{
    made_up walk = blank_walk(500, 1);
    walk.columns = 1;
    for (size_t i = 0; i < walk.frames; i++)
        walk.latents[i] = (float)(walk.poses[i] = 11 + 11 * sin((double)i / 7));
    const cogmap_analyzer *analyzer = analyzer_of(&walk, "");
    reals(measure(analyzer, "rate_maps"), "rate_maps", 32);
    ASSERT_NEAR(measure(analyzer, "linear"), "mean_error", 0, 1e-3);
}

// The same place cell: clean; with noise about 0; that as z-scores; and noise alone.
TEST(signed_signals_keep_their_information)
{
    const made_up cell = place_cell_walk(20000, 1, 1), walk = place_cell_walk(20000, 4, 1);
    cm_random random = {2};
    for (size_t i = 0; i < walk.frames; i++) {
        const float clean = powf(cell.latents[i], 3),
                    noise = 0.05F * (float)cm_random_normal(&random);
        memcpy(latent_of(&walk, i),
               (float[]){clean, clean + noise, (clean + noise - 0.05F) * 7, noise},
               4 * sizeof(float));
    }
    const cogmap_result *maps = measure(analyzer_of(&walk, ""), "rate_maps");
    const double *bits = reals(maps, "spatial_information", 4),
                 *p = reals(maps, "information_p_value", 4);
    ck_assert_double_gt(bits[0], 2.5);
    ck_assert_double_eq_tol(bits[1], bits[0], 0.1 * bits[0]);
    ck_assert_double_eq_tol(bits[2], bits[0], 0.1 * bits[0]);
    ck_assert(bits[3] < 0.1 && p[1] < 0.01 && p[2] < 0.01);
}

TEST(an_unknown_analysis_names_the_nearest)
{
    const made_up walk = scattered_walk(100, 1, 1);
    cogmap_result *result;
    ASSERT_FAILS(cogmap_analyzer_measure(analyzer_of(&walk, ""), "poison", &result, &test_error),
                 COGMAP_ERROR_ARGUMENT, "did you mean \"poisson\"");
    ASSERT_FAILS(cogmap_analyzer_measure(analyzer_of(&walk, ""), "poisson", &result, &test_error),
                 COGMAP_ERROR_ARGUMENT, "not counts of spikes");
    ck_assert_int_eq(test_error.status, COGMAP_ERROR_ARGUMENT);
}

TEST(poses_pass_the_check_that_data_sets_do)
{
    const made_up walk = place_cell_walk(2000, 1, 1);
    for (size_t i = 0; i < walk.frames; i++) {
        walk.latents[i] = (float)(1 + cos(pose_of(&walk, i)[2] - 2));
        pose_of(&walk, i)[2] = remainder(pose_of(&walk, i)[2], 2 * CM_PI) * 180 / CM_PI;
    }
    cogmap_analyzer *analyzer;
    ASSERT_FAILS(try_analyzer(&walk, "", &analyzer), COGMAP_ERROR_ARGUMENT, "poses.angle_unit");
    const cogmap_result *tuning =
        measure(analyzer_of(&walk, "poses.angle_unit=degrees"), "heading");
    ck_assert_double_eq_tol(reals(tuning, "preferred_heading", 1)[0], 2, 0.02);
}

// The second walk is the first backwards, so its first fix is elsewhere.
TEST(walks_in_longitude_and_latitude_share_an_origin)
{
    const made_up walk = place_cell_walk(1000, 30, 1), back = blank_walk(1000, 30);
    for (size_t i = 0; i < walk.frames; i++) {
        double *pose = pose_of(&walk, i);
        cm_pose_store((cm_pose){7 + pose[0] * 1e-5, 46 + pose[1] * 1e-5, NAN}, pose);
        memcpy(pose_of(&back, walk.frames - 1 - i), pose, 3 * sizeof *pose);
        memcpy(latent_of(&back, walk.frames - 1 - i), latent_of(&walk, i), 30 * sizeof(float));
    }
    const char *settings = "poses.position=lon_lat analysis.shuffles=0";
    const cogmap_analyzer *analyzer = trained_analyzer(&walk, &back, settings);
    ASSERT_NEAR(measure(analyzer, "nearest"), "mean_error", 0, 1e-3);
    cogmap_result *stability;
    ASSERT_OK(
        cogmap_analyzer_stability(analyzer, analyzer_of(&back, settings), &stability, &test_error));
    ASSERT_NEAR(release_later(stability), "mean_map_correlation", 1, 0.01);
}

TEST(estimated_poses_give_maps_but_no_score_of_position)
{
    const made_up walk = place_cell_walk(500, 4, 1);
    const cogmap_result *all =
        analyze(cogmap_analyzer_run, analyzer_of(&walk, "poses.estimated=true"));
    ck_assert(test_number(all, "mean_spatial_information") > 0);
    for (size_t i = 0; i < cogmap_result_count(all); i++)
        ck_assert(!strstr(cogmap_result_name(all, i), "error") &&
                  !strstr(cogmap_result_name(all, i), "distances."));
    ck_assert(strstr(text_of(all, "skipped.linear"), "poses.estimated=false"));
}
