// SGD with Nesterov momentum, AdamW, and the one-cycle schedule, all as PyTorch defines them.
#pragma once

#include "nn/graph.h"

typedef enum {
    CM_SGD,
    CM_ADAMW
} cm_optimizer_kind;

/** Fill in the first group of members, and call cm_optimizer_start. */
typedef struct {
    const cm_graph *graph;
    cogmap_context *context;
    cm_optimizer_kind kind;
    double momentum; // AdamW's first beta
    double weight_decay;
    float *weights;

    int64_t updates;
    float *first_moment, *second_moment; // laid out as the graph says
    float *gradients;                    // the same, and then CM_PADDING floats for the caller
} cm_optimizer;

/** Allocate the other arrays, all zero. */
cogmap_status cm_optimizer_start(cm_optimizer *optimizer, cm_arena *arena, cogmap_error *error);

/**
 * Update the weights and running statistics, and zero the gradients. If any gradient is not finite,
 * only zero them, and return false.
 */
bool cm_optimizer_step(cm_optimizer *optimizer, double rate);

/** Zero the gradients. */
void cm_optimizer_discard(cm_optimizer *optimizer);

/** The rate for an update, counted from 0: up from peak / 25 and down to peak / 250,000, by
 * cosines. */
double cm_one_cycle(double peak, double warm_up_share, int64_t update, int64_t updates);
