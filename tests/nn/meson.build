suite = files('test_gradients.c', 'test_memory_plan.c')
