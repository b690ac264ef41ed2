suite = files('test_pose_graph.c', 'test_slam.c')
