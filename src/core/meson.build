sources += files('arena.c', 'config.c', 'context.c', 'critical.c', 'error.c', 'object.c',
                 'options.c', 'parts.c', 'pool.c', 'quantile.c', 'random.c', 'resources.c',
                  'result.c', 'text.c')
option_tables += ['cm_context_options', 'cm_seed_options']
