#include "script/compiler/vector/uniforms_in_place.h"

#include "script/api/direct_calls.h"
#include "script/api/direct_values.h"

static const LuaValue NIL = {.tag = TAG_NIL};

static LuaValue *stack_values(const LuaThread *thread, const Uniforms *uniforms)
{
    return thread->call->function + uniforms_stack_index(uniforms, 0);
}

static inline const LuaValue *table_field(const LuaTable *table, const LuaValue *key)
{
    const LuaValue *value;
    if (key->tag == TAG_INTEGER && key->bits - 1 < layout_array_size(table)) {
        value = &table->array[key->bits - 1];
    } else if (key->tag == TAG_SHORT_STRING || key->tag == TAG_INTEGER) {
        value = (const LuaValue *)layout_find_node(table, key->tag, key->bits);
    } else {
        return NULL;
    }
    if (value && !layout_is_nil(value)) {
        return value;
    }
    return table->metatable ? NULL : &NIL;
}

static const LuaValue *call_result(Vm *vm, const Uniform *uniform, const LuaValue *values,
                                   LuaValue *room)
{
    for (uint32_t i = 0; i < uniform->operand_count; i++) {
        layout_copy(&room[i], &values[uniform->operands[i]]);
    }
    const DirectCall *call = uniform->direct_call;
    return call && call->direct(vm, room, (int)uniform->operand_count - 1) ? room : NULL;
}

/* NULL if it takes the API. The result may be in `room`, which is above the stack's top. */
static inline const LuaValue *present_value(Vm *vm, const Uniform *uniform, const LuaValue *values,
                                            LuaValue *room)
{
    const LuaValue *holder = &values[uniform->operands[0]];
    const LuaValue *key = &values[uniform->operands[1]];
    if (uniform->source == UNIFORM_UPVALUE) {
        ASSERT(holder->tag == TAG_LUA_CLOSURE);
        return holder->closure->upvalues[uniform->upvalue - 1]->value;
    }
    if (uniform->source == UNIFORM_CALL) {
        return call_result(vm, uniform, values, room);
    }
    ASSERT(uniform->source == UNIFORM_FIELD);
    if (holder->tag == TAG_TABLE) {
        return table_field(holder->table, key);
    }
    return direct_index(vm, holder, key, room) ? room : NULL;
}

bool uniforms_push_in_place(lua_State *lua, const Uniforms *uniforms, uint32_t number)
{
    LuaThread *thread = layout_thread(lua);
    const LuaValue *value = present_value(vm_of(lua), &uniforms->list.items[number],
                                          stack_values(thread, uniforms), thread->top);
    if (value) {
        layout_copy(thread->top++, value);
    }
    return value != NULL;
}

uint32_t uniforms_refresh_in_place(lua_State *lua, const Uniforms *uniforms, uint32_t number,
                                   bool *changed)
{
    LuaThread *thread = layout_thread(lua);
    LuaValue *values = stack_values(thread, uniforms);
    for (; number < uniforms->list.count; number++) {
        const Uniform *uniform = &uniforms->list.items[number];
        if (uniform->source == UNIFORM_CONSTANT) {
            continue;
        }
        const LuaValue *value = present_value(vm_of(lua), uniform, values, thread->top);
        if (!value || value->tag != values[number].tag) {
            break;
        }
        /* Nil and the booleans are their tags alone. */
        unsigned type = value->tag & TAG_TYPE_MASK;
        if (type <= LUA_TBOOLEAN || value->bits == values[number].bits) {
            continue;
        }
        if (type != LUA_TNUMBER) {
            break;
        }
        values[number].bits = value->bits;
        *changed |= uniforms_set_input(uniforms, uniform, (Value){.integer = value->integer});
    }
    return number;
}
