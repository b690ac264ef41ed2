test('include_order', find_program('include_order.sh'), suite: 'structure',
     args: meson.project_source_root() / 'src')
if has_cli
  test('headless', find_program('headless.sh'), suite: 'structure', args: [libcogmap, cogmap_command])
endif

# The bindings' tests and benchmarks run this, and compare their own numbers with its.
executable('scenario', 'scenario.c', dependencies: cogmap_dep)

python = find_program('python3')
generator = meson.project_source_root() / 'bindings' / 'generate'
with_generator = {'PYTHONPATH': generator}
test('raw_declarations', python, args: [generator, '--check'], suite: 'generated')
test('everything_is_bound', python, args: files('everything_is_bound.py'), env: with_generator,
     suite: 'structure')

if has_cli
  test('abi', python, args: [files('abi.py'), 'check', meson.project_build_root()],
       env: with_generator, depends: [libcogmap, cogmap_command], suite: 'generated', timeout: 120)
endif
test('installed', find_program('installed.sh'), suite: 'structure', timeout: 120,
     args: [meson.project_build_root(), get_option('prefix'), get_option('libdir'),
            meson.project_version()])
