#pragma once

#include <cogmap/trainer.h>

/**
 * A trainer of a new contrastive coder that is to find revisits among keyframes: it predicts up to
 * 4 of them ahead, from warped views, and has no memory. Its latents have length 1.
 */
cogmap_status cm_keyframe_trainer(cogmap_context *context, cogmap_dataset *keyframes,
                                  int64_t frames, uint64_t seed, cogmap_trainer **trainer,
                                  cogmap_error *error);
