# Built by `./run bench`, or with `ninja benchmarks`. A new file needs `meson setup --reconfigure`.
benchmarks = [executable('model_driver', 'model_driver.c', dependencies: internals_dep,
                         build_by_default: false)]
foreach source : run_command('find', meson.current_source_dir(), '-name', 'bench_*.c', '-printf', '%f ',
                             check: true).stdout().split()
  name = import('fs').stem(source)
  benchmarks += executable(name, source, dependencies: internals_dep, build_by_default: false)
endforeach
alias_target('benchmarks', benchmarks)
