sources += files('followers.c', 'grid_rows.c', 'kd_tree.c', 'keywords.c', 'spatial_index.c', 'transform.c', 'uniform_grid.c')
