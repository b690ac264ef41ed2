/** To be written. */
#ifndef COGMAP_ENVIRONMENT_H
#define COGMAP_ENVIRONMENT_H

#include "context.h"

COGMAP_BEGIN_DECLARATIONS

COGMAP_END_DECLARATIONS

#endif
