suite = files('test_render.c', 'test_trail.c', 'test_walk.c', 'test_world_file.c')
