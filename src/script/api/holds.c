#include "script/api/holds.h"

#include "script/api/proxies.h"
#include "script/errors.h"
#include "script/vm.h"

enum {
    FEWEST_BETWEEN_SWEEPS = 256
};

static const char HOLDERS = 0;

void holds_open(lua_State *lua)
{
    lua_newtable(lua);
    lua_createtable(lua, 0, 1);
    lua_pushliteral(lua, "v");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &HOLDERS);
}

/* Returns how many are left. */
static uint32_t release(lua_State *lua, bool takes_all)
{
    Holds *holds = &vm_of(lua)->holds;
    uint32_t kept = 0;
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &HOLDERS);
    for (uint32_t i = 0; i < holds->list.count; i++) {
        Hold *hold = &holds->list.items[i];
        lua_rawgeti(lua, -1, i + 1);
        ContainerProxy *proxy = lua_touserdata(lua, -1);
        lua_pop(lua, 1);
        if (hold->type && proxy && !takes_all) {
            kept++;
        } else if (hold->type) {
            if (proxy) {
                proxy_detach(proxy);
            }
            value_release(hold->type, (Value){.container = hold->container});
            *hold = (Hold){0};
        }
    }
    lua_pop(lua, 1);
    holds->first_free = 0;
    return kept;
}

void holds_sweep(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    if (vm->holds.list.count > 0 && lua_checkstack(lua, 2)) {
        uint32_t kept = release(lua, false);
        vm->holds.sweep_at = 2 * kept + FEWEST_BETWEEN_SWEEPS;
    }
    vm->holds.sweep_above = vm->config->memory->used + vm->config->memory->used / 2;
}

Hold *holds_add(lua_State *lua, const Type *type)
{
    Holds *holds = &vm_of(lua)->holds;
    Memory *memory = vm_of(lua)->config->memory;
    bool is_full = holds->first_free == holds->list.count;
    if ((is_full && holds->list.count >= holds->sweep_at) || memory->used > holds->sweep_above) {
        holds_sweep(lua);
    }
    while (holds->first_free < holds->list.count && holds->list.items[holds->first_free].type) {
        holds->first_free++;
    }
    uint32_t index = holds->first_free;
    if (index == holds->list.count) {
        error_check_memory(lua, ARRAY_PUSH(memory, holds->list, (Hold){0}));
    }
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &HOLDERS);
    lua_pushvalue(lua, -2);
    lua_rawseti(lua, -2, index + 1);
    lua_pop(lua, 1);
    holds->first_free = index + 1;
    holds->list.items[index].type = type;
    return &holds->list.items[index];
}

void holds_release_all(Vm *vm)
{
    if (vm->holds.list.count > 0) {
        release(vm->lua, true);
    }
    mem_free(vm->holds.list.items);
    vm->holds = (Holds){0};
}
