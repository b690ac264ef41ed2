sources += files('agent.c', 'environment.c', 'light.c', 'navigator.c', 'occupancy.c', 'planner.c',
                 'scene.c', 'shapes.c', 'texture.c', 'top_view.c', 'walk.c', 'walk_options.c',
                 'walk_path.c', 'world_file.c')
vector_sources += files('ray_cast.c')
option_tables += ['cm_world_options', 'cm_walk_options', 'cm_agent_options']

built_in_worlds = configuration_data()
foreach name : ['blocks', 'forest', 'corridor', 'arena', 'cylinder']
  text = import('fs').read('worlds' / name + '.yaml')
  built_in_worlds.set_quoted('CM_@0@_YAML'.format(name.to_upper()), text.replace('\n', '\\n'))
endforeach
configure_file(output: 'built_in_worlds.h', configuration: built_in_worlds)
