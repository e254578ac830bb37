sources += files('grid_rows.c', 'keywords.c', 'spatial.c', 'transform.c')
