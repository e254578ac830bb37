#include "script/compiler/native/liveness.h"

#include "types/type.h"

#include <string.h>

typedef struct Effects {
    RegisterSet read;
    RegisterSet written;
    uint32_t successors[2]; /* Either may be NOT_FOUND. */
} Effects;

static void add_range(RegisterSet *set, uint32_t first, uint32_t end)
{
    for (uint32_t word = first / 64; word < COUNT_OF(set->words) && word * 64 < end; word++) {
        uint64_t from_first = word == first / 64 ? ~(uint64_t)0 << first % 64 : ~(uint64_t)0;
        uint64_t from_end = word == end / 64 ? ~(uint64_t)0 << end % 64 : 0;
        set->words[word] |= from_first & ~from_end;
    }
}

static void add(RegisterSet *set, uint32_t index)
{
    add_range(set, index, index + 1);
}

static bool is_binary_arithmetic(Opcode opcode)
{
    return opcode >= BC_ADDI && opcode <= BC_SHR;
}

static bool is_test(Opcode opcode)
{
    return opcode >= BC_EQ && opcode <= BC_TESTSET;
}

uint32_t liveness_next(const Instruction *instruction, uint32_t pc)
{
    Opcode opcode = instruction->opcode;
    /* These are followed by more of their operands, or by the call of their metamethod. */
    bool skips = is_binary_arithmetic(opcode) || opcode == BC_LOADKX || opcode == BC_NEWTABLE ||
                 opcode == BC_LFALSESKIP || (opcode == BC_SETLIST && instruction->k);
    return pc + 1 + skips;
}

uint32_t liveness_target(const Instruction *instruction, uint32_t pc)
{
    switch (instruction->opcode) {
    case BC_JMP:
        return pc + 1 + (uint32_t)instruction->jump;
    case BC_FORLOOP:
    case BC_TFORLOOP:
        return pc + 1 - instruction->bx;
    case BC_FORPREP:
        return pc + 2 + instruction->bx;
    case BC_TFORPREP:
        return pc + 1 + instruction->bx;
    default:
        return is_test(instruction->opcode) ? pc + 2 : NOT_FOUND;
    }
}

bool liveness_is_back_edge(const LuaProto *proto, uint32_t from, uint32_t to)
{
    Opcode source = bytecode_decode(proto->code[from]).opcode;
    if (bytecode_decode(proto->code[to]).opcode == BC_TFORCALL) {
        return source != BC_TFORPREP;
    }
    return to <= from && source != BC_TFORLOOP;
}

static void add_captures(RegisterSet *read, const LuaProto *child, uint32_t own_register)
{
    for (int i = 0; i < child->capture_count; i++) {
        if (child->captures[i].is_register && child->captures[i].index != own_register) {
            add(read, child->captures[i].index);
        }
    }
}

static void add_reads(RegisterSet *read, const LuaProto *proto, const Instruction *in)
{
    Opcode opcode = in->opcode;
    bool stores = opcode >= BC_SETTABUP && opcode <= BC_SETFIELD;
    if (opcode == BC_SETUPVAL || opcode == BC_TBC || opcode == BC_RETURN1 ||
        (stores && opcode != BC_SETTABUP) || (is_test(opcode) && opcode != BC_TESTSET)) {
        add(read, in->a);
    }
    if (opcode == BC_MOVE || (opcode >= BC_GETTABLE && opcode <= BC_GETFIELD) ||
        opcode == BC_SETTABLE || opcode == BC_SELF || is_binary_arithmetic(opcode) ||
        (opcode >= BC_UNM && opcode <= BC_LEN) || (opcode >= BC_EQ && opcode <= BC_LE) ||
        opcode == BC_TESTSET) {
        add(read, in->b);
    }
    if (opcode == BC_GETTABLE || ((stores || opcode == BC_SELF) && !in->k) ||
        (opcode >= BC_ADD && opcode <= BC_SHR)) {
        add(read, in->c);
    }
    /* With no count, the values run up to the last result of the instruction before. */
    uint32_t end = in->b == 0 ? MOST_REGISTERS : in->a + in->b;
    if (opcode == BC_CALL || opcode == BC_TAILCALL || opcode == BC_CONCAT) {
        add_range(read, in->a, end);
    } else if (opcode == BC_RETURN) {
        add_range(read, in->a, end - (in->b != 0));
    } else if (opcode == BC_SETLIST) {
        add_range(read, in->a, end + 1);
    } else if (opcode == BC_FORLOOP || opcode == BC_FORPREP) {
        add_range(read, in->a, in->a + 3);
    } else if (opcode == BC_TFORPREP || opcode == BC_TFORCALL) {
        add_range(read, in->a, in->a + 4);
    } else if (opcode == BC_TFORLOOP) {
        add(read, in->a + 4);
    } else if (opcode == BC_CLOSURE) {
        add_captures(read, proto->children[in->bx], in->a);
    }
}

void liveness_add_writes(RegisterSet *written, const Instruction *in)
{
    Opcode opcode = in->opcode;
    if (opcode == BC_LOADNIL) {
        add_range(written, in->a, in->a + in->b + 1);
    } else if (opcode == BC_SELF) {
        add_range(written, in->a, in->a + 2);
    } else if (opcode == BC_CALL || opcode == BC_TAILCALL) {
        add_range(written, in->a, MOST_REGISTERS);
    } else if (opcode == BC_VARARG) {
        add_range(written, in->a, in->c == 0 ? MOST_REGISTERS : in->a + in->c - 1);
    } else if (opcode == BC_FORLOOP || opcode == BC_FORPREP) {
        add_range(written, in->a, in->a + 2);
        add(written, in->a + 3);
    } else if (opcode == BC_TFORCALL) {
        add_range(written, in->a + 4, MOST_REGISTERS);
    } else if (opcode == BC_TFORLOOP) {
        add(written, in->a + 2);
    } else if ((opcode <= BC_GETFIELD && opcode != BC_SETUPVAL) || opcode == BC_NEWTABLE ||
               is_binary_arithmetic(opcode) || (opcode >= BC_UNM && opcode <= BC_CONCAT) ||
               opcode == BC_CLOSURE) {
        add(written, in->a);
    }
}

static Effects effects_of(const LuaProto *proto, uint32_t pc)
{
    Instruction in = bytecode_decode(proto->code[pc]);
    Effects effects = {.successors = {liveness_next(&in, pc), liveness_target(&in, pc)}};
    add_reads(&effects.read, proto, &in);
    liveness_add_writes(&effects.written, &in);
    bool returns = in.opcode >= BC_RETURN && in.opcode <= BC_RETURN1;
    /* What another instruction skips over is never reached by itself. */
    bool is_operand = in.opcode == BC_EXTRAARG || (in.opcode >= BC_MMBIN && in.opcode <= BC_MMBINK);
    if (returns || is_operand || in.opcode == BC_JMP || in.opcode == BC_TFORPREP) {
        effects.successors[0] = NOT_FOUND;
    }
    return effects;
}

/* Returns whether any point's set grew. */
static bool propagate(FlowPoint *points, const Effects *effects, uint32_t count)
{
    bool grew = false;
    for (uint32_t pc = count; pc-- > 0;) {
        for (size_t word = 0; word < COUNT_OF(points->live.words); word++) {
            uint64_t after = 0;
            for (size_t i = 0; i < COUNT_OF(effects->successors); i++) {
                uint32_t next = effects[pc].successors[i];
                after |= next < count ? points[next].live.words[word] : 0;
            }
            uint64_t live =
                effects[pc].read.words[word] | (after & ~effects[pc].written.words[word]);
            grew |= live != points[pc].live.words[word];
            points[pc].live.words[word] = live;
        }
    }
    return grew;
}

static void mark_loop(Arena *arena, FlowPoint *head, const LuaProto *proto, const Effects *effects,
                      uint32_t first, uint32_t last)
{
    RegisterSet *assigned = ARENA_NEW(arena, RegisterSet, 1);
    if (head->assigned_in_loop) {
        *assigned = *head->assigned_in_loop;
    }
    for (uint32_t pc = first; pc <= last; pc++) {
        for (size_t word = 0; word < COUNT_OF(assigned->words); word++) {
            assigned->words[word] |= effects[pc].written.words[word];
        }
        Instruction in = bytecode_decode(proto->code[pc]);
        if (in.opcode == BC_TESTSET) {
            add(assigned, in.a);
        }
    }
    head->assigned_in_loop = assigned;
    head->is_join = true;
}

static void mark_unread_stores(FlowPoint *points, const LuaProto *proto, const Effects *effects)
{
    for (uint32_t pc = 0; pc < (uint32_t)proto->code_count; pc++) {
        Instruction in = bytecode_decode(proto->code[pc]);
        uint32_t next = effects[pc].successors[0];
        bool stores = liveness_has(&effects[pc].written, in.a) || in.opcode == BC_TESTSET;
        if (stores && next < (uint32_t)proto->code_count && in.a < points[pc].variable_count &&
            in.a < points[next].variable_count && !liveness_has(&points[next].live, in.a)) {
            points[next].follows_unread_store = true;
        }
    }
}

FlowPoint *liveness_analyse(Arena *arena, const LuaProto *proto, bool keeps_variables)
{
    uint32_t count = (uint32_t)proto->code_count;
    FlowPoint *points = ARENA_NEW(arena, FlowPoint, count);
    Effects *effects = ARENA_NEW(arena, Effects, count);
    bool *is_reached = ARENA_NEW(arena, bool, count);
    is_reached[0] = true;
    for (uint32_t pc = 0; pc < count; pc++) {
        effects[pc] = effects_of(proto, pc);
        for (size_t i = 0; i < COUNT_OF(effects->successors); i++) {
            uint32_t next = effects[pc].successors[i];
            if (next < count) {
                points[next].is_join |= is_reached[next];
                is_reached[next] = true;
            }
        }
        uint32_t target = effects[pc].successors[1];
        if (target <= pc) {
            bool is_generic = bytecode_decode(proto->code[pc]).opcode == BC_TFORLOOP;
            mark_loop(arena, &points[is_generic ? pc - 1 : target], proto, effects, target, pc);
        }
    }
    for (int i = 0; i < proto->variable_count; i++) {
        for (int pc = proto->variables[i].first; pc < proto->variables[i].end; pc++) {
            points[pc].variable_count++;
        }
    }
    for (uint32_t pc = 0; keeps_variables && pc < count; pc++) {
        add_range(&effects[pc].read, 0, points[pc].variable_count);
    }
    while (propagate(points, effects, count)) {
    }
    mark_unread_stores(points, proto, effects);
    return points;
}
