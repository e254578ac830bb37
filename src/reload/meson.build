sources += files(
  'checks.c',
  'convert.c',
  'kept.c',
  'labels.c',
  'pools.c',
  'reload.c',
  'report.c',
  'schedule.c',
  'structure.c',
  'values.c',
)
