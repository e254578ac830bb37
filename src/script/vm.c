/* Making and freeing a Vm, protected calls, and interrupts. */
#include "script/vm.h"

#include "script/api/aspects.h"
#include "script/api/constants.h"
#include "script/api/handles.h"
#include "script/api/list_loops.h"
#include "script/api/names.h"
#include "script/api/proxies.h"
#include "script/api/world.h"
#include "script/compiler/native/native.h"
#include "script/compiler/vector/intrinsics.h"
#include "script/console/console.h"
#include "script/console/stops.h"
#include "script/error_reports.h"
#include "script/errors.h"
#include "script/heap.h"
#include "script/internals/layout.h"
#include "script/sandbox.h"
#include "script/systems.h"

#include <string.h>

_Static_assert(sizeof(void *) == 8, "a handle needs a 64-bit pointer");
_Static_assert(LUA_EXTRASPACE >= sizeof(Vm *), "the Vm is kept in the state's extra space");

enum {

    METATABLE_ROOM = 32,
};

static const char ANCHORS = 0;

static void anchor_top(lua_State *lua)
{
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &ANCHORS);
    lua_pushvalue(lua, -2);
    lua_pushboolean(lua, true);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

void *vm_allocate(lua_State *lua, size_t size)
{
    void *block = memset(lua_newuserdatauv(lua, size, 0), 0, size);
    anchor_top(lua);
    lua_pop(lua, 1);
    return block;
}

const char *vm_push_anchored(lua_State *lua, const char *string)
{
    const char *interned = lua_pushstring(lua, string);
    if (strlen(string) <= MAX_NAME_BYTES) {
        anchor_top(lua);
        return interned;
    }
    /* Equal long strings are one key but not one object, so each is kept under its own number. */
    lua_pushvalue(lua, -1);
    luaL_ref(lua, LUA_REGISTRYINDEX);
    return interned;
}

void vm_new_metatable(lua_State *lua, const char *name, const luaL_Reg *functions)
{
    /* Lua looks the metamethod up at each access. The first one that is put in is found at the
     * first probe, and in a roomy table the others mostly are too. */
    lua_createtable(lua, 0, METATABLE_ROOM);
    luaL_setfuncs(lua, functions, 0);
    lua_pushstring(lua, name);
    lua_setfield(lua, -2, "__name");
    lua_pushstring(lua, name);
    lua_setfield(lua, -2, "__metatable");
    lua_pushvalue(lua, -1);
    lua_setfield(lua, LUA_REGISTRYINDEX, name);
}

int vm_push_text(lua_State *lua, const Buffer *text)
{
    if (text->failed) {
        error_raise_out_of_memory(lua);
    }
    lua_pushlstring(lua, buffer_string(text), text->length);
    return 1;
}

void vm_check_interrupt(lua_State *lua)
{
    if (atomic_load_explicit(&vm_of(lua)->config->interrupted, memory_order_relaxed)) {
        error_raise(lua, "interrupted while still running: is this an endless loop?");
    }
}

/* Lua's garbage counts against the cap, and so do the containers that dead proxies hold, whose size
 * Lua doesn't know. Call this before the world grows, so that garbage never takes its room. */
static void collect_if_near_limit(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    const Memory *memory = vm->config->memory;
    if (!vm_is_near_limit(vm)) {
        vm->collect_above = 0;
    } else if (memory->used > vm->collect_above) {
        /* Each collection frees containers, which may have been all that held others. */
        anchors_sweep(vm);
        do {
            lua_gc(lua, LUA_GCCOLLECT);
            holds_sweep(lua);
        } while (anchors_sweep(vm));
        /* Halving the room each time keeps the number of collections small. */
        size_t room = memory->used < memory->limit ? memory->limit - memory->used : 0;
        vm->collect_above = memory->used + room / 2 + memory->limit / 256;
    }
}

/* It fires at every instruction until the runtime has seen the error, so `pcall` can't outlast it.
 */
static void interrupt_hook(lua_State *lua, lua_Debug *event)
{
    (void)event;
    if (native_is_entering_vm(lua)) {
        return;
    }
    lua_sethook(lua, NULL, 0, 0);
    if (atomic_load(&vm_of(lua)->config->interrupted)) {
        vm_arm_interrupt(vm_of(lua));
        error_report_note_stop(vm_of(lua));
        lua_Debug frame;
        lua_getstack(lua, 0, &frame);
        lua_getinfo(lua, "Sl", &frame);
        lua_pushfstring(lua, "%s:%d: interrupted while still running: is this an endless loop?",
                        frame.short_src, frame.currentline);
        lua_error(lua);
    }
}

void vm_arm_interrupt(Vm *vm)
{
    lua_sethook(vm->lua, interrupt_hook, LUA_MASKCOUNT, 1);
}

static int call_and_check(lua_State *lua)
{
    collect_if_near_limit(lua);
    lua_call(lua, 1, 0);
    vm_check_interrupt(lua);
    return 0;
}

bool vm_protect(Vm *vm, lua_CFunction body, void *argument)
{
    lua_State *lua = vm->lua;
    VmConfig *config = vm->config;
    int base = lua_gettop(lua);
    if (atomic_load_explicit(&config->interrupted, memory_order_relaxed)) {
        vm_arm_interrupt(vm);
    }
    vm->error_reported = vm->met_unknown_name = false;
    vm->stopped_at = (SourceLoc){0};
    lua_pushcfunction(lua, error_report_handler);
    lua_pushcfunction(lua, call_and_check);
    lua_pushcfunction(lua, body);
    lua_pushlightuserdata(lua, argument);
    int status = lua_pcall(lua, 2, 0, base + 1);
    if (status != LUA_OK && !vm->error_reported) {
        error_report_unhandled(vm, status);
    }
    lua_settop(lua, base);
    if (status != LUA_OK && atomic_load(&config->interrupted)) {
        /* In this order, or the expired timer could interrupt the next system too. */
        config->renew_time(config->context);
        atomic_store(&config->interrupted, false);
        config->was_interrupted = true;
    }
    return status == LUA_OK;
}

Instance *vm_world(lua_State *lua)
{
    const Vm *vm = vm_of(lua);
    if (vm->instance) {
        return vm->instance;
    }
    if (vm->for_tests) {
        error_raise(lua, "there is no world while a test file's top level runs; do this in a test");
    }
    if (vm->is_console) {
        error_raise(lua, "the console has lost the world, for lack of memory");
    }
    error_raise(
        lua, "there is no world while a script's top level runs; do this in 'start' or 'loaded'");
}

Instance *vm_world_to_change(lua_State *lua)
{
    if (vm_of(lua)->drawing && vm_of(lua)->config->is_recording) {
        error_raise(lua, "the prompt can't change the world while it is being recorded, since the "
                         "recording wouldn't replay");
    }
    if (vm_of(lua)->drawing) {
        error_raise(lua, "a draw system can't change the world; do this in another phase");
    }
    collect_if_near_limit(lua);
    vm_of(lua)->config->was_written |= vm_of(lua)->is_console;
    return vm_world(lua);
}

static int open_state(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    vm->knows_layout = layout_is_known(lua);
    heap_pace_collector(vm);
    lua_newtable(lua);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &ANCHORS);
    sandbox_open(lua);
    intrinsics_open(lua);
    library_open(lua);
    handle_open(lua);
    anchors_open(lua);
    proxy_open(lua);
    aspect_api_open(lua);
    world_api_open(lua);
    constants_api_open(lua);
    stops_open(lua);
    if (vm->is_console) {
        console_open(lua);
    } else {
        api_names_bind(lua);
    }
    native_open(lua);
    constants_api_compile(lua);
    list_loops_open(lua);
    return 0;
}

static Vm *create(VmConfig *config, Definition *definition, bool for_tests)
{
    Vm *vm = mem_alloc(config->memory, sizeof *vm);
    if (!vm) {
        return NULL;
    }
    *vm = (Vm){.config = config,
               .definition = definition,
               .is_console = !definition,
               .for_tests = for_tests,
               .own_files = {.memory = config->memory, .fs = config->fs},
               .draw_random = random_seeded(0),
               .call_arena = {.memory = config->memory},
               .message = {.memory = config->memory},
               .text = {.memory = config->memory}};
    vm->lua = heap_new_state(vm);
    if (vm->lua) {
        *(Vm **)lua_getextraspace(vm->lua) = vm;
        lua_pushcfunction(vm->lua, open_state);
    }
    if (!vm->lua || lua_pcall(vm->lua, 0, 0, 0) != LUA_OK) {
        vm_free(vm);
        return NULL;
    }
    return vm;
}

Vm *vm_create(VmConfig *config, Definition *definition)
{
    return create(config, definition, false);
}

Vm *vm_create_console(VmConfig *config, bool for_tests)
{
    return create(config, NULL, for_tests);
}

void vm_free(Vm *vm)
{
    if (!vm) {
        return;
    }
    holds_release_all(vm);
    anchors_free(vm);
    identity_release(vm->departed_identity);
    systems_free_kernels(vm);
    heap_close_state(vm);
    native_free(vm->native);
    api_names_free(vm);
    buffer_free(&vm->message);
    buffer_free(&vm->text);
    mem_free(vm->chunks.items);
    files_free(&vm->own_files);
    mem_free(vm->specs.items);
    mem_free(vm->aspect_steps.items);
    mem_free(vm->aspect_components.items);
    mem_free(vm->staged.items);
    mem_free(vm->matches.items);
    order_free(&vm->ordered);
    mem_free(vm->found.items);
    query_cache_free(&vm->snapshots);
    arena_free(&vm->call_arena);
    mem_free(vm);
}
