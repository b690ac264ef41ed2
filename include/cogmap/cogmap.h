/** libcogmap: cognitive maps from camera frames. Start with base.h. */
#ifndef COGMAP_COGMAP_H
#define COGMAP_COGMAP_H

#include "analyzer.h"
#include "base.h"
#include "config.h"
#include "context.h"
#include "dataset.h"
#include "ddc.h"
#include "environment.h"
#include "experiment.h"
#include "files.h"
#include "localizer.h"
#include "map.h"
#include "model.h"
#include "outputs.h"
#include "report.h"
#include "result.h"
#include "slam.h"
#include "stream.h"
#include "system.h"
#include "trainer.h"

#endif
