suite = files('test_host.c', 'test_kernels.c', 'test_linalg.c', 'test_long_solve.c', 'test_sequences.c',
              'test_winograd.c')
