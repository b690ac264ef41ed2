// Latitude and longitude on WGS 84, as metres east (x) and north (y) in the plane at an origin.
#pragma once

#include "core/pose.h"

/** In degrees; NaN where there is none. */
typedef struct {
    double latitude, longitude;
} cm_geodetic;

#define CM_NO_ORIGIN ((cm_geodetic){NAN, NAN})

static inline bool cm_geodetic_is_known(cm_geodetic place)
{
    return isfinite(place.latitude + place.longitude);
}

/** The yaw is NaN. Lengths shrink by 0.01 % at 90 km from the origin. */
cm_pose cm_geodetic_to_local(cm_geodetic origin, cm_geodetic place);
cm_geodetic cm_local_to_geodetic(cm_geodetic origin, cm_pose pose);

/** The same pose about another origin. Unchanged unless both origins are known. */
cm_pose cm_pose_rebase(cm_pose pose, cm_geodetic from, cm_geodetic to);
