/* Ties names, as Lua has interned them, to the definition's types. Indexing a handle then compares
 * addresses and never reads a string. */
#include "script/api/names.h"

#include "script/api/constants.h"
#include "script/api/entity.h"
#include "script/api/handles.h"
#include "script/api/module_calls.h"
#include "script/api/world.h"
#include "script/arguments.h"
#include "script/errors.h"
#include "script/vm.h"
#include "types/explain.h"

#include <string.h>

static const void *intern(lua_State *lua, const char *name, const char **characters)
{
    const char *anchored = vm_push_anchored(lua, name);
    const void *interned = lua_topointer(lua, -1);
    lua_pop(lua, 1);
    if (characters) {
        *characters = anchored;
    }
    return interned;
}

static void add_key(const KeyTable *table, Key key)
{
    *(Key *)api_names_find_key(table, key.interned) = key;
}

static void reset_keys(lua_State *lua, KeyTable *table, const Api *api, uint32_t type_count)
{
    uint32_t size = 128;
    while (size < type_count * 4) {
        size *= 2;
    }
    Key *keys = mem_zeroed(vm_of(lua)->config->memory, size, sizeof(Key));
    error_check_memory(lua, keys != NULL);
    mem_free(table->keys);
    *table = (KeyTable){keys, size - 1};
    for (; api && api->name; api++) {
        add_key(table, (Key){intern(lua, api->name, NULL), 0, api->method, api->getter,
                             api->direct_getter});
    }
}

/* Names that an earlier definition had keep their numbers. */
static uint32_t number_for(lua_State *lua, BindingList *bindings, uint32_t earlier_count,
                           const char *name)
{
    for (uint32_t number = 1; number < earlier_count; number++) {
        if (bindings->items[number].name == name) {
            return number;
        }
    }
    error_check_memory(
        lua, ARRAY_PUSH(vm_of(lua)->config->memory, *bindings, (SchemaBinding){.name = name}));
    return bindings->count - 1;
}

static void bind_fields(lua_State *lua, SchemaBinding *binding, const Schema *schema)
{
    const void **keys = mem_resize(vm_of(lua)->config->memory, binding->keys,
                                   schema->record.count * sizeof(void *));
    error_check_memory(lua, keys != NULL);
    binding->keys = keys;
    for (uint32_t i = 0; i < schema->record.count; i++) {
        keys[i] = intern(lua, schema->record.fields[i].name, NULL);
    }
    binding->schema = schema;
}

static void bind_schemas(lua_State *lua, SchemaKind kind, KeyTable *table, const Api *api)
{
    Vm *vm = vm_of(lua);
    BindingList *bindings = &vm->bindings[kind];
    uint32_t count = vm->definition->catalog.schemas[kind].count;
    reset_keys(lua, table, api, count);
    if (bindings->count == 0) {
        /* Number zero stands for no type. */
        error_check_memory(lua, ARRAY_PUSH(vm->config->memory, *bindings, (SchemaBinding){0}));
    }
    uint32_t earlier_count = bindings->count;
    for (uint32_t i = 0; i < count; i++) {
        const Schema *schema = vm->definition->catalog.schemas[kind].items[i];
        const char *name;
        const void *interned = intern(lua, schema->name, &name);
        uint32_t number = number_for(lua, bindings, earlier_count, name);
        if (kind == SCHEMA_COMPONENT && number >= RESOURCE_NUMBER && vm->is_console) {
            error_raise(
                lua,
                "this console has seen more component names than it can tell apart; start another");
        }
        bind_fields(lua, &bindings->items[number], schema);
        add_key(table, (Key){.interned = interned, .number = number});
        if (kind == SCHEMA_COMPONENT) {
            vm->component_numbers[i] = number;
        }
    }
}

static void add_index(lua_State *lua, const KeyTable *table, const char *name, uint32_t index)
{
    if (strlen(name) <= MAX_NAME_BYTES) {
        add_key(table, (Key){.interned = intern(lua, name, NULL), .number = index + 1});
    }
}

static void bind_prefabs_and_events(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    const Definition *definition = vm->definition;
    reset_keys(lua, &vm->prefab_keys, NULL, definition->prefabs.count);
    for (uint32_t i = 0; i < definition->prefabs.count; i++) {
        add_index(lua, &vm->prefab_keys, definition->prefabs.items[i]->name, i);
    }
    uint32_t count = definition->catalog.schemas[SCHEMA_EVENT].count;
    reset_keys(lua, &vm->event_keys, NULL, count);
    for (uint32_t i = 0; i < count; i++) {
        add_index(lua, &vm->event_keys, definition->catalog.schemas[SCHEMA_EVENT].items[i]->name,
                  i);
    }
}

void api_names_bind(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    uint32_t count = vm->definition->catalog.schemas[SCHEMA_COMPONENT].count;
    uint32_t *numbers =
        mem_resize(vm->config->memory, vm->component_numbers, count * sizeof(uint32_t));
    error_check_memory(lua, numbers != NULL);
    vm->component_numbers = numbers;
    bind_schemas(lua, SCHEMA_COMPONENT, &vm->entity_keys, ENTITY_API);
    bind_schemas(lua, SCHEMA_RESOURCE, &vm->world_keys, WORLD_API);
    bind_prefabs_and_events(lua);
    api_names_bind_types(lua);
    module_calls_open(lua);
    constants_api_bind(lua);
    vm->bound = true;
}

void vm_attach(Vm *vm, Instance *instance)
{
    ASSERT(vm->bound);
    vm->instance = instance;
    vm->store = &instance->ecs.store;
    for (SchemaKind kind = SCHEMA_COMPONENT; kind <= SCHEMA_RESOURCE; kind++) {
        for (uint32_t i = 0; i < vm->bindings[kind].count; i++) {
            SchemaBinding *binding = &vm->bindings[kind].items[i];
            binding->pool = binding->schema ? store_pool(vm->store, binding->schema) : NULL;
            binding->columns = binding->pool ? binding->pool->columns : NULL;
            binding->key_count = binding->pool ? binding->pool->column_count : 0;
        }
    }
}

void api_names_unbind(Vm *vm)
{
    vm->instance = NULL;
    vm->store = NULL;
    vm->bound = false;
    memset(vm->lasting_names, 0, sizeof vm->lasting_names);
    query_cache_free(&vm->snapshots);
    for (SchemaKind kind = SCHEMA_COMPONENT; kind <= SCHEMA_RESOURCE; kind++) {
        for (uint32_t i = 0; i < vm->bindings[kind].count; i++) {
            SchemaBinding *binding = &vm->bindings[kind].items[i];
            *binding = (SchemaBinding){.keys = binding->keys, .name = binding->name};
        }
    }
}

void api_names_free(Vm *vm)
{
    for (SchemaKind kind = SCHEMA_COMPONENT; kind <= SCHEMA_RESOURCE; kind++) {
        for (uint32_t i = 0; i < vm->bindings[kind].count; i++) {
            mem_free(vm->bindings[kind].items[i].keys);
        }
        mem_free(vm->bindings[kind].items);
    }
    api_names_free_types(vm);
    mem_free(vm->component_numbers);
    mem_free(vm->entity_keys.keys);
    mem_free(vm->world_keys.keys);
    mem_free(vm->prefab_keys.keys);
    mem_free(vm->event_keys.keys);
}

void api_names_push_lasting(lua_State *lua, const char *name)
{
    if (!name || strlen(name) > MAX_NAME_BYTES) {
        lua_pushstring(lua, name);
        return;
    }
    vm_push_anchored(lua, name);
    vm_of(lua)->lasting_names[api_names_hash(name) % LASTING_NAMES] =
        (LastingName){name, lua_topointer(lua, -1)};
}

const void *api_names_find_lasting(const Vm *vm, const char *name)
{
    const LastingName *entry = &vm->lasting_names[api_names_hash(name) % LASTING_NAMES];
    return entry->name == name ? entry->interned : NULL;
}

const Schema *api_names_check_schema(lua_State *lua, int index, SchemaKind kind, const char *what)
{
    static const char *const expected[SCHEMA_KIND_COUNT] = {"a component's name",
                                                            "a resource's name", "an event's name"};
    Vm *vm = vm_of(lua);
    uint32_t number =
        kind == SCHEMA_COMPONENT && vm->bound ? api_names_number(&vm->entity_keys, lua, index) : 0;
    if (number != 0) {
        return vm->bindings[kind].items[number].schema;
    }
    const char *name = argument_check_string(lua, index, what, expected[kind]);
    const Schema *schema = catalog_find(&vm->definition->catalog, kind, name, strlen(name));
    if (!schema) {
        vm->met_unknown_name = true;
        explain_unknown_schema(&vm->definition->catalog, kind, name, error_message(vm));
        error_raise_message(lua);
    }
    return schema;
}

void api_names_check_event_keys(lua_State *lua, int table, const char *what)
{
    const Vm *vm = vm_of(lua);
    const char *unknown = NULL;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        const char *name = argument_check_string(lua, -2, what, "an event's name");
        if (!catalog_find(&vm->definition->catalog, SCHEMA_EVENT, name, strlen(name)) &&
            (!unknown || strcmp(name, unknown) < 0)) {
            unknown = name;
        }
    }
    if (unknown) {
        lua_pushstring(lua, unknown);
        api_names_check_schema(lua, -1, SCHEMA_EVENT, what);
    }
}

const Prefab *api_names_check_prefab(lua_State *lua, int index, const char *what)
{
    Vm *vm = vm_of(lua);
    uint32_t number = vm->bound ? api_names_number(&vm->prefab_keys, lua, index) : 0;
    if (number != 0) {
        return vm->definition->prefabs.items[number - 1];
    }
    const char *name = argument_check_string(lua, index, what, "a prefab's name");
    const Prefab *prefab = definition_find_prefab(vm->definition, name, lua_rawlen(lua, index));
    if (!prefab) {
        definition_explain_unknown_prefab(vm->definition, name, error_message(vm));
        error_raise_message(lua);
    }
    return prefab;
}
