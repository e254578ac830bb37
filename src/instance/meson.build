sources += files('entity_paths.c', 'instance.c', 'spawn.c')
