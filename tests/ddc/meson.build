suite = files('test_accuracy.c', 'test_filter.c',
              'test_fit.c', 'test_kernels.c', 'test_max_entropy.c',
              'test_storage.c', 'test_system.c')
if has_codecs
  suite += files('test_experiments.c')
endif
