# Meson's own search for MPI misses MPICH, so ask pkg-config for each by name.
mpi = dependency('mpich', 'ompi-c', required: get_option('mpi'), include_type: 'system')

cogmap_command = executable(
  'cogmap',
  files('main.c', 'command.c', 'frames.c', 'help.c', 'interrupt.c', 'outputs.c', 'progress.c', 'ranks.c',
        'results.c', 'training.c'),
  files('analyze.c', 'encode.c', 'import.c', 'info.c', 'localize.c', 'map.c',
        'run.c', 'simulate.c', 'slam.c', 'train.c'),
  c_args: '-DCLI_HAS_MPI=@0@'.format(mpi.found().to_int()),
  dependencies: [cogmap_dep, mpi, cc.find_library('m', required: false)],
  build_rpath: meson.project_build_root() / 'src', # as $ORIGIN fails in a chroot with no /proc
  install: true,
  install_rpath: get_option('prefix') / get_option('libdir'))
