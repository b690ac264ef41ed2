sources += files('checksum.c', 'container.c', 'file.c', 'path.c', 'safetensors_read.c',
                 'safetensors_write.c', 'seconds.c', 'view.c', 'yaml.c', 'yaml_options.c')
dependencies += [dependency('zlib'), dependency('yaml-0.1'), dependency('jansson', version: '>=2.11')]
