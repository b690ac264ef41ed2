suite = files('test_filter.c', 'test_fit.c', 'test_forms.c', 'test_kernels.c',
              'test_max_entropy.c', 'test_storage.c', 'test_system.c')
if has_codecs
  suite += files('test_experiments.c')
endif

# Not among the unit tests: under sanitizers, fitting at full size takes minutes.
test('ddc_accuracy', executable('test_ddc_accuracy', 'test_accuracy.c', dependencies: harness_dep),
     suite: 'accuracy', timeout: 900)
