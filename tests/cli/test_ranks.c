#include "model/model.h"
#include "shell.h"

// Open MPI asks for these before it runs as root or on too few cores.
#define LAUNCH                                                   \
    "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 " \
    "OMPI_MCA_rmaps_base_oversubscribe=1 " MPIRUN " "

// Each rank's share is one micro-batch, so batch norm sees the same frames either way.
#define SHARED TRAIN "--set train.micro_batch=2 --set train.frames=120 "

static const cogmap_model *load(const char *path)
{
    cogmap_model *model;
    ASSERT_OK(cogmap_model_load(test_context(""), path, &model, &test_error));
    return release_later(model);
}

static double largest_difference(const cogmap_model *a, const cogmap_model *b)
{
    double largest = 0;
    for (size_t i = 0; i < a->network.graph.weight_count; i++)
        largest = fmax(largest, fabs((double)a->weights[i] - b->weights[i]));
    return largest;
}

TEST(two_ranks_match_one_process_that_accumulates)
{
    EXPECT(SIMULATE "--set walk.frames=60 -o walk && " SHARED "-o alone", 0, "");
    EXPECT(LAUNCH "-n 2 " SHARED "-o shared", 0, "All 2 ranks hold identical weights");
    ck_assert_double_le(largest_difference(load("alone"), load("shared")), 1e-5);

    EXPECT(SHARED "--set train.batch=2 -o other", 0, "");
    ck_assert_double_gt(largest_difference(load("alone"), load("other")), 1e-3);
}

TEST(ranks_that_differ_are_found_out)
{
    EXPECT(SIMULATE "--set walk.frames=60 -o walk", 0, "");
    EXPECT(LAUNCH "-n 1 " SHARED "-o model : -n 1 " SHARED "--set seed=1 -o model", 1,
           "start from different models");
    ck_assert(!exists("model"));
    EXPECT(LAUNCH "-n 1 " SHARED "-o model : -n 1 " SHARED
                  "--set train.learning_rate=0.001 -o model",
           1, "drifted apart");
}

TEST(one_ranks_failure_ends_them_all)
{
    EXPECT(SIMULATE "--set walk.frames=60 -o walk", 0, "");
    EXPECT(LAUNCH "-n 1 " SHARED "-o model : -n 1 " SHARED "missing -o model", 1, "missing");
}

TEST(ranks_resume_a_checkpoint)
{
    EXPECT(SIMULATE "--set walk.frames=60 -o walk", 0, "");
    EXPECT(LAUNCH "-n 2 " SHARED "--checkpoint kept -o first", 0, "");
    EXPECT(LAUNCH "-n 2 " SHARED "--resume kept -o second && cmp first second", 0, "identical");
}

TEST(ranks_share_the_making_of_a_map)
{
    EXPECT(SIMULATE "--set walk.frames=40 -o walk", 0, "");
    EXPECT(LAUNCH "-n 2 " COGMAP "map walk --threads 1 --set map.frames=256 -o site", 0,
           "All 2 ranks hold identical weights");
    EXPECT(COGMAP "localize site walk --threads 1 -o track.tum", 0, "");
}
