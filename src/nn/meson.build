sources += files('attention.c', 'batch_norm.c', 'concatenate.c', 'convolution.c', 'dense.c',
                 'each_frame.c', 'graph.c', 'integrator.c', 'layer_norm.c',
                 'memory_plan.c', 'optimizer.c', 'pair_loss.c', 'parameters.c', 'pass.c',
                 'pooling.c', 'stem.c', 'tiled.c', 'unit_length.c')
