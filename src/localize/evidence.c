#include "localize/evidence.h"

#define FAINTEST_CANDIDATE 0.01
#define CLEAR_CANDIDATE 0.5
#define SHARPEST_GAIN 200
#define KIDNAPPING 3e-5 // in each new view

#define NOVELTY_ODDS 150 // by which the network understates "not on the map"
#define WRONG_SHARE 0.2  // of even the most confident candidates

#define COMPETENT_SHARE 0.5  // of what was borne out of the route
#define COMPETENT_CLAIMS 1.5 // and this much more
#define LEAST_PLAUSIBILITY 0.03

#define BORNE_OUT 12 // a squared Mahalanobis distance
#define AGREEMENT_GAIN 1.5
#define RECORD_MEMORY 30     // views
#define BENEFIT_OF_DOUBT 0.5 // claims that count as borne out from the start

// What is added to a candidate's own spread, in spacings and in radians. A keyframe cannot tell how
// far to the side of it the camera is, and so leaves precision to the network: its error counts as
// up to twice as large where the network is competent.
static const struct {
    size_t most_candidates;
    double error, yaw_error;
} sources[] = {[CM_NETWORK] = {5, 0.4, 5 * CM_DEGREE}, [CM_ROUTE] = {3, 0.7, 8 * CM_DEGREE}};

// On another drive the network is overconfident, and above all about views that the map's drive
// never had. Novelty that the map's own frames have too is no cause for doubt.
static double familiarity_of(const cm_observation *observation)
{
    return fmin(1, (1 + NOVELTY_ODDS * observation->usual_novelty) /
                       (1 + NOVELTY_ODDS * observation->novelty));
}

// A candidate that has rivals is right less often than its probability says.
static double network_claim(const cm_observation *observation, double probability)
{
    const double lead = fmin(1, probability / (1 - observation->novelty));
    return (1 - WRONG_SHARE) * familiarity_of(observation) * probability * lead * lead;
}

// The route's probability comes from earlier frames too, so this one must add its own support.
static double route_claim(const cm_route_estimate *route, double probability)
{
    return (1 - WRONG_SHARE) * probability * probability * route->support;
}

// From 0 to 1: how far the network has been placing frames in this light.
static double competence_of(const cm_track_record *record)
{
    const double enough = COMPETENT_SHARE * fabs(record->borne_out[CM_ROUTE]) + COMPETENT_CLAIMS;
    return pow(fmin(fabs(record->borne_out[CM_NETWORK]) / enough, 1), 2);
}

static double reliability(const cm_track_record *record, cm_evidence_source source)
{
    return (fabs(record->borne_out[source]) + BENEFIT_OF_DOUBT) /
           (fabs(record->claimed[source]) + BENEFIT_OF_DOUBT);
}

// The better source is trusted wholly, since both are at odds with a belief that is itself wrong.
// Some keyframe resembles any view, so a competent network is also believed when it says that a
// view is not on the map. One that is not competent has no say over the route.
static double trust_in(cm_evidence_source source, const cm_observation *observation,
                       const cm_track_record *record)
{
    const double lead = reliability(record, CM_NETWORK) / reliability(record, CM_ROUTE);
    if (source == CM_NETWORK)
        return record->claimed[CM_ROUTE] > 0 ? pow(fmin(lead, 1), 2) : 1;
    const double plausibility = fmax(familiarity_of(observation), LEAST_PLAUSIBILITY);
    return pow(plausibility / pow(fmax(lead, 1), 2), competence_of(record));
}

cm_evidence cm_evidence_of(const cm_observation *observation, const cm_route_estimate *route,
                           const cm_track_record *record, double independence)
{
    const cm_modes *modes[] = {
        [CM_NETWORK] = &observation->candidates, [CM_ROUTE] = &route->candidates};
    const double least_volume = pow(sources[CM_NETWORK].error, 2) * sources[CM_NETWORK].yaw_error;
    cm_evidence evidence = {
        .floor = 1, .independence = independence, .hazard = KIDNAPPING * independence};
    double total = 0;
    for (cm_evidence_source source = 0; source < CM_SOURCES; source++) {
        const double trust = trust_in(source, observation, record);
        const double error =
            sources[source].error * (source == CM_ROUTE ? 1 + competence_of(record) : 1);
        double unexplained = 1;
        for (size_t i = 0; i < CM_MIN(modes[source]->count, sources[source].most_candidates); i++) {
            const cm_mode *mode = &modes[source]->modes[i];
            if (!(mode->probability >= FAINTEST_CANDIDATE))
                break;
            cm_candidate *candidate = &evidence.candidates[evidence.count++];
            *candidate = (cm_candidate){*mode, .source = source};
            candidate->claim = source == CM_NETWORK ? network_claim(observation, mode->probability)
                                                    : route_claim(route, mode->probability);
            unexplained -= candidate->share = trust * candidate->claim;
            total += candidate->mode.probability *= trust;
            cm_mode_widen(&candidate->mode, error, sources[source].yaw_error);
            const double volume = sqrt(cm_mode_precision(&candidate->mode, candidate->precision));
            candidate->gain = SHARPEST_GAIN * candidate->share * least_volume / volume;
        }
        evidence.floor *= fmax(unexplained, WRONG_SHARE);
    }
    for (size_t i = 0; i < evidence.count; i++)
        evidence.candidates[i].mode.probability /= fmax(total, 1);
    return evidence;
}

cm_agreement cm_judge_evidence(const cm_evidence *evidence, const cm_lattice *lattice,
                               const cm_modes *belief, cm_track_record *record)
{
    for (cm_evidence_source source = 0; source < CM_SOURCES; source++) {
        record->claimed[source] *= 1 - evidence->independence / RECORD_MEMORY;
        record->borne_out[source] *= 1 - evidence->independence / RECORD_MEMORY;
    }
    const double believed = cm_modes_total(belief);
    cm_agreement agreement = {0};
    for (const cm_candidate *c = evidence->candidates; c < evidence->candidates + evidence->count;
         c++) {
        double near = 0;
        for (const cm_mode *h = belief->modes; h < belief->modes + belief->count; h++)
            near += cm_mode_distance(lattice, h, &c->mode) < BORNE_OUT ? h->probability : 0;
        record->claimed[c->source] += evidence->independence * c->claim * believed;
        record->borne_out[c->source] += evidence->independence * c->claim * near;
        agreement.shares[c->source] += near * c->share;
        agreement.overall +=
            near * fmin(1, AGREEMENT_GAIN * (c->source == CM_NETWORK ? sqrt(c->share) : c->share));
    }
    agreement.overall = fmin(agreement.overall, 1);
    return agreement;
}

const cm_pose *cm_clear_position(const cm_evidence *evidence)
{
    for (size_t i = 0; i < evidence->count; i++)
        if (evidence->candidates[i].share > CLEAR_CANDIDATE)
            return &evidence->candidates[i].mode.mean;
    return NULL;
}
