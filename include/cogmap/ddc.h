/** To be written. */
#ifndef COGMAP_DDC_H
#define COGMAP_DDC_H

#include "context.h"

COGMAP_BEGIN_DECLARATIONS

COGMAP_END_DECLARATIONS

#endif
