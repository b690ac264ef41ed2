sources += files('experiment.c', 'options.c', 'outputs.c', 'sources.c')
option_tables += ['cm_experiment_options']

# The kind "maps".
sources += files('comparison.c', 'features.c', 'models.c', 'parts.c', 'recordings.c',
                 'scoring.c', 'slam.c', 'training.c', 'walks.c')

# The kinds "tones", "flash-lag" and "tracking".
sources += files('flash_lag.c', 'postdiction.c', 'tones.c', 'tracking.c')

# The kind "localization".
sources += files('localization.c')
