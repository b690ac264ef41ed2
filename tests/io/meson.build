suite = files('test_arrays.c', 'test_file.c', 'test_safetensors.c', 'test_yaml.c')
if has_codecs
  suite += files('test_image.c')
endif
if has_video and find_program('ffmpeg', required: false).found()
  suite += files('test_video.c')
endif
