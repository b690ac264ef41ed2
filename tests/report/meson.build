if has_codecs
  suite = files('test_figures.c', 'test_report.c')
endif
