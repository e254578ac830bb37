sources += files(
  'aspect.c',
  'entities.c',
  'events.c',
  'hierarchy.c',
  'pool.c',
  'query.c',
  'schedule.c',
  'schedule_sort.c',
  'store.c',
  'tracker.c',
  'turn.c',
  'world.c',
)
