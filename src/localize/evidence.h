// From what the network and the route say of a frame to how far that may be believed.
#pragma once

#include "localize/observer.h"
#include "localize/route_filter.h"

enum {
    CM_MOST_CANDIDATES = 8
};

typedef enum {
    CM_NETWORK,
    CM_ROUTE,
    CM_SOURCES
} cm_evidence_source;

/** A mode of a frame's likelihood: gain (1 + d^2 / 5)^-4 at the Mahalanobis distance d. */
typedef struct {
    cm_mode mode;
    double precision[3][3], gain;
    cm_evidence_source source;
    double claim; // the chance that it is right, by its source alone
    double share; // and given how far that is trusted
} cm_candidate;

#define CM_CANDIDATE_FREEDOM 5 // Student's t, whose tails forgive a candidate that is a little off

/**
 * The likelihood of a pose, over that of being anywhere: `floor` plus the candidates, raised to the
 * power `independence`, because frames from nearly one spot repeat one another's mistakes.
 */
typedef struct {
    size_t count;
    cm_candidate candidates[CM_MOST_CANDIDATES];
    double floor, independence;
    double hazard; // the chance that the camera has just been carried off
} cm_evidence;

/** Running sums of what each source has claimed, and of how much of that the belief bore out. */
typedef struct {
    double claimed[CM_SOURCES], borne_out[CM_SOURCES];
} cm_track_record;

/** Real time, as are the rest. */
cm_evidence cm_evidence_of(const cm_observation *observation, const cm_route_estimate *route,
                           const cm_track_record *record, double independence);

/** The share of each source's evidence that points to where the belief lies, and all in all. */
typedef struct {
    double shares[CM_SOURCES];
    double overall; // from 0 to 1, and generous to faint evidence
} cm_agreement;

/** Also adds to the record. */
cm_agreement cm_judge_evidence(const cm_evidence *evidence, const cm_lattice *lattice,
                               const cm_modes *belief, cm_track_record *record);

/** Where the evidence places the camera, if it does so clearly; or NULL. */
const cm_pose *cm_clear_position(const cm_evidence *evidence);
