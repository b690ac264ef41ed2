sources += files('analyzer.c', 'frames.c', 'list.c', 'options.c')
option_tables += ['cm_analysis_options']

# The walk, and what the analyses share.
sources += files('codes.c', 'errors.c', 'grid.c', 'information.c', 'maps.c', 'rates.c',
                 'shuffle_test.c', 'smoothing.c', 'space.c', 'split.c', 'statistics.c', 'timing.c',
                 'totals.c', 'trajectory.c', 'walk.c')
vector_sources += files('kernels.c')

# Spike times in.
sources += files('spike_files.c', 'spikes.c', 'time_bins.c')
option_tables += ['cm_spike_options']

# Each unit's tuning.
sources += files('autocorrelogram.c', 'borders.c', 'cell_maps.c', 'cells.c', 'fields.c',
                 'firing_fields.c', 'grid_peaks.c', 'gridness.c', 'heading.c', 'place_units.c',
                 'rate_maps.c', 'remapping.c', 'speed.c', 'stability.c')
vector_sources += files('autocorrelogram_kernels.c')

# The units together.
sources += files('aliasing.c', 'controls.c', 'ddc_decoding.c', 'decoding.c', 'distances.c',
                 'navigation.c', 'nearest.c', 'neural.c', 'pairs.c', 'poisson.c',
                 'poisson_tuning.c', 'ridge.c', 'scores.c', 'wide_ridge.c')
vector_sources += files('nearest_kernels.c', 'ridge_kernels.c')
