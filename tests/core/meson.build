suite = files('test_config.c', 'test_context.c', 'test_result.c')
