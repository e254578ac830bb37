#include "script/compiler/native/frames.h"

#include "script/compiler/native/context.h"
#include "script/compiler/native/profile.h"
#include "script/compiler/native/slow_paths.h"
#include "script/compiler/native/state.h"
#include "script/internals/objects.h"

#include <string.h>

enum {
    DEEPEST_INLINING = 6,
    LONGEST_INLINED = 300, /* Instructions. */
    MOST_INLINED = 96,     /* Frames within one outermost. */
};

static Frame *add_frame(Arena *arena, Frame **list, Frame traits)
{
    Frame *frame = arena_duplicate(arena, &traits, 1, sizeof traits);
    frame->versions = ARENA_NEW(arena, Version *, (size_t)traits.function->proto->code_count);
    frame->next = *list;
    *list = frame;
    return frame;
}

Frame *frame_outermost(Arena *arena, Function *function, bool is_each, uint32_t each_components)
{
    for (Frame *frame = function->frames; frame; frame = frame->next) {
        if (frame->is_each == is_each && frame->each_components == each_components) {
            return frame;
        }
    }
    return add_frame(arena, &function->frames,
                     (Frame){.function = function,
                             .call = {.wanted = LUA_MULTRET},
                             .is_each = is_each,
                             .each_components = each_components});
}

static uint32_t closure_slot(const Call *call, const LuaProto *proto)
{
    if (!proto->is_vararg) {
        return call->function;
    }
    uint32_t count = (uint32_t)call->argument_count;
    return call->function + 1 + (count > proto->parameter_count ? count : proto->parameter_count);
}

static Frame *find_inlined(const Frame *parent, const Call *call, const Function *function)
{
    Frame *frame = parent->first_child;
    while (frame && (frame->function != function || frame->call.pc != call->pc ||
                     frame->closure != closure_slot(call, function->proto))) {
        frame = frame->next;
    }
    return frame;
}

Frame *frame_inlined(Arena *arena, Frame *parent, const Call *call, Function *function)
{
    Frame *frame = find_inlined(parent, call, function);
    if (frame) {
        return frame;
    }
    Frame *outermost = parent;
    while (outermost->parent) {
        outermost = outermost->parent;
    }
    outermost->inlined_count++;
    return add_frame(arena, &parent->first_child,
                     (Frame){.function = function,
                             .parent = parent,
                             .call = *call,
                             .closure = closure_slot(call, function->proto),
                             .depth = parent->depth + 1,
                             .metamethod_depth = parent->metamethod_depth + call->is_metamethod});
}

bool frame_should_inline(const Frame *parent, const Call *call, const Function *function)
{
    if (find_inlined(parent, call, function)) {
        return true;
    }
    if (function->proto->code_count > LONGEST_INLINED || parent->depth == DEEPEST_INLINING ||
        closure_slot(call, function->proto) >= MOST_REGISTERS) {
        return false;
    }
    for (;; parent = parent->parent) {
        if (parent->function == function) {
            return false;
        }
        if (!parent->parent) {
            return parent->inlined_count < MOST_INLINED;
        }
    }
}

/* Leaves the thread's call as the frame's. */
static void push_frame(Native *native, const Frame *frame, const LuaCall *outermost)
{
    LuaThread *thread = native->thread;
    if (frame->parent->parent) {
        push_frame(native, frame->parent, outermost);
    }
    thread->call->next_instruction = frame->parent->function->proto->code + frame->call.pc + 1;
    if (!thread->call->next && !object_reserve_call(thread)) {
        slow_raise_out_of_memory(native->lua);
    }
    LuaCall *call = thread->call->next;
    call->function = outermost->function + frame->closure;
    call->extra_arguments = frame_extra_arguments(frame);
    call->top = outermost->function + frame_end(frame);
    call->status = 0;
    thread->call = call;
}

LuaCall *frame_push_all(const Site *site)
{
    LuaThread *thread = site->native->thread;
    LuaCall *outermost = thread->call;
    const Frame *frame = site->frame;
    if (site->top != TOP_IN_THREAD) {
        thread->top =
            outermost->function + (site->top >= 0 ? (uint32_t)site->top : frame_end(frame));
    }
    if (frame->parent) {
        push_frame(site->native, frame, outermost);
        thread->c_calls = (uint16_t)(thread->c_calls + frame->metamethod_depth);
    }
    thread->call->next_instruction = frame->function->proto->code + site->pc + 1;
    return outermost;
}

void frame_pop_all(const Site *site, LuaCall *outermost)
{
    LuaThread *thread = site->native->thread;
    thread->call = outermost;
    thread->c_calls = (uint16_t)(thread->c_calls - site->frame->metamethod_depth);
}

/* When a function that Lua called returns, the VM goes on with the call below it, from where that
 * says it was. So a stub that C has called need only pass for one that Lua called. */
static int pass_for_called_by_lua(lua_State *lua)
{
    layout_thread(lua)->call->previous->status &= (uint16_t)~CALL_IS_FRESH;
    return 0;
}

void frame_push_vm_stub(lua_State *lua)
{
    static const char source[] = "local pass = ... return function() pass() end";
    if (luaL_loadbuffer(lua, source, strlen(source), "=" LIBRARY_CHUNK) != LUA_OK) {
        lua_error(lua);
    }
    lua_pushcfunction(lua, pass_for_called_by_lua);
    lua_call(lua, 1, 1);
}

bool native_is_entering_vm(lua_State *lua)
{
    const Native *native = vm_of(lua)->native;
    return native && native->thread->call->function->bits == native->vm_stub.bits;
}

/* The VM wouldn't take back a cell that a constructor's last item leaves empty, and which border
 * `#` finds depends on the array's size. So tables that are half made give theirs up. */
static void drop_spare_cells(LuaThread *thread, const Frame *frame, uint32_t pc)
{
    const Function *function = frame->function;
    for (uint32_t made_at = 0; made_at < pc; made_at++) {
        const FlowPoint *point = &function->points[made_at];
        if (point->open_item_pc >= pc) {
            uint32_t index = bytecode_decode(function->proto->code[made_at]).a;
            LuaTable *table = thread->call->function[1 + index].table;
            object_resize_array(thread, table, point->shape->limit - 1);
        }
    }
}

/* Runs the thread's call to its end. The stub gives back the top that it found. */
static void resume(Native *native, const Frame *frame, uint32_t pc)
{
    LuaThread *thread = native->thread;
    drop_spare_cells(thread, frame, pc);
    thread->call->next_instruction = frame->function->proto->code + pc;
    thread->call->wanted = (int16_t)frame->call.wanted;
    thread->call->status |= CALL_IS_FRESH;
    layout_copy(thread->top++, &native->vm_stub);
    slow_call_on_vm(native->lua, 0, 0);
}

int frame_finish_on_vm(Site *site)
{
    Native *native = site->native;
    LuaThread *thread = native->thread;
    const LuaCall *outermost = frame_push_all(site);
    const LuaProto *proto = outermost->function->closure->proto;
    ptrdiff_t results = outermost->function - thread->stack;
    if (proto->is_vararg) {
        results -= outermost->extra_arguments + proto->parameter_count + 1;
    }
    Timing timing = profile_begin(site);
    uint32_t pc = site->pc;
    for (const Frame *frame = site->frame; frame; frame = frame->parent) {
        resume(native, frame, pc);
        const Call *call = &frame->call;
        if (call->is_metamethod) {
            thread->c_calls--;
        }
        if (call->is_metamethod && call->destination != NO_DESTINATION) {
            layout_copy(outermost->function + call->destination, thread->top - 1);
        }
        pc = call->resume_pc;
        if (call->is_comparison) {
            bool jumps_if = bytecode_decode(frame->parent->function->proto->code[call->pc]).k;
            pc += layout_is_false(thread->top - 1) == jumps_if;
        }
        if (call->wanted != LUA_MULTRET) {
            thread->top = thread->call->top;
        }
    }
    profile_end(site, timing);
    return (int)(thread->top - (thread->stack + results));
}
