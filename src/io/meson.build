sources += files('arrays.c', 'checksum.c', 'container.c', 'export.c', 'file.c',
                 'inputs.c', 'json.c', 'mapping.c', 'npy.c', 'output.c', 'path.c',
                 'safetensors_read.c', 'safetensors_write.c', 'seconds.c', 'table.c',
                 'table_values.c', 'yaml.c', 'yaml_options.c')
dependencies += [dependency('zlib'), dependency('yaml-0.1'), dependency('jansson', version: '>=2.11')]

if has_codecs
  sources += files('cells.c', 'image.c', 'jpeg.c', 'npz.c', 'png.c')
  dependencies += [dependency('libpng'), dependency('libjpeg'), dependency('libexif'),
                   dependency('libzip', version: '>=1.6'), cc.find_library('csv', has_headers: 'csv.h')]
else
  sources += files('no_codecs.c')
endif

# Only FFmpeg's headers are needed here; see ffmpeg.h.
video = get_option('video').disable_auto_if(not has_codecs)
has_video = true
foreach name, least : {'libavformat': '>=59', 'libavcodec': '>=59', 'libswscale': '>=6'}
  part = dependency(name, version: least, required: video)
  has_video = has_video and part.found()
  dependencies += part.partial_dependency(compile_args: true, includes: true)
endforeach
if has_video
  sources += files('demuxer.c', 'ffmpeg.c', 'scaler.c', 'video.c')
  dependencies += cc.find_library('dl', required: false)
else
  sources += files('no_video.c')
endif
