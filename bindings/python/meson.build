# The package, with the library inside it. pyproject.toml installs only what has this tag.
tag = 'python-runtime'
package = import('python').find_installation(pure: false).get_install_dir() / 'cogmap'

install_subdir('cogmap', install_dir: package, strip_directory: true, install_tag: tag,
               exclude_directories: '__pycache__')

# A plain copy, since a wheel cannot hold the links that a versioned library is installed with.
custom_target(input: libcogmap, output: 'libcogmap.so.1', command: ['cp', '@INPUT@', '@OUTPUT@'],
              install: true, install_dir: package, install_tag: tag)
