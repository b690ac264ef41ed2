#include "ddc/params.h"

#include "ddc/divisive.h"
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
    CM_CHOICE_OPTION(cm_ddc_params, update, "auto",
                     "bilinear|linear|hybrid|formal|surprise|divisive|auto",
                     "How a belief and an observation make the next belief. Auto chooses surprise, "
                     "divisive or bilinear on held-out data, unless an option that only the first "
                     "four read is changed. Formal is not real time."),
    CM_INTS_OPTION(cm_ddc_params, state_angles, "[]", 0, CM_MOST_DDC_SIZE,
                   "The elements of the state, counted from 0, that are angles in radians."),
    CM_INTS_OPTION(cm_ddc_params, observation_angles, "[]", 0, CM_MOST_DDC_SIZE,
                   "The elements of the observation, counted from 0, that are angles in radians."),
    CM_INT_OPTION(
        cm_ddc_params, order, 0, 0, 2,
        "With 2, a surprise or divisive update also tracks the state's velocity. 0 chooses "
        "on held-out data."),
    CM_INT_OPTION(cm_ddc_params, cells, 0, 0, CM_MOST_CELLS,
                  "Cells that tile the states in a divisive update. 0 suits the data, up to 256."),
    CM_REAL_OPTION(
        cm_ddc_params, temper, 0, 0, 1e6,
        "Weight of an observation against the prediction, in a surprise or divisive update. "
        "Below 1 suits noise that lasts for several steps. 0 chooses it on held-out data."),
    CM_CHOICE_OPTION(
        cm_ddc_params, start, "auto", "auto|anywhere|known",
        "Whether a surprise update expects its first state anywhere in the training data, or "
        "where the training sequences began. Auto chooses on held-out data."),
    CM_CHOICE_OPTION(
        cm_ddc_params, sensors, "auto", "auto|modeled|decoded",
        "Whether a surprise update learns each sensor's distribution, or reads the state from "
        "all of them at once. Auto tries the second for more than 32 sensors."),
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

// Whether an option that only the direct form reads has been changed.
static bool tunes_direct_form(const cm_ddc_params *p)
{
    cm_ddc_params usual;
    cm_options_defaults(&cm_ddc_options, &usual);
    return p->memory != usual.memory || p->pairs != usual.pairs ||
           p->state_features != usual.state_features ||
           p->observation_features != usual.observation_features ||
           p->observation_units != usual.observation_units ||
           p->observation_scale != usual.observation_scale || p->centers != usual.centers ||
           p->linear_terms != usual.linear_terms || p->gated_units != usual.gated_units ||
           p->training != usual.training || p->ridge != usual.ridge || p->noise != usual.noise;
}

cm_ddc_params cm_ddc_params_read(const cogmap_config *config)
{
    cm_ddc_params params;
    cm_config_read(config, NULL, &cm_ddc_options, &params);
    const cm_setting *preset = params.update == CM_UPDATE_FORMAL ? formal
                               : params.preset                   ? paper
                                                                 : NULL;
    cm_config_read(config, preset, &cm_ddc_options, &params);
    if (params.update == CM_UPDATE_AUTO && tunes_direct_form(&params))
        params.update = CM_UPDATE_BILINEAR;
    return params;
}

static cogmap_status check_angles(const char *part, const cm_list *angles, size_t size,
                                  cogmap_error *error)
{
    for (size_t i = 0; i < angles->count; i++)
        if (angles->values[i] >= (double)size)
            return CM_FAIL(error, COGMAP_ERROR_OPTION,
                           "ddc.%s_angles has %g, but the %s's elements are 0 to %zu", part,
                           angles->values[i], part, size - 1);
    return COGMAP_OK;
}

cogmap_status cm_ddc_params_check(const cm_ddc_params *params, cm_step_sizes sizes,
                                  cogmap_error *error)
{
    CM_TRY(cm_check_step_sizes(sizes, CM_MOST_DDC_SIZE, error));
    CM_TRY(check_angles("state", &params->state_angles, sizes.state, error));
    CM_TRY(check_angles("observation", &params->observation_angles, sizes.observation, error));
    if (!cm_is_direct(params->update) &&
        (params->memory != CM_MEMORY_DELAY || params->pairs || params->noise > 0 ||
         params->state_features != CM_FEATURES_TANH))
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "a surprise or divisive update takes no ddc.memory, ddc.pairs, ddc.noise or "
                       "ddc.state_features");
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
