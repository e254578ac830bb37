sources += files(
  'constants.c',
  'convert.c',
  'datum.c',
  'formula.c',
  'recipe.c',
  'rehearsal.c',
  'scope.c',
  'unknown_name.c',
)
