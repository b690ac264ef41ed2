if has_cli
  mpirun = find_program('mpirun.' + (mpi.name() == 'mpich' ? 'mpich' : 'openmpi'), 'mpirun',
                        required: false)
  command_args = ['-DCOMMAND="@0@"'.format(cogmap_command.full_path())]
  test('cli', executable('test_cli', 'shell.c', 'test_arguments.c', 'test_commands.c',
                         'test_localize.c', 'test_outputs.c', 'test_slam.c', 'test_train.c',
                         c_args: command_args, dependencies: harness_dep),
       depends: cogmap_command, suite: 'unit', timeout: 900)

  # Not among the unit tests, which also run under LeakSanitizer: MPI never frees all it takes.
  if mpi.found() and mpirun.found()
    test('ranks', executable('test_ranks', 'shell.c', 'test_ranks.c', dependencies: harness_dep,
                             c_args: command_args + '-DMPIRUN="@0@"'.format(mpirun.full_path())),
         depends: cogmap_command, suite: 'mpi', timeout: 900)
  endif

  test('options', find_program('options_are_current.sh'), suite: 'generated',
       args: [cogmap_command, files('../../docs/options.md')])
endif
