sources += files('adaptation.c', 'belief.c', 'code.c', 'ddc.c', 'exact.c', 'filter.c',
                 'fit.c', 'infer.c', 'linear_system.c', 'matrix_power.c',
                 'max_entropy.c', 'params.c', 'particles.c', 'placement.c', 'projection.c',
                 'readout.c', 'readout_fit.c', 'regression.c', 'sequences.c', 'sleep.c',
                 'storage.c', 'system.c', 'training_set.c')
vector_sources += files('features.c', 'resampling.c', 'ensemble.c')
option_tables += ['cm_ddc_options']
