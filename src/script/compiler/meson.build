sources += files('bytecode.c', 'explain.c', 'slow_lines.c')
subdir('native')
subdir('vector')
