/* Indexing and assigning, on symbols: the lane's own entity, and uniforms. */
#include "base/bytes.h"
#include "script/api/entity.h"
#include "script/api/handles.h"
#include "script/compiler/vector/bail.h"
#include "script/compiler/vector/symbol_numbers.h"
#include "script/compiler/vector/symbols.h"
#include "script/compiler/vector/translation.h"
#include "script/compiler/vector/uniforms.h"

#include <string.h>

static Symbol *symbol_of_input(Translation *t, Uniform *uniform, SymbolKind kind, LaneType type)
{
    if (uniform->input == NOT_FOUND) {
        uniform->input = t->graph.input_count++;
    }
    return symbol_of(t, kind, graph_input(&t->graph, uniform->input, type));
}

static Symbol *symbol_of_uniform(Translation *t, uint32_t number, const char *name)
{
    Uniform *uniform = &t->kernel->uniforms.list.items[number];
    int index = uniforms_stack_index(&t->kernel->uniforms, number);
    switch (uniform->shape) {
    case SHAPE_UNKNOWN:
        return symbol_opaque(t, "uses '%s', which only the VM can work out", name);
    case SHAPE_NIL:
        return symbol_of(t, SYMBOL_NIL, NODE_ID_NONE);
    case SHAPE_BOOLEAN:
        return symbol_of_input(t, uniform, SYMBOL_BOOLEAN, LANE_MASK);
    case SHAPE_INTEGER:
        return symbol_of_input(t, uniform, SYMBOL_INTEGER, LANE_I64);
    case SHAPE_FLOAT:
        return symbol_of_input(t, uniform, SYMBOL_FLOAT, LANE_F64);
    case SHAPE_STRING:
        return symbol_string(t, lua_tostring(t->lua, index), lua_rawlen(t->lua, index));
    case SHAPE_ENTITY:
        return symbol_of_input(t, uniform, SYMBOL_OBJECT, LANE_I64);
    default:
        return symbol_of(t, SYMBOL_OBJECT, NODE_ID_NONE);
    }
}

Symbol *symbol_from_source(Translation *t, Uniform source, const char *name)
{
    uint32_t number = uniforms_add(t->lua, &t->kernel->uniforms, &t->kernel->arena, source);
    Symbol *symbol = symbol_of_uniform(t, number, name);
    symbol->uniform = symbol->kind == SYMBOL_OPAQUE ? NOT_FOUND : number;
    symbol->name = name;
    return symbol;
}

uint32_t symbol_uniform(Translation *t, const Symbol *symbol)
{
    const GraphNode *node = graph_node(&t->graph, symbol->ref);
    if (symbol->uniform != NOT_FOUND) {
        return symbol->uniform;
    }
    if (symbol->kind == SYMBOL_STRING) {
        lua_pushlstring(t->lua, symbol->text, symbol->length);
    } else if (symbol->kind == SYMBOL_INTEGER && node->op == OP_CONSTANT) {
        lua_pushinteger(t->lua, node->argument);
    } else {
        return NOT_FOUND;
    }
    return uniforms_add(t->lua, &t->kernel->uniforms, &t->kernel->arena,
                        (Uniform){.source = UNIFORM_CONSTANT});
}

Symbol *symbol_own_component(Translation *t, const Flow *flow, const Symbol *name)
{
    if (name->kind != SYMBOL_STRING) {
        return bail_on(t, flow, name, "names a component with");
    }
    const Schema *schema =
        catalog_find(&t->vm->definition->catalog, SCHEMA_COMPONENT, name->text, name->length);
    if (!schema) {
        return bail_all(t, flow, "names '%s', which isn't a component", name->text);
    }
    Symbol *component = symbol_of(t, SYMBOL_OWN_COMPONENT, NODE_ID_NONE);
    Symbol *absent = symbol_of(t, SYMBOL_NIL, NODE_ID_NONE);
    component->schema = absent->schema = schema;
    component->name = absent->name = schema->name;
    return symbol_choice(
        t, aspect_requires(t->aspect, schema->index) ? NODE_ID_ALL : graph_has(&t->graph, schema),
        component, absent);
}

static Symbol *index_self(Translation *t, const Flow *flow, const Symbol *self, const Symbol *key)
{
    for (const Api *api = ENTITY_API; key->kind == SYMBOL_STRING && api->name; api++) {
        if (!bytes_spell(key->text, key->length, api->name)) {
            continue;
        }
        if (strcmp(api->name, "id") == 0) {
            return symbol_of(t, SYMBOL_INTEGER, self->ref);
        }
        if (api->getter) {
            return symbol_opaque(t, "uses the entity's '%s'", api->name);
        }
        Symbol *method = symbol_of(t, SYMBOL_METHOD, NODE_ID_NONE);
        method->name = api->name;
        return method;
    }
    return symbol_own_component(t, flow, key);
}

static const Field *field_at(const Translation *t, uint32_t access)
{
    return &t->graph.accesses.items[access]
                .schema->record.fields[t->graph.accesses.items[access].field];
}

static Symbol *typed_as(Translation *t, const Type *type, NodeId ref)
{
    SymbolKind kind = SYMBOL_ENUM;
    if (kind_is_real(type->kind)) {
        kind = SYMBOL_FLOAT;
    } else if (kind_is_integer(type->kind)) {
        kind = SYMBOL_INTEGER;
    } else if (type->kind == KIND_BOOL) {
        kind = SYMBOL_BOOLEAN;
    }
    Symbol *symbol = symbol_of(t, kind, ref);
    symbol->type = type;
    return symbol;
}

Symbol *symbol_field(Translation *t, uint32_t access)
{
    return typed_as(t, field_at(t, access)->type, graph_load(&t->graph, access));
}

/* The field's access. NOT_FOUND, with *unusable saying why, if it isn't one that kernels handle. */
static uint32_t find_access(Translation *t, const Schema *schema, const Symbol *key,
                            const char *verb, Symbol **unusable)
{
    uint32_t field = key->kind == SYMBOL_STRING
                         ? type_find_field(&schema->record, key->text, key->length)
                         : NOT_FOUND;
    *unusable = NULL;
    if (field == NOT_FOUND) {
        return NOT_FOUND;
    }
    TypeKind kind = schema->record.fields[field].type->kind;
    if (kind > KIND_ENUM || kind == KIND_COLOR) {
        *unusable = symbol_opaque(t, "%s %s.%s, whose type is %s", verb, schema->name, key->text,
                                  KIND_NAMES[kind]);
        return NOT_FOUND;
    }
    uint32_t access = graph_access(&t->graph, schema, field);
    translation_check_limit(t, access < MAX_ACCESSES);
    return access;
}

static Symbol *bail_on_field(Translation *t, const Flow *flow, const Schema *schema,
                             const Symbol *key)
{
    if (key->kind != SYMBOL_STRING) {
        return bail_on(t, flow, key, "names a field with");
    }
    return bail_all(t, flow, "names '%s', which isn't a field of %s", key->text, schema->name);
}

static Symbol *index_component(Translation *t, const Flow *flow, const Schema *schema,
                               const Symbol *key)
{
    Symbol *unusable;
    uint32_t access = find_access(t, schema, key, "uses", &unusable);
    if (unusable) {
        return unusable;
    }
    if (access == NOT_FOUND) {
        return bail_on_field(t, flow, schema, key);
    }
    return flow->fields[access] ? flow->fields[access] : symbol_field(t, access);
}

/* While exploring, a resource's or a fixed entity's enum may have any of its values. Otherwise, or
 * for another field, NULL. */
static Symbol *any_enum_value(Translation *t, const Symbol *object, const Symbol *key)
{
    const Uniforms *uniforms = &t->kernel->uniforms;
    if (!t->kernel->explores || key->kind != SYMBOL_STRING ||
        uniforms->list.items[object->uniform].shape != SHAPE_COMPONENT) {
        return NULL;
    }
    uint64_t handle = handle_at(t->lua, uniforms_stack_index(uniforms, object->uniform));
    const Type *record = &handle_binding(t->vm, handle)->schema->record;
    uint32_t field = type_find_field(record, key->text, key->length);
    if (field == NOT_FOUND || record->fields[field].type->kind != KIND_ENUM) {
        return NULL;
    }
    Symbol *symbol =
        symbol_of(t, SYMBOL_ENUM, graph_input(&t->graph, t->graph.input_count++, LANE_I64));
    symbol->type = record->fields[field].type;
    return symbol;
}

static Symbol *index_object(Translation *t, const Flow *flow, const Symbol *object,
                            const Symbol *key)
{
    Symbol *any_value = any_enum_value(t, object, key);
    if (any_value) {
        return any_value;
    }
    const char *name = object->name ? object->name : "a table";
    uint32_t key_uniform = symbol_uniform(t, key);
    if (key_uniform == NOT_FOUND) {
        if (key->kind == SYMBOL_OPAQUE) {
            return bail_on(t, flow, key, "");
        }
        return bail_all(t, flow, "indexes '%s' with a key that it calculates", name);
    }
    if (key->kind != SYMBOL_STRING) {
        name = arena_format(t->scratch, "%s[]", name);
    } else if (strcmp(name, "_ENV") == 0) {
        name = key->text;
    } else {
        name = arena_format(t->scratch, "%s.%s", name, key->text);
    }
    Symbol *field = symbol_from_source(t,
                                       (Uniform){.source = UNIFORM_FIELD,
                                                 .operands = {object->uniform, key_uniform},
                                                 .operand_count = 2},
                                       name);
    /* Fetching it may be an error, or run a script, so it can't wait to be used. */
    if (field->kind == SYMBOL_OPAQUE) {
        return bail_on(t, flow, field, "");
    }
    return field;
}

Symbol *symbol_index(Translation *t, const Flow *flow, Symbol *object, Symbol *key)
{
    if (object->kind == SYMBOL_SELF) {
        return index_self(t, flow, object, key);
    }
    if (object->kind == SYMBOL_OWN_COMPONENT) {
        return index_component(t, flow, object->schema, key);
    }
    if (object->kind == SYMBOL_OBJECT &&
        t->kernel->uniforms.list.items[object->uniform].shape != SHAPE_FUNCTION) {
        return index_object(t, flow, object, key);
    }
    return bail_on(t, flow, object, "indexes");
}

static NodeId number_for_field(Translation *t, const Flow *flow, TypeKind kind,
                               const Symbol *number)
{
    Graph *graph = &t->graph;
    if (kind_is_real(kind)) {
        NodeId real = number_as_real(t, number);
        NodeId narrow = kind == KIND_F32 ? graph_op(graph, OP_NARROW, real, NODE_ID_NONE) : real;
        if (narrow != real) {
            bail_where(t, flow, graph_op(graph, OP_OVERFLOWED, narrow, NODE_ID_NONE), NULL);
        }
        return narrow;
    }
    NodeId integer = number_as_integer(t, flow, number);
    if (kind == KIND_I32 && graph_node(graph, integer)->op != OP_FROM_I32) {
        bail_where(t, flow, graph_op(graph, OP_INT_LESS, integer, graph_integer(graph, INT32_MIN)),
                   NULL);
        bail_where(t, flow, graph_op(graph, OP_INT_LESS, graph_integer(graph, INT32_MAX), integer),
                   NULL);
    }
    return integer;
}

static void bail_on_value(Translation *t, const Flow *flow, uint32_t access, const Symbol *value)
{
    const Field *field = field_at(t, access);
    const char *use = arena_format(t->scratch, "sets %s.%s to",
                                   t->graph.accesses.items[access].schema->name, field->name);
    if (field->type->kind == KIND_ENUM && value->kind == SYMBOL_STRING) {
        bail_all(t, flow, "%s '%s', which isn't one of its values", use, value->text);
    } else {
        bail_on(t, flow, value, use);
    }
}

/* What the field would hold, or NODE_ID_NONE if all lanes bailed. */
static NodeId value_for_field(Translation *t, const Flow *flow, uint32_t access, Symbol *value)
{
    const Type *type = field_at(t, access)->type;
    value = symbol_within(t, flow, value);
    if ((kind_is_real(type->kind) || kind_is_integer(type->kind)) &&
        symbol_numeric(t, value)->number) {
        const Symbol *number = symbol_number(t, flow, value);
        if (!number) {
            return NODE_ID_NONE;
        }
        return number_for_field(t, flow, type->kind, number);
    }
    translation_spend(t, 1);
    if ((type->kind == KIND_BOOL && value->kind == SYMBOL_BOOLEAN) ||
        (type->kind == KIND_ENUM && value->kind == SYMBOL_ENUM &&
         type_same_layout(type, value->type))) {
        return value->ref;
    }
    value = symbol_spelled_out(t, value);
    if (value->kind == SYMBOL_CHOICE) {
        Flow side = {.mask = graph_and(&t->graph, flow->mask, value->mask)};
        NodeId then = value_for_field(t, &side, access, value->then);
        side.mask = graph_and(&t->graph, flow->mask, graph_not(&t->graph, value->mask));
        NodeId otherwise = value_for_field(t, &side, access, value->otherwise);
        if (then == NODE_ID_NONE) {
            return otherwise;
        }
        if (otherwise == NODE_ID_NONE) {
            return then;
        }
        return graph_select(&t->graph, value->mask, then, otherwise);
    }
    uint32_t index = type->kind == KIND_ENUM && value->kind == SYMBOL_STRING
                         ? type_find_enum_value(type, value->text, value->length)
                         : NOT_FOUND;
    if (index == NOT_FOUND) {
        bail_on_value(t, flow, access, value);
        return NODE_ID_NONE;
    }
    return graph_integer(&t->graph, index);
}

bool symbol_assign(Translation *t, Flow *flow, Symbol *object, Symbol *key, Symbol *value)
{
    if (object->kind == SYMBOL_OBJECT) {
        return bail_all(t, flow, "writes to '%s', which isn't its own entity's",
                        object->name ? object->name : "a table");
    }
    if (object->kind == SYMBOL_SELF && key->kind == SYMBOL_STRING) {
        return bail_all(t, flow, "assigns to the entity's '%s'", key->text);
    }
    if (object->kind != SYMBOL_OWN_COMPONENT) {
        return bail_on(t, flow, object, "writes to");
    }
    Symbol *unusable;
    uint32_t access = find_access(t, object->schema, key, "writes", &unusable);
    if (unusable) {
        return bail_on(t, flow, unusable, "");
    }
    if (access == NOT_FOUND) {
        return bail_on_field(t, flow, object->schema, key);
    }
    const Type *type = field_at(t, access)->type;
    NodeId stored = value_for_field(t, flow, access, value);
    flow->fields[access] = stored != NODE_ID_NONE ? typed_as(t, type, stored) : NULL;
    return stored != NODE_ID_NONE;
}

static bool is_written(const Translation *t, const Schema *schema, const char *field)
{
    for (uint32_t i = 0; field && i < t->graph.accesses.count; i++) {
        const Access *access = &t->graph.accesses.items[i];
        if (access->stored != NODE_ID_NONE && access->schema == schema &&
            strcmp(field_at(t, i)->name, field) == 0) {
            return true;
        }
    }
    return false;
}

static void find_observed(Translation *t)
{
    Uniforms *uniforms = &t->kernel->uniforms;
    for (uint32_t i = 0; i < uniforms->list.count; i++) {
        const Uniform *uniform = &uniforms->list.items[i];
        const Uniform *holder = &uniforms->list.items[uniform->operands[0]];
        int key = uniforms_stack_index(uniforms, uniform->operands[1]);
        if (uniform->source == UNIFORM_FIELD && holder->shape == SHAPE_COMPONENT &&
            holder->identity != RESOURCE_NUMBER && lua_type(t->lua, key) == LUA_TSTRING &&
            is_written(t, t->vm->bindings[SCHEMA_COMPONENT].items[holder->identity].schema,
                       lua_tostring(t->lua, key))) {
            ARENA_PUSH(&t->kernel->arena, uniforms->observed, uniform->operands[0]);
        }
    }
    uniforms->observed_slots = ARENA_NEW(&t->kernel->arena, uint32_t, uniforms->observed.count);
}

void symbol_finish_stores(Translation *t, const Flow *flow)
{
    for (uint32_t i = 0; i < t->graph.accesses.count; i++) {
        Symbol *stored = flow->fields[i];
        if (stored) {
            graph_store(&t->graph, i,
                        stored->kind == SYMBOL_CHOICE ? symbol_numeric(t, stored)->number->ref
                                                      : stored->ref);
        }
    }
    find_observed(t);
}
