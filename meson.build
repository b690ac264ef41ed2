project('cogmap', 'c',
        version: '0.1.0',
        license: 'MIT',
        meson_version: '>=1.0',
        # On a bare Debian, Meson would guess lib64, where neither the loader nor CMake looks.
        default_options: ['c_std=c11', 'warning_level=2', 'buildtype=release', 'libdir=lib'])

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-fno-math-errno', '-Wshadow', '-Wstrict-prototypes',
                      '-Wmissing-prototypes', '-Wvla', language: 'c')

has_codecs = get_option('codecs').allowed()
has_cli = has_codecs and get_option('cli').allowed()
public_includes = include_directories('include')

subdir('src')
install_subdir('include/cogmap', install_dir: get_option('includedir'))
import('pkgconfig').generate(libcogmap, description: 'Cognitive maps from camera frames')
subdir('bindings')

check = dependency('check', required: get_option('tests'))
if check.found()
  subdir('examples')
  subdir('tests')
endif
