sources += files('calibration.c', 'ddc_belief.c', 'evidence.c', 'flow.c', 'frame_pair.c',
                 'keyframes.c', 'lattice.c', 'layout.c', 'lens.c', 'localizer.c',
                 'localizer_file.c', 'map.c', 'map_file.c', 'modes.c', 'motion.c', 'motion_fit.c',
                 'observer.c', 'particles.c', 'posed_frames.c', 'route.c', 'route_file.c',
                 'route_filter.c', 'scale.c', 'score.c', 'status.c', 'step.c', 'survey.c',
                 'surveyor.c', 'track_table.c', 'trajectory.c', 'views.c')
vector_sources += files('edges.c', 'picture.c', 'pose_swarm.c', 'route_kernels.c')
option_tables += ['cm_map_options', 'cm_localize_options']
