/* Direct paths to functions that stay Lua's own. */
#include "script/internals/objects.h"
#include "script/library/library.h"
#include "script/vm.h"

#include <math.h>

enum {
    MOST_RESULTS = 8
};

typedef struct StockCall {
    const char *library;
    const char *name;
    DirectCall call;
} StockCall;

static bool give_integer(LuaValue *result, int64_t integer)
{
    layout_copy(result, &(LuaValue){.integer = integer, .tag = TAG_INTEGER});
    return true;
}

static bool give_float(LuaValue *result, double real)
{
    layout_copy(result, &(LuaValue){.real = real, .tag = TAG_FLOAT});
    return true;
}

/* The values may be the call's own arguments. */
static bool give_all(LuaValue *call, const LuaValue *values, int64_t count)
{
    if (count > MOST_RESULTS) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        library_copy_item(&call[i], &values[i]);
    }
    for (int64_t i = count; i < MOST_RESULTS; i++) {
        call[i].tag = TAG_NIL;
    }
    return true;
}

static bool direct_select(Vm *vm, LuaValue *call, int count)
{
    (void)vm;
    if (count > 0 && call[1].tag == TAG_SHORT_STRING && call[1].string->bytes[0] == '#') {
        return give_all(call, &(LuaValue){.integer = count - 1, .tag = TAG_INTEGER}, 1);
    }
    if (count < 1 || call[1].tag != TAG_INTEGER || call[1].integer < 1 || call[1].integer > count) {
        return false;
    }
    return give_all(call, &call[1 + call[1].integer], count - call[1].integer);
}

static bool direct_unpack(Vm *vm, LuaValue *call, int count)
{
    LuaTable *table = count == 1 ? library_plain_table(&call[1]) : NULL;
    if (!table) {
        return false;
    }
    int64_t length = object_table_length(layout_thread(vm->lua), table);
    return length <= table->limit && give_all(call, table->array, length);
}

static bool direct_rawget(Vm *vm, LuaValue *call, int count)
{
    (void)vm;
    if (count < 2 || call[1].tag != TAG_TABLE || !layout_can_find(call[2].tag)) {
        return false;
    }
    LuaTable *table = call[1].table;
    library_copy_item(call, call[2].tag == TAG_INTEGER
                                ? object_find_integer(table, call[2].integer)
                                : (LuaValue *)layout_find_node(table, call[2].tag, call[2].bits));
    return true;
}

static bool direct_rawequal(Vm *vm, LuaValue *call, int count)
{
    (void)vm;
    /* What is found by its bits is equal by them too. */
    if (count < 2 || !layout_can_find(call[1].tag) || !layout_can_find(call[2].tag)) {
        return false;
    }
    call->tag = call[1].tag == call[2].tag && call[1].bits == call[2].bits ? TAG_TRUE : TAG_FALSE;
    return true;
}

static bool direct_rawlen(Vm *vm, LuaValue *call, int count)
{
    if (count < 1 || call[1].tag != TAG_TABLE) {
        return false;
    }
    return give_integer(call, object_table_length(layout_thread(vm->lua), call[1].table));
}

static bool direct_getmetatable(Vm *vm, LuaValue *call, int count)
{
    if (count < 1 || call[1].tag != TAG_TABLE) {
        return false;
    }
    LuaTable *metatable = call[1].table->metatable;
    if (metatable && layout_field(metatable, vm->library.metatable_key)) {
        return false;
    }
    layout_copy(call, &(LuaValue){.table = metatable, .tag = metatable ? TAG_TABLE : TAG_NIL});
    return true;
}

static bool is_number(const LuaValue *value)
{
    return (value->tag & TAG_TYPE_MASK) == LUA_TNUMBER;
}

static bool direct_tonumber(Vm *vm, LuaValue *call, int count)
{
    (void)vm;
    if (count != 1 || !is_number(&call[1])) {
        return false;
    }
    layout_copy(call, &call[1]);
    return true;
}

static double real_of(const LuaValue *number)
{
    return number->tag == TAG_FLOAT ? number->real : (double)number->integer;
}

static bool direct_fmod(Vm *vm, LuaValue *call, int count)
{
    (void)vm;
    if (count < 2 || !is_number(&call[1]) || !is_number(&call[2])) {
        return false;
    }
    if (call[1].tag == TAG_FLOAT || call[2].tag == TAG_FLOAT) {
        return give_float(call, fmod(real_of(&call[1]), real_of(&call[2])));
    }
    return call[2].integer > 0 && give_integer(call, call[1].integer % call[2].integer);
}

/* False unless the value is a number whose whole part is an integer. */
static bool find_whole_part(const LuaValue *value, int64_t *whole)
{
    if (value->tag == TAG_INTEGER) {
        *whole = value->integer;
        return true;
    }
    if (value->tag != TAG_FLOAT || !(fabs(value->real) < 0x1p63)) {
        return false;
    }
    *whole = (int64_t)value->real;
    return true;
}

static bool direct_modf(Vm *vm, LuaValue *call, int count)
{
    (void)vm;
    int64_t whole;
    if (count < 1 || !find_whole_part(&call[1], &whole)) {
        return false;
    }
    double real = real_of(&call[1]);
    give_float(&call[1], real == (double)whole ? 0 : real - (double)whole);
    return give_integer(call, whole);
}

static bool direct_tointeger(Vm *vm, LuaValue *call, int count)
{
    (void)vm;
    int64_t whole;
    if (count < 1 || !find_whole_part(&call[1], &whole) || real_of(&call[1]) != (double)whole) {
        return false;
    }
    return give_integer(call, whole);
}

static bool direct_number_type(Vm *vm, LuaValue *call, int count)
{
    if (count < 1) {
        return false;
    }
    call->bits = (uintptr_t)vm->library.number_types[call[1].tag == TAG_FLOAT];
    call->tag = is_number(&call[1]) ? TAG_SHORT_STRING : TAG_NIL;
    return true;
}

static bool direct_len(Vm *vm, LuaValue *call, int count)
{
    (void)vm;
    if (count < 1 || !layout_is_string(&call[1])) {
        return false;
    }
    return give_integer(call, (int64_t)layout_string_length(&call[1]));
}

static bool direct_byte(Vm *vm, LuaValue *call, int count)
{
    (void)vm;
    if (count < 1 || count > 2 || !layout_is_string(&call[1]) ||
        (count == 2 && call[2].tag != TAG_INTEGER)) {
        return false;
    }
    uint64_t at = count == 2 ? call[2].bits - 1 : 0;
    return at < layout_string_length(&call[1]) &&
           give_integer(call, (unsigned char)call[1].string->bytes[at]);
}

static const StockCall CALLS[] = {
    {"_G", "getmetatable", {NULL, direct_getmetatable, 1, 0}},
    {"_G", "rawequal", {NULL, direct_rawequal, 1, 0}},
    {"_G", "rawget", {NULL, direct_rawget, 1, 0}},
    {"_G", "rawlen", {NULL, direct_rawlen, 1, 0}},
    {"_G", "select", {NULL, direct_select, MOST_RESULTS, DIRECT_RESULTS_VARY}},
    {"_G", "tonumber", {NULL, direct_tonumber, 1, 0}},
    {"math", "fmod", {NULL, direct_fmod, 1, 0}},
    {"math", "modf", {NULL, direct_modf, 2, 0}},
    {"math", "tointeger", {NULL, direct_tointeger, 1, 0}},
    {"math", "type", {NULL, direct_number_type, 1, 0}},
    {"string", "byte", {NULL, direct_byte, 1, 0}},
    {"string", "len", {NULL, direct_len, 1, 0}},
    {"table", "unpack", {NULL, direct_unpack, MOST_RESULTS, DIRECT_RESULTS_VARY}},
};

_Static_assert(COUNT_OF(CALLS) == LIBRARY_STOCK_CALLS, "a Library has room for each");

void library_open_stock_calls(lua_State *lua)
{
    DirectCall *calls = vm_of(lua)->library.stock_calls;
    for (size_t i = 0; i < COUNT_OF(CALLS); i++) {
        lua_getglobal(lua, CALLS[i].library);
        lua_getfield(lua, -1, CALLS[i].name);
        calls[i] = CALLS[i].call;
        calls[i].function = lua_tocfunction(lua, -1);
        lua_pop(lua, 2);
    }
}
