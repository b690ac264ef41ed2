sources += files('camera.c', 'columns.c', 'conventions.c', 'dataset.c', 'dataset_file.c',
                 'frame_array.c', 'frame_list.c', 'image_files.c', 'importer.c', 'join.c',
                 'layouts.c', 'log_arrays.c', 'log_file.c', 'log_table.c', 'match.c', 'motion.c',
                 'recording.c', 'resize.c', 'video_file.c')
vector_sources += files('image_motion.c', 'pyramid.c', 'resize_kernel.c')
sources += files('geodesy.c', 'overlap.c', 'pose_files.c')
option_tables += ['cm_camera_options', 'cm_import_options', 'cm_table_options', 'cm_trajectory_options']
