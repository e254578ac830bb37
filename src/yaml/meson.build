sources += files(
  'json.c',
  'line_scanner.c',
  'node.c',
  'outline.c',
  'parser.c',
  'scalar_hints.c',
  'splice.c',
  'syntax_errors.c',
  'writer.c',
)
