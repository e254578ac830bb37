#include "scene/formulas/scope.h"

#include "scene/body_layers.h"
#include "scene/formulas/convert.h"
#include "scene/formulas/formula.h"

#include <inttypes.h>

FormulaScope scope_of_prefab(const char *name, const Blueprint *blueprint)
{
    return (FormulaScope){
        .blueprint = blueprint, .name = name, .copy = 1, .count = 1, .column = 1, .row = 1};
}

FormulaScope scope_of_scene(const Definition *definition, int64_t seed)
{
    FormulaScope scope = scope_of_prefab(NULL, definition->scene);
    scope.luck = hash_word(0, (uint64_t)seed);
    return scope;
}

uint64_t scope_luck_of_spawned(int64_t seed, Entity entity)
{
    return hash_word(hash_word(1, (uint64_t)seed), entity);
}

uint64_t scope_luck_of_child(uint64_t parent_luck, const char *oldest_name, uint32_t copy)
{
    return hash_word(hash_string(parent_luck, oldest_name), copy);
}

FormulaScope scope_of_child(FormulaScope *outer, const ChildInit *child, uint32_t copy,
                            uint32_t count)
{
    const GridCell *cell = body_layers_find_cell(child->layers);
    return (FormulaScope){.outer = outer,
                          .blueprint = child->blueprint,
                          .name = child->name,
                          .numbered = child->numbered,
                          .middling = outer->middling,
                          .luck =
                              scope_luck_of_child(outer->luck, child_init_oldest_name(child), copy),
                          .copy = copy,
                          .count = count,
                          .column = cell ? cell->column : 1,
                          .row = cell ? cell->row : 1};
}

static const ComponentInit *params_of(const FormulaScope *scope)
{
    return scope->blueprint ? scope->blueprint->params : NULL;
}

static void settle_param(FormulaScope *scope, uint32_t index, Datum value, bool is_good)
{
    *(Datum *)datum_value(scope->params, index) = value;
    scope->states[index] = is_good ? PARAM_READY : PARAM_BROKEN;
}

static void evaluate_param(Reader *reader, FormulaScope *scope, uint32_t index)
{
    const ComponentInit *params = params_of(scope);
    uint32_t mistakes = reader->mistakes;
    Value value = params->values[index];
    scope->states[index] = PARAM_OPEN;
    if (component_init_varies(params, index)) {
        uint32_t outer_open = scope->innermost_open;
        scope->innermost_open = index + 1;
        value = recipe_evaluate(reader, params->recipes[index], scope);
        scope->innermost_open = outer_open;
    }
    settle_param(scope, index,
                 convert_to_datum(reader->arena, params->schema->record.fields[index].type, value),
                 reader->mistakes == mistakes);
}

/* What was given is history: it follows renames, and needn't be in today's range. */
static void take_given(Reader *reader, FormulaScope *scope, Datum *pair)
{
    const ComponentInit *params = params_of(scope);
    const Type *record = &params->schema->record;
    uint32_t index = type_find_field(record, pair->text, pair->count);
    if (index == NOT_FOUND) {
        index = type_find_former(record, pair->text, pair->count);
    }
    if (index == NOT_FOUND) {
        return; /* It is kept, in case the parameter comes back. */
    }
    const Field *field = &record->fields[index];
    uint32_t mistakes = reader->mistakes;
    bool from_save = reader->from_save;
    reader->from_save = true;
    Value value = convert_to_literal(reader, field->type, pair[1], params->values[index],
                                     field->place, &(FieldPath){.name = field->name});
    reader->from_save = from_save;
    pair[0] = *datum_key(scope->params, index);
    pair[1] = convert_to_datum(reader->arena, field->type, value);
    settle_param(scope, index, pair[1], reader->mistakes == mistakes);
}

void scope_open(Reader *reader, FormulaScope *scope)
{
    if (!params_of(scope)) {
        return;
    }
    const Type *record = &params_of(scope)->schema->record;
    Datum *pairs = arena_alloc(reader->arena, record->count, 2 * sizeof(Datum) + 1);
    scope->params = (Datum){.kind = DATUM_MAP, .count = record->count, .items = pairs};
    scope->states = (uint8_t *)(pairs + (size_t)record->count * 2);
    for (uint32_t i = 0; i < record->count; i++) {
        pairs[(size_t)i * 2] =
            datum_of_text(record->fields[i].name, strlen(record->fields[i].name));
    }
    FormulaScope *subject = reader->site.scope;
    reader->site.scope = scope;
    if (scope->with.count > 0) {
        Datum *given =
            arena_duplicate(reader->arena, scope->with.items, scope->with.count, 2 * sizeof(Datum));
        for (uint32_t i = 0; i < scope->with.count; i++) {
            take_given(reader, scope, &given[(size_t)i * 2]);
        }
        scope->with = datum_sorted_map(given, scope->with.count);
    }
    for (uint32_t i = 0; i < record->count; i++) {
        if (scope->states[i] == PARAM_UNREAD) {
            evaluate_param(reader, scope, i);
        }
    }
    reader->site.scope = subject;
}

ParamStatus scope_read_param(Reader *reader, const Node *formula, const ExpressionName *name,
                             bool is_constant_too, Datum *out)
{
    Reach reach = reader->site.reach;
    FormulaScope *scope = reader->site.scope;
    for (uint32_t level = 0; scope && level < reach.end; level++, scope = scope->outer) {
        const Datum *value = datum_find(scope->params, name->text, name->length);
        if (level < reach.first || !value || !scope->states) {
            continue;
        }
        uint32_t index = (uint32_t)((value - scope->params.items) / 2);
        if (is_constant_too && scope->innermost_open == index + 1) {
            continue;
        }
        if (scope->states[index] == PARAM_UNREAD) {
            evaluate_param(reader, scope, index);
        } else if (scope->states[index] == PARAM_OPEN) {
            reader_error(reader, formula_place_at(formula, name->offset),
                         "the parameter '%s' depends on itself through this%s", name->text,
                         scope->innermost_open == index + 1 ? "; its earlier value is 'inherited'"
                                                            : "");
        }
        *out = *value;
        return (ParamStatus)scope->states[index];
    }
    return PARAM_ABSENT;
}

bool scope_param_holds(const Site *site, const ExpressionName *name, TypeKind kind, Datum text)
{
    const FormulaScope *scope = site->scope;
    for (uint32_t level = 0; scope && level < site->reach.end; level++, scope = scope->outer) {
        const Datum *value = datum_find(scope->params, name->text, name->length);
        if (level >= site->reach.first && value && scope->states) {
            const Type *record = &params_of(scope)->schema->record;
            uint32_t index = type_find_field(record, name->text, name->length);
            return index != NOT_FOUND &&
                   convert_holds_name(record->fields[index].type, *value, kind, text);
        }
    }
    return false;
}

bool scope_was_given(const FormulaScope *scope, TypeKind kind, Datum name)
{
    while (scope && scope->with.count == 0) {
        scope = scope->outer;
    }
    return scope && params_of(scope) &&
           convert_holds_name(&params_of(scope)->schema->record, scope->with, kind, name);
}

Value scope_try_alone(Reader *reader, const Recipe *recipe)
{
    FormulaScope scope = scope_of_prefab(NULL, NULL);
    scope.middling = true;
    return recipe_evaluate(reader, recipe, &scope);
}

void scope_note_chance(FormulaScope *scope)
{
    for (; scope && !scope->met_chance; scope = scope->outer) {
        scope->met_chance = true;
    }
}

bool scope_has_met_chance(const FormulaScope *scope)
{
    while (scope && !scope->met_chance) {
        scope = scope->outer;
    }
    return scope != NULL;
}

Placed scope_place_child(Reader *reader, FormulaScope *parent, const ChildInit *child)
{
    if (!child->placement) {
        return (Placed){child->count, NULL};
    }
    uint32_t mistakes = reader->mistakes;
    Value value = recipe_evaluate(reader, child->placement, parent);
    if (reader->mistakes != mistakes) {
        return (Placed){0};
    }
    if (child->placement->field->type->kind == KIND_LIST) {
        return (Placed){value.container->count, value.container};
    }
    /* Whoever measures the tree tells of the limit. */
    return (Placed){value.integer < UINT32_MAX ? (uint32_t)value.integer : UINT32_MAX, NULL};
}

const Schema *scope_component_of_points(const ChildInit *child)
{
    return body_layers_find_count(child->layers)->copies->schema;
}

typedef struct Measure {
    Reader *reader;
    uint64_t room;
    uint32_t mistakes_before;
} Measure;

static bool goes_on(const Measure *measure)
{
    return measure->reader->mistakes == measure->mistakes_before;
}

static void take_room(Measure *measure, FormulaScope *parent, const ChildInit *child, uint64_t size)
{
    Reader *reader = measure->reader;
    if (size <= measure->room) {
        measure->room -= size;
        return;
    }
    FormulaScope *subject = reader->site.scope;
    reader->site.scope = parent;
    reader_error(reader, child->placement ? child->placement->write.node->place : child->place,
                 "with this count, the world is past the limit of 16 million entities");
    reader->site.scope = subject;
}

static void measure_children(Measure *measure, FormulaScope *scope);

/* Unless chance or `copy` has had a say in the first copy, the others are just as large. */
static void measure_copies(Measure *measure, FormulaScope *parent, const ChildInit *child,
                           uint32_t count)
{
    take_room(measure, parent, child, count);
    for (uint32_t copy = 1; copy <= count && goes_on(measure); copy++) {
        uint64_t room = measure->room;
        FormulaScope scope = scope_of_child(parent, child, copy, count);
        scope_open(measure->reader, &scope);
        measure_children(measure, &scope);
        if (!scope.met_chance && goes_on(measure)) {
            take_room(measure, parent, child, (room - measure->room) * (count - copy));
            return;
        }
    }
}

static void measure_children(Measure *measure, FormulaScope *scope)
{
    for (uint32_t i = 0; i < scope->blueprint->child_count && goes_on(measure); i++) {
        const ChildInit *child = &scope->blueprint->children[i];
        uint32_t count = scope_place_child(measure->reader, scope, child).count;
        if (child->blueprint->size_varies) {
            measure_copies(measure, scope, child, count);
        } else {
            take_room(measure, scope, child, count * child->blueprint->size);
        }
    }
}

uint64_t scope_measure(Reader *reader, FormulaScope *scope, uint64_t most)
{
    Measure measure = {reader, most, reader->mistakes};
    measure_children(&measure, scope);
    return most - measure.room;
}

static void write_path(const FormulaScope *scope, Buffer *out)
{
    if (scope->outer && scope->outer->name) {
        write_path(scope->outer, out);
        buffer_add(out, "/");
    }
    buffer_add(out, scope->name ? scope->name : "the scene");
    if (scope->numbered) {
        buffer_format(out, "#%u", scope->copy);
    }
    if (scope->entity != 0) {
        buffer_format(out, " (entity %" PRIu64 ")", scope->entity);
    }
}

void scope_describe(const FormulaScope *scope, Buffer *out)
{
    write_path(scope, out);
    const char *joint = ", with ";
    for (uint32_t i = 0; scope->states && i < scope->params.count; i++) {
        if (scope->states[i] == PARAM_READY) {
            buffer_format(out, "%s%s = ", joint, datum_key(scope->params, i)->text);
            datum_describe(*datum_value(scope->params, i), out);
            joint = ", ";
        }
    }
}
