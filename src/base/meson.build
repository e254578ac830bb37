sources += files(
  'arena.c',
  'buffer.c',
  'diagnostics.c',
  'encoding.c',
  'idmap.c',
  'memory.c',
  'names.c',
  'random.c',
  'source.c',
  'suggest.c',
  'string.c',
)
