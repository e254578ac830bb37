sources += files('buckets.c', 'grid_rows.c', 'keywords.c', 'spatial.c', 'transform.c')
