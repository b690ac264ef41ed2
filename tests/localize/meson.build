real_time = files('site.c', 'test_kernels.c', 'test_lattice.c', 'test_state.c', 'test_tracking.c')
suite = real_time + files('test_map.c', 'test_track.c')

# What a robot runs, which is little enough for an emulator.
if meson.is_cross_build()
  real_time += files('../tensor/test_kernels.c', '../tensor/test_sequences.c',
                     '../tensor/test_winograd.c', 'emulated_stream.c',
                     '../ddc/test_filter.c', '../ddc/test_kernels.c')
  test('real_time', executable('test_real_time', real_time, dependencies: harness_dep),
       suite: 'emulated', timeout: 900)
endif
