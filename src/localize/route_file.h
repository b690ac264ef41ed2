// A route in a map's file.
#pragma once

#include "io/safetensors.h"
#include "localize/route.h"

void cm_put_route(cm_section file, const cm_route *route);

/** The arrays are left in the file, which is the route's storage. It is not retained. */
cogmap_status cm_get_route(cm_section file, cm_route *route, cogmap_error *error);
