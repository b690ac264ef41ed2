sources += files('camera.c', 'columns.c', 'dataset.c', 'dataset_file.c', 'frame_array.c',
                 'frame_list.c', 'importer.c', 'join.c', 'match.c', 'motion.c', 'recording.c',
                 'resize.c', 'track.c', 'track_arrays.c', 'track_table.c')
vector_sources += files('resize_kernel.c')
option_tables += ['cm_camera_options', 'cm_import_options', 'cm_table_options']
