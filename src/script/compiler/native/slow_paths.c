#include "script/compiler/native/slow_paths.h"

#include "script/compiler/native/calls.h"
#include "script/compiler/native/concat.h"
#include "script/compiler/native/context.h"
#include "script/compiler/native/numbers.h"
#include "script/compiler/native/profile.h"
#include "script/compiler/native/state.h"
#include "script/internals/objects.h"

#include <stdlib.h>

/* The innermost call is the instruction's, so Lua's functions take register r as the index r + 1.
 * An error about a value that they reach in that way names its variable, as the VM's would. */
typedef struct Step {
    Native *native;
    lua_State *lua;
    const LuaProto *proto;
    uint32_t pc;
    Instruction in;
} Step;

void slow_call_on_vm(lua_State *lua, int argument_count, int wanted)
{
    LuaThread *thread = layout_thread(lua);
    ptrdiff_t call_top = thread->call->top - thread->stack;
    const LuaCall *call = thread->call;
    thread->c_calls--;
    lua_call(lua, argument_count, wanted);
    thread->c_calls++;
    /* A Lua function's top marks the end of its registers, however many results follow. */
    if (thread->call == call) {
        thread->call->top = thread->stack + call_top;
    }
}

void slow_raise_out_of_memory(lua_State *lua)
{
    /* Lua raises this very string as a memory error. It is always there, so this allocates none. */
    lua_pushliteral(lua, "not enough memory");
    lua_error(lua);
    abort();
}

static LuaValue *register_at(const Step *step, uint32_t index)
{
    return step->native->thread->call->function + 1 + index;
}

static void push(const Step *step, const LuaValue *value)
{
    layout_copy(step->native->thread->top++, value);
}

static void pop_into(const Step *step, uint32_t index)
{
    layout_copy(register_at(step, index), --step->native->thread->top);
}

static void push_operand_c(const Step *step)
{
    push(step, step->in.k ? &step->proto->constants[step->in.c] : register_at(step, step->in.c));
}

static LuaValue *upvalue_at(const Step *step, uint32_t index)
{
    return step->native->thread->call->function->closure->upvalues[index]->value;
}

static int get(const Step *step)
{
    const Instruction *in = &step->in;
    int table = (int)in->b + 1;
    if (in->opcode == BC_GETTABUP) {
        if (upvalue_at(step, in->b)->tag != TAG_TABLE) {
            return SLOW_NEEDS_VM;
        }
        push(step, upvalue_at(step, in->b));
        table = -2;
    }
    if (in->opcode == BC_GETI) {
        lua_pushinteger(step->lua, in->c);
    } else if (in->opcode == BC_GETTABLE) {
        push(step, register_at(step, in->c));
    } else if (in->opcode == BC_SELF) {
        push_operand_c(step);
        layout_copy(register_at(step, in->a + 1), register_at(step, in->b));
    } else {
        push(step, &step->proto->constants[in->c]);
    }
    lua_gettable(step->lua, table);
    pop_into(step, in->a);
    return 0;
}

static int set(const Step *step)
{
    const Instruction *in = &step->in;
    int table = (int)in->a + 1;
    if (in->opcode == BC_SETTABUP) {
        if (upvalue_at(step, in->a)->tag != TAG_TABLE) {
            return SLOW_NEEDS_VM;
        }
        push(step, upvalue_at(step, in->a));
        table = -3;
    }
    if (in->opcode == BC_SETI) {
        lua_pushinteger(step->lua, in->b);
    } else {
        push(step,
             in->opcode == BC_SETTABLE ? register_at(step, in->b) : &step->proto->constants[in->b]);
    }
    push_operand_c(step);
    lua_settable(step->lua, table);
    return 0;
}

static bool has_metamethod(const Step *step, int index, int operation)
{
    if (!lua_getmetatable(step->lua, index)) {
        return false;
    }
    const LuaTable *metatable = (--step->native->thread->top)->table;
    return layout_field(metatable, step->native->built_ins.metamethods[operation]) != NULL;
}

static int arithmetic(const Step *step)
{
    const Instruction *in = &step->in;
    LuaCall *call = step->native->thread->call;
    Arithmetic direct = numbers_decode(step->proto, step->pc, false);
    LuaValue operands[2];
    for (int i = 0; i < 2; i++) {
        operands[i] = direct.registers[i] == NOT_FOUND ? direct.constants[i]
                                                       : *register_at(step, direct.registers[i]);
    }
    LuaValue result;
    if (numbers_compute(direct.operation, &operands[0], &operands[1], &result)) {
        layout_copy(register_at(step, in->a), &result);
        return 0;
    }
    Arithmetic written = numbers_decode(step->proto, step->pc, true);
    for (int i = 0; i < 2; i++) {
        push(step, written.registers[i] == NOT_FOUND ? &written.constants[i]
                                                     : register_at(step, written.registers[i]));
    }
    if (!has_metamethod(step, -2, written.operation) &&
        !has_metamethod(step, -1, written.operation)) {
        return SLOW_NEEDS_VM;
    }
    bool is_unary = in->opcode == BC_UNM || in->opcode == BC_BNOT;
    /* Messages name a metamethod by the instruction that calls it, which follows a binary one. */
    call->next_instruction += !is_unary;
    step->native->thread->top -= is_unary;
    lua_arith(step->lua, written.operation);
    pop_into(step, in->a);
    return 0;
}

static int compare(const Step *step)
{
    const Instruction *in = &step->in;
    int left = (int)in->a + 1;
    if (in->opcode <= BC_LE) {
        static const int operations[] = {LUA_OPEQ, LUA_OPLT, LUA_OPLE};
        return lua_compare(step->lua, left, (int)in->b + 1, operations[in->opcode - BC_EQ]);
    }
    LuaValue constant = numbers_compared_constant(step->proto, in);
    push(step, &constant);
    switch (in->opcode) {
    case BC_LTI:
        return lua_compare(step->lua, left, -1, LUA_OPLT);
    case BC_LEI:
        return lua_compare(step->lua, left, -1, LUA_OPLE);
    case BC_GTI:
        return lua_compare(step->lua, -1, left, LUA_OPLT);
    case BC_GEI:
        return lua_compare(step->lua, -1, left, LUA_OPLE);
    default:
        return lua_rawequal(step->lua, left, -1);
    }
}

static bool has_integer_node(const LuaTable *table)
{
    for (uint32_t i = 0; i < layout_node_count(table); i++) {
        if (table->nodes[i].key_tag == TAG_INTEGER) {
            return true;
        }
    }
    return false;
}

static int set_list(const Step *step)
{
    LuaThread *thread = step->native->thread;
    const Instruction *in = &step->in;
    LuaTable *table = register_at(step, in->a)->table;
    uint32_t count = in->b != 0 ? in->b : (uint32_t)(thread->top - register_at(step, in->a)) - 1;
    uint32_t before = bytecode_wide_c(step->proto->code + step->pc);
    uint32_t size = layout_array_size(table);
    /* The table may have been given a cell for a last item that has turned out to have no value. */
    bool has_spare_cell = in->b == 0 && before + count < size && !table->last_free;
    if ((before + count > size || has_spare_cell) &&
        (has_integer_node(table) || !object_resize_array(thread, table, before + count))) {
        return SLOW_NEEDS_VM;
    }
    for (uint32_t i = 1; i <= count; i++) {
        const LuaValue *item = register_at(step, in->a + i);
        if (object_needs_barrier(table, item)) {
            push(step, item);
            lua_rawseti(step->lua, (int)in->a + 1, before + i);
        } else {
            layout_copy(&table->array[before + i - 1], item);
        }
    }
    return 0;
}

static int get_varargs(const Step *step)
{
    LuaThread *thread = step->native->thread;
    LuaCall *call = thread->call;
    int count = call->extra_arguments;
    int wanted = step->in.c == 0 ? count : (int)step->in.c - 1;
    if (thread->stack_last - thread->top <= wanted + FRAME_SPARE) {
        bool grown = lua_checkstack(step->lua, wanted + FRAME_SPARE);
        call->top = register_at(step, step->proto->register_count);
        if (!grown) {
            return SLOW_NEEDS_VM;
        }
    }
    LuaValue *to = register_at(step, step->in.a);
    for (int i = 0; i < wanted; i++) {
        layout_copy(&to[i], i < count ? call->function - count + i : &(LuaValue){.tag = TAG_NIL});
    }
    thread->top = to + wanted;
    return 0;
}

static int mark_to_close(const Step *step, uint32_t index)
{
    /* This notes in the call that it has such a variable, in a way that only suits C's. */
    LuaCall *call = step->native->thread->call;
    call->wanted = 0;
    lua_toclose(step->lua, (int)index + 1);
    return 0;
}

static int run(const Step *step)
{
    const Instruction *in = &step->in;
    LuaThread *thread = step->native->thread;
    switch (in->opcode) {
    case BC_GETTABUP:
    case BC_GETTABLE:
    case BC_GETI:
    case BC_GETFIELD:
    case BC_SELF:
        return get(step);
    case BC_SETTABUP:
    case BC_SETTABLE:
    case BC_SETI:
    case BC_SETFIELD:
        return set(step);
    case BC_SETUPVAL:
        push(step, thread->call->function);
        push(step, register_at(step, in->a));
        lua_setupvalue(step->lua, -2, (int)in->b + 1);
        return 0;
    case BC_LEN:
        lua_len(step->lua, (int)in->b + 1);
        pop_into(step, in->a);
        return 0;
    case BC_CONCAT:
        thread->top = register_at(step, in->a + in->b);
        concat_values(step->lua, (int)in->b);
        return 0;
    case BC_SETLIST:
        return set_list(step);
    case BC_VARARG:
        return get_varargs(step);
    case BC_TBC:
        return mark_to_close(step, in->a);
    case BC_TFORPREP:
        return mark_to_close(step, in->a + 3);
    default:
        ASSERT(in->opcode >= BC_ADDI && in->opcode <= BC_GEI);
        return in->opcode >= BC_EQ ? compare(step) : arithmetic(step);
    }
}

int slow_instruction(Site *site)
{
    Native *native = site->native;
    const LuaProto *proto = site->frame->function->proto;
    LuaCall *outermost = frame_push_all(site);
    Timing timing = profile_begin(site);
    int outcome =
        run(&(Step){native, native->lua, proto, site->pc, bytecode_decode(proto->code[site->pc])});
    profile_end(site, timing);
    frame_pop_all(site, outermost);
    return outcome;
}

void slow_call(Site *site)
{
    LuaThread *thread = site->native->thread;
    const Call *call = &site->call;
    LuaCall *outermost = frame_push_all(site);
    Timing timing = profile_begin(site);
    LuaValue *function = outermost->function + call->function;
    if (call->argument_count != COUNT_IN_THREAD) {
        thread->top = function + 1 + call->argument_count;
    }
    if (call->is_metamethod) {
        native_call(site->native->lua, call->argument_count, call->wanted);
        thread->call->top = outermost->function + frame_end(site->frame);
    } else {
        calls_make(site->native, function, call->wanted);
    }
    profile_end(site, timing);
    frame_pop_all(site, outermost);
}

bool slow_call_directly(Site *site)
{
    const DirectCall *direct = site->detail;
    LuaCall *outermost = frame_push_all(site);
    Timing timing = profile_begin(site);
    bool is_done = direct->direct(site->native->vm, outermost->function + site->call.function,
                                  site->call.argument_count);
    profile_end(site, timing);
    frame_pop_all(site, outermost);
    return is_done;
}

void slow_close(Site *site)
{
    LuaThread *thread = site->native->thread;
    LuaCall *outermost = frame_push_all(site);
    Timing timing = profile_begin(site);
    ptrdiff_t top = thread->top - thread->stack;
    if (thread->top < thread->call->top) {
        thread->top = thread->call->top;
    }
    /* Closing clears the first cell, which may hold a result. */
    layout_copy(thread->top++, outermost->function + site->call.function);
    lua_closeslot(site->native->lua, (int)(site->call.function - site->frame->closure));
    layout_copy(outermost->function + site->call.function, thread->top - 1);
    thread->top = thread->stack + top;
    profile_end(site, timing);
    frame_pop_all(site, outermost);
}

static void *new_object(const Site *site)
{
    LuaThread *thread = site->native->thread;
    if (bytecode_decode(site->frame->function->proto->code[site->pc]).opcode == BC_NEWTABLE) {
        return object_new_table(thread, site->detail);
    }
    return object_new_closure(thread, site->detail, thread->call->function);
}

void *slow_new_object(Site *site)
{
    lua_State *lua = site->native->lua;
    LuaCall *outermost = frame_push_all(site);
    Timing timing = profile_begin(site);
    /* Joining one value does nothing but give the collector the step that it is due. */
    lua_concat(lua, 1);
    void *object = new_object(site);
    if (!object) {
        lua_gc(lua, LUA_GCCOLLECT);
        object = new_object(site);
    }
    if (!object) {
        slow_raise_out_of_memory(lua);
    }
    profile_end(site, timing);
    frame_pop_all(site, outermost);
    return object;
}
