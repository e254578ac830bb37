/* Direct paths to functions that stay Lua's own. */
#include "script/api/direct_marshal.h"
#include "script/internals/insertion.h"
#include "script/internals/objects.h"
#include "script/library/library.h"
#include "script/library/string_calls.h"
#include "script/vm.h"

#include <math.h>

enum {
    MOST_RESULTS = 8,
    MOST_DIGITS = 18,
};

#define PI 3.141592653589793238462643383279502884

typedef struct StockCall {
    const char *library;
    const char *name;
    DirectCall call;
} StockCall;

static bool give_float(LuaValue *result, double real)
{
    layout_copy(result, &(LuaValue){.real = real, .tag = TAG_FLOAT});
    return true;
}

/* The values may be the call's own arguments. */
static bool give_all(const Vm *vm, LuaValue *call, const LuaValue *values, int64_t count)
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
    layout_thread(vm->lua)->top = call + count;
    return true;
}

static bool direct_select(Vm *vm, LuaValue *call, int count)
{
    if (count > 0 && call[1].tag == TAG_SHORT_STRING && call[1].string->bytes[0] == '#') {
        return give_all(vm, call, &(LuaValue){.integer = count - 1, .tag = TAG_INTEGER}, 1);
    }
    if (count < 1 || call[1].tag != TAG_INTEGER || call[1].integer < 1 || call[1].integer > count) {
        return false;
    }
    return give_all(vm, call, &call[1 + call[1].integer], count - call[1].integer);
}

static bool direct_pack(Vm *vm, LuaValue *call, int count)
{
    LuaThread *thread = layout_thread(vm->lua);
    LuaTable *table = direct_new_list(vm, (uint32_t)count);
    LuaValue *cell = table ? insertion_only_field(thread, table, vm->library.count_key) : NULL;
    if (!cell) {
        return false;
    }
    library_give_integer(cell, count);
    for (int i = 0; i < count; i++) {
        layout_copy(&table->array[i], &call[i + 1]);
    }
    direct_set(call, TAG_TABLE, (uintptr_t)table);
    return true;
}

static bool direct_unpack(Vm *vm, LuaValue *call, int count)
{
    LuaTable *table = count >= 1 && count <= 3 ? library_plain_table(&call[1]) : NULL;
    if (!table || (count > 1 && call[2].tag != TAG_INTEGER) ||
        (count > 2 && call[3].tag != TAG_INTEGER)) {
        return false;
    }
    int64_t first = count > 1 ? call[2].integer : 1;
    int64_t last = count > 2 ? call[3].integer : object_table_length(layout_thread(vm->lua), table);
    if (first < 1 || last > table->limit) {
        return false;
    }
    return first > last ? give_all(vm, call, NULL, 0)
                        : give_all(vm, call, &table->array[first - 1], last - first + 1);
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

/* False leaves it to Lua. The value isn't nil. */
static bool store_raw(const Vm *vm, LuaTable *table, const LuaValue *key, const LuaValue *value)
{
    if (object_needs_barrier(table, key) || object_needs_barrier(table, value)) {
        return false;
    }
    LuaValue *cell = insertion_cell(layout_thread(vm->lua), table, key->bits, key->tag);
    if (cell) {
        layout_copy(cell, value);
    }
    return cell != NULL;
}

static bool direct_rawset(Vm *vm, LuaValue *call, int count)
{
    if (count != 3 || call[1].tag != TAG_TABLE || !insertion_takes(call[2].tag) ||
        layout_is_nil(&call[3]) || !store_raw(vm, call[1].table, &call[2], &call[3])) {
        return false;
    }
    layout_copy(call, &call[1]);
    return true;
}

/* Items from one table's array to another table. If it declines midway, Lua stores the same again.
 */
static bool direct_move(Vm *vm, LuaValue *call, int count)
{
    const LuaTable *from = count == 5 ? library_plain_table(&call[1]) : NULL;
    LuaTable *to = from ? library_plain_table(&call[5]) : NULL;
    if (!to || to == from || call[2].tag != TAG_INTEGER || call[3].tag != TAG_INTEGER ||
        call[4].tag != TAG_INTEGER || call[2].integer < 1 || call[3].integer > from->limit ||
        call[4].bits > UINT32_MAX) {
        return false;
    }
    LuaValue key = {.integer = call[4].integer, .tag = TAG_INTEGER};
    for (int64_t i = call[2].integer; i <= call[3].integer; i++, key.integer++) {
        const LuaValue *item = &from->array[i - 1];
        if (layout_is_nil(item) || !store_raw(vm, to, &key, item)) {
            return false;
        }
    }
    layout_copy(call, &call[5]);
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
    return library_give_integer(call, object_table_length(layout_thread(vm->lua), call[1].table));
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

static bool direct_setmetatable(Vm *vm, LuaValue *call, int count)
{
    if (count != 2 || call[1].tag != TAG_TABLE || call[2].tag != TAG_TABLE) {
        return false;
    }
    LuaTable *table = call[1].table;
    if ((table->metatable && layout_field(table->metatable, vm->library.metatable_key)) ||
        layout_field(call[2].table, vm->library.finalizer_key) ||
        object_needs_barrier(table, &call[2])) {
        return false;
    }
    table->metatable = call[2].table;
    layout_copy(call, &call[1]);
    return true;
}

static bool is_number(const LuaValue *value)
{
    return (value->tag & TAG_TYPE_MASK) == LUA_TNUMBER;
}

/* For a string of nothing but digits, too few to overflow. */
static bool give_digits(LuaValue *call, const LuaString *string)
{
    if (string->short_length == 0 || string->short_length > MOST_DIGITS) {
        return false;
    }
    int64_t number = 0;
    for (int i = 0; i < string->short_length; i++) {
        if (string->bytes[i] < '0' || string->bytes[i] > '9') {
            return false;
        }
        number = number * 10 + (string->bytes[i] - '0');
    }
    return library_give_integer(call, number);
}

static bool direct_tonumber(Vm *vm, LuaValue *call, int count)
{
    (void)vm;
    if (count == 1 && call[1].tag == TAG_SHORT_STRING) {
        return give_digits(call, call[1].string);
    }
    if (count != 1 || !is_number(&call[1])) {
        return false;
    }
    layout_copy(call, &call[1]);
    return true;
}

static bool direct_deg(Vm *vm, LuaValue *call, int count)
{
    (void)vm;
    return count > 0 && is_number(&call[1]) &&
           give_float(call, layout_real_of(&call[1]) * (180 / PI));
}

static bool direct_rad(Vm *vm, LuaValue *call, int count)
{
    (void)vm;
    return count > 0 && is_number(&call[1]) &&
           give_float(call, layout_real_of(&call[1]) * (PI / 180));
}

static bool direct_fmod(Vm *vm, LuaValue *call, int count)
{
    (void)vm;
    if (count < 2 || !is_number(&call[1]) || !is_number(&call[2])) {
        return false;
    }
    if (call[1].tag == TAG_FLOAT || call[2].tag == TAG_FLOAT) {
        return give_float(call, fmod(layout_real_of(&call[1]), layout_real_of(&call[2])));
    }
    return call[2].integer > 0 && library_give_integer(call, call[1].integer % call[2].integer);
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
    double real = layout_real_of(&call[1]);
    give_float(&call[1], real == (double)whole ? 0 : real - (double)whole);
    return library_give_integer(call, whole);
}

static bool direct_tointeger(Vm *vm, LuaValue *call, int count)
{
    (void)vm;
    int64_t whole;
    if (count < 1 || !find_whole_part(&call[1], &whole) ||
        layout_real_of(&call[1]) != (double)whole) {
        return false;
    }
    return library_give_integer(call, whole);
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

static const StockCall CALLS[] = {
    {"_G", "getmetatable", {NULL, direct_getmetatable, 1, 0}},
    {"_G", "rawequal", {NULL, direct_rawequal, 1, 0}},
    {"_G", "rawget", {NULL, direct_rawget, 1, 0}},
    {"_G", "rawlen", {NULL, direct_rawlen, 1, 0}},
    {"_G", "rawset", {NULL, direct_rawset, 1, DIRECT_CHANGES_FIELDS}},
    {"_G", "select", {NULL, direct_select, MOST_RESULTS, DIRECT_SETS_TOP}},
    {"_G", "setmetatable", {NULL, direct_setmetatable, 1, DIRECT_CHANGES_FIELDS}},
    {"_G", "tonumber", {NULL, direct_tonumber, 1, 0}},
    {"math", "deg", {NULL, direct_deg, 1, 0}},
    {"math", "fmod", {NULL, direct_fmod, 1, 0}},
    {"math", "modf", {NULL, direct_modf, 2, 0}},
    {"math", "rad", {NULL, direct_rad, 1, 0}},
    {"math", "tointeger", {NULL, direct_tointeger, 1, 0}},
    {"math", "type", {NULL, direct_number_type, 1, 0}},
    {"string", "byte", {NULL, direct_string_byte, 1, 0}},
    {"string", "char", {NULL, direct_string_char, 1, DIRECT_MAKES_TEXT}},
    {"string", "find", {NULL, direct_string_find, 2, DIRECT_RESULTS_VARY}},
    {"string", "len", {NULL, direct_string_len, 1, 0}},
    {"string", "lower", {NULL, direct_string_lower, 1, DIRECT_MAKES_TEXT}},
    {"string", "rep", {NULL, direct_string_rep, 1, DIRECT_MAKES_TEXT}},
    {"string", "sub", {NULL, direct_string_sub, 1, DIRECT_MAKES_TEXT}},
    {"string", "upper", {NULL, direct_string_upper, 1, DIRECT_MAKES_TEXT}},
    {"table", "move", {NULL, direct_move, 1, DIRECT_CHANGES_FIELDS}},
    {"table", "pack", {NULL, direct_pack, 1, 0}},
    {"table", "unpack", {NULL, direct_unpack, MOST_RESULTS, DIRECT_SETS_TOP}},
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
