#include "shell.h"

static const struct {
    const char *line;
    int status;
    const char *words;
} calls[] = {
    {COGMAP "", 2, "Commands:"},
    {COGMAP "--help", 0, "analyze"},
    {COGMAP "--version", 0, "cogmap 0."},
    {COGMAP "help train", 0, "--resume CHECKPOINT"},
    {COGMAP "simulate -h", 0, "walk.frames=10000"},
    {COGMAP "run --help", 0, "usage: cogmap run EXPERIMENT.yaml -o DIR"},
    {COGMAP "analyse", 2, "unknown command \"analyse\""},
    {COGMAP "simulate forest", 2, "needs -o DATASET"},
    {COGMAP "simulate -o out", 2, "needs WORLD"},
    {COGMAP "simulate forest arena -o out", 2, "\"arena\" is one too many"},
    {COGMAP "simulate forest -o out --fast", 2, "unknown flag --fast"},
    {COGMAP "simulate forest -xo out", 2, "unknown flag -x"},
    {COGMAP "simulate forest -o", 2, "-o needs a value"},
    {COGMAP "info -o out", 2, "takes no -o"},
    {COGMAP "simulate forest -o out --set walk.frames", 1, "KEY=VALUE"},
    {COGMAP "simulate forest -o out --set walk.frame=3", 1, "did you mean \"walk.frames\""},
    {COGMAP "simulate forest -o out --set walk.frames=0", 1, "walk.frames"},
    {COGMAP "simulate forest -o out --threads many", 1, "threads"},
    {COGMAP "simulate forest -o out --config none.yaml", 1, "none.yaml"},
    {COGMAP "simulate forrest -o out", 1, "forest, corridor, arena"},
    {COGMAP "simulate forest -o .", 1, "is a folder"},
    {COGMAP "simulate forest -o output/out", 1, "Not a directory"},
    {COGMAP "analyze a b -o output", 1, "is a file"},
    {COGMAP "train missing -o out", 1, "missing"},
    {COGMAP "train walk -o out --checkpoint-every soon", 1, "number of seconds"},
    {COGMAP "run missing.yaml -o out", 1, "missing.yaml"},
    {COGMAP "info output --options", 1, "only one of"},
    {COGMAP "info --options >/dev/full", 1, "No space"},
    {COGMAP "info --threads 3", 0, "threads: 3"},
    {ON_ONE_CPU COGMAP "info", 0, "threads: 1\n"},
};

TEST_EACH(a_call_is_answered_and_a_wrong_one_writes_nothing, CM_COUNT(calls))
{
    EXPECT(calls[_i].line, calls[_i].status, calls[_i].words);
    ck_assert(!exists("out"));
}

TEST(set_wins_over_a_config_file_wherever_it_stands)
{
    const char config[] = "walk: {frames: 7, episodes: 2}\n";
    test_write_file("config.yaml", config, strlen(config));
    EXPECT(SIMULATE "--config config.yaml -o walk", 0, "7 frames of 16 x 16 in 2 episodes");
    EXPECT(SIMULATE "--set walk.frames=5 --config config.yaml -o walk", 0, "5 frames");
    ck_assert_ptr_null(strstr(read_text("output"), "warning"));
}

TEST(an_option_that_would_be_ignored_is_named)
{
    EXPECT(SIMULATE "--set walk.frames=2 --set train.epochs=3 -o walk", 0,
           "simulate ignores --set train.epochs=3");
}
