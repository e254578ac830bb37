sources += files(
  'key_list.c',
  'key_list_direct.c',
  'keys.c',
  'library.c',
  'next.c',
  'pairs.c',
  'sort.c',
  'stock_calls.c',
  'string_calls.c',
  'strings.c',
  'tables.c',
  'text.c',
)
