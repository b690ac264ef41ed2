/** To be written. */
#ifndef COGMAP_REPORT_H
#define COGMAP_REPORT_H

#include "context.h"

COGMAP_BEGIN_DECLARATIONS

COGMAP_END_DECLARATIONS

#endif
