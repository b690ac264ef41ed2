suite = files('test_agent.c', 'test_render.c', 'test_walk_path.c', 'test_walk.c',
              'test_world_file.c')
