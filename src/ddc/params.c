#include "ddc/params.h"

#include "ddc/features.h"
#include "ddc/system.h"

static const cm_option rows[] = {
    CM_CHOICE_OPTION(cm_ddc_params, preset, "default", "default|paper",
                     "A set of values for the other options. Paper is the authors' recipe."),
    CM_INT_OPTION(cm_ddc_params, lags, 8, 0, CM_MOST_LAGS, "Past steps that the belief revises."),
    CM_INT_OPTION(cm_ddc_params, ahead, 2, 0, CM_MOST_LAGS,
                  "Coming steps that the belief predicts."),
    CM_CHOICE_OPTION(cm_ddc_params, memory, "delay", "delay|random",
                     "The temporal code's matrix U: a delay line that carries the states and "
                     "functions, or a random matrix that mixes every feature."),
    CM_INT_OPTION(cm_ddc_params, code_size, 0, 0, 4096,
                  "Length of the code with random memory. 0 has room for the features of every "
                  "lag, up to about 500."),
    CM_INT_OPTION(cm_ddc_params, pairs, 0, 0, CM_MOST_LAGS,
                  "Lags at which a delay line also holds the past state times the present "
                  "features, which lets it revise the past jointly with the present."),
    CM_CHOICE_OPTION(cm_ddc_params, state_features, "tanh", "tanh|bumps",
                     "The units of gamma, on the state."),
    CM_INT_OPTION(cm_ddc_params, state_units, 16, 1, 1024, "Number of units on the state."),
    CM_REAL_OPTION(cm_ddc_params, state_scale, 0, 0, 100,
                   "Sharpness of the units on the state. 0 chooses it on held-out data."),
    CM_CHOICE_OPTION(cm_ddc_params, observation_features, "bumps", "tanh|bumps",
                     "The units of sigma, on the observation and the control."),
    CM_INT_OPTION(
        cm_ddc_params, observation_units, 0, 0, 1024,
        "Number of units on the observation and the control. 0 is 16, or 24 with controls."),
    CM_REAL_OPTION(cm_ddc_params, observation_scale, 1, 0.01, 100,
                   "Sharpness of the units on the observation and the control."),
    CM_CHOICE_OPTION(cm_ddc_params, centers, "data", "data|box",
                     "Where tanh units are centred: on clusters of the data, or anywhere in its "
                     "bounding box."),
    CM_BOOL_OPTION(cm_ddc_params, linear_terms, true,
                   "Add the state itself to gamma, and to sigma the directions of the observation "
                   "that say most about it, on which sigma's units are then placed."),
    CM_CHOICE_OPTION(cm_ddc_params, update, "bilinear", "bilinear|linear|hybrid|formal",
                     "How the last belief and sigma make the next belief. Formal solves a linear "
                     "system at each step, so it is not real time."),
    CM_INT_OPTION(cm_ddc_params, gated_units, 0, 0, 4096,
                  "Entries of the belief that a bilinear update multiplies by sigma. 0 is those "
                  "about the present and the pairs."),
    CM_CHOICE_OPTION(cm_ddc_params, training, "closed_form", "closed_form|delta",
                     "Solve the normal equations, or follow the delta rule a sample at a time."),
    CM_REAL_OPTION(cm_ddc_params, ridge, 0, 0, 1e9,
                   "Penalty on the nonlinear terms' weights, in samples' worth of evidence that "
                   "they are 0. 0 chooses it on held-out data."),
    CM_REAL_OPTION(cm_ddc_params, learning_rate, 0.2, 1e-6, 1,
                   "First rate of the normalised delta rule, which falls to 0."),
    CM_INT_OPTION(cm_ddc_params, samples, 140000, 100, 1000000000,
                  "Steps to learn from. Fewer recorded steps are passed over up to eight times."),
    CM_INT_OPTION(cm_ddc_params, window, 100, 2, 1000000,
                  "Steps after which a training chain starts again from the prior."),
    CM_REAL_OPTION(cm_ddc_params, gaps, 0.02, 0, 0.9,
                   "Share of observations withheld in training, to learn to do without them."),
    CM_REAL_OPTION(
        cm_ddc_params, noise, 0, 0, 10,
        "Neural noise on each unit of psi, sigma and the belief, relative to its value."),
    CM_REAL_OPTION(cm_ddc_params, density_ridge, 0.003, 1e-9, 1000,
                   "How loosely a decoded density meets the belief's moments."),
    CM_INT_OPTION(cm_ddc_params, adaptation_rounds, 18, 1, 10000,
                  "Rounds of sleeping and waking when adapting a system."),
};
const cm_option_table cm_ddc_options = CM_OPTION_TABLE("ddc", rows);

static const cm_setting paper[] = {
    {"ddc.memory", "random"},   {"ddc.code_size", "500"},
    {"ddc.state_units", "100"}, {"ddc.observation_features", "tanh"},
    {"ddc.state_scale", "2"},   {"ddc.observation_units", "100"},
    {"ddc.centers", "box"},     {"ddc.linear_terms", "false"},
    {"ddc.update", "hybrid"},   {"ddc.gated_units", "4096"},
    {"ddc.ridge", "0.1"},       {NULL, NULL},
};

// The formal solution weighs covariances by the belief, which must then be a distribution.
static const cm_setting formal[] = {
    {"ddc.state_features", "bumps"}, {"ddc.state_units", "64"}, {"ddc.state_scale", "1"},
    {"ddc.observation_scale", "2"},  {"ddc.ridge", "10"},       {NULL, NULL},
};

cm_ddc_params cm_ddc_params_read(const cogmap_config *config)
{
    cm_ddc_params params;
    cm_config_read(config, NULL, &cm_ddc_options, &params);
    const cm_setting *preset = params.update == CM_UPDATE_FORMAL ? formal
                               : params.preset                   ? paper
                                                                 : NULL;
    cm_config_read(config, preset, &cm_ddc_options, &params);
    return params;
}

cogmap_status cm_ddc_params_check(const cm_ddc_params *params, cogmap_error *error)
{
    const bool is_delay = params->memory == CM_MEMORY_DELAY;
    if (params->update == CM_UPDATE_FORMAL &&
        (!is_delay || params->state_features != CM_FEATURES_BUMPS ||
         params->observation_features != CM_FEATURES_BUMPS))
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "ddc.update=formal needs ddc.memory=delay, and bumps for both features");
    if (params->pairs > (is_delay ? params->lags : 0))
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "ddc.pairs needs ddc.memory=delay, and must be at most ddc.lags");
    if (params->code_size && is_delay)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "ddc.code_size needs ddc.memory=random; a delay line sets its own size");
    return COGMAP_OK;
}
