#include "scene/read/link_rule.h"

/* Whether some link in a value of the type is within an item of a list or a map. */
static bool links_from_items(const Type *type)
{
    if (type->kind == KIND_LIST || type->kind == KIND_MAP) {
        return type->holds_entities;
    }
    for (uint32_t i = 0; type->fields && i < type->count; i++) {
        if (links_from_items(type->fields[i].type)) {
            return true;
        }
    }
    return false;
}

LinkRule link_rule_read(Reader *reader, const Node *node, const Type *type,
                        const FieldPath *field_path)
{
    if (!node || type == &BROKEN_TYPE || type->of == &BROKEN_TYPE) {
        return LINK_CLEAR;
    }
    if (field_path->outer->outer) {
        reader_error(reader, node_key_of(node)->place,
                     "'on_target_destroyed' goes on a whole field of a component, not inside a "
                     "record");
        return LINK_CLEAR;
    }
    if (!type->holds_entities) {
        reader_error(
            reader, node_key_of(node)->place,
            "'on_target_destroyed' is for a field that holds entities, and '%s' holds none",
            field_path->name);
        return LINK_CLEAR;
    }
    uint32_t rule = reader_word_among(reader, node, "'on_target_destroyed' rule", LINK_RULE_NAMES,
                                      LINK_RULE_COUNT);
    if (rule == LINK_REMOVE_ITEM && !links_from_items(type)) {
        reader_error(reader, node->place,
                     "'remove_item' is for a list or a map of entities, and '%s' is neither; "
                     "did you mean 'clear' or 'remove_component'?",
                     field_path->name);
        return LINK_CLEAR;
    }
    return rule == NOT_FOUND ? LINK_CLEAR : (LinkRule)rule;
}

void link_rule_check_schema(Reader *reader, const Schema *schema, const Node *fields)
{
    for (uint32_t i = 0; schema->kind != SCHEMA_COMPONENT && i < schema->record.count; i++) {
        const Field *field = &schema->record.fields[i];
        if (field->on_target_destroyed == LINK_CLEAR) {
            continue;
        }
        const Node *rule = node_get(node_get(fields, field->name), "on_target_destroyed");
        if (schema->kind == SCHEMA_EVENT) {
            reader_error(reader, rule->place,
                         "an event's links can only be cleared; '%s' is for a component's field",
                         rule->text);
        } else if (field->on_target_destroyed != LINK_REMOVE_ITEM) {
            reader_error(reader, rule->place,
                         "a resource takes only 'clear' or 'remove_item'; '%s' is for a "
                         "component's field",
                         rule->text);
        }
    }
}
