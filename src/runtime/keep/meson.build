sources += files('keep.c', 'live_field.c', 'rewrite.c', 'targets.c', 'value_text.c')
