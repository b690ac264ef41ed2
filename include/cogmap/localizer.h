/** To be written. */
#ifndef COGMAP_LOCALIZER_H
#define COGMAP_LOCALIZER_H

#include "context.h"

COGMAP_BEGIN_DECLARATIONS

COGMAP_END_DECLARATIONS

#endif
