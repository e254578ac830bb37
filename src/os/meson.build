sources += files('atomic_file.c', 'path.c')
