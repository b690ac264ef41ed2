sources += files('camera.c', 'check.c', 'column_names.c', 'columns.c', 'conventions.c', 'dataset.c',
                 'dataset_file.c', 'description.c', 'flatten.c', 'folder.c', 'frame_array.c',
                 'frame_list.c', 'from_memory.c', 'geodesy.c', 'image_files.c', 'importer.c',
                 'interpret.c', 'join.c', 'layouts.c', 'log_arrays.c', 'log_file.c', 'log_table.c',
                 'match.c', 'motion.c', 'overlap.c', 'pairing.c', 'pose_files.c', 'positions.c',
                 'recording.c', 'resize.c', 'row_order.c', 'tools.c', 'travel.c', 'video_file.c',
                 'yaw.c')
vector_sources += files('image_motion.c', 'pyramid.c', 'resize_kernel.c')
option_tables += ['cm_camera_options', 'cm_import_options', 'cm_table_options', 'cm_poses_options',
                  'cm_odometry_options', 'cm_trajectory_options']
