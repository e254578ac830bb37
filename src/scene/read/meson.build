sources += files('body.c', 'link_rule.c', 'reader.c', 'schema.c', 'value.c')
