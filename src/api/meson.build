sources += files('library.c')
