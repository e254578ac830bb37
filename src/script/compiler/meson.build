sources += files('bytecode.c', 'explain.c')
subdir('native')
subdir('vector')
