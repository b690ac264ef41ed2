sources += files('aliasing.c', 'analyzer.c', 'codes.c', 'controls.c', 'decoding.c', 'distances.c',
                 'fields.c', 'grid.c', 'heading.c', 'navigation.c', 'nearest.c', 'neural.c',
                 'pairs.c', 'place_units.c', 'rate_maps.c', 'ridge.c', 'run.c', 'scores.c',
                 'shuffle_test.c', 'space.c', 'split.c', 'stability.c', 'statistics.c', 'walk.c')
vector_sources += files('fit_kernels.c', 'kernels.c')
option_tables += ['cm_analysis_options']
