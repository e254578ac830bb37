/* Gives a script's system its turn, in one protected call. */
#include "script/api/handles.h"
#include "script/api/marshal.h"
#include "script/api/names.h"
#include "script/compiler/native/native.h"
#include "script/compiler/vector/kernel_cache.h"
#include "script/errors.h"
#include "script/script_system.h"
#include "script/systems.h"
#include "script/vm.h"

static bool push_callback(lua_State *lua, const ScriptSystem *system, Callback callback)
{
    if (system->callbacks[callback] == LUA_REFNIL) {
        return false;
    }
    lua_rawgeti(lua, LUA_REGISTRYINDEX, system->callbacks[callback]);
    return true;
}

static void call_first_times(lua_State *lua, ScriptSystem *system, SystemState *state)
{
    if (state->start == START_DUE) {
        state->start = START_FAILED;
        if (push_callback(lua, system, CALLBACK_START)) {
            native_call(lua, 0, 0);
        }
        state->start = START_DONE;
    }
    if (!system->is_loaded) {
        system->is_loaded = true;
        if (push_callback(lua, system, CALLBACK_LOADED)) {
            native_call(lua, 0, 0);
        }
    }
}

static int check_component_of_last(lua_State *lua)
{
    api_names_check_schema(lua, 2, SCHEMA_COMPONENT, "'last'");
    return 0;
}

static void push_last(lua_State *lua, const PendingRemoval *removal)
{
    static const luaL_Reg functions[] = {{"__index", check_component_of_last}, {NULL, NULL}};
    lua_createtable(lua, 0, (int)removal->last.count);
    for (uint32_t i = 0; i < removal->last.count; i++) {
        const LastValues *last_values = &removal->last.items[i];
        marshal_to_lua(lua, &last_values->schema->record, last_values->record,
                       &(ProxyOrigin){.name = last_values->schema->name});
        lua_setfield(lua, -2, last_values->schema->name);
    }
    if (luaL_getmetatable(lua, "last") == LUA_TNIL) {
        lua_pop(lua, 1);
        vm_new_metatable(lua, "last", functions);
    }
    lua_setmetatable(lua, -2);
}

static void call_membership(lua_State *lua, const ScriptSystem *system, Turn *turn)
{
    Vm *vm = system->vm;
    for (const PendingRemoval *removal; (removal = turn_next_removed(turn));) {
        if (push_callback(lua, system, CALLBACK_REMOVED)) {
            vm->subject = removal->entity;
            handle_push_entity(lua, removal->entity);
            push_last(lua, removal);
            identity_release(vm->departed_identity);
            vm->departed_identity = identity_retain(removal->identity);
            vm->departed = removal->entity;
            native_call(lua, 2, 0);
            vm->departed = 0;
        }
    }
    error_check_memory(lua, turn_begin_added(turn));
    while ((vm->subject = turn_next_added(turn)) != 0) {
        if (push_callback(lua, system, CALLBACK_ADDED)) {
            handle_push_entity(lua, vm->subject);
            native_call(lua, 1, 0);
        }
    }
}

static void call_handlers(lua_State *lua, const ScriptSystem *system, Turn *turn)
{
    for (const Event *event; (event = turn_next_event(turn));) {
        const Handler *handler = &system->handlers[event->schema->index];
        ProxyOrigin origin = {.name = event->schema->name, .read_only = true};
        lua_rawgeti(lua, LUA_REGISTRYINDEX, handler->function);
        system->vm->subject = event->target;
        handle_push_entity(lua, event->target);
        if (handler->may_keep_event) {
            proxy_push(lua, &event->schema->record, event->payload.container, &origin);
        } else {
            proxy_lend(lua, &event->schema->record, event->payload.container, &origin);
        }
        native_call(lua, 2, 0);
    }
    system->vm->subject = 0;
}

static bool wants_turn(lua_State *lua, const ScriptSystem *system)
{
    if (!push_callback(lua, system, CALLBACK_WHEN)) {
        return true;
    }
    native_call(lua, 0, 1);
    bool wants = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return wants;
}

static int take_turn(lua_State *lua)
{
    Turn *turn = lua_touserdata(lua, 1);
    ScriptSystem *system = turn->system->spec->context;
    call_first_times(lua, system, &turn->system->state); /* `when` may need what they set up. */
    turn->declined = true; /* So it stays if `when` raises an error. */
    if (!wants_turn(lua, system)) {
        return 0;
    }
    turn->declined = false;
    if (system_spec_tracks(&system->spec)) {
        call_membership(lua, system, turn);
    }
    call_handlers(lua, system, turn);
    if (push_callback(lua, system, CALLBACK_UPDATE)) {
        lua_pushnumber(lua, turn->dt);
        native_call(lua, 1, 0);
    }
    if (push_callback(lua, system, CALLBACK_EACH)) {
        turn->random = vm_random(system->vm);
        error_check_memory(lua, turn_begin_each(turn));
        kernel_cache_visit(lua, &system->kernels, turn);
        error_check_memory(lua, turn_end_each(turn));
    }
    return 0;
}

bool systems_protect(const ScriptSystem *system, lua_CFunction body, void *argument)
{
    Vm *vm = system->vm;
    vm->system = system;
    vm->subject = 0;
    vm->drawing = system->spec.phase == PHASE_DRAW;
    native_begin_turn(vm);
    bool succeeded = vm_protect(vm, body, argument);
    proxy_end_loan(vm);
    vm->system = NULL;
    vm->departed = 0;
    return succeeded;
}

bool systems_run_turn(void *context, Turn *turn)
{
    return systems_protect(context, take_turn, turn);
}

void systems_free_kernels(Vm *vm)
{
    for (uint32_t i = 0; i < vm->specs.count; i++) {
        ScriptSystem *system = vm->specs.items[i]->context;
        kernel_cache_evict(NULL, &system->kernels.explored);
        for (size_t j = 0; j < KERNEL_VARIANTS; j++) {
            kernel_cache_evict(NULL, &system->kernels.variants[j]);
        }
    }
}

static int warm_up(lua_State *lua)
{
    System *system = lua_touserdata(lua, 1);
    ScriptSystem *script = system->spec->context;
    bool is_first = !script->is_loaded && script->spec.phase != PHASE_DRAW;
    call_first_times(lua, script, &system->state);
    if (is_first && script->callbacks[CALLBACK_EACH] != LUA_REFNIL &&
        push_callback(lua, script, CALLBACK_UPDATE)) {
        lua_pushnumber(lua, 1 / script->vm->instance->ecs.clock.rate);
        native_call(lua, 1, 0);
    }
    return 0;
}

bool script_system_warm_up(System *system)
{
    const ScriptSystem *script = system->spec->context;
    return systems_protect(script, warm_up, system);
}
