sources += files('arena.c', 'config.c', 'context.c', 'error.c', 'object.c', 'options.c', 'pool.c',
                 'random.c', 'result.c', 'text.c')
option_tables += ['cm_context_options', 'cm_seed_options']
