real_time = files('site.c', 'test_kernels.c', 'test_lattice.c', 'test_state.c', 'test_tracking.c')
suite = real_time + files('test_map.c', 'test_route.c', 'test_survey.c', 'test_track.c')

# Not among the unit tests: under sanitizers, a map of the rover takes many minutes.
test('localize_accuracy', executable('test_localize_accuracy', 'site.c', 'test_accuracy.c',
                                     dependencies: harness_dep), suite: 'accuracy', timeout: 900)

# What a robot runs, which is little enough for an emulator.
if meson.is_cross_build()
  real_time += files('../tensor/test_kernels.c', '../tensor/test_sequences.c',
                     '../tensor/test_winograd.c', 'emulated_stream.c',
                     '../ddc/test_filter.c', '../ddc/test_kernels.c')
  test('real_time', executable('test_real_time', real_time, dependencies: harness_dep),
       suite: 'emulated', timeout: 900)
endif
