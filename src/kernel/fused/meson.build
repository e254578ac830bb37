sources += files('allocate.c', 'build.c', 'code.c', 'emit.c', 'lower.c', 'operations.c', 'run.c')
