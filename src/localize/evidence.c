#include "localize/belief.h"

// Another drive finds the network further out than it supposes: in spacings, and in radians.
#define SIGHTING_ERROR 0.4
#define SIGHTING_YAW_ERROR (5 * CM_DEGREE)
#define FAINTEST_SIGHTING 0.01

#define WRONG_SHARE 0.2 // of confident sightings
#define SHARPEST_GAIN 100
#define KIDNAPPING 1e-5 // in each new view

cm_evidence cm_evidence_of(const cm_modes *sightings, double novelty)
{
    const double least_volume = SIGHTING_ERROR * SIGHTING_ERROR * SIGHTING_YAW_ERROR;
    cm_evidence evidence = {.floor = 1, .novelty = novelty, .hazard = KIDNAPPING * novelty};
    for (size_t i = 0; i < CM_MIN(sightings->count, CM_MOST_SIGHTINGS); i++) {
        if (!(sightings->modes[i].probability >= FAINTEST_SIGHTING))
            break;
        cm_sighting *sighting = &evidence.sightings[evidence.count++];
        sighting->mode = sightings->modes[i];
        cm_mode_widen(&sighting->mode, SIGHTING_ERROR, SIGHTING_YAW_ERROR);
        const double volume = sqrt(cm_mode_precision(&sighting->mode, sighting->precision));
        const double share = (1 - WRONG_SHARE) * sighting->mode.probability;
        sighting->gain = SHARPEST_GAIN * share * least_volume / volume;
        evidence.floor -= share;
    }
    return evidence;
}
