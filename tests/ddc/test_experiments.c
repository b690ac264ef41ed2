#include <sys/stat.h>
#include <unistd.h>

#include "ddc/fixtures.h"

static const struct {
    const char *file, *figure, *score;
    double low, high;
} examples[] = {
    {SOURCE_ROOT "/examples/tones.yaml", "A soft tone around loud noise",
     "tones.illusion.ddc.at_step_10", 0.7, 1},
    {SOURCE_ROOT "/examples/flash-lag.yaml", "tau = 5", "flash_lag.tau_5.peak", 0.5, 0.7},
    {SOURCE_ROOT "/examples/tracking.yaml", "The belief at lag 8", "tracking.live_ratio", 0.98,
     1.06},
};

TEST_EACH(example_writes_its_figure_and_its_ddc, CM_COUNT(examples))
{
    cogmap_context *context = test_context("");
    const cogmap_config *quick = test_config("ddc.samples=30000 ddc.state_scale=1 ddc.ridge=30");
    cogmap_experiment *experiment;
    cogmap_result *result, *page;
    cogmap_ddc *ddc;
    ASSERT_OK(cogmap_experiment_create(context, examples[_i].file, "out", quick, &experiment,
                                       &test_error));
    ASSERT_OK(cogmap_experiment_run(release_later(experiment), &test_error));
    ASSERT_OK(cogmap_experiment_result(experiment, &result, &test_error));
    const double score = test_number(release_later(result), examples[_i].score);
    ck_assert_double_ge(score, examples[_i].low);
    ck_assert_double_le(score, examples[_i].high);

    ASSERT_OK(cogmap_report_html(result, NULL, &page, &test_error));
    const char *html = (const char *)array_of(release_later(page), cogmap_result_name(page, 0));
    ck_assert_ptr_nonnull(strstr(html, examples[_i].figure));
    ck_assert_int_eq(access("out/report.html", R_OK), 0);
    ASSERT_OK(cogmap_ddc_load(context, "out/ddc.safetensors", &ddc, &test_error));
    release_later(ddc);
}

TEST(experiment_refuses_too_few_lags_before_fitting)
{
    cogmap_experiment *experiment;
    ASSERT_FAILS(cogmap_experiment_create(test_context(""), examples[1].file, NULL,
                                          test_config("ddc.lags=2"), &experiment, &test_error),
                 COGMAP_ERROR_OPTION, "ddc.lags of at least 5");
}

TEST(experiment_goes_on_once_its_ddc_can_be_saved)
{
    cogmap_experiment *experiment;
    ASSERT_OK(cogmap_experiment_create(test_context(""), examples[0].file, "out",
                                       test_config(QUICK), &experiment, &test_error));
    ck_assert(mkdir("out/unfinished/ddc.safetensors", 0777) == 0);
    ASSERT_FAILS(cogmap_experiment_run(release_later(experiment), &test_error), COGMAP_ERROR_FILE,
                 "ddc.safetensors");
    ck_assert_int_eq(rmdir("out/unfinished/ddc.safetensors"), 0);
    ASSERT_OK(cogmap_experiment_run(experiment, &test_error));
    ck_assert_int_eq(access("out/ddc.safetensors", R_OK), 0);
}
