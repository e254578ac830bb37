#include "script/compiler/native/function.h"

#include "script/compiler/native/state.h"
#include "script/errors.h"
#include "script/internals/objects.h"

#include <string.h>

enum {
    /* Chunks from `load` are kept for good like any other, so a script that goes on making them
     * leaves the later ones to the VM. */
    MOST_LOADED_CHUNKS = 256,
    NOT_TOP_LEVEL = -1,
};

Function *function_find(const Native *native, const LuaProto *proto)
{
    uint32_t number = idmap_get(&native->function_numbers, (uintptr_t)proto);
    return number == 0 ? NULL : native->functions.items[number - 1];
}

static Function *add_function(Native *native, const LuaProto *proto, TopLevel *top_level)
{
    Arena *arena = &native->arena;
    Function *function = ARENA_NEW(arena, Function, 1);
    *function = (Function){.proto = proto,
                           .entry = native->routines.call_through_c,
                           .top_level = top_level,
                           .variables = ARENA_NEW(arena, int16_t, (size_t)proto->capture_count)};
    /* The place is taken now, because compiling must not allocate from Lua. */
    lua_pushboolean(native->lua, true);
    function->example_reference = luaL_ref(native->lua, LUA_REGISTRYINDEX);
    ARENA_PUSH(arena, native->functions, function);
    arena_require(arena, idmap_put(&native->function_numbers, arena->memory, (uintptr_t)proto,
                                   native->functions.count));
    return function;
}

/* Notes its assignments, and adds the functions within it. If it `runs_once`, so does each
 * instruction that isn't in a loop. */
static void add_children(Native *native, const Function *parent, bool runs_once)
{
    const LuaProto *proto = parent->proto;
    uint32_t loop_start = NOT_FOUND;
    for (uint32_t pc = (uint32_t)proto->code_count; pc-- > 0;) {
        Instruction in = bytecode_decode(proto->code[pc]);
        uint32_t target = liveness_target(&in, pc);
        if (target <= pc && target < loop_start) {
            loop_start = target;
        }
        if (in.opcode == BC_SETUPVAL && parent->variables[in.b] != NOT_TOP_LEVEL) {
            parent->top_level->is_assigned[parent->variables[in.b]] = true;
        }
        if (in.opcode != BC_CLOSURE) {
            continue;
        }
        Function *child = add_function(native, proto->children[in.bx], parent->top_level);
        for (int i = 0; i < child->proto->capture_count; i++) {
            LuaCapture capture = child->proto->captures[i];
            if (!capture.is_register) {
                child->variables[i] = parent->variables[capture.index];
            } else if (runs_once && pc < loop_start) {
                child->variables[i] = capture.index;
            } else {
                child->variables[i] = NOT_TOP_LEVEL;
                /* The same variable may be top-level to a closure made outside the loop. */
                parent->top_level->is_assigned[capture.index] |= runs_once;
            }
        }
        add_children(native, child, false);
    }
}

/* It keeps the prototype and the top-level variables alive, and nothing else that was captured. */
static void keep_example(Native *native, Function *function, const LuaClosure *closure)
{
    LuaThread *thread = native->thread;
    LuaClosure *example = object_new_bare_closure(thread, function->proto);
    arena_require(&native->arena, example != NULL);
    for (int i = 0; i < function->proto->capture_count; i++) {
        if (function->variables[i] != NOT_TOP_LEVEL) {
            example->upvalues[i] = closure->upvalues[i];
        }
    }
    function->example = example;
    LuaValue *top = thread->top;
    LuaValue stack = {.closure = example, .tag = TAG_LUA_CLOSURE};
    thread->top = &stack + 1;
    lua_rawseti(native->lua, LUA_REGISTRYINDEX, function->example_reference);
    thread->top = top;
}

void native_add_chunk(lua_State *lua, bool runs_once)
{
    Native *native = vm_of(lua)->native;
    if (!native || (!runs_once && native->loaded_chunk_count == MOST_LOADED_CHUNKS)) {
        return;
    }
    native->loaded_chunk_count += !runs_once;
    const LuaProto *proto = native->thread->top[-1].closure->proto;
    jmp_buf escape;
    native->arena.escape = &escape;
    if (setjmp(escape)) {
        error_raise_out_of_memory(lua);
    }
    Function *main = add_function(native, proto, ARENA_NEW(&native->arena, TopLevel, 1));
    ASSERT(proto->capture_count == 1);
    main->variables[0] = runs_once ? MOST_REGISTERS : NOT_TOP_LEVEL;
    keep_example(native, main, native->thread->top[-1].closure);
    add_children(native, main, runs_once);
}

void function_prepare(Native *native, Function *function, const LuaClosure *closure)
{
    ASSERT(closure->proto == function->proto);
    if (function->points) {
        return;
    }
    keep_example(native, function, closure);
    function->points =
        liveness_analyse(&native->arena, function->proto, native->vm->config->may_stop);
}

bool function_calls_breakpoint(const LuaProto *proto, uint32_t pc)
{
    if (pc == 0 || bytecode_decode(proto->code[pc]).opcode != BC_CALL) {
        return false;
    }
    Instruction load = bytecode_decode(proto->code[pc - 1]);
    return load.opcode == BC_GETTABUP &&
           strcmp(proto->constants[load.c].string->bytes, "breakpoint") == 0;
}

bool native_has_left_caller(lua_State *lua)
{
    const Native *native = vm_of(lua)->native;
    if (!native) {
        return true;
    }
    const LuaCall *caller = native->thread->call->previous;
    if (caller->function->tag != TAG_LUA_CLOSURE) {
        return false;
    }
    const LuaProto *proto = caller->function->closure->proto;
    return function_calls_breakpoint(proto, (uint32_t)(caller->next_instruction - proto->code) - 1);
}

const LuaUpvalue *function_shared_upvalue(const Function *function, uint32_t index,
                                          bool *is_constant)
{
    int variable = function->variables[index];
    const LuaUpvalue *upvalue = function->example->upvalues[index];
    if (variable == NOT_TOP_LEVEL || upvalue->value != &upvalue->closed) {
        return NULL;
    }
    *is_constant = !function->top_level->is_assigned[variable];
    return upvalue;
}
