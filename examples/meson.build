foreach name : ['first_map']
  test(name, executable(name, name + '.c', dependencies: cogmap_dep), suite: 'examples',
       timeout: 300)
endforeach
