# What pyproject.toml installs: only what has this tag. As the package is pure and the library is
# not inside it, meson-python makes one wheel for every version of Python.
tag = 'python-runtime'
package = import('python').find_installation(pure: true).get_install_dir() / 'cogmap'

install_subdir('cogmap', install_dir: package, strip_directory: true, install_tag: tag,
               exclude_directories: ['__pycache__', 'torch/__pycache__'])

# A plain copy, since a wheel cannot hold the links that a versioned library is installed with.
custom_target(input: libcogmap, output: 'libcogmap.so.1', command: ['cp', '@INPUT@', '@OUTPUT@'],
              install: true, install_dir: get_option('libdir'), install_tag: tag)
