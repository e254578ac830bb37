/* Decodes a dumped Lua function. */
#include "script/compiler/bytecode.h"
#include "script/vm.h"

#include <lua.h>
#include <string.h>

enum {
    DUMPED_FALSE = LUA_TBOOLEAN,
    DUMPED_TRUE = LUA_TBOOLEAN | 16,
    DUMPED_INTEGER = LUA_TNUMBER,
    DUMPED_FLOAT = LUA_TNUMBER | 16,
    DUMPED_SHORT_STRING = LUA_TSTRING,
    DUMPED_LONG_STRING = LUA_TSTRING | 16,
};

/* After a failure it reads zeros. */
typedef struct Dump {
    Arena *arena;
    const char *at;
    size_t left;
    bool failed;
} Dump;

static const char *take(Dump *dump, size_t size)
{
    dump->failed |= size > dump->left;
    if (dump->failed) {
        return NULL;
    }
    dump->at += size;
    dump->left -= size;
    return dump->at - size;
}

static void take_into(Dump *dump, void *out, size_t size)
{
    const char *bytes = take(dump, size);
    if (bytes) {
        memcpy(out, bytes, size);
    }
}

static uint8_t take_byte(Dump *dump)
{
    uint8_t byte = 0;
    take_into(dump, &byte, 1);
    return byte;
}

/* Seven bits a byte, the highest first; the last byte has its top bit set. */
static uint32_t take_number(Dump *dump)
{
    uint32_t number = 0;
    for (uint8_t byte = 0; !(byte & 0x80) && !dump->failed;) {
        byte = take_byte(dump);
        dump->failed |= number >> 24 != 0;
        number = number << 7 | (byte & 0x7f);
    }
    return dump->failed ? 0 : number;
}

/* Each item takes at least a byte, so a larger count is no count. */
static uint32_t take_count(Dump *dump)
{
    uint32_t count = take_number(dump);
    dump->failed |= count > dump->left;
    return dump->failed ? 0 : count;
}

static const char *take_string(Dump *dump, size_t *length)
{
    uint32_t size = take_number(dump);
    const char *bytes = take(dump, size > 0 ? size - 1 : 0);
    *length = bytes && size > 0 ? size - 1 : 0;
    return arena_string(dump->arena, bytes, *length);
}

static DumpSpan span_since(const Dump *dump, const char *start)
{
    return (DumpSpan){start, (size_t)(dump->at - start)};
}

static bool header_is_known(Dump *dump)
{
    static const char expected[] = LUA_SIGNATURE "\x54\x00\x19\x93\r\n\x1a\n\x04\x08\x08";
    const char *header = take(dump, sizeof expected - 1);
    int64_t integer = 0;
    double real = 0;
    take_into(dump, &integer, sizeof integer);
    take_into(dump, &real, sizeof real);
    take_byte(dump);
    return header && memcmp(header, expected, sizeof expected - 1) == 0 && integer == 0x5678 &&
           real == 370.5;
}

Instruction bytecode_decode(uint32_t bits)
{
    return (Instruction){
        .opcode = (Opcode)(bits & 0x7f),
        .bits = bits,
        .a = bits >> 7 & 0xff,
        .k = bits >> 15 & 1,
        .b = bits >> 16 & 0xff,
        .c = bits >> 24,
        .bx = bits >> 15,
        .signed_b = (int32_t)(bits >> 16 & 0xff) - 127,
        .signed_c = (int32_t)(bits >> 24) - 127,
        .signed_bx = (int32_t)(bits >> 15) - 0xffff,
        .jump = (int32_t)(bits >> 7) - 0xffffff,
    };
}

bool bytecode_call_starts_loop(int wanted, const uint32_t *next)
{
    return wanted == 4 && bytecode_decode(*next).opcode == BC_TFORPREP;
}

uint32_t bytecode_wide_c(const uint32_t *code)
{
    Instruction instruction = bytecode_decode(code[0]);
    return instruction.c + (instruction.k ? bytecode_extra(code) * 256 : 0);
}

uint32_t bytecode_extra(const uint32_t *code)
{
    return code[1] >> 7;
}

static Instruction take_instruction(Dump *dump)
{
    uint32_t bits = 0;
    take_into(dump, &bits, sizeof bits);
    dump->failed |= (bits & 0x7f) >= BC_COUNT;
    return bytecode_decode(bits);
}

static Constant take_constant(Dump *dump)
{
    uint8_t tag = take_byte(dump);
    Constant constant = {
        .lua_type = tag & 15, .is_integer = tag == DUMPED_INTEGER, .integer = tag == DUMPED_TRUE};
    if (tag == DUMPED_INTEGER) {
        take_into(dump, &constant.integer, sizeof constant.integer);
    } else if (tag == DUMPED_FLOAT) {
        take_into(dump, &constant.real, sizeof constant.real);
    } else if (tag == DUMPED_SHORT_STRING || tag == DUMPED_LONG_STRING) {
        constant.text = take_string(dump, &constant.length);
    } else {
        dump->failed |= tag != LUA_TNIL && tag != DUMPED_FALSE && tag != DUMPED_TRUE;
    }
    return constant;
}

/* Each instruction has a step from the line before, or a sign to take the next absolute line. */
static void take_lines(Dump *dump, Prototype *prototype, uint32_t line)
{
    uint32_t count = take_count(dump);
    const char *steps = take(dump, count);
    uint32_t absolute_count = take_count(dump);
    for (uint32_t i = 0; i < absolute_count; i++) {
        uint32_t at = take_number(dump);
        uint32_t absolute = take_number(dump);
        if (at < prototype->code.count) {
            prototype->code.items[at].line = absolute;
        }
    }
    for (uint32_t i = 0; steps && i < count && i < prototype->code.count; i++) {
        int step = (unsigned char)steps[i] - ((unsigned char)steps[i] & 0x80 ? 256 : 0);
        line =
            step == DUMPED_LINE_IS_ABSOLUTE ? prototype->code.items[i].line : line + (uint32_t)step;
        prototype->code.items[i].line = line;
    }
}

static DumpedVariable take_variable(Dump *dump)
{
    const char *start = dump->at;
    size_t length;
    take_string(dump, &length);
    DumpedVariable variable = {.name = span_since(dump, start)};
    variable.first = take_number(dump);
    variable.end = take_number(dump);
    return variable;
}

static void take_names(Dump *dump, Prototype *prototype)
{
    size_t length;
    for (uint32_t locals = take_count(dump); locals > 0; locals--) {
        ARENA_PUSH(dump->arena, prototype->variables, take_variable(dump));
    }
    const char *start = dump->at;
    for (uint32_t upvalues = take_count(dump); upvalues > 0; upvalues--) {
        ARENA_PUSH(dump->arena, prototype->upvalue_names, take_string(dump, &length));
    }
    prototype->after_variables = span_since(dump, start);
}

static const Prototype *take_function(Dump *dump)
{
    Prototype *prototype = ARENA_NEW(dump->arena, Prototype, 1);
    const char *start = dump->at;
    size_t length;
    take_string(dump, &length);
    uint32_t first_line = take_number(dump);
    take_number(dump);
    prototype->parameter_count = take_byte(dump);
    prototype->is_vararg = take_byte(dump) != 0;
    prototype->register_count = take_byte(dump);
    prototype->before_code = span_since(dump, start);
    for (uint32_t count = take_count(dump); count > 0; count--) {
        ARENA_PUSH(dump->arena, prototype->code, take_instruction(dump));
    }
    start = dump->at;
    for (uint32_t count = take_count(dump); count > 0; count--) {
        ARENA_PUSH(dump->arena, prototype->constants, take_constant(dump));
    }
    take(dump, (size_t)take_count(dump) * 3);
    prototype->after_code = span_since(dump, start);
    for (uint32_t count = take_count(dump); count > 0; count--) {
        ARENA_PUSH(dump->arena, prototype->children, take_function(dump));
    }
    take_lines(dump, prototype, first_line);
    take_names(dump, prototype);
    return prototype;
}

const Prototype *bytecode_read(Arena *arena, const char *bytes, size_t length)
{
    Dump dump = {arena, bytes, length, false};
    if (!header_is_known(&dump)) {
        return NULL;
    }
    const Prototype *prototype = take_function(&dump);
    return dump.failed || dump.left > 0 ? NULL : prototype;
}

static int gather_dump(lua_State *lua, const void *bytes, size_t length, void *buffer)
{
    (void)lua;
    buffer_append(buffer, bytes, length);
    return 0;
}

bool bytecode_dump(lua_State *lua, Buffer *dump)
{
    lua_dump(lua, gather_dump, dump, false);
    return !dump->failed;
}

const Prototype *bytecode_of_function(lua_State *lua, Arena *arena, const Source **source)
{
    Vm *vm = vm_of(lua);
    Buffer *dump = &vm->text;
    buffer_clear(dump);
    arena_require(arena, bytecode_dump(lua, dump));
    lua_Debug about;
    lua_pushvalue(lua, -1);
    lua_getinfo(lua, ">S", &about);
    const Chunk *chunk = chunk_named(vm, about.short_src, strlen(about.short_src));
    *source = chunk ? chunk->source : NULL;
    return bytecode_read(arena, dump->bytes, dump->length);
}
