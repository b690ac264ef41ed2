# Each folder adds to these lists.
sources = []
vector_sources = [] # compiled once for each instruction set; see tensor/simd.h
option_tables = []
dependencies = [cc.find_library('m', required: false), dependency('threads')]
settings = configuration_data()

foreach folder : ['core', 'io', 'tensor', 'nn', 'data', 'env', 'model', 'ddc', 'analysis',
                  'slam', 'localize', 'report', 'experiment', 'api']
  subdir(folder)
endforeach

settings.set_quoted('CM_VERSION', meson.project_version())
settings.set10('CM_HAS_CODECS', has_codecs)
settings.set('CM_OPTION_TABLES(X)', 'X(' + ') X('.join(option_tables) + ')')
configure_file(output: 'settings.h', configuration: settings)
private_includes = [public_includes, include_directories('.')]

instruction_sets = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {
    'avx2': ['-mavx2', '-mfma'],
    'avx512': ['-mavx512f', '-mavx512dq', '-mavx512bw', '-mavx512vl', '-mfma',
               '-mprefer-vector-width=512'],
  }
endif
kernel_flags = ['-ffp-contract=fast', '-fno-trapping-math']
if get_option('b_sanitize') == 'address,undefined'
  # Without these the sums stay out of registers, at a tenth the speed. ASan still checks each access.
  kernel_flags += ['-O2', '-fno-sanitize=null,alignment,pointer-overflow,object-size,bounds',
                   '-fno-sanitize-address-use-after-scope']
endif
kernels = []
foreach name, flags : instruction_sets
  kernels += static_library('kernels_' + name, vector_sources,
                            c_args: flags + kernel_flags + ['-DCM_ISA=' + name],
                            include_directories: private_includes,
                            gnu_symbol_visibility: 'hidden', pic: true)
endforeach

internals = static_library('internals', sources, link_whole: kernels,
                           include_directories: private_includes, dependencies: dependencies,
                           gnu_symbol_visibility: 'hidden', pic: true)
internals_dep = declare_dependency(link_with: internals, include_directories: private_includes,
                                   dependencies: dependencies)

version_script = meson.current_source_dir() / 'api' / 'cogmap.map'
libcogmap = shared_library('cogmap', link_whole: internals, dependencies: dependencies,
                           include_directories: public_includes, # for cogmap-uninstalled.pc
                           link_args: cc.get_supported_link_arguments(
                             '-Wl,--version-script=' + version_script, '-Wl,--exclude-libs,libopenblas.a'),
                           link_depends: version_script,
                           version: '1.0.0', soversion: '1', # the major is COGMAP_ABI_VERSION
                           install: true)
cogmap_dep = declare_dependency(link_with: libcogmap, include_directories: public_includes)

if has_cli
  subdir('cli')
endif
