/** To be written. */
#ifndef COGMAP_EXPERIMENT_H
#define COGMAP_EXPERIMENT_H

#include "context.h"

COGMAP_BEGIN_DECLARATIONS

COGMAP_END_DECLARATIONS

#endif
