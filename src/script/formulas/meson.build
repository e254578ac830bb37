sources += files('arithmetic.c', 'built_ins.c', 'data.c', 'evaluator.c', 'patterns.c', 'tokens.c')
