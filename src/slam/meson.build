sources += files('calibration.c', 'chain.c', 'keyframes.c', 'laplacian.c', 'outcome.c', 'placement.c',
                 'pose_graph.c', 'revisits.c', 'sensors.c', 'similarity.c', 'slam.c', 'spanning_tree.c',
                 'verification.c', 'visual_odometry.c')
dependencies += cc.find_library('cxsparse', has_headers: 'suitesparse/cs.h')
option_tables += 'cm_slam_options'
