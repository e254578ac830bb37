sources += files('built_ins.c', 'data.c', 'evaluator.c', 'tokens.c')
