/* A parameter has its register to itself. Calls, lists, loops and concatenations work on copies in
 * higher registers, so only single operands need a look. */
#include "script/compiler/escape.h"

#include "script/compiler/bytecode.h"

/* Arithmetic is always followed by an MMBIN that names its operands again. */
static bool passes_on(Instruction in, uint32_t held)
{
    switch (in.opcode) {
    case BC_MOVE:
    case BC_TESTSET:
    case BC_SELF:
        return in.b == held;
    case BC_GETTABLE:
        return in.c == held;
    case BC_SETTABLE:
        return in.b == held || (!in.k && in.c == held);
    case BC_SETTABUP:
    case BC_SETI:
    case BC_SETFIELD:
        return !in.k && in.c == held;
    case BC_MMBIN:
    case BC_EQ:
    case BC_LT:
    case BC_LE:
        return in.a == held || in.b == held;
    case BC_SETUPVAL:
    case BC_MMBINI:
    case BC_MMBINK:
    case BC_RETURN:
    case BC_RETURN1:
        return in.a == held;
    default:
        return false;
    }
}

static bool captures(const LuaProto *child, uint32_t held)
{
    for (int i = 0; i < child->capture_count; i++) {
        if (child->captures[i].is_register && child->captures[i].index == held) {
            return true;
        }
    }
    return false;
}

bool escape_may_keep_argument(const LuaProto *proto, uint32_t argument)
{
    if (argument >= proto->parameter_count) {
        return proto->is_vararg;
    }
    for (int i = 0; i < proto->code_count; i++) {
        if (passes_on(bytecode_decode(proto->code[i]), argument)) {
            return true;
        }
    }
    for (int i = 0; i < proto->child_count; i++) {
        if (captures(proto->children[i], argument)) {
            return true;
        }
    }
    return false;
}
