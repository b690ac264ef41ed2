sources += files('attention.c', 'batch_norm.c', 'concatenate.c', 'convolution.c', 'dense.c', 'each_frame.c',
                 'graph.c',
                 'layer_norm.c', 'memory_plan.c', 'optimizer.c', 'parameters.c', 'pass.c', 'pooling.c',
                 'stem.c', 'tiled.c')
