sources += files('blas_threads.c', 'linalg.c', 'long_solve.c')
vector_sources += files('frames.c', 'gemm.c', 'layout.c', 'max_pool.c', 'port.c', 'sequences.c',
                        'stem.c', 'update.c', 'winograd.c', 'winograd_weights.c')

# A private OpenBLAS has its own symbols and thread count, whatever BLAS the host has loaded.
openblas = dependency('openblas')
blas_folder = openblas.get_variable(pkgconfig: 'libdir', default_value: get_option('prefix') / 'lib')
blas_archive = cc.find_library('openblas', static: true, dirs: blas_folder,
                               required: get_option('private_blas'))
lapacke_archive = cc.find_library('lapacke', static: true, required: get_option('private_blas'))
private_blas = blas_archive.found() and lapacke_archive.found()
settings.set10('CM_PRIVATE_BLAS', private_blas)
if private_blas
  dependencies += [
    openblas.partial_dependency(compile_args: true, includes: true),
    lapacke_archive,
    blas_archive,
    cc.find_library('gfortran', required: false),
  ]
  foreach call : ['openblas_num_threads_env', 'blas_thread_shutdown_', 'mmap'] # see blas_threads.c
    dependencies += declare_dependency(link_args: '-Wl,--wrap=@0@,--undefined=__wrap_@0@'.format(call))
  endforeach
else
  dependencies += [openblas, dependency('lapacke', required: false)]
endif
