suite = files('test_dataset.c', 'test_image_motion.c', 'test_resize.c')
if has_codecs
  suite += files('test_import.c', 'test_import_arrays.c', 'test_tables.c', 'test_conventions.c',
                 'test_pairing.c', 'test_tools.c', '../fuzz/targets.c',
                 '../fuzz/test_mutations.c')
  if cc.get_id() == 'clang' # built by tests/fuzz/run
    executable('fuzzer', '../fuzz/main.c', '../fuzz/targets.c', include_directories: '..',
               link_args: '-fsanitize=fuzzer', dependencies: internals_dep, build_by_default: false)
  endif
endif
suite += files('test_provenance.c')
