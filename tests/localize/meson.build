suite = files('site.c', 'test_kernels.c', 'test_lattice.c', 'test_map.c', 'test_motion.c',
              'test_route.c', 'test_state.c', 'test_survey.c', 'test_track.c', 'test_tracking.c')

# Not among the unit tests: under sanitizers, a map of the rover takes many minutes.
test('localize_accuracy', executable('test_localize_accuracy', 'site.c', 'test_accuracy.c',
                                     dependencies: harness_dep), suite: 'accuracy', timeout: 900)

# What a robot runs, which is little enough for an emulator, in parts that run side by side.
if meson.is_cross_build()
  foreach part, part_sources : {
    'tracking': ['site.c', 'test_tracking.c'],
    'state': ['site.c', 'test_state.c'],
    'filter': ['../ddc/test_filter.c', '../ddc/test_kernels.c'],
    'kernels': ['site.c', 'test_kernels.c', 'test_lattice.c', 'emulated_stream.c',
                '../tensor/test_kernels.c', '../tensor/test_sequences.c',
                '../tensor/test_winograd.c'],
  }
    test(part, executable('emulated_' + part, part_sources, dependencies: harness_dep),
         suite: 'emulated', timeout: 900)
  endforeach
endif
