sources += files('bytecode.c', 'explain.c', 'slow_lines.c', 'survey.c')
subdir('native')
subdir('vector')
