sources += files('adaptation.c', 'archive.c', 'belief.c', 'calibration.c', 'code.c',
                 'conditional.c', 'ddc.c', 'decoder.c', 'dictionary.c', 'direct.c', 'direct_fit.c',
                 'divisive.c', 'divisive_fit.c', 'evaluation.c', 'exact.c', 'expansion.c',
                 'expansion_fit.c', 'filter.c', 'fit.c', 'gaussian.c', 'gaussian_fit.c',
                 'histogram.c', 'infer.c', 'linear_system.c', 'matrix_power.c', 'max_entropy.c',
                 'params.c', 'particles.c', 'placement.c', 'projection.c', 'pursuit.c', 'readout.c',
                 'readout_fit.c', 'regression.c', 'rows.c', 'sampling.c', 'sequences.c', 'sleep.c',
                 'split.c', 'standardize.c', 'stepwise.c', 'storage.c', 'system.c',
                 'training_set.c', 'units.c', 'whitening.c')
vector_sources += files('divisive_kernels.c', 'ensemble.c', 'expansion_apply.c', 'features.c',
                        'kalman.c', 'resampling.c')
option_tables += ['cm_ddc_options']
