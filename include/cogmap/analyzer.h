/** To be written. */
#ifndef COGMAP_ANALYZER_H
#define COGMAP_ANALYZER_H

#include "context.h"

COGMAP_BEGIN_DECLARATIONS

COGMAP_END_DECLARATIONS

#endif
