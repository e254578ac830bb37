/* Loads console.lua, and tells it what scripts can't find out for themselves. */
#include "module/module.h"
#include "script/api/entity.h"
#include "script/api/handles.h"
#include "script/api/proxies.h"
#include "script/api/world.h"
#include "script/chunks.h"
#include "script/console/console.h"
#include "script/console/stops.h"
#include "script/errors.h"
#include "script/vm.h"

#include <string.h>

extern const char CONSOLE_LUA[];

static const char LIBRARY = 0;

static int kind_of(lua_State *lua)
{
    const ContainerProxy *proxy = proxy_at(lua, 1);
    Pool *pool;
    uint32_t row;
    uint64_t handle = handle_at(lua, 1);
    const char *kind = luaL_typename(lua, 1);
    if (handle_entity_at(lua, 1) != 0) {
        kind = "entity";
    } else if (handle != 0 && handle_locate(vm_of(lua), handle, &pool, &row)) {
        kind = "component";
    } else if (proxy && proxy->type) {
        kind = KIND_NAMES[proxy->type->kind];
    }
    lua_pushstring(lua, kind);
    return 1;
}

static void add_name(lua_State *lua, const char *name)
{
    lua_pushstring(lua, name);
    lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
}

static void add_schemas(lua_State *lua, SchemaKind kind)
{
    const Catalog *catalog = &vm_of(lua)->definition->catalog;
    for (uint32_t i = 0; i < catalog->schemas[kind].count; i++) {
        add_name(lua, catalog->schemas[kind].items[i]->name);
    }
}

static void add_members(lua_State *lua, const Api *api, SchemaKind kind, bool methods)
{
    for (; api->name; api++) {
        if (methods == (api->method != NULL)) {
            add_name(lua, api->name);
        }
    }
    if (!methods) {
        add_schemas(lua, kind);
    }
}

static void add_module_methods(lua_State *lua)
{
    const Vm *vm = vm_of(lua);
    for (const Module *const *module = vm->config->modules; *module; module++) {
        for (const ModuleFunction *function = (*module)->functions; function && function->name;
             function++) {
            if (strchr(function->name, ':') &&
                definition_uses(vm->definition, &(*module)->extension)) {
                add_name(lua, strchr(function->name, ':') + 1);
            }
        }
    }
}

static void add_fields(lua_State *lua, const char *name)
{
    for (SchemaKind kind = SCHEMA_COMPONENT; kind <= SCHEMA_RESOURCE; kind++) {
        const Schema *schema =
            catalog_find(&vm_of(lua)->definition->catalog, kind, name, strlen(name));
        for (uint32_t i = 0; schema && i < schema->record.count; i++) {
            add_name(lua, schema->record.fields[i].name);
        }
    }
}

static void add_declared(lua_State *lua, const Instance *instance, const char *what)
{
    const Definition *definition = instance->definition;
    if (strcmp(what, "prefabs") == 0) {
        for (uint32_t i = 0; i < definition->prefabs.count; i++) {
            add_name(lua, definition->prefabs.items[i]->name);
        }
    } else if (strcmp(what, "entities") == 0) {
        for (uint32_t i = 0; i < definition->scene->child_count; i++) {
            add_name(lua, definition->scene->children[i].name);
        }
    } else if (strcmp(what, "systems") == 0) {
        for (uint32_t i = 0; i < instance->ecs.schedule.count; i++) {
            add_name(lua, instance->ecs.schedule.systems[i].spec->name);
        }
    }
}

static int names_of(lua_State *lua)
{
    const Instance *instance = vm_world(lua);
    const char *what = luaL_checkstring(lua, 1);
    const char *type_name = luaL_optstring(lua, 2, "");
    bool methods = strstr(what, " methods") != NULL;
    lua_newtable(lua);
    if (strcmp(what, "components") == 0 || strcmp(what, "events") == 0) {
        add_schemas(lua, strcmp(what, "events") == 0 ? SCHEMA_EVENT : SCHEMA_COMPONENT);
    } else if (strcmp(what, "fields") == 0) {
        add_fields(lua, type_name);
    } else if (strstr(what, "entity ")) {
        add_members(lua, ENTITY_API, SCHEMA_COMPONENT, methods);
    } else if (strstr(what, "world ")) {
        add_members(lua, WORLD_API, SCHEMA_RESOURCE, methods);
    } else {
        add_declared(lua, instance, what);
    }
    if (strcmp(what, "world methods") == 0) {
        add_module_methods(lua);
    }
    return 1;
}

/* It gets the globals as they are now, whatever is later typed over them. */
static void push_copy_of_globals(lua_State *lua)
{
    lua_newtable(lua);
    lua_pushglobaltable(lua);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_rawset(lua, -5)) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
    }
    lua_pop(lua, 1);
}

void console_open_library(lua_State *lua)
{
    static const luaL_Reg helpers[] = {
        {"kind", kind_of}, {"names", names_of}, {"variables", stops_copy_variables}, {NULL, NULL}};
    error_check_memory(lua, luaL_loadbufferx(lua, CONSOLE_LUA, strlen(CONSOLE_LUA),
                                             "=" LIBRARY_CHUNK, "t") == LUA_OK);
    push_copy_of_globals(lua);
    lua_setupvalue(lua, -2, 1);
    lua_newtable(lua);
    luaL_setfuncs(lua, helpers, 0);
    lua_call(lua, 1, 1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &LIBRARY);
}

void console_push_function(lua_State *lua, const char *name)
{
    /* The scripts' state gets the library at its first stop. */
    while (lua_rawgetp(lua, LUA_REGISTRYINDEX, &LIBRARY) == LUA_TNIL) {
        lua_pop(lua, 1);
        console_open_library(lua);
    }
    lua_getfield(lua, -1, name);
    lua_replace(lua, -2);
}
