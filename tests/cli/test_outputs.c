// Nothing is lost.
#include <stdio.h>

#include "shell.h"

#define STORED_MAP SOURCE_ROOT "/tests/stored/map.safetensors "
#define STORED_MODEL SOURCE_ROOT "/tests/stored/checkpoint.safetensors "
#define WALK SIMULATE "--set walk.frames=60 -o walk"

TEST(no_output_replaces_a_file_that_was_read)
{
    static const char *const lines[] = {
        COGMAP "localize " STORED_MAP "rec -o rec/poses.csv",
        COGMAP "localize " STORED_MAP "rec -o a.tum --revised rec/poses.csv",
        COGMAP "localize " STORED_MAP "rec -o link",
        COGMAP "encode " STORED_MODEL "rec/frames.npy -o rec",
        COGMAP "encode " STORED_MODEL "rec -o rec/",
        COGMAP "import rec -o rec/frames.npy",
        COGMAP "import rec/frames.npy --set import.poses=link -o rec/poses.csv",
        COGMAP "import rec -o /dev/stdout >>rec/poses.csv",
        COGMAP "map rec -o rec/poses.csv",
        COGMAP "map rec --from rec/model -o rec/model",
        COGMAP "train rec --validation rec/walk -o rec/walk",
        COGMAP "train rec --from rec/model -o model --checkpoint rec/model",
        COGMAP "simulate forest --config rec/config.yaml -o rec/config.yaml",
    };
    EXPECT("mkdir rec && ln -s rec/poses.csv link", 0, "");
    write_recording("rec/frames.npy");
    EXPECT("cd rec && (echo x,y,yaw; seq -f %g,0,0 8) >poses.csv && echo 'seed: 1' >config.yaml && "
           "cp " STORED_MODEL "model && " WALK " && cp -r . ../copy",
           0, "");
    for (size_t i = 0; i < CM_COUNT(lines); i++)
        EXPECT(lines[i], 1, "is also an input");
    EXPECT("diff -r rec copy && ls", 0, "copy\nlink\noutput\nrec\n");
}

TEST(two_outputs_may_not_share_a_name)
{
    EXPECT(COGMAP "localize " STORED_MAP "walk -o new/a.tum --revised ./new/a.tum", 1,
           "two outputs");
}

TEST(standard_output_keeps_an_appended_log_and_holds_only_the_file)
{
    EXPECT(WALK " && " COGMAP "localize " STORED_MAP "walk -o a.tum", 0, "");
    EXPECT("echo earlier >log && " COGMAP "localize " STORED_MAP "walk -o /dev/stdout >>log && "
           "echo earlier | cat - a.tum | cmp - log",
           0, "60 poses");
}

TEST(encoding_again_keeps_permissions_and_links)
{
    EXPECT(WALK " && mkdir codes && touch codes/poses.csv && chmod 600 codes/poses.csv && "
                "ln -s ../elsewhere codes/latents.npy",
           0, "");
    EXPECT(COGMAP "encode " STORED_MODEL "walk -o codes && test -s elsewhere && "
                  "stat -c %A codes/poses.csv",
           0, "-rw-------");
    EXPECT("for again in 1 2; do " COGMAP "encode " STORED_MODEL "walk -o . || exit; done", 0, "");
}

TEST(ctrl_c_saves_a_checkpoint_after_the_logs_reader_has_gone)
{
    EXPECT(WALK, 0, "");
    EXPECT("mkfifo log; " TRAIN "--set train.frames=1000000000 -o model 2>log & "
           "read -r line <log; kill -INT $!; wait $!",
           130, "");
    EXPECT(COGMAP "info model.checkpoint", 0, "kind: model");
}

TEST(tasks_that_cannot_find_each_other_do_not_train)
{
    static const char *const launchers[] = {
        "SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=2 SLURM_NTASKS=2",
        "PMIX_RANK=0 SLURM_NTASKS=2",
        "PMIX_RANK=1",
    };
    EXPECT(WALK, 0, "");
    for (size_t i = 0; i < CM_COUNT(launchers); i++) {
        char line[512];
        snprintf(line, sizeof line, "ASAN_OPTIONS=detect_leaks=0 %s " TRAIN "-o model",
                 launchers[i]);
        EXPECT(line, 1, "cannot find each other");
    }
    ck_assert(!exists("model"));
    EXPECT("SLURM_PROCID=0 SLURM_NTASKS=2 " TRAIN "--set train.frames=12 -o model", 0, "Wrote");
}

TEST(only_its_own_successor_replaces_a_resumed_checkpoint)
{
    EXPECT(WALK " && " TRAIN "--set train.frames=12 --checkpoint kept -o first", 0, "");
    EXPECT(TRAIN "--resume kept -o kept", 1, "is also an input");
    EXPECT(TRAIN "--resume kept --checkpoint kept -o second", 0, "");
    ck_assert_ptr_null(strstr(read_text("output"), "warning"));
}
