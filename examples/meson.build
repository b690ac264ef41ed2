maths = cc.find_library('m', required: false)
foreach name : ['control_loop', 'filter_loop', 'first_map']
  test(name, executable(name, name + '.c', dependencies: [cogmap_dep, maths]), suite: 'examples',
       timeout: 300)
endforeach
