/* Reads and checks a field's `on_target_destroyed`. */
#ifndef SCENE_READ_LINK_RULE_H
#define SCENE_READ_LINK_RULE_H

#include "scene/read/reader.h"

/* `node` is the key's value, or NULL if the field has no such key. */
LinkRule link_rule_read(Reader *reader, const Node *node, const Type *type,
                        const FieldPath *field_path);

/* Reports the rules that a resource or an event can't have. `fields` is its declaration. */
void link_rule_check_schema(Reader *reader, const Schema *schema, const Node *fields);

#endif
