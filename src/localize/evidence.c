// From what the network says of a frame to how far that may be believed. On another drive it is
// overconfident, and above all about views that the map's drive never had.
#include "localize/belief.h"

// Added to a candidate's own spread: in spacings, and in radians.
#define CANDIDATE_ERROR 0.4
#define CANDIDATE_YAW_ERROR (5 * CM_DEGREE)
#define FAINTEST_CANDIDATE 0.01

#define NOVELTY_ODDS 150 // by which the network understates "not on the map"
#define WRONG_SHARE 0.2  // of even the most confident candidates
#define SHARPEST_GAIN 200
#define KIDNAPPING 3e-5 // in each new view

// Novelty that the map's own frames have too is no cause for doubt.
static double familiarity_of(const cm_observation *observation)
{
    return fmin(1, (1 + NOVELTY_ODDS * observation->usual_novelty) /
                       (1 + NOVELTY_ODDS * observation->novelty));
}

// A candidate that has rivals is right less often than its probability says.
static double chance_of_being_right(const cm_observation *observation, double probability)
{
    const double lead = fmin(1, probability / (1 - observation->novelty));
    return (1 - WRONG_SHARE) * familiarity_of(observation) * probability * lead * lead;
}

cm_evidence cm_evidence_of(const cm_observation *observation, double independence)
{
    const double least_volume = CANDIDATE_ERROR * CANDIDATE_ERROR * CANDIDATE_YAW_ERROR;
    cm_evidence evidence = {
        .floor = 1, .independence = independence, .hazard = KIDNAPPING * independence};
    for (size_t i = 0; i < CM_MIN(observation->candidates.count, CM_MOST_CANDIDATES); i++) {
        const cm_mode *mode = &observation->candidates.modes[i];
        if (!(mode->probability >= FAINTEST_CANDIDATE))
            break;
        cm_candidate *candidate = &evidence.candidates[evidence.count++];
        candidate->mode = *mode;
        cm_mode_widen(&candidate->mode, CANDIDATE_ERROR, CANDIDATE_YAW_ERROR);
        const double volume = sqrt(cm_mode_precision(&candidate->mode, candidate->precision));
        candidate->share = chance_of_being_right(observation, mode->probability);
        candidate->gain = SHARPEST_GAIN * candidate->share * least_volume / volume;
        evidence.floor -= candidate->share;
    }
    return evidence;
}
