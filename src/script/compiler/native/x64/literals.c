/* A table that is written out as an argument of the world's API, as in `e:emit("Hit", {by = e})`,
 * is garbage once a direct path has read it. Freeing it at once spares the collector, and the next
 * one is made in the same memory. */
#include "script/api/direct_calls.h"
#include "script/compiler/native/x64/lower.h"
#include "script/internals/objects.h"

enum {
    MOST_INNER_TABLES = 8
};

/* The fields of a literal that hold literals too. */
typedef struct InnerKeys {
    const LuaString *items[MOST_INNER_TABLES];
    uint32_t count;
    uint32_t farthest; /* How many slots after the outer table's one of them was made. */
} InnerKeys;

/* The constructor that gives a temporary register its value on every way to `use`, or NOT_FOUND. */
static uint32_t find_constructor(const LuaProto *proto, uint32_t index, uint32_t use)
{
    uint32_t made = use;
    Instruction in = {0};
    for (RegisterSet written = {0}; made > 0 && !liveness_has(&written, index);) {
        in = bytecode_decode(proto->code[--made]);
        liveness_add_writes(&written, &in);
        if (in.opcode == BC_TESTSET && in.a == index) {
            return NOT_FOUND;
        }
    }
    if (in.opcode != BC_NEWTABLE || in.a != index) {
        return NOT_FOUND;
    }
    for (uint32_t pc = 0; pc < made; pc++) {
        in = bytecode_decode(proto->code[pc]);
        uint32_t target = liveness_target(&in, pc);
        if (target > made && target <= use) {
            return NOT_FOUND;
        }
    }
    return made;
}

static void remove_key(InnerKeys *keys, const LuaString *key)
{
    for (uint32_t i = 0; i < keys->count; i++) {
        if (keys->items[i] == key) {
            keys->items[i] = keys->items[--keys->count];
            return;
        }
    }
}

static InnerKeys find_inner_keys(const LuaProto *proto, uint32_t index, uint32_t made, uint32_t use)
{
    InnerKeys keys = {.count = 0};
    for (uint32_t pc = made; pc < use; pc++) {
        Instruction in = bytecode_decode(proto->code[pc]);
        if (in.opcode == BC_SETTABLE && in.a == index) {
            keys.count = 0; /* It may replace any of them. */
        } else if (in.opcode == BC_SETFIELD && in.a == index) {
            const LuaString *key = proto->constants[in.b].string;
            remove_key(&keys, key);
            if (!in.k && in.c > index && keys.count < MOST_INNER_TABLES &&
                find_constructor(proto, in.c, pc) != NOT_FOUND) {
                keys.items[keys.count++] = key;
                keys.farthest = in.c - index > keys.farthest ? in.c - index : keys.farthest;
            }
        }
    }
    return keys;
}

/* The collector looks at all of a frame's cells, so none may keep their addresses. */
static void discard(LuaThread *thread, LuaValue *cell, const InnerKeys *keys)
{
    for (uint32_t i = keys->count; i-- > 0;) {
        object_discard_table(thread, layout_field(cell->table, keys->items[i])->table);
    }
    object_discard_table(thread, cell->table);
    for (uint32_t i = 0; i <= keys->farthest; i++) {
        cell[i].tag = TAG_NIL;
    }
}

void lower_discard_literals(Codegen *gen, const Call *call, const DirectCall *direct)
{
    if (gen->in.opcode == BC_TFORCALL || call->is_metamethod ||
        !(direct->effects & DIRECT_KEEPS_NO_TABLE)) {
        return;
    }
    const LuaProto *proto = codegen_proto(gen);
    for (uint32_t i = (uint32_t)call->argument_count; i > 0; i--) {
        /* It stays fresh only until the collector may have run. */
        if (!(gen->locals[call->function + i].flags & LOCAL_FRESH)) {
            continue;
        }
        uint32_t made = find_constructor(proto, gen->in.a + i, gen->pc);
        if (made != NOT_FOUND) {
            InnerKeys keys = find_inner_keys(proto, gen->in.a + i, made, gen->pc);
            emit(gen, X64_LEA, 8, RAX, codegen_slot(call->function + i));
            emit_pointer(gen, RDX, arena_duplicate(&gen->native->arena, &keys, 1, sizeof keys));
            c_call_helper(gen, C_FUNCTION(discard), gen->native->thread);
        }
    }
}
