test('include_order', find_program('include_order.sh'), suite: 'structure',
     args: meson.project_source_root() / 'src')
if has_cli
  test('headless', find_program('headless.sh'), suite: 'structure', args: [libcogmap, cogmap_command])
endif
