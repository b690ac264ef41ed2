suite = files('test_dataset.c', 'test_resize.c')
if has_codecs
  suite += files('test_import.c')
endif
