/* Sends each instruction to its lowering, and does those that are only moves. */
#include "script/compiler/native/x64/lower.h"

#include "script/compiler/native/slow_paths.h"

static void load_constant(Codegen *gen, LuaValue value)
{
    locals_define_constant(gen, codegen_register(gen, gen->in.a), &value);
    control_next(gen);
}

static void load_nils(Codegen *gen)
{
    for (uint32_t i = 0; i <= gen->in.b; i++) {
        locals_define_tag(gen, codegen_register(gen, gen->in.a + i), TAG_NIL);
    }
    control_next(gen);
}

static void move(Codegen *gen)
{
    locals_move(gen, codegen_register(gen, gen->in.a),
                locals_term(gen, codegen_register(gen, gen->in.b)));
    control_next(gen);
}

/* The registers from A on that a slow path has written. */
static uint32_t written_count(const Instruction *in)
{
    switch (in->opcode) {
    case BC_SETUPVAL:
    case BC_SETTABUP:
    case BC_SETTABLE:
    case BC_SETI:
    case BC_SETFIELD:
    case BC_SETLIST:
        return 0;
    case BC_SELF:
        return 2;
    case BC_CONCAT:
        return in->b;
    case BC_VARARG:
        return in->c == 0 ? 0 : in->c - 1;
    default:
        return 1;
    }
}

static bool has_slow_path(Opcode opcode)
{
    return (opcode >= BC_SETUPVAL && opcode <= BC_SETFIELD) ||
           (opcode >= BC_SELF && opcode <= BC_CONCAT && opcode != BC_NOT) ||
           (opcode >= BC_EQ && opcode <= BC_GEI) || opcode == BC_SETLIST || opcode == BC_VARARG;
}

void lower_slowly(Codegen *gen)
{
    const Instruction *in = &gen->in;
    if (in->opcode == BC_TFORCALL) {
        gen->attempt.tier = TIER_SLOW;
        lower_iterator_call(gen);
        return;
    }
    if (!has_slow_path(in->opcode)) {
        codegen_exit_to_vm(gen, ALWAYS);
        return;
    }
    c_call_slow(gen, C_FUNCTION(slow_instruction), c_call_site(gen));
    emit_registers(gen, X64_TEST, 4, RAX, RAX);
    if (in->opcode >= BC_EQ && in->opcode <= BC_GEI) {
        lower_outcome(gen, IF_NOT_ZERO, OUTCOME_UNKNOWN);
        return;
    }
    codegen_exit_to_vm(gen, IF_SIGN);
    for (uint32_t i = 0; i < written_count(in); i++) {
        locals_forget(gen, codegen_register(gen, in->a + i));
    }
    gen->context.top = in->opcode == BC_VARARG && in->c == 0 ? TOP_IN_THREAD : TOP_UNUSED;
    control_next(gen);
}

static void lower_move_or_jump(Codegen *gen)
{
    const Instruction *in = &gen->in;
    const LuaProto *proto = codegen_proto(gen);
    switch (in->opcode) {
    case BC_MOVE:
        move(gen);
        break;
    case BC_LOADI:
        load_constant(gen, (LuaValue){.integer = in->signed_bx, .tag = TAG_INTEGER});
        break;
    case BC_LOADF:
        load_constant(gen, (LuaValue){.real = in->signed_bx, .tag = TAG_FLOAT});
        break;
    case BC_LOADK:
        load_constant(gen, proto->constants[in->bx]);
        break;
    case BC_LOADKX:
        load_constant(gen, proto->constants[bytecode_extra(proto->code + gen->pc)]);
        break;
    case BC_LOADFALSE:
    case BC_LFALSESKIP:
        load_constant(gen, (LuaValue){.tag = TAG_FALSE});
        break;
    case BC_LOADTRUE:
        load_constant(gen, (LuaValue){.tag = TAG_TRUE});
        break;
    case BC_LOADNIL:
        load_nils(gen);
        break;
    case BC_JMP:
        control_go_to(gen, liveness_target(in, gen->pc));
        break;
    case BC_TBC:
        lower_mark_to_close(gen, codegen_register(gen, in->a), gen->pc + 1);
        break;
    default:
        ASSERT(in->opcode == BC_TFORPREP);
        lower_mark_to_close(gen, codegen_register(gen, in->a + 3), liveness_target(in, gen->pc));
        break;
    }
}

static void (*const LOWERINGS[BC_COUNT])(Codegen *) = {
    [BC_GETUPVAL] = lower_get_upvalue,
    [BC_SETUPVAL] = lower_set_upvalue,
    [BC_GETTABUP] = lower_get,
    [BC_GETTABLE] = lower_get,
    [BC_GETI] = lower_get,
    [BC_GETFIELD] = lower_get,
    [BC_SELF] = lower_get,
    [BC_SETTABUP] = lower_set,
    [BC_SETTABLE] = lower_set,
    [BC_SETI] = lower_set,
    [BC_SETFIELD] = lower_set,
    [BC_NEWTABLE] = lower_new_table,
    [BC_UNM] = lower_arithmetic,
    [BC_BNOT] = lower_arithmetic,
    [BC_NOT] = lower_not,
    [BC_LEN] = lower_length,
    [BC_CONCAT] = lower_concat,
    [BC_CLOSE] = lower_close,
    [BC_TEST] = lower_test,
    [BC_TESTSET] = lower_test_and_set,
    [BC_CALL] = lower_call,
    [BC_TAILCALL] = lower_call,
    [BC_RETURN] = lower_return,
    [BC_RETURN0] = lower_return,
    [BC_RETURN1] = lower_return,
    [BC_FORLOOP] = lower_for_step,
    [BC_FORPREP] = lower_for_start,
    [BC_TFORCALL] = lower_iterator_call,
    [BC_TFORLOOP] = lower_iterator_test,
    [BC_SETLIST] = lower_set_list,
    [BC_CLOSURE] = lower_closure,
    [BC_VARARG] = lower_varargs,
};

void lower_instruction(Codegen *gen)
{
    Opcode opcode = gen->in.opcode;
    if (has_slow_path(opcode) &&
        (gen->attempt.tier == TIER_SLOW || gen->attempt.guesses >= MOST_GUESSES)) {
        lower_slowly(gen);
    } else if (opcode >= BC_ADDI && opcode <= BC_SHR) {
        lower_arithmetic(gen);
    } else if (opcode >= BC_EQ && opcode <= BC_GEI) {
        lower_comparison(gen);
    } else if (LOWERINGS[opcode]) {
        LOWERINGS[opcode](gen);
    } else {
        lower_move_or_jump(gen);
    }
}
