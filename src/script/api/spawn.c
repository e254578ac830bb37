/* world:spawn, for whatever its direct path declines. */
#include "instance/spawn.h"

#include "instance/link_scope.h"
#include "module/module.h"
#include "script/api/constants.h"
#include "script/api/direct_entities.h"
#include "script/api/entity.h"
#include "script/api/handles.h"
#include "script/api/marshal.h"
#include "script/api/params.h"
#include "script/api/world.h"
#include "script/arguments.h"
#include "script/errors.h"

#include <string.h>

static bool is_option(lua_State *lua, int key)
{
    const char *name = lua_type(lua, key) == LUA_TSTRING ? lua_tostring(lua, key) : "";
    return strcmp(name, "with") == 0 || strcmp(name, "parent") == 0;
}

static _Noreturn void raise_unknown_key(lua_State *lua, const char *name, const Prefab *prefab)
{
    const ComponentInit *params = prefab ? prefab->blueprint->params : NULL;
    Suggestion suggestion = suggestion_for(name);
    suggestion_offer(&suggestion, "with");
    suggestion_offer(&suggestion, "parent");
    if (params && type_find_field(&params->schema->record, name, strlen(name)) != NOT_FOUND) {
        error_raise(lua, "'%s' is a parameter; give it as {with = {%s = ...}}", name, name);
    }
    if (strcmp(name, "enabled") == 0) {
        error_raise(lua, "spawn's table has no 'enabled'; set it on the entity that spawn returns");
    }
    if (name[0] >= 'a' && (suggestion.nearest || strcmp(name, "params") == 0)) {
        error_raise(lua, "spawn's table has no '%s'; did you mean '%s'?", name,
                    strcmp(name, "params") == 0 ? "with" : suggestion.nearest);
    }
    lua_pushstring(lua, name);
    api_names_check_schema(lua, -1, SCHEMA_COMPONENT, "spawn");
    error_raise(lua, "spawn's table has no '%s'", name);
}

/* Lua's order of keys differs between runs, so of several mistakes the first by name is told. */
static void check_keys(lua_State *lua, int table, const Prefab *prefab)
{
    const char *unknown = NULL;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        if (api_names_number(&vm_of(lua)->entity_keys, lua, -2) != 0 || is_option(lua, -2)) {
            continue;
        }
        const char *name = argument_check_string(
            lua, -2, "spawn", "components by name, as in {Position = {x = 1}, Frozen = {}}");
        unknown = !unknown || strcmp(name, unknown) < 0 ? name : unknown;
    }
    if (unknown) {
        raise_unknown_key(lua, unknown, prefab);
    }
}

static uint32_t check_parent(lua_State *lua, int table)
{
    lua_pushliteral(lua, "parent");
    Entity parent = lua_rawget(lua, table) == LUA_TNIL ? 0 : handle_entity_at(lua, -1);
    if (parent == 0 && !lua_isnil(lua, -1)) {
        argument_error(lua, -1, "'parent'", "an entity");
    }
    if (parent != 0 && !store_alive(vm_of(lua)->store, parent)) {
        error_raise(lua, "can't spawn with this 'parent': it has been destroyed");
    }
    lua_pop(lua, 1);
    return entity_slot(parent);
}

/* Pushes the table under `with`, or nil, once its keys are known to be parameters. */
static void push_with(lua_State *lua, int table, const Prefab *prefab)
{
    const ComponentInit *params = prefab ? prefab->blueprint->params : NULL;
    const Type *record = params ? &params->schema->record : NULL;
    lua_pushliteral(lua, "with");
    if (lua_rawget(lua, table) == LUA_TNIL) {
        return;
    }
    params_api_unwrap(lua, -1);
    if (!lua_istable(lua, -1)) {
        argument_error(lua, -1, "'with'", "a table of parameters");
    }
    constants_api_unwrap(lua, -1);
    const char *unknown = NULL;
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        const char *name =
            argument_check_string(lua, -2, "'with'", "parameters by name, as in {level = 3}");
        if (!record || type_find_field(record, name, strlen(name)) == NOT_FOUND) {
            unknown = !unknown || strcmp(name, unknown) < 0 ? name : unknown;
        }
    }
    if (unknown) {
        explain_unknown_param(record, prefab ? prefab->name : "an entity with no prefab", unknown,
                              error_message(vm_of(lua)));
        error_raise_message(lua);
    }
}

/* Pushes a userdata with room for them, and then what the table on top gives for each parameter. */
static GivenParam *spread_with(lua_State *lua, const Type *record)
{
    int table = lua_gettop(lua);
    GivenParam *given = lua_newuserdatauv(lua, record->count * sizeof *given, 0);
    error_check_stack(lua, (int)record->count + LUA_MINSTACK);
    for (uint32_t i = 0; i < record->count; i++) {
        lua_pushstring(lua, record->fields[i].name);
        lua_rawget(lua, table);
    }
    return given;
}

/* From what spread_with has pushed. Never raises, and leaves `options` with what it has made. */
static bool convert_with(Vm *vm, const ComponentInit *params, GivenParam *given,
                         SpawnOptions *options)
{
    const Type *record = &params->schema->record;
    int first = lua_gettop(vm->lua) - (int)record->count + 1;
    LinkScope scope;
    const ConvertOptions convert = {true, link_scope_init(&scope, vm->instance, RESOURCE_SLOT)};
    options->given = given;
    for (uint32_t i = 0; i < record->count; i++) {
        const Field *field = &record->fields[i];
        bool merges = field->type->kind == KIND_RECORD && !field->type->holds_entities;
        if (lua_isnil(vm->lua, first + (int)i)) {
            continue;
        }
        given[options->given_count].index = i;
        if (!marshal_from_lua(vm, first + (int)i, field->type, merges ? &params->values[i] : NULL,
                              &convert, &(FieldPath){&(FieldPath){.name = "with"}, field->name, 0},
                              &given[options->given_count].value)) {
            return false;
        }
        options->given_count++;
    }
    return true;
}

static _Noreturn void raise_failure(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    if (derive_explain_failure(vm->instance, error_message(vm))) {
        error_raise_message(lua);
    }
    error_raise_out_of_memory(lua);
}

/* `table` is zero if there is none. */
static Entity spawn_with_options(lua_State *lua, const Prefab *prefab, int table)
{
    Vm *vm = vm_of(lua);
    SpawnOptions options = {0};
    const ComponentInit *params = prefab ? prefab->blueprint->params : NULL;
    int top = lua_gettop(lua);
    bool converted = true;
    if (table != 0) {
        options.parent = check_parent(lua, table);
        push_with(lua, table, prefab);
    }
    if (table != 0 && params && lua_istable(lua, -1)) {
        converted = convert_with(vm, params, spread_with(lua, &params->schema->record), &options);
    }
    Entity entity = converted ? spawn_prefab(vm->instance, prefab, options) : 0;
    for (uint32_t i = 0; params && i < options.given_count; i++) {
        value_release(params->schema->record.fields[options.given[i].index].type,
                      options.given[i].value);
    }
    if (!converted) {
        error_raise_message(lua);
    }
    if (entity == 0) {
        raise_failure(lua);
    }
    lua_settop(lua, top);
    return entity;
}

/* After a mistake it goes on with the components that are declared earlier, so that the one told
 * doesn't depend on Lua's order of keys. */
static bool add_components(Vm *vm, uint32_t slot, int index)
{
    lua_State *lua = vm->lua;
    const Pool *wrong = NULL;
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
        Pool *pool =
            vm->bindings[SCHEMA_COMPONENT].items[api_names_number(&vm->entity_keys, lua, -2)].pool;
        if (pool && (!wrong || pool < wrong) &&
            !entity_api_add_component(vm, slot, pool, lua_gettop(lua))) {
            wrong = pool;
        }
    }
    return !wrong;
}

int world_api_spawn(lua_State *lua)
{
    if (direct_call_try(lua, direct_world_spawn, 1)) {
        return 1;
    }
    Vm *vm = vm_of(lua);
    if (vm->spawn_failed) {
        vm->spawn_failed = false;
        raise_failure(lua);
    }
    world_api_check_self(lua, "spawn");
    argument_check_no_surplus(lua, 3, "world:spawn(prefab, components)");
    Instance *instance = vm_world_to_change(lua);
    bool bare = lua_isnone(lua, 2) || (lua_istable(lua, 2) && lua_isnone(lua, 3));
    const Prefab *prefab = NULL;
    if (!bare) {
        prefab = api_names_check_prefab(lua, 2, "spawn");
    }
    int table = bare ? 2 : 3;
    if (lua_istable(lua, table)) {
        /* The names first, so that nothing is raised while the entity is half made. */
        constants_api_unwrap(lua, table);
        check_keys(lua, table, prefab);
    } else if (lua_isnoneornil(lua, table)) {
        table = 0;
    } else {
        argument_error(lua, table, "spawn", "a table of components");
    }
    if (!spawn_is_possible(instance, prefab, error_message(vm))) {
        error_raise_message(lua);
    }
    Entity entity = spawn_with_options(lua, prefab, table);
    if (table != 0 && !add_components(vm, entity_slot(entity), table)) {
        store_destroy(vm->store, entity_slot(entity));
        error_raise_message(lua);
    }
    module_finish_spawn(instance->modules, instance->module_count, vm->store, entity_slot(entity));
    handle_push_entity(lua, entity);
    return 1;
}
