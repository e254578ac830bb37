sources += files('derivations.c', 'origins.c', 'packing.c', 'parts.c', 'schedule.c', 'snapshot.c', 'store.c')
