sources += files('bytecode.c', 'escape.c', 'explain.c', 'line_marks.c', 'slow_lines.c', 'survey.c')
subdir('native')
subdir('vector')
