/* The chunk is dumped, rewritten and loaded again. The mark is a CLOSE above all the registers,
 * which saves the VM's place, closes nothing, and is compiled to nothing. */
#include "script/compiler/rewrite.h"

#include "script/compiler/bytecode.h"
#include "script/compiler/repairs.h"
#include "script/vm.h"

#include <stdlib.h>

enum {
    FIRST_RELEASE_TO_PLACE_DIVISIONS = 50406,
    BX_SHIFT = 15,
    BX_LIMIT = 1 << 17,
    /* Lua's search for a line relies on an absolute one in each so many instructions. */
    ABSOLUTE_LINE_PERIOD = 128,
};

typedef struct Rewrite {
    Arena arena;
    jmp_buf escape;
    Buffer out;
    uint32_t change_count;
    bool omits_marks;
    bool is_too_large;
} Rewrite;

/* One function. */
typedef struct Marked {
    const Prototype *prototype;
    uint32_t *places; /* Where each instruction goes, or its mark does; and then the end. */
    uint32_t count;   /* With the marks. */
} Marked;

static bool may_divide_by_zero(const Prototype *prototype, const Instruction *in)
{
    if (in->opcode == BC_MODK || in->opcode == BC_IDIVK) {
        const Constant *divisor = &prototype->constants.items[in->c];
        return divisor->is_integer && divisor->integer == 0;
    }
    return in->opcode == BC_MOD || in->opcode == BC_IDIV;
}

static bool needs_mark(const Prototype *prototype, const Instruction *in)
{
    if (in->opcode == BC_NEWTABLE) {
        return true;
    }
    return LUA_VERSION_RELEASE_NUM < FIRST_RELEASE_TO_PLACE_DIVISIONS &&
           may_divide_by_zero(prototype, in);
}

static Marked place_marks(Rewrite *rewrite, const Prototype *prototype)
{
    uint32_t count = prototype->code.count;
    Marked marked = {prototype, ARENA_NEW(&rewrite->arena, uint32_t, count + 1), 0};
    for (uint32_t pc = 0; pc < count; pc++) {
        marked.places[pc] = marked.count;
        bool has_mark = !rewrite->omits_marks && needs_mark(prototype, &prototype->code.items[pc]);
        marked.count += 1U + has_mark;
    }
    marked.places[count] = marked.count;
    rewrite->change_count += marked.count - count;
    return marked;
}

static void put_span(Buffer *out, DumpSpan span)
{
    buffer_append(out, span.bytes, span.length);
}

/* Seven bits a byte, the highest first; the last byte has its top bit set. */
static void put_number(Buffer *out, uint32_t number)
{
    for (int shift = 28; shift > 0; shift -= 7) {
        if (number >> shift != 0) {
            buffer_append(out, &(char){(char)(number >> shift & 0x7f)}, 1);
        }
    }
    buffer_append(out, &(char){(char)(number | 0x80)}, 1);
}

static void put_instruction(Buffer *out, uint32_t bits)
{
    buffer_append(out, (const char *)&bits, sizeof bits);
}

static uint32_t marks_between(const Marked *marked, uint32_t first, uint32_t end)
{
    return marked->places[end] - marked->places[first] - (end - first);
}

/* The instruction, with any jump made longer by the marks that it crosses. */
static uint32_t relocated(Rewrite *rewrite, const Marked *marked, uint32_t pc)
{
    const Instruction *in = &marked->prototype->code.items[pc];
    uint32_t next = pc + 1;
    uint32_t crossed = 0;
    if (in->opcode == BC_JMP && in->jump < 0) {
        return in->bits -
               (marks_between(marked, next + (uint32_t)in->jump, next) << BYTECODE_A_SHIFT);
    }
    if (in->opcode == BC_JMP) {
        return in->bits +
               (marks_between(marked, next, next + (uint32_t)in->jump) << BYTECODE_A_SHIFT);
    }
    if (in->opcode == BC_FORPREP || in->opcode == BC_TFORPREP) {
        crossed = marks_between(marked, next, next + in->bx);
    } else if (in->opcode == BC_FORLOOP || in->opcode == BC_TFORLOOP) {
        crossed = marks_between(marked, next - in->bx, next);
    }
    rewrite->is_too_large |= in->bx + crossed >= BX_LIMIT;
    return in->bits + (crossed << BX_SHIFT);
}

/* Returns the line of each instruction that it has put. */
static const uint32_t *put_code(Rewrite *rewrite, const Marked *marked)
{
    const Prototype *prototype = marked->prototype;
    uint32_t *lines = ARENA_NEW(&rewrite->arena, uint32_t, marked->count);
    put_number(&rewrite->out, marked->count);
    for (uint32_t pc = 0; pc < prototype->code.count; pc++) {
        if (marks_between(marked, pc, pc + 1) > 0) {
            put_instruction(&rewrite->out,
                            BC_CLOSE | prototype->register_count << BYTECODE_A_SHIFT);
        }
        put_instruction(&rewrite->out, relocated(rewrite, marked, pc));
        lines[marked->places[pc]] = prototype->code.items[pc].line;
        lines[marked->places[pc + 1] - 1] = prototype->code.items[pc].line;
    }
    return lines;
}

static int line_step(const uint32_t *lines, uint32_t pc)
{
    if (pc % ABSOLUTE_LINE_PERIOD == 0) {
        return DUMPED_LINE_IS_ABSOLUTE;
    }
    int step = (int)lines[pc] - (int)lines[pc - 1];
    return abs(step) <= INT8_MAX ? step : DUMPED_LINE_IS_ABSOLUTE;
}

static void put_lines(Buffer *out, const uint32_t *lines, uint32_t count)
{
    uint32_t absolute_count = 0;
    put_number(out, count);
    for (uint32_t pc = 0; pc < count; pc++) {
        buffer_append(out, &(char){(char)line_step(lines, pc)}, 1);
        absolute_count += line_step(lines, pc) == DUMPED_LINE_IS_ABSOLUTE;
    }
    put_number(out, absolute_count);
    for (uint32_t pc = 0; pc < count; pc++) {
        if (line_step(lines, pc) == DUMPED_LINE_IS_ABSOLUTE) {
            put_number(out, pc);
            put_number(out, lines[pc]);
        }
    }
}

static void put_function(Rewrite *rewrite, const Prototype *prototype)
{
    Buffer *out = &rewrite->out;
    rewrite->change_count += repairs_apply(prototype->code.items, prototype->code.count);
    Marked marked = place_marks(rewrite, prototype);
    put_span(out, prototype->before_code);
    const uint32_t *lines = put_code(rewrite, &marked);
    put_span(out, prototype->after_code);
    put_number(out, prototype->children.count);
    for (uint32_t i = 0; i < prototype->children.count; i++) {
        put_function(rewrite, prototype->children.items[i]);
    }
    put_lines(out, lines, marked.count);
    put_number(out, prototype->variables.count);
    for (uint32_t i = 0; i < prototype->variables.count; i++) {
        const DumpedVariable *variable = &prototype->variables.items[i];
        put_span(out, variable->name);
        put_number(out, marked.places[variable->first]);
        put_number(out, marked.places[variable->end]);
    }
    put_span(out, prototype->after_variables);
}

/* False if there is nothing to load in its place. */
static NOINLINE bool rewrite_dump(Rewrite *rewrite, const Buffer *dump)
{
    const Prototype *main = bytecode_read(&rewrite->arena, dump->bytes, dump->length);
    if (!main) {
        return false;
    }
    put_span(&rewrite->out,
             (DumpSpan){dump->bytes, (size_t)(main->before_code.bytes - dump->bytes)});
    put_function(rewrite, main);
    return rewrite->change_count > 0 && !rewrite->is_too_large && !rewrite->out.failed;
}

static bool try_rewrite_dump(Rewrite *rewrite, const Buffer *dump)
{
    rewrite->arena.escape = &rewrite->escape;
    if (setjmp(rewrite->escape)) {
        return false;
    }
    return rewrite_dump(rewrite, dump);
}

static void replace_chunk(lua_State *lua, const Buffer *dump)
{
    if (luaL_loadbufferx(lua, dump->bytes, dump->length, "=dump", "b") != LUA_OK) {
        lua_pop(lua, 1);
        return;
    }
    /* A chunk's one upvalue is its _ENV. */
    lua_upvaluejoin(lua, -1, 1, -2, 1);
    lua_replace(lua, -2);
}

void rewrite_chunk(lua_State *lua)
{
    Memory *memory = vm_of(lua)->config->memory;
    Buffer dump = {.memory = memory};
    Rewrite rewrite = {.arena = {.memory = memory}, .out = {.memory = memory}};
    bool is_rewritten = bytecode_dump(lua, &dump) && try_rewrite_dump(&rewrite, &dump);
    if (rewrite.is_too_large) {
        rewrite.is_too_large = false;
        rewrite.omits_marks = true;
        rewrite.change_count = 0;
        buffer_clear(&rewrite.out);
        is_rewritten = rewrite_dump(&rewrite, &dump);
    }
    arena_free(&rewrite.arena);
    buffer_free(&dump);
    if (is_rewritten) {
        replace_chunk(lua, &rewrite.out);
    }
    buffer_free(&rewrite.out);
}
