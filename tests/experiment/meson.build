if has_codecs
  suite = files('experiments.c', 'test_files.c', 'test_localization.c', 'test_outputs.c', 'test_recordings.c', 'test_runs.c')
endif
