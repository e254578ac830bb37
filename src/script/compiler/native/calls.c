#include "script/compiler/native/calls.h"

#include "script/api/handles.h"
#include "script/compiler/native/context.h"
#include "script/compiler/native/profile.h"
#include "script/compiler/native/slow_paths.h"
#include "script/compiler/native/state.h"
#include "script/internals/objects.h"

enum {
    /* Past this many compilations in a tick, functions that have no code yet wait for a later one,
     * so that a large game's first tick after a reload isn't much longer than the next. */
    COMPILATIONS_A_TICK = 100,
    MOST_CALLS_PUT_OFF = 16,
    C_STACK_ALLOWANCE = 64 * 1024,
};

void native_begin_turn(Vm *vm)
{
    Native *native = vm->native;
    if (!native) {
        return;
    }
    native->c_stack_floor = (uintptr_t)__builtin_frame_address(0) - C_STACK_ALLOWANCE;
    native->timings_open = 0;
    if (native->tick != vm->instance->ecs.clock.tick) {
        native->tick = vm->instance->ecs.clock.tick;
        native->compilations = 0;
    }
}

/* Zero if the frame can't be compiled now. */
static uintptr_t compile(Native *native, Function *function, const LuaValue *call, bool is_each,
                         uint32_t each_components)
{
    jmp_buf escape;
    native->arena.escape = &escape;
    if (setjmp(escape)) {
        return 0;
    }
    function_prepare(native, function, call->closure);
    Frame *frame = frame_outermost(&native->arena, function, is_each, each_components);
    if (frame->entry == 0) {
        backend_compile_entry(native, frame, call, (int)(native->thread->top - call) - 1);
    }
    return frame->entry;
}

static bool is_worth_compiling(const Native *native, Function *function)
{
    return native->compilations < COMPILATIONS_A_TICK || native->probe ||
           ++function->calls_put_off > MOST_CALLS_PUT_OFF;
}

static CachedEntry *cached_entry(Native *native, const LuaProto *proto)
{
    return &native->entries[((uintptr_t)proto >> ENTRY_HASH_SHIFT) % CACHED_ENTRIES];
}

static uintptr_t find_entry(Native *native, const LuaValue *call)
{
    const LuaProto *proto = call->closure->proto;
    CachedEntry *cached = cached_entry(native, proto);
    if (cached->proto == proto) {
        return cached->entry;
    }
    Function *function = function_find(native, proto);
    if (!function) {
        return 0;
    }
    if (!function->is_compiled) {
        uintptr_t entry =
            is_worth_compiling(native, function) ? compile(native, function, call, false, 0) : 0;
        if (entry == 0) {
            return 0;
        }
        function->entry = entry;
        function->is_compiled = true;
    }
    *cached = (CachedEntry){proto, function->entry};
    return function->entry;
}

/* Grows the stack, which may move it, without raising. */
static COLD bool grow_stack(Native *native, int slots)
{
    LuaThread *thread = native->thread;
    ptrdiff_t call_top = thread->call->top - thread->stack;
    bool grown = lua_checkstack(native->lua, slots);
    thread->call->top = thread->stack + call_top;
    return grown;
}

/* Sees to all that an entry checks for, so that it won't hand the call back. */
static bool make_room(Native *native, int slots)
{
    LuaThread *thread = native->thread;
    return (uintptr_t)__builtin_frame_address(0) > native->c_stack_floor + C_STACK_ALLOWANCE / 16 &&
           !atomic_load_explicit(&native->vm->config->interrupted, memory_order_relaxed) &&
           (thread->stack_last - thread->top > slots || grow_stack(native, slots + 1)) &&
           (thread->call->next || object_reserve_call(thread));
}

static void adjust_results(LuaThread *thread, LuaValue *results, int count, int wanted)
{
    for (; count < wanted; count++) {
        results[count].tag = TAG_NIL;
    }
    thread->top = results + (wanted == LUA_MULTRET ? count : wanted);
}

static void call_c_function(Native *native, LuaValue *function, int wanted)
{
    LuaThread *thread = native->thread;
    LuaCall *call = thread->call->next;
    call->function = function;
    call->top = thread->top + LUA_MINSTACK;
    call->wanted = (int16_t)wanted;
    call->status = CALL_IS_C;
    thread->call = call;
    int count = (function->tag == TAG_C_FUNCTION ? function->c_function
                                                 : function->c_closure->function)(native->lua);
    while (thread->to_close > call->function) {
        lua_closeslot(native->lua, (int)(thread->to_close - call->function));
    }
    for (int i = 0; i < count; i++) {
        layout_copy(call->function + i, thread->top - count + i);
    }
    thread->call = call->previous;
    adjust_results(thread, call->function, count, wanted);
}

void calls_make(Native *native, LuaValue *function, int wanted)
{
    LuaThread *thread = native->thread;
    ptrdiff_t place = function - thread->stack;
    int argument_count = (int)(thread->top - function) - 1;
    if (function->tag == TAG_LUA_CLOSURE) {
        uintptr_t entry = find_entry(native, function);
        if (entry != 0 && make_room(native, state_room_for(function->closure->proto))) {
            function = thread->stack + place;
            int count = native->timings_open > 0
                            ? profile_enter(native, entry, function, argument_count)
                            : native->routines.enter(entry, function, argument_count);
            adjust_results(thread, thread->stack + place, count, wanted);
            return;
        }
    } else if ((function->tag & TAG_TYPE_MASK) == LUA_TFUNCTION &&
               make_room(native, LUA_MINSTACK)) {
        call_c_function(native, thread->stack + place, wanted);
        return;
    }
    slow_call_on_vm(native->lua, argument_count, wanted);
}

int calls_make_for_entry(Native *native, LuaValue *function, int argument_count)
{
    LuaThread *thread = native->thread;
    ptrdiff_t place = function - thread->stack;
    thread->top = function + 1 + argument_count;
    calls_make(native, function, LUA_MULTRET);
    return (int)(thread->top - (thread->stack + place));
}

/* As calls_make. An entry checks for all that it needs, so one that is at hand is just entered. */
static ALWAYS_INLINE void enter_or_make(Native *native, LuaValue *function, int argument_count,
                                        int wanted)
{
    const LuaProto *proto = function->tag == TAG_LUA_CLOSURE ? function->closure->proto : NULL;
    const CachedEntry *cached = cached_entry(native, proto);
    if (!proto || cached->proto != proto || native->is_profiling) {
        calls_make(native, function, wanted);
        return;
    }
    LuaThread *thread = native->thread;
    ptrdiff_t place = function - thread->stack;
    int count = native->routines.enter(cached->entry, function, argument_count);
    adjust_results(thread, thread->stack + place, count, wanted);
}

void native_call(lua_State *lua, int argument_count, int result_count)
{
    const Vm *vm = vm_of(lua);
    LuaThread *thread = layout_thread(lua);
    /* Near the limit of calls from C, Lua must be the one to say that it is passed. */
    if (!vm->native || !vm->system || !vm->instance || thread->c_calls >= MOST_C_CALLS - 2) {
        lua_call(lua, argument_count, result_count);
        return;
    }
    thread->c_calls++;
    enter_or_make(vm->native, thread->top - argument_count - 1, argument_count, result_count);
    thread->c_calls--;
    if (thread->call->top < thread->top) {
        thread->call->top = thread->top;
    }
}

/* Makes the running C function's call anew, of a function that takes over its cell and its LuaCall
 * meanwhile. So levels, tracebacks and limits are as if its caller had made that call. Lua never
 * frees the first spare call, which layout.c proves. */
static int hand_over(lua_State *lua, const LuaValue *function)
{
    LuaThread *thread = layout_thread(lua);
    LuaCall *call = thread->call;
    ptrdiff_t place = call->function - thread->stack;
    int argument_count = (int)(thread->top - call->function) - 1;
    int16_t wanted = call->wanted;
    layout_copy(call->function, function);
    thread->call = call->previous;
    thread->c_calls--;
    native_call(lua, argument_count, LUA_MULTRET);
    thread->c_calls++;
    ASSERT(thread->call->next == call);
    call->function = thread->stack + place;
    call->top = thread->top;
    call->wanted = wanted;
    call->status = CALL_IS_C;
    thread->call = call;
    return (int)(thread->top - call->function);
}

static int call_function_below(lua_State *lua)
{
    return hand_over(lua, layout_thread(lua)->call->function - 1);
}

static int call_upvalue(lua_State *lua)
{
    return hand_over(lua, layout_thread(lua)->call->function->c_closure->upvalues);
}

bool native_takes_callback(lua_State *lua, int index)
{
    const LuaThread *thread = layout_thread(lua);
    return vm_of(lua)->native && thread->call->function + index < thread->top &&
           thread->call->function[index].tag == TAG_LUA_CLOSURE;
}

void native_prepare_callback(lua_State *lua, int index)
{
    if (native_takes_callback(lua, index)) {
        lua_pushvalue(lua, index);
        lua_pushcclosure(lua, call_upvalue, 1);
        lua_replace(lua, index);
    }
}

int native_protected_call(lua_State *lua, bool has_handler)
{
    ASSERT(native_takes_callback(lua, 1));
    LuaThread *thread = layout_thread(lua);
    LuaValue *function = thread->call->function + 1;
    if (has_handler) {
        LuaValue handler = function[1];
        layout_copy(function + 1, function);
        layout_copy(function++, &handler);
    }
    for (LuaValue *cell = thread->top++; cell > function + 1; cell--) {
        layout_copy(cell, cell - 1);
    }
    layout_copy(function + 1,
                &(LuaValue){.c_function = call_function_below, .tag = TAG_C_FUNCTION});
    int status = lua_pcall(lua, (int)(thread->top - function) - 2, LUA_MULTRET, has_handler);
    /* The stack may have moved. */
    LuaValue *results = thread->call->function + 1 + has_handler;
    results->tag = status == LUA_OK ? TAG_TRUE : TAG_FALSE;
    return (int)(thread->top - results);
}

static uint32_t required_components(const Store *store, Aspect aspect)
{
    uint32_t components = 0;
    for (uint32_t i = 0; i < aspect.count; i++) {
        uint32_t component = aspect.steps[i].component;
        if (aspect.steps[i].op == ASPECT_WITH && component < TRACKED_COMPONENTS &&
            component < store->component_count && aspect_requires(aspect, component)) {
            components |= 1U << component;
        }
    }
    return components;
}

/* The entry at which the function goes through all the cursor's entities itself, or zero. */
static uintptr_t find_each_entry(Native *native, const LuaValue *call, const Cursor *cursor)
{
    Function *function =
        call->tag == TAG_LUA_CLOSURE ? function_find(native, call->closure->proto) : NULL;
    if (!function || function->proto->is_vararg) {
        return 0;
    }
    if (!function->frames && !is_worth_compiling(native, function)) {
        return 0;
    }
    return compile(native, function, call, true,
                   required_components(cursor->store, cursor->aspect));
}

void native_each(lua_State *lua, int function, Cursor *cursor, double dt, uint64_t *visits)
{
    Vm *vm = vm_of(lua);
    Native *native = vm->native;
    uintptr_t entry = 0;
    for (uint32_t slot; (slot = cursor_next(cursor)) != 0;) {
        ++*visits;
        vm->subject = entities_at(&vm->store->entities, slot);
        lua_pushvalue(lua, function);
        handle_push(lua, vm->subject);
        lua_pushnumber(lua, dt);
        LuaThread *thread = layout_thread(lua);
        if (native && entry == 0) {
            entry = find_each_entry(native, thread->top - 3, cursor);
        }
        if (entry == 0 || !make_room(native, state_room_for(thread->top[-3].closure->proto))) {
            native_call(lua, 2, 0);
            continue;
        }
        /* It comes back early if it leaves for the VM, or ends in a tail call. */
        ptrdiff_t place = thread->top - 3 - thread->stack;
        native->cursor = *cursor;
        native->dt = dt;
        native->visits = 0;
        thread->c_calls++;
        native->routines.enter(entry, thread->top - 3, 2);
        thread->c_calls--;
        thread->top = thread->stack + place;
        *cursor = native->cursor;
        *visits += native->visits;
    }
}
