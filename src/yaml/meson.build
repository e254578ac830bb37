sources += files(
  'json.c',
  'line_scanner.c',
  'node.c',
  'parser.c',
  'scalar_hints.c',
  'syntax_errors.c',
  'writer.c',
)
