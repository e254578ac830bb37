sources += files('bytecode.c', 'escape.c', 'explain.c', 'mistakes.c', 'repairs.c', 'rewrite.c', 'slow_lines.c', 'survey.c')
subdir('native')
subdir('vector')
