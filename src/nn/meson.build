sources += files('attention.c', 'batch_norm.c', 'concatenate.c', 'contrastive_loss.c', 'convolution.c', 'dense.c',
                 'each_frame.c', 'frame_norm.c', 'graph.c', 'integrator.c', 'memory_plan.c',
                 'optimizer.c', 'pair_loss.c', 'parameters.c', 'pass.c', 'pooling.c', 'running_mean.c', 'stem.c',
                 'tiled.c')
