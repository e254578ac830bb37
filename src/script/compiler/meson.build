sources += files('bytecode.c', 'divisions.c', 'escape.c', 'explain.c', 'slow_lines.c', 'survey.c')
subdir('native')
subdir('vector')
