sources += files('camera.c', 'dataset.c', 'dataset_file.c', 'join.c', 'motion.c', 'resize.c')
vector_sources += files('resize_kernel.c')
option_tables += 'cm_camera_options'
