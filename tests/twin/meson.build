shared_module('probe', 'probe.c', include_directories: private_includes, dependencies: dependencies)
