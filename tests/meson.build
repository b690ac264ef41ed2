harness = static_library('harness', 'support/allocations.c', 'support/harness.c',
                         dependencies: [check, internals_dep])
harness_dep = declare_dependency(link_whole: harness, include_directories: '.',
                                 compile_args: '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
                                 link_args: ['-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc',
                                             '-Wl,--wrap=pthread_create'],
                                 dependencies: [check, internals_dep])

# A folder that sets `suite` to its sources gets one program that runs them all.
foreach folder : ['core', 'io', 'tensor', 'nn', 'data', 'env', 'model', 'ddc', 'analysis',
                  'slam', 'localize', 'report', 'experiment', 'api', 'cli', 'twin', 'bench']
  suite = []
  subdir(folder)
  if suite.length() > 0
    test(folder, executable('test_' + folder, suite, dependencies: harness_dep),
         suite: 'unit', timeout: 900)
  endif
endforeach
