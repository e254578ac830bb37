#include "scene/body_layers.h"

#include "ecs/entities.h"

const Layer *body_layers_push(Arena *arena, const Layer *earlier, const Body *body,
                              const GridCell *cell)
{
    return arena_duplicate(arena, &(Layer){body, earlier, cell}, 1, sizeof(Layer));
}

const Body *body_layers_find_bases(const Layer *layers)
{
    while (layers && !layers->body->has_bases) {
        layers = layers->earlier;
    }
    return layers ? layers->body : NULL;
}

const Body *body_layers_find_count(const Layer *layers)
{
    while (layers && !layers->body->has_count) {
        layers = layers->earlier;
    }
    return layers ? layers->body : NULL;
}

const GridCell *body_layers_find_cell(const Layer *layers)
{
    while (layers && !layers->cell) {
        layers = layers->earlier;
    }
    return layers ? layers->cell : NULL;
}

const FormerNames *body_layers_find_was(const Layer *layers)
{
    while (layers && !layers->body->keywords->was) {
        layers = layers->earlier;
    }
    return layers ? layers->body->keywords->was : NULL;
}

const Import *body_layers_find_imported_child(const Layer *layers)
{
    for (; layers; layers = layers->earlier) {
        const Import *import = layers->body->keywords->import;
        if (import && import->is_child) {
            return import;
        }
    }
    return NULL;
}

static FieldState fold_counts(Reader *reader, Arena *scratch, const ChildInit *child)
{
    ARRAY(const FieldWrite *) writes = {0};
    for (const Layer *layer = child->layers; layer; layer = layer->earlier) {
        const FieldWrite *write = layer->body->keywords->count;
        if (write) {
            ARENA_PUSH(scratch, writes, write);
        }
        if (write && !(write->needs & NEEDS_INHERITED)) {
            break;
        }
    }
    FieldState state = {BODY_COUNT_FIELD.initial, NULL};
    while (writes.count > 0) {
        state = recipe_apply(reader, (FieldOwner){NULL, child_init_oldest_name(child)},
                             &BODY_COUNT_FIELD, state, writes.items[--writes.count]);
    }
    return state;
}

void body_layers_count(Reader *reader, Arena *scratch, ChildInit *child)
{
    const Body *counting = body_layers_find_count(child->layers);
    const BodyKeywords *keywords = counting ? counting->keywords : NULL;
    FieldState state = {{.integer = counting ? counting->count : 1}, NULL};
    if (keywords && keywords->points) {
        FieldWrite write = *keywords->points;
        write.needs |= NEEDS_INSTANCE; /* Points reach their copies only by way of a parent. */
        state.recipe = recipe_apply(reader, (FieldOwner){NULL, child_init_oldest_name(child)},
                                    keywords->points_field,
                                    (FieldState){keywords->points_field->initial, NULL}, &write)
                           .recipe;
    } else if (keywords && keywords->count) {
        state = fold_counts(reader, scratch, child);
    }
    child->numbered = counting != NULL;
    child->count =
        state.value.integer > MAX_ENTITIES ? MAX_ENTITIES + 1 : (uint32_t)state.value.integer;
    child->placement = recipe_varies(state.recipe) ? state.recipe : NULL;
    child->count_varies = child->placement != NULL;
}

typedef struct TextHash {
    uint64_t hash;
    bool has_formulas;
    bool is_complete;
} TextHash;

static void hash_component(TextHash *text, const ComponentWrite *write, uint32_t field)
{
    TypeKind kind = write->schema->record.fields[field].type->kind;
    for (uint32_t i = write->field_count; i-- > 0 && !text->is_complete;) {
        const FieldWrite *each = &write->fields[i];
        if (each->field == field) {
            bool merges =
                (each->needs & NEEDS_INHERITED) || kind == KIND_RECORD || kind == KIND_VARIANT;
            text->hash = node_hash(hash_word(text->hash, each->op), each->node);
            text->has_formulas |= each->needs != 0 || merges;
            text->is_complete = !merges;
        }
    }
}

uint64_t body_layers_hash_text(const Layer *layers, const Schema *schema, uint32_t field)
{
    const Body *counting = body_layers_find_count(layers);
    if (counting && counting->keywords->points && counting->copies->schema == schema && field < 2) {
        return node_hash(0, counting->keywords->points->node) | 1;
    }
    TextHash text = {0};
    for (; layers; layers = layers->earlier) {
        const Body *body = layers->body;
        for (uint32_t i = 0; body->pins && i < body->component_count; i++) {
            if (body->components[i].schema == schema) {
                hash_component(&text, &body->components[i], field);
            }
        }
    }
    return text.has_formulas ? text.hash | 1 : 0;
}

static bool writes_field(const ComponentWrite *write, uint32_t field)
{
    for (uint32_t i = 0; i < write->field_count; i++) {
        if (write->fields[i].field == field) {
            return true;
        }
    }
    return false;
}

static void report_overridden(Reader *reader, const ComponentWrite *write,
                              const ComponentWrite *copy)
{
    for (uint32_t i = 0; write->schema == copy->schema && i < write->field_count; i++) {
        const FieldWrite *field = &write->fields[i];
        if (writes_field(copy, field->field)) {
            reader_error(reader, field->node->place,
                         "'%s' gives each copy its %s.%s; leave this out, and write it in '%s'",
                         copy->name->text, copy->schema->name,
                         copy->schema->record.fields[field->field].name, copy->name->text);
        }
    }
}

void body_layers_check_copies(Reader *reader, const Layer *layers)
{
    const Layer *placing = layers;
    while (placing && !placing->body->copies) {
        placing = placing->earlier;
    }
    if (!placing || placing->body->count == 0) {
        return;
    }
    const ComponentWrite *copy = placing->body->copies;
    for (; layers != placing->earlier; layers = layers->earlier) {
        const Body *body = layers->body;
        if (body->keywords->count) {
            reader_error(reader, body->keywords->count->node->place,
                         "an earlier '%s' says how many there are; in place of 'count', write "
                         "'%s' again with a new list",
                         copy->name->text, copy->name->text);
        }
        for (uint32_t i = 0; i < body->component_count; i++) {
            report_overridden(reader, &body->components[i], copy);
        }
    }
}
