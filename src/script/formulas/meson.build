sources += files(
  'arithmetic.c',
  'built_ins.c',
  'data.c',
  'evaluator.c',
  'patterns.c',
  'syntax_hints.c',
  'tokens.c',
)
