#include "scene/draft_values.h"

#include "scene/body_layers.h"
#include "scene/formulas/convert.h"

#include <string.h>

void draft_values_begin(DraftValues *draft, const Blueprint *parent)
{
    draft->components.count = 0;
    draft->params = (DraftComponent){0};
    draft->enabled = (FieldState){BODY_ENABLED_FIELD.initial, NULL};
    draft->pins_enabled = false;
    draft->enabled_text = 0;
    if (!parent) {
        return;
    }
    for (uint32_t i = 0; i < parent->component_count; i++) {
        ARENA_PUSH(draft->scratch, draft->components,
                   (DraftComponent){.init = parent->components[i]});
    }
    if (parent->params) {
        draft->params.init = *parent->params;
    }
    draft->enabled = (FieldState){{.integer = !parent->disabled}, parent->enabled_recipe};
}

static DraftComponent *find_component(const DraftValues *draft, const Schema *schema)
{
    for (uint32_t i = 0; i < draft->components.count; i++) {
        if (draft->components.items[i].init.schema == schema) {
            return &draft->components.items[i];
        }
    }
    return NULL;
}

bool draft_values_drop(DraftValues *draft, const Schema *schema)
{
    DraftComponent *component = find_component(draft, schema);
    if (component) {
        const DraftComponent *end = draft->components.items + --draft->components.count;
        memmove(component, component + 1, (size_t)(end - component) * sizeof *component);
    }
    return component != NULL;
}

static FieldState state_of(const DraftComponent *component, uint32_t field)
{
    const ComponentInit *init = &component->init;
    return (FieldState){init->values[field], init->recipes ? init->recipes[field] : NULL};
}

static void set_state(Arena *arena, DraftComponent *component, uint32_t field, FieldState state)
{
    ComponentInit *init = &component->init;
    uint32_t width = init->schema->record.count;
    if (!component->values) {
        init->values = component->values =
            arena_duplicate(arena, init->values, width, sizeof(Value));
    }
    component->values[field] = state.value;
    if (state.recipe == state_of(component, field).recipe) {
        return;
    }
    if (!component->recipes) {
        component->recipes = init->recipes
                                 ? arena_duplicate(arena, init->recipes, width, sizeof(Recipe *))
                                 : ARENA_NEW(arena, const Recipe *, width);
        init->recipes = component->recipes;
    }
    component->recipes[field] = state.recipe;
}

static void write_field(const DraftValues *draft, DraftComponent *component, FieldOwner owner,
                        const FieldWrite *write, bool pins)
{
    Arena *arena = draft->reader->arena;
    const Type *record = &component->init.schema->record;
    set_state(arena, component, write->field,
              recipe_apply(draft->reader, owner, &record->fields[write->field],
                           state_of(component, write->field), write));
    if (pins && !component->pinned) {
        component->init.pinned = component->pinned = ARENA_NEW(arena, bool, record->count);
    }
    if (pins) {
        component->pinned[write->field] = true;
    }
}

void draft_values_write_component(DraftValues *draft, const ComponentWrite *write, bool pins)
{
    const Schema *schema = write->schema;
    DraftComponent *component = find_component(draft, schema);
    if (!component) {
        ComponentInit init = {
            .schema = schema, .values = schema->defaults, .recipes = schema->recipes};
        ARENA_PUSH(draft->scratch, draft->components, (DraftComponent){.init = init});
        component = &draft->components.items[draft->components.count - 1];
    }
    for (uint32_t i = 0; i < write->field_count; i++) {
        write_field(draft, component, recipe_owner_of(schema), &write->fields[i], pins);
    }
}

/* Gives the draft a schema of its own, with room for that many more. */
static Type *widen_params(DraftValues *draft, uint32_t more)
{
    Arena *arena = draft->reader->arena;
    const ComponentInit old = draft->params.init;
    uint32_t count = old.schema ? old.schema->record.count : 0;
    Schema *schema = ARENA_NEW(arena, Schema, 1);
    Field *fields = ARENA_NEW(arena, Field, (size_t)count + more);
    DraftComponent params = {.values = ARENA_NEW(arena, Value, (size_t)count + more),
                             .recipes = ARENA_NEW(arena, const Recipe *, (size_t)count + more)};
    for (uint32_t i = 0; i < count; i++) {
        fields[i] = old.schema->record.fields[i];
        params.values[i] = old.values[i];
        params.recipes[i] = old.recipes[i];
    }
    *schema =
        (Schema){.name = "with", .record = {.kind = KIND_RECORD, .count = count, .fields = fields}};
    params.init =
        (ComponentInit){.schema = schema, .values = params.values, .recipes = params.recipes};
    draft->params = params;
    return &schema->record;
}

/* One that is declared again starts afresh. */
static void declare_params(DraftValues *draft, const BodyKeywords *keywords)
{
    Type *record = widen_params(draft, keywords->params->count);
    for (uint32_t i = 0; i < keywords->params->count; i++) {
        const Field *field = &keywords->params->fields[i];
        uint32_t renamed = type_find_former(record, field->name, strlen(field->name));
        if (renamed != NOT_FOUND) {
            reader_error(draft->reader, field->place, "the parameter '%s' is now called '%s'",
                         field->name, record->fields[renamed].name);
        }
        uint32_t index = type_find_field(record, field->name, strlen(field->name));
        index = index == NOT_FOUND ? record->count++ : index;
        ((Field *)record->fields)[index] = *field;
        draft->params.values[index] = field->initial;
        draft->params.recipes[index] = NULL;
        FieldWrite write = keywords->param_defaults[i];
        write.field = index;
        if (write.node) {
            write_field(draft, &draft->params, (FieldOwner){"params", "params"}, &write, false);
        }
    }
}

static void give_param(DraftValues *draft, const Body *body, const Node *key)
{
    const FieldPath owner = {.name = "with"};
    const Type *record = &draft->params.init.schema->record;
    const Node pair = {.kind = NODE_MAP, .count = 1, .items = key};
    FieldEntry entry = {0};
    if (field_write_next_entry(draft->reader, record, &pair, &(uint32_t){0}, &owner, &entry)) {
        const Field *field = &record->fields[entry.field];
        FieldWrite write = field_write_read(draft->reader, field, entry, body_reach_of_with(body),
                                            &(FieldPath){&owner, field->name, 0});
        write_field(draft, &draft->params, (FieldOwner){"with", "params"}, &write, false);
    }
}

static void apply_with(DraftValues *draft, const Body *body, WithCheck check, const char *name)
{
    static const Type none = {.kind = KIND_RECORD};
    Reader *reader = draft->reader;
    const Node *map = body->keywords->with;
    const Type *record = draft->params.init.schema ? &draft->params.init.schema->record : &none;
    for (uint32_t i = 0; i < map->count; i = field_write_next_pair(reader, &none, map, i)) {
        const Node *key = node_key(map, i);
        size_t length = key->count - (key->count > 1 && strchr("+-", key->text[key->count - 1]));
        bool is_elsewhere = names_find(&reader->definition->param_names, key->text, length) != NULL;
        if (type_find_field(record, key->text, length) != NOT_FOUND) {
            give_param(draft, body, key);
        } else if (key->place.source->is_data &&
                   type_find_former(record, key->text, length) == NOT_FOUND) {
            continue; /* An importer offers whatever might be a parameter. */
        } else if (check == WITH_CHECKED || (check == WITH_OF_MIXIN && !is_elsewhere)) {
            explain_unknown_param(record, name ? name : "this",
                                  arena_string(reader->arena, key->text, length),
                                  reader_message(reader));
            reader_report_unknown(reader, key);
        }
    }
}

static void place_in_cell(const DraftValues *draft, const Layer *layer)
{
    DraftComponent *component = find_component(draft, layer->body->placed_by);
    for (uint32_t i = 0; component && i < COUNT_OF(layer->cell->place); i++) {
        set_state(draft->reader->arena, component, i, (FieldState){layer->cell->place[i], NULL});
    }
}

void draft_values_apply(DraftValues *draft, const Layer *layer, WithCheck check, const char *name)
{
    const Body *body = layer->body;
    const BodyKeywords *keywords = body->keywords;
    if (keywords->params && keywords->params->count > 0) {
        declare_params(draft, keywords);
    }
    if (keywords->with) {
        apply_with(draft, body, check, name);
    }
    if (keywords->enabled) {
        draft->enabled = recipe_apply(draft->reader, (FieldOwner){NULL, ""}, &BODY_ENABLED_FIELD,
                                      draft->enabled, keywords->enabled);
        draft->pins_enabled = body->pins;
        draft->enabled_text =
            body->pins && keywords->enabled->needs ? node_hash(0, keywords->enabled->node) | 1 : 0;
    }
    for (uint32_t i = 0; i < body->component_count; i++) {
        draft_values_write_component(draft, &body->components[i], body->pins);
    }
    if (layer->cell) {
        place_in_cell(draft, layer);
    }
}

void draft_values_write_copies(DraftValues *draft, const Body *counting)
{
    DraftComponent *all =
        counting && counting->copies ? find_component(draft, counting->copies->schema) : NULL;
    if (!all || counting->count == 0) {
        return;
    }
    uint32_t width = all->init.schema->record.count;
    Value *values = ARENA_NEW(draft->reader->arena, Value, (size_t)counting->count * width);
    const Value *shared = all->init.values;
    for (uint32_t i = 0; i < counting->count; i++) {
        all->init.values = all->values =
            memcpy(values + (size_t)i * width, shared, width * sizeof(Value));
        draft_values_write_component(draft, &counting->copies[i], counting->pins);
    }
    all->init.values = all->values = values;
    all->init.copies = counting->count;
}

static uint64_t fill_in_varying(const DraftValues *draft, DraftComponent *component,
                                FormulaScope *scope)
{
    uint64_t extra = 0;
    for (uint32_t i = 0; component->init.recipes && i < component->init.schema->record.count; i++) {
        const Recipe *recipe = component->init.recipes[i];
        if (recipe_varies(recipe)) {
            Value value = recipe_evaluate(draft->reader, recipe, scope);
            set_state(draft->reader->arena, component, i, (FieldState){value, recipe});
            extra += recipe->length - 1;
        }
    }
    return extra;
}

static void hash_own_texts(Arena *arena, ComponentInit *init, const Layer *layers)
{
    uint64_t *hashes = NULL;
    for (uint32_t i = 0; init->pinned && i < init->schema->record.count; i++) {
        uint64_t hash = init->pinned[i] ? body_layers_hash_text(layers, init->schema, i) : 0;
        if (hash != 0 && !hashes) {
            init->own_texts = hashes = ARENA_NEW(arena, uint64_t, init->schema->record.count);
        }
        if (hash != 0) {
            hashes[i] = hash;
        }
    }
}

static bool has_formulas(const Definition *definition, const Layer *layers)
{
    while (layers && !layers->body->has_formulas) {
        layers = layers->earlier;
    }
    return layers || definition->formulas.count > 0;
}

uint64_t draft_values_finish(DraftValues *draft, Blueprint *blueprint, FormulaScope *scope)
{
    Reader *reader = draft->reader;
    ComponentInit *components = ARENA_NEW(reader->arena, ComponentInit, draft->components.count);
    bool hashes_texts = has_formulas(reader->definition, blueprint->layers);
    uint64_t extra = 0;
    blueprint->params = NULL;
    if (draft->params.init.schema) {
        blueprint->params =
            arena_duplicate(reader->arena, &draft->params.init, 1, sizeof(ComponentInit));
    }
    reader->muting = MUTE_ALL; /* Mistakes are the rehearsal's to tell. */
    scope->blueprint = blueprint;
    scope_open(reader, scope);
    for (uint32_t i = 0; i < draft->components.count; i++) {
        extra += fill_in_varying(draft, &draft->components.items[i], scope);
        components[i] = draft->components.items[i].init;
        if (hashes_texts) {
            hash_own_texts(reader->arena, &components[i], blueprint->layers);
        }
    }
    if (recipe_varies(draft->enabled.recipe)) {
        draft->enabled.value = recipe_evaluate(reader, draft->enabled.recipe, scope);
    }
    reader->muting = MUTE_NOTHING;
    blueprint->components = components;
    blueprint->component_count = draft->components.count;
    blueprint->disabled = !draft->enabled.value.integer;
    blueprint->enabled_recipe = draft->enabled.recipe;
    blueprint->pins_enabled = draft->pins_enabled;
    blueprint->enabled_text = draft->enabled_text;
    return extra;
}

static void note_recipe(Blueprint *blueprint, const Recipe *recipe, uint64_t position)
{
    if (recipe_varies(recipe)) {
        blueprint->varies = true;
        blueprint->recipes_hash =
            hash_word(hash_word(blueprint->recipes_hash, position), recipe->hash);
    }
}

static void note_params(Reader *reader, Blueprint *blueprint)
{
    const ComponentInit *params = blueprint->params;
    for (uint32_t i = 0; params && i < params->schema->record.count; i++) {
        const Field *field = &params->schema->record.fields[i];
        Datum value = convert_to_datum(reader->arena, field->type, params->values[i]);
        blueprint->recipes_hash =
            datum_hash(hash_string(blueprint->recipes_hash, field->name), value);
        blueprint->varies = true;
        note_recipe(blueprint, params->recipes[i], i);
    }
}

void draft_values_note_variation(Reader *reader, Blueprint *blueprint)
{
    blueprint->varies = blueprint->tree_varies = blueprint->size_varies = false;
    blueprint->recipes_hash = 0;
    note_params(reader, blueprint);
    note_recipe(blueprint, blueprint->enabled_recipe, UINT64_MAX);
    for (uint32_t i = 0; i < blueprint->component_count; i++) {
        const ComponentInit *init = &blueprint->components[i];
        for (uint32_t j = 0; init->recipes && j < init->schema->record.count; j++) {
            note_recipe(blueprint, init->recipes[j], (uint64_t)(init->schema->index + 1) << 32 | j);
        }
    }
    for (uint32_t i = 0; i < blueprint->child_count; i++) {
        const ChildInit *child = &blueprint->children[i];
        note_recipe(blueprint, child->placement, i);
        blueprint->size_varies |= child->placement || child->blueprint->size_varies;
        blueprint->tree_varies |= child->blueprint->tree_varies;
    }
    blueprint->tree_varies |= blueprint->varies;
    /* Then the size of the whole tree is worked out with its root's formulas. */
    for (uint32_t i = 0; blueprint->size_varies && i < blueprint->child_count; i++) {
        const ChildInit *child = &blueprint->children[i];
        uint64_t hash = hash_word(blueprint->recipes_hash, child->blueprint->recipes_hash);
        blueprint->recipes_hash = hash_word(hash_word(hash, child->count), child->blueprint->size);
    }
}

const Blueprint *draft_values_move_cell(Arena *arena, const Blueprint *original, const Layer *layer)
{
    const Schema *schema = layer->body->placed_by;
    const ComponentInit *placed = blueprint_find_component(original, schema);
    if (!placed) {
        return original;
    }
    Blueprint *moved = arena_duplicate(arena, original, 1, sizeof *original);
    ComponentInit *components =
        arena_duplicate(arena, original->components, original->component_count, sizeof *components);
    Value *values = arena_duplicate(arena, placed->values, schema->record.count, sizeof(Value));
    memcpy(values, layer->cell->place, sizeof layer->cell->place);
    components[placed - original->components].values = values;
    moved->components = components;
    moved->layers = layer;
    moved->original = original;
    return moved;
}
