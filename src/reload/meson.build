sources += files(
  'checks.c',
  'convert.c',
  'kept.c',
  'pools.c',
  'reload.c',
  'report.c',
  'schedule.c',
  'structure.c',
  'values.c',
)
