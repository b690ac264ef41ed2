// Reading experiment files, short of running them.
#include <stdio.h>

#include "experiments.h"
#include "io/path.h"
#include "support/allocations.h"

static const struct {
    const char *text, *message;
} mistakes[] = {
    {"world: forest\ntrain:\n  epoch: 3",
     "trial.yaml:3: unknown key \"train.epoch\"; did you mean \"train.epochs\"?"},
    {"world: forest\nmodles: {a: {}}",
     "trial.yaml:2: unknown key \"modles\"; did you mean \"models\"?"},
    {"wrold: forest", "trial.yaml:1: unknown key \"wrold\"; did you mean \"world\"?"},
    {"world: forest\nmodels:\n  a: {model.knd: x}",
     "trial.yaml:3: unknown key \"model.knd\"; did you mean \"model.kind\"?"},
    {"world: forest\nmodels:\n  a: {lod: x}",
     "trial.yaml:3: unknown key \"lod\"; did you mean \"load\"?"},
    {"world: forest\nwalk.frames: -5", "trial.yaml:2: walk.frames"},
    {"kind: map\nworld: forest", "trial.yaml:1: unknown kind \"map\"; did you mean \"maps\"?"},
    {"title: [a]", "trial.yaml:1: "},
    {"", "needs either a world"},
    {"world: forest\nrecordings: {}", "this has both"},
    {"world: {seed: 3}", "trial.yaml:1: world must be a name or a file"},
    {"world: forrest", "forrest"},
    {"world: corridor\nmodels: [a, b]", "trial.yaml:2: models must give"},
    {"world: corridor\nmodels: {../a: {}}", "\"../a\" cannot name a model"},
    {"world: corridor\nmodels:\n  a: {world.seed: 2}",
     "trial.yaml:3: world options would do nothing"},
    {"world: corridor\nmodels:\n  a: {model.heads: 7}", "trial.yaml:3: a: "},
    {"world: corridor\nmodels:\n  a: {load: gone.safetensors}", "gone.safetensors"},
    {"kind: localization\nworld: arena\nwalk.path: rat.csv", "walk.path would be both"},
    {"recordings: {training: [.]}", "no \"test\" list"},
    {"recordings:\n  trainig: [a]",
     "trial.yaml:2: unknown key \"trainig\"; did you mean \"training\"?"},
    {"recordings:\n  training: [gone]\n  test: .",
     "trial.yaml:2: there is no recording \"./gone\"; set experiment.data"},
    {"recordings:\n  training: .\n  test: .", "trial.yaml:3: \".\" is listed twice"},
};

TEST_EACH(a_mistake_is_named_with_its_line_and_makes_no_folder, CM_COUNT(mistakes))
{
    cogmap_experiment *experiment;
    ck_assert(open_experiment("trial.yaml", mistakes[_i].text, "out", "", &experiment) !=
              COGMAP_OK);
    ck_assert_msg(strstr(test_error.message, mistakes[_i].message), "%s", test_error.message);
    ck_assert(!cm_is_folder("out"));
}

TEST(a_folder_that_cannot_be_made_is_refused_before_any_work)
{
    cogmap_experiment *experiment;
    ASSERT_FAILS(
        open_experiment("trial.yaml", "world: corridor", "trial.yaml/out", "", &experiment),
        COGMAP_ERROR_FILE, "trial.yaml");
}

TEST(every_example_opens)
{
    cm_names files = {0};
    ASSERT_OK(cm_list_folder(SOURCE_ROOT "/examples", &test_arena, &files, &test_error));
    size_t opened = 0;
    for (size_t i = 0; i < files.count; i++) {
        if (!cm_path_has_extension(files.names[i], ".yaml"))
            continue;
        cogmap_experiment *experiment;
        const cogmap_status status =
            open_experiment(cm_path_join(&test_arena, SOURCE_ROOT "/examples", files.names[i]),
                            NULL, NULL, "", &experiment);
        ck_assert_msg(status == COGMAP_OK || strstr(test_error.message, "set experiment.data"),
                      "%s", test_error.message);
        opened++;
    }
    ck_assert_uint_ge(opened, 5);
}

static cogmap_status create(void *context)
{
    cogmap_experiment *experiment = NULL;
    const cogmap_status status =
        cogmap_experiment_create(context, "trial.yaml", "out", NULL, &experiment, NULL);
    cogmap_experiment_release(experiment);
    return status;
}

TEST_EACH(opening_survives_each_failed_allocation, 2)
{
    static const char world[] = "extent: [0, 400, 0, 2]\nground: grass";
    static const char *const texts[] = {"world: strip.yaml\n",
                                        "recordings: {training: ., test: ..}\n"};
    char text[256];
    snprintf(text, sizeof text, "%smodels: {a: {model.width: 4}}\nexperiment.controls: false",
             texts[_i]);
    test_write_file("strip.yaml", world, strlen(world));
    test_write_file("trial.yaml", text, strlen(text));
    fail_each_allocation(create, test_context(""));
}
