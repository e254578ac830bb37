sources += files('node.c', 'parser.c', 'scalar_hints.c', 'syntax_errors.c')
