sources += files('aliasing.c', 'analyzer.c', 'codes.c', 'controls.c', 'decoding.c', 'distances.c',
                 'errors.c', 'fields.c', 'grid.c', 'heading.c', 'list.c', 'maps.c', 'navigation.c', 'nearest.c', 'neural.c',
                 'pairs.c', 'place_units.c', 'rate_maps.c', 'ridge.c', 'scores.c',
                 'shuffle_test.c', 'space.c', 'split.c', 'stability.c', 'statistics.c', 'walk.c')
vector_sources += files('fit_kernels.c', 'kernels.c')
option_tables += ['cm_analysis_options']
