sources += files('bytecode.c', 'explain.c')
subdir('vector')
