# What find_package(cogmap) reads. Its paths are relative, so an installed tree may be moved.
cmake_folder = get_option('libdir') / 'cmake' / 'cogmap'
to_prefix = '.'
foreach part : cmake_folder.split('/')
  to_prefix = to_prefix / '..'
endforeach

foreach name : ['cogmap-config.cmake', 'cogmap-config-version.cmake']
  configure_file(input: name + '.in', output: name, install_dir: cmake_folder, install_tag: 'devel',
                 configuration: {'INCLUDE_FOLDER': to_prefix / get_option('includedir'),
                                 'LIBRARY': import('fs').name(libcogmap.full_path()),
                                 'VERSION': meson.project_version()})
endforeach
