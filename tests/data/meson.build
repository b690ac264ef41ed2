suite = files('test_dataset.c', 'test_resize.c')
