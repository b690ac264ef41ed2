#include "made_up.h"

// Each unit is its own mixture of x and y, far from 0.
static made_up mix_positions(made_up walk, double noise)
{
    cm_random random = {walk.frames};
    for (size_t i = 0; i < walk.frames; i++)
        for (size_t unit = 0; unit < walk.units; unit++) {
            const double angle = CM_PI * (double)unit / (double)walk.units,
                         *pose = pose_of(&walk, i);
            latent_of(&walk, i)[unit] = (float)(500 + cos(angle) * pose[0] + sin(angle) * pose[1] +
                                                noise * cm_random_normal(&random));
        }
    return walk;
}

static const char *const instruction_sets[] = {"instruction_set=baseline threads=3",
                                               "instruction_set=avx2", "threads=2"};

TEST_EACH(the_linear_read_out_inverts_a_linear_code, test_isa_count())
{
    const made_up walk = mix_positions(scattered_walk(700, 37, 1), 0);
    const cogmap_result *scores =
        analyze(cogmap_analyzer_linear_decoding, analyzer_of(&walk, instruction_sets[_i]));
    ASSERT_NEAR(scores, "mean_error", 0, 1e-3);
    ck_assert_str_eq(text_of(scores, "held_out"), "blocks of time, with a gap");
}

// With noise s on n such units, each axis errs by s sqrt(2 / n), and the length is Rayleigh's.
TEST(the_linear_read_out_reaches_the_least_squares_error)
{
    const made_up walk = mix_positions(scattered_walk(4000, 8, 1), 2);
    const made_up training = mix_positions(scattered_walk(6000, 8, 2), 2);
    const cogmap_result *scores =
        analyze(cogmap_analyzer_linear_decoding, trained_analyzer(&walk, &training, ""));
    ASSERT_NEAR(scores, "mean_error", sqrt(CM_PI / 2), 0.03);
    ASSERT_NEAR(scores, "noise_sigma", 1, 0.03);
    ASSERT_NEAR(scores, "p80_error", sqrt(-2 * log(0.2)), 0.05);
    ck_assert_str_eq(text_of(scores, "held_out"), "another walk");
    for (size_t bin = 0; bin < 50; bin++)
        ck_assert_double_eq_tol(reals(scores, "error_histogram", 50)[bin],
                                reals(scores, "noise_histogram", 50)[bin], 0.03);
}

TEST(more_features_than_frames_get_a_penalty_that_keeps_noise_at_chance)
{
    const made_up walk = scattered_walk(400, 300, 1);
    cm_random random = {1};
    for (size_t i = 0; i < walk.frames * walk.units; i++)
        walk.latents[i] = (float)cm_random_normal(&random);
    const cogmap_result *noise = analyze(cogmap_analyzer_linear_decoding, analyzer_of(&walk, ""));
    ASSERT_NEAR(noise, "mean_error", test_number(noise, "chance_error"), 1);

    mix_positions(walk, 10);
    const cogmap_result *signal = analyze(cogmap_analyzer_linear_decoding, analyzer_of(&walk, ""));
    ck_assert_double_lt(test_number(signal, "mean_error"), 2);
}

// A hundred copies of each unit make the same regression, with a penalty a hundred times as large.
TEST_EACH(very_many_units_give_the_same_ridge_regression_as_a_few, test_isa_count() + 1)
{
    made_up walks[2][2]; // narrow and wide; scored and training
    for (size_t i = 0; i < 2; i++) {
        walks[0][i] = place_cell_walk(600, 12, 1 + i);
        walks[1][i] = place_cell_walk(600, 1200, 1 + i);
        cm_random random = {i};
        for (size_t j = 0; j < 600 * 12; j++)
            walks[0][i].latents[j] += 0.05F * (float)cm_random_normal(&random);
        for (size_t j = 0; j < 600 * 1200; j++)
            walks[1][i].latents[j] = walks[0][i].latents[j / 100];
    }
    const char *settings = _i < test_isa_count() ? instruction_sets[_i] : "analysis.period=[40,60]";
    double errors[2][2];
    for (size_t wide = 0; wide < 2; wide++) {
        const cogmap_analyzer *analyzer =
            _i == 0 ? trained_analyzer(&walks[wide][0], &walks[wide][1], settings)
                    : analyzer_of(&walks[wide][0], settings);
        errors[wide][0] = test_number(measure(analyzer, "linear"), "mean_error");
        errors[wide][1] = test_number(measure(analyzer, "navigation"), "distance_error");
    }
    for (size_t i = 0; i < 2; i++)
        ck_assert_double_eq_tol(errors[1][i], errors[0][i], 0.01 * errors[0][i]);
}

// Slow noise knows nothing of place, but a frame's neighbours in time give its position away.
TEST(no_decoder_is_scored_on_neighbours_of_its_fitting_frames)
{
    const made_up walk = place_cell_walk(3000, 200, 1);
    cm_random random = {1};
    for (size_t i = 0; i < walk.frames * walk.units; i++)
        walk.latents[i] = (float)((i < walk.units ? 0 : 0.9 * walk.latents[i - walk.units]) +
                                  cm_random_normal(&random));
    const cogmap_analyzer *analyzer = analyzer_of(&walk, "");
    const cogmap_result *linear = analyze(cogmap_analyzer_linear_decoding, analyzer);
    const cogmap_result *nearest = analyze(cogmap_analyzer_nearest_decoding, analyzer);
    ck_assert_double_gt(test_number(linear, "mean_error"),
                        0.97 * test_number(linear, "chance_error"));
    ck_assert_double_gt(test_number(nearest, "mean_error"), test_number(nearest, "chance_error"));
}

// On a line, with the latent as position, the nearest fitting frame is just across the gap.
TEST(the_gap_is_counted_in_path_and_in_frames)
{
    for (int slow = 0; slow < 2; slow++) {
        const double step = slow ? 0.125 : 1;
        const made_up walk = blank_walk(2000, 1);
        for (size_t i = 0; i < walk.frames; i++)
            walk.latents[i] = (float)(pose_of(&walk, i)[0] = step * (double)i);
        const double *errors =
            reals(analyze(cogmap_analyzer_nearest_decoding, analyzer_of(&walk, "analysis.block=1")),
                  "errors", 2000);
        double least = INFINITY;
        for (size_t i = 0; i < walk.frames; i++)
            least = fmin(least, errors[i]);
        ck_assert_double_eq(least, slow ? 10 : 33);
    }
}

// Place cells let most references be ruled out, and noise few. Silent frames tie, and the earliest
// wins.
TEST_EACH(nearest_decoding_agrees_with_a_plain_search, 2 * test_isa_count())
{
    const made_up walk =
        _i % 2 ? place_cell_walk(203, 37, 1) : mix_positions(scattered_walk(203, 37, 1), 9);
    const made_up training =
        _i % 2 ? place_cell_walk(777, 37, 1) : mix_positions(scattered_walk(777, 37, 2), 9);
    if (_i % 2) {
        draw_spikes(&walk, 0.5, 1);
        draw_spikes(&training, 0.5, 2);
        for (size_t i = 0; i < training.frames * training.units; i++)
            training.latents[i] *= 1 + 0.2F * sinf((float)i); // so that only silent frames tie
    }
    const double *decoded =
        reals(analyze(cogmap_analyzer_nearest_decoding,
                      trained_analyzer(&walk, &training, instruction_sets[_i / 2])),
              "decoded_positions", 2 * walk.frames);
    for (size_t i = 0; i < walk.frames; i++) {
        double least = INFINITY;
        size_t nearest = 0;
        for (size_t j = 0; j < training.frames; j++) {
            double squares = 0;
            for (size_t unit = 0; unit < walk.units; unit++)
                squares += pow(latent_of(&walk, i)[unit] - latent_of(&training, j)[unit], 2);
            nearest = squares < least ? j : nearest;
            least = fmin(least, squares);
        }
        ck_assert_mem_eq(decoded + 2 * i, pose_of(&training, nearest), 2 * sizeof(double));
    }
}

TEST(scores_count_hits_and_moving_frames_apart)
{
    // Stands at x = 0 for 60 frames, decoded exactly; then walks, decoded 3-4-5 away.
    const made_up walk = blank_walk(100, 1);
    double decoded[100][2] = {{0}};
    for (size_t i = 60; i < 100; i++) {
        pose_of(&walk, i)[0] = (double)i - 59;
        decoded[i][0] = pose_of(&walk, i)[0] + 3;
        decoded[i][1] = 4;
    }
    const cogmap_analyzer *analyzer =
        analyzer_of(&walk, "analysis.within=4.5 analysis.bins=[40,1]");
    cogmap_result *scores;
    ASSERT_OK(cogmap_analyzer_score_positions(analyzer, decoded[0], 200, &scores, &test_error));
    release_later(scores);
    ASSERT_NEAR(scores, "mean_error", 2, 1e-12);
    ASSERT_NEAR(scores, "rms_error", sqrt(10), 1e-12);
    ASSERT_NEAR(scores, "median_error", 0, 1e-12);
    ASSERT_NEAR(scores, "p80_error", 5, 1e-12);
    ASSERT_NEAR(scores, "share_within", 0.6, 1e-12);
    ASSERT_NEAR(scores, "moving_frames", 40, 1e-12);
    ASSERT_NEAR(scores, "moving_mean_error", 5, 1e-12);
    ASSERT_NEAR(scores, "moving_share_within", 0, 1e-12);
    ASSERT_NEAR(scores, "chance_share_within", 0.09, 1e-12); // 4 to 12, around a mean of 8.2
    ck_assert(reals(scores, "error_map", 40)[0] == 0 && reals(scores, "error_map", 40)[7] == 5);

    ASSERT_FAILS(cogmap_analyzer_score_positions(analyzer, decoded[0], 198, &scores, &test_error),
                 COGMAP_ERROR_ARGUMENT, "each of 100 frames");
    decoded[7][1] = NAN;
    ASSERT_FAILS(cogmap_analyzer_score_positions(analyzer, decoded[0], 200, &scores, &test_error),
                 COGMAP_ERROR_ARGUMENT, "frame 7");
}

static const char corridor[] = "analysis.period=[30,0] analysis.aliased=[0,6,-3,3,12,18,-3,3]";

// Laps of a corridor, x unwrapped. A unit for each colour of room, then cos and sin of x if asked.
static made_up corridor_walk(size_t frames, bool knows_place)
{
    static const size_t colours[] = {0, 1, 0, 2, 3};
    const made_up walk = blank_walk(frames, 6);
    cm_random random = {frames};
    for (size_t i = 0; i < frames; i++) {
        const double x = pose_of(&walk, i)[0] = 0.7371 * (double)i - 300;
        float *latent = latent_of(&walk, i);
        latent[colours[(size_t)((x + 300) / 6) % 5]] = 1;
        latent[4] = (float)(knows_place ? cos(x * CM_PI / 15) : cm_random_normal(&random));
        latent[5] = (float)(knows_place ? sin(x * CM_PI / 15) : cm_random_normal(&random));
    }
    return walk;
}

TEST(errors_wrap_in_the_corridor_and_only_place_tells_its_red_rooms_apart)
{
    for (int knows_place = 0; knows_place < 2; knows_place++) {
        const made_up walk = corridor_walk(3000, knows_place);
        const made_up training = corridor_walk(2000, knows_place);
        const cogmap_analyzer *analyzers[] = {analyzer_of(&walk, corridor),
                                              trained_analyzer(&walk, &training, corridor)};
        for (size_t i = 0; i < 2; i++) {
            const cogmap_result *scores = analyze(cogmap_analyzer_linear_decoding, analyzers[i]);
            const cogmap_result *rooms = analyze(cogmap_analyzer_aliasing, analyzers[i]);
            ASSERT_NEAR(scores, "chance_error", 30.0 / 4, 0.05);
            // Without place: 1.5 in each of three rooms, and 6 from between the red ones.
            ASSERT_NEAR(scores, "circular_error", knows_place ? 0 : 3.3, knows_place ? 1e-3 : 0.1);
            ASSERT_NEAR(scores, "alias_accuracy", knows_place ? 1 : 0.5, 0.05);
            ASSERT_NEAR(rooms, "accuracy", knows_place ? 1 : 0.5, 0.05);
            ASSERT_NEAR(rooms, "frames", 1200, 10);
        }
    }
}

TEST(aliasing_needs_both_regions_to_be_visited)
{
    const made_up walk = scattered_walk(200, 1, 1);
    cogmap_result *result;
    ASSERT_FAILS(
        cogmap_analyzer_aliasing(analyzer_of(&walk, "analysis.aliased=[0,9,0,9,50,60,0,9]"),
                                 &result, &test_error),
        COGMAP_ERROR_ARGUMENT, "never enters the second region");
}

// Eleven units for each axis, one active at a time, each at under a tenth of the frames.
static made_up lattice_walk(size_t frames, uint64_t seed)
{
    const made_up walk = blank_walk(frames, 22);
    cm_random random = {seed};
    for (size_t i = 0; i < frames; i++)
        for (size_t axis = 0; axis < 2; axis++) {
            const size_t place = cm_random_below(&random, 11);
            pose_of(&walk, i)[axis] = 4 * (double)place;
            latent_of(&walk, i)[11 * axis + place] = 3;
        }
    return walk;
}

TEST(vector_navigation_is_exact_for_a_lattice_code_and_at_chance_when_shuffled)
{
    made_up walk = lattice_walk(3000, 1);
    const made_up training = lattice_walk(2000, 2);
    const cogmap_result *exact =
        analyze(cogmap_analyzer_vector_navigation, trained_analyzer(&walk, &training, ""));
    ASSERT_NEAR(exact, "distance_error", 0, 1e-3);
    ASSERT_NEAR(exact, "direction_error", 0, 1e-2);
    ASSERT_NEAR(exact, "distance_r", 1, 1e-6);

    walk.poses = scattered_walk(3000, 1, 3).poses;
    const cogmap_result *lost = analyze(cogmap_analyzer_vector_navigation, analyzer_of(&walk, ""));
    ASSERT_NEAR(lost, "direction_error", 90, 3);
    ASSERT_NEAR(lost, "direction_r", M_SQRT1_2, 0.05); // the truth, plus as much noise
    ck_assert_double_gt(test_number(lost, "distance_error"),
                        test_number(lost, "chance_distance_error"));
}

TEST(vector_navigation_measures_a_known_turn_and_stretch)
{
    const made_up walk = lattice_walk(1000, 1), training = lattice_walk(2000, 2);
    for (size_t i = 0; i < training.frames; i++) {
        double *pose = pose_of(&training, i);
        const double x = pose[0], y = pose[1], turn = CM_PI / 6;
        pose[0] = 2 * (x * cos(turn) - y * sin(turn));
        pose[1] = 2 * (x * sin(turn) + y * cos(turn));
    }
    const cogmap_result *trips =
        analyze(cogmap_analyzer_vector_navigation, trained_analyzer(&walk, &training, ""));
    ASSERT_NEAR(trips, "direction_error", 30, 0.01);
    ASSERT_NEAR(trips, "direction_r", 1, 1e-6);
    // Twice as far errs by the distance itself, whose mean is 0.5214 of a square's side.
    ASSERT_NEAR(trips, "distance_error", 0.5214 * 44, 0.6);
    ck_assert_double_eq_tol(reals(trips, "decoded_distances", 2000)[5],
                            2 * reals(trips, "true_distances", 2000)[5], 0.01);
}
