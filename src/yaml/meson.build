sources += files('parser.c', 'scalar_hints.c', 'syntax_errors.c')
