/* The view holds only the entity, so one that the console keeps follows reloads. */
#include "script/api/params.h"

#include "script/api/constants.h"
#include "script/api/handles.h"
#include "script/arguments.h"
#include "script/errors.h"
#include "types/explain.h"

static const char METATABLE[] = "params";
static const char WHY_NOT[] = "an entity's parameters are read-only; give them to spawn, in 'with'";

static uint32_t check_slot(lua_State *lua, int index)
{
    Entity entity = *(const Entity *)lua_touserdata(lua, index);
    if (!store_alive(&vm_world(lua)->ecs.store, entity)) {
        error_raise(lua, "can't read 'params': the entity has been destroyed");
    }
    return entity_slot(entity);
}

static Datum params_of(lua_State *lua, uint32_t slot)
{
    const Derivation *derivation = instance_derivation(vm_of(lua)->instance, slot);
    return derivation && derivation->params.count > 0 ? derivation->params
                                                      : (Datum){.kind = DATUM_MAP};
}

static int index_params(lua_State *lua)
{
    uint32_t slot = check_slot(lua, 1);
    const char *name = argument_check_string(lua, 2, "'params'", "a name for a key");
    const Datum *value = datum_find(params_of(lua, slot), name, lua_rawlen(lua, 2));
    if (!value) {
        const Origin *origin = instance_origin(vm_of(lua)->instance, slot);
        const ComponentInit *params = origin->blueprint ? origin->blueprint->params : NULL;
        explain_unknown_param(params ? &params->schema->record : NULL,
                              origin->prefab ? origin->prefab : "this entity", name,
                              error_message(vm_of(lua)));
        error_raise_message(lua);
    }
    constants_api_push(lua, *value, slot, WHY_NOT);
    return 1;
}

static int assign_to_params(lua_State *lua)
{
    error_raise(lua, "%s", WHY_NOT);
}

void params_api_unwrap(lua_State *lua, int index)
{
    index = lua_absindex(lua, index);
    if (luaL_testudata(lua, index, METATABLE)) {
        uint32_t slot = check_slot(lua, index);
        constants_api_push(lua, params_of(lua, slot), slot, WHY_NOT);
        lua_replace(lua, index);
    }
}

static int pairs_of_params(lua_State *lua)
{
    params_api_unwrap(lua, 1);
    luaL_callmeta(lua, 1, "__pairs");
    return 1;
}

static int params_to_string(lua_State *lua)
{
    Buffer *text = &vm_of(lua)->text;
    buffer_clear(text);
    datum_describe(params_of(lua, check_slot(lua, 1)), text);
    return vm_push_text(lua, text);
}

int params_api_get(lua_State *lua)
{
    static const luaL_Reg functions[] = {{"__index", index_params},
                                         {"__newindex", assign_to_params},
                                         {"__pairs", pairs_of_params},
                                         {"__tostring", params_to_string},
                                         {NULL, NULL}};
    *(Entity *)lua_newuserdatauv(lua, sizeof(Entity), 0) = handle_entity_at(lua, 1);
    if (luaL_getmetatable(lua, METATABLE) == LUA_TNIL) {
        lua_pop(lua, 1);
        vm_new_metatable(lua, METATABLE, functions);
    }
    lua_setmetatable(lua, -2);
    return 1;
}
