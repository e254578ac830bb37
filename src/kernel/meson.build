sources += files('functions.c', 'graph.c', 'ordering.c')
subdir('blocks')
subdir('fused')
