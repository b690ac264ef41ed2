sources += files('arrays.c', 'checksum.c', 'container.c', 'encoding.c', 'export.c', 'file.c',
                 'json.c', 'npy.c', 'path.c', 'safetensors_read.c', 'safetensors_write.c',
                 'seconds.c', 'table.c', 'table_values.c', 'yaml.c', 'yaml_options.c')
dependencies += [dependency('zlib'), dependency('yaml-0.1'), dependency('jansson', version: '>=2.11')]

if has_codecs
  sources += files('cells.c', 'image.c', 'npz.c')
  dependencies += [dependency('libpng'), dependency('libturbojpeg', version: '>=2.1'),
                   dependency('libzip', version: '>=1.6'), cc.find_library('csv', has_headers: 'csv.h')]
else
  sources += files('no_codecs.c')
endif
