sources += files('ddc_belief.c', 'evidence.c', 'flow.c', 'lattice.c', 'layout.c', 'lens.c',
                 'localizer.c', 'localizer_file.c', 'map.c', 'map_file.c', 'modes.c', 'motion.c',
                 'motion_fit.c', 'observer.c', 'particles.c', 'score.c', 'status.c', 'surveyor.c',
                 'trajectory.c', 'views.c')
vector_sources += files('picture.c', 'pose_swarm.c')
option_tables += ['cm_map_options', 'cm_localize_options']
