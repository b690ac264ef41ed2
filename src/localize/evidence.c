// From what the network says of a frame to how far that may be believed. On another drive it is
// overconfident, and above all about views that the map's drive never had.
#include "localize/belief.h"

// Added to a sighting's own spread: in spacings, and in radians.
#define SIGHTING_ERROR 0.4
#define SIGHTING_YAW_ERROR (5 * CM_DEGREE)
#define FAINTEST_SIGHTING 0.01

#define STRANGE_ODDS 150 // by which the network understates "not on the map"
#define WRONG_SHARE 0.2  // of even the most confident sightings
#define SHARPEST_GAIN 200
#define KIDNAPPING 3e-5 // in each new view

// Strangeness that the map's own frames have too is no cause for doubt.
static double familiarity_of(const cm_glimpse *glimpse)
{
    return fmin(1, (1 + STRANGE_ODDS * glimpse->usual_strangeness) /
                       (1 + STRANGE_ODDS * glimpse->strangeness));
}

// A sighting that has rivals is right less often than its probability says.
static double chance_of_being_right(const cm_glimpse *glimpse, double probability)
{
    const double lead = fmin(1, probability / (1 - glimpse->strangeness));
    return (1 - WRONG_SHARE) * familiarity_of(glimpse) * probability * lead * lead;
}

cm_evidence cm_evidence_of(const cm_glimpse *glimpse, double novelty)
{
    const double least_volume = SIGHTING_ERROR * SIGHTING_ERROR * SIGHTING_YAW_ERROR;
    cm_evidence evidence = {.floor = 1, .novelty = novelty, .hazard = KIDNAPPING * novelty};
    for (size_t i = 0; i < CM_MIN(glimpse->sightings.count, CM_MOST_SIGHTINGS); i++) {
        const cm_mode *mode = &glimpse->sightings.modes[i];
        if (!(mode->probability >= FAINTEST_SIGHTING))
            break;
        cm_sighting *sighting = &evidence.sightings[evidence.count++];
        sighting->mode = *mode;
        cm_mode_widen(&sighting->mode, SIGHTING_ERROR, SIGHTING_YAW_ERROR);
        const double volume = sqrt(cm_mode_precision(&sighting->mode, sighting->precision));
        sighting->share = chance_of_being_right(glimpse, mode->probability);
        sighting->gain = SHARPEST_GAIN * sighting->share * least_volume / volume;
        evidence.floor -= sighting->share;
    }
    return evidence;
}
