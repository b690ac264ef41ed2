#include <signal.h>
#include <sys/stat.h>

#include "shell.h"

#define LONG_TRAINING TRAIN "--set train.frames=12000 "

TEST_EACH(an_interrupted_run_resumes_to_the_same_bytes, 2)
{
    const int number = _i ? SIGTERM : SIGINT;
    EXPECT(SIMULATE "--set walk.frames=60 -o walk && " LONG_TRAINING "-o whole", 0, "");
    const pid_t process = start_line("exec " LONG_TRAINING "--checkpoint-every 0 -o model");
    await_file("model.checkpoint");
    kill(process, number);
    kill(process, number);
    ck_assert_int_eq(finish_line(process), 128 + number);
    ck_assert_ptr_nonnull(strstr(read_text("output"), "--resume model.checkpoint"));
    ck_assert(!exists("model"));

    EXPECT(LONG_TRAINING "--set train.batch=2 --resume model.checkpoint -o model", 0,
           "the checkpoint has train.batch=4, so --set train.batch=2 is ignored");
    EXPECT("cmp model whole", 0, "");
    ck_assert(!exists("model.checkpoint"));
}

TEST(ctrl_c_saves_a_checkpoint_and_spares_that_of_a_run_beside_it)
{
    EXPECT(SIMULATE "--set walk.frames=60 -o walk", 0, "");
    // The first line of progress shows that training has begun, long before a checkpoint is due.
    EXPECT("mkfifo log; " TRAIN "--set train.frames=1000000000 -o model 2>log & "
           "{ read -r line; echo \"$line\"; echo other >model.checkpoint; kill -INT $!; cat; } "
           "<log; wait $!",
           130, " left\n");
    EXPECT(COGMAP "info model.checkpoint-2", 0, "kind: model");
    EXPECT(TRAIN "--set train.frames=24 --checkpoint-every 0 -o model && echo model* .", 0,
           "model model.checkpoint model.checkpoint-2 .");
    ck_assert_str_eq(read_text("model.checkpoint"), "other\n");
}

TEST(threads_that_share_one_cpu_train_the_same_model)
{
    EXPECT(SIMULATE "--set walk.frames=60 -o walk", 0, "");
    EXPECT(TRAIN "--threads 3 --set train.frames=48 -o free", 0, "");
    EXPECT(ON_ONE_CPU TRAIN "--threads 3 --set train.frames=48 -o held && cmp free held", 0, "");
}

TEST(training_can_go_on_from_a_model)
{
    EXPECT(SIMULATE "--set walk.frames=60 -o walk", 0, "");
    EXPECT(TRAIN "--set train.frames=24 --checkpoint kept -o first", 0, "24 frames");
    ck_assert(exists("kept"));
    EXPECT(TRAIN "--set train.frames=36 --from first -o second", 0, "ignores --set model.width=4");
    EXPECT(COGMAP "info second", 0, "trained_frames: 60");
}

TEST(a_diverged_run_is_an_error_and_keeps_the_earlier_model)
{
    EXPECT(SIMULATE "--set walk.frames=60 -o walk && echo earlier >model", 0, "");
    EXPECT(TRAIN "--set train.optimizer=sgd --set train.learning_rate=1e6 -o model", 1,
           "train.learning_rate");
    ck_assert_str_eq(read_text("model"), "earlier\n");
}

TEST(a_run_that_began_from_a_model_resumes_by_the_same_command)
{
    EXPECT(SIMULATE "--set walk.frames=60 -o walk && " TRAIN "--set train.frames=24 -o first", 0,
           "");
    EXPECT(TRAIN "--set train.frames=36 --from first --checkpoint kept -o second", 0, "");
    EXPECT(TRAIN "--set train.frames=36 --from first --resume kept -o third", 0, "Resuming");
    EXPECT("cmp second third", 0, "");
}

TEST(a_recording_is_encoded_from_the_pixels_that_it_would_be_trained_on)
{
    write_recording("frames.npy");
    EXPECT(COGMAP "import frames.npy --set camera.size=24 -o walk", 0, "");
    EXPECT(TRAIN "--set camera.size=24 --set train.frames=12 -o model", 0, "");
    EXPECT(COGMAP "encode model walk -o a && " COGMAP "encode model frames.npy -o b", 0, "");
    EXPECT("cmp a/latents.npy b/latents.npy", 0, "");
}

#define MAP COGMAP "map walk --threads 1 --set map.width=4 --set map.batch=8 --set map.frames=1600 "

TEST(an_interrupted_map_resumes_to_the_same_bytes)
{
    EXPECT(SIMULATE "--set walk.frames=40 -o walk && " MAP "-o whole", 0, "");
    const pid_t process = start_line("exec " MAP "--checkpoint-every 0 -o site");
    await_file("site.checkpoint");
    kill(process, SIGINT);
    ck_assert_int_eq(finish_line(process), 128 + SIGINT);
    EXPECT(SIMULATE "--set walk.frames=40 --set seed=1 -o other && " COGMAP
                    "map other --resume site.checkpoint -o site",
           1, "other training data");
    EXPECT(MAP "--set map.batch=2 --resume site.checkpoint -o site", 0, "has map.batch=8");
    EXPECT("cmp site whole", 0, "");
    ck_assert(!exists("site.checkpoint"));
}

TEST(a_failed_final_save_leaves_a_checkpoint)
{
    EXPECT(SIMULATE "--set walk.frames=40 -o walk && " MAP "-o whole", 0, "");
    const pid_t process =
        start_line("exec " MAP "--checkpoint kept --checkpoint-every 0 -o blocked");
    await_file("kept");
    ck_assert_int_eq(mkdir("blocked", 0700), 0);
    ck_assert_int_eq(finish_line(process), 1);
    ck_assert_ptr_nonnull(strstr(read_text("output"), "--resume kept"));
    EXPECT(MAP "--resume kept -o site && cmp site whole", 0, "");
}

TEST(a_hidden_layer_is_encoded_by_its_name)
{
    EXPECT(SIMULATE "--set walk.frames=20 -o walk && " TRAIN "--set train.frames=12 -o model", 0,
           "");
    EXPECT(COGMAP "info model", 0, "layers: stem.conv stem.conv.pooled encoder.0.0.conv1");
    EXPECT(COGMAP "encode model walk --layer stem.conv.pooled -o out", 0, "20 frames x 64 units");
    EXPECT(COGMAP "encode model walk --layer stem.cnv -o out", 1, "did you mean \"stem.conv\"?");
}
