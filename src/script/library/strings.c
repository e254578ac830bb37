/* Quick ways to the commonest results of the functions that make strings. Each tries its own, and
 * leaves all else, with every error, to Lua's function. */
#include "script/internals/objects.h"
#include "script/library/library.h"
#include "script/library/text.h"
#include "script/sandbox.h"
#include "script/vm.h"

#include <limits.h>
#include <math.h>

static const char CHARACTERS = 0;

/* Writes the result of a call whose arguments follow `call`. */
typedef bool Writer(Vm *vm, Text *text, const LuaValue *call, int count);

static ALWAYS_INLINE int write_or_call_original(lua_State *lua, Writer *write)
{
    Vm *vm = vm_of(lua);
    if (vm->knows_layout) {
        const LuaThread *thread = layout_thread(lua);
        const LuaValue *call = thread->call->function;
        Text text;
        text.length = 0;
        if (write(vm, &text, call, (int)(thread->top - call) - 1)) {
            lua_pushlstring(lua, text.bytes, text.length);
            return 1;
        }
    }
    return sandbox_call_original(lua);
}

/* A script can give strings a __tostring, though not numbers. */
static bool is_own_text(const Vm *vm, const LuaValue *value)
{
    return layout_is_string(value) &&
           !layout_field(vm->library.string_metatable, vm->library.tostring_key);
}

static bool direct_tostring(Vm *vm, LuaValue *call, int count)
{
    if (count < 1 || !is_own_text(vm, &call[1])) {
        return false;
    }
    layout_copy(call, &call[1]);
    return true;
}

static bool write_tostring(Vm *vm, Text *text, const LuaValue *call, int count)
{
    (void)vm;
    return count > 0 && call[1].tag == TAG_INTEGER && text_add_value(text, &call[1]);
}

static int quick_tostring(lua_State *lua)
{
    return write_or_call_original(lua, write_tostring);
}

/* Scaling rounds, but never across a half. So unless it lands on one, it rounds as printf does. */
static bool add_fixed(Text *text, const LuaValue *value, size_t decimals)
{
    if (value->tag != TAG_FLOAT && value->tag != TAG_INTEGER) {
        return false;
    }
    double real = value->tag == TAG_FLOAT ? value->real : (double)value->integer;
    uint64_t scale = 1;
    for (size_t i = 0; i < decimals; i++) {
        scale *= 10;
    }
    double scaled = fabs(real) * (double)scale;
    if (!(scaled < 0x1p52)) {
        return false;
    }
    int64_t whole = (int64_t)scaled;
    double fraction = scaled - (double)whole;
    uint64_t rounded = (uint64_t)whole + (fraction > 0.5);
    if (fraction == 0.5 || (signbit(real) && !text_add(text, "-", 1)) ||
        !text_add_digits(text, rounded / scale, 0)) {
        return false;
    }
    return decimals == 0 ||
           (text_add(text, ".", 1) && text_add_digits(text, rounded % scale, decimals));
}

static bool add_whole(Text *text, const LuaValue *value, size_t width)
{
    if (value->tag == TAG_INTEGER) {
        return text_add_integer(text, value->integer, width);
    }
    return value->tag == TAG_FLOAT && fabs(value->real) < 0x1p63 &&
           (double)(int64_t)value->real == value->real &&
           text_add_integer(text, (int64_t)value->real, width);
}

/* %d, %s, %0Nd or %.Nf, from after the percent sign. Returns its length, or zero. */
static size_t add_conversion(const Vm *vm, Text *text, const char *at, const LuaValue *value)
{
    if (at[0] == 'd') {
        return add_whole(text, value, 0);
    }
    if (at[0] == 's') {
        return (value->tag == TAG_INTEGER || is_own_text(vm, value)) && text_add_value(text, value);
    }
    if ((at[0] != '0' && at[0] != '.') || at[1] < '0' || at[1] > '9') {
        return 0;
    }
    size_t digit = (size_t)(at[1] - '0');
    if (at[0] == '0') {
        return at[2] == 'd' && add_whole(text, value, digit) ? 3 : 0;
    }
    return at[2] == 'f' && add_fixed(text, value, digit) ? 3 : 0;
}

static bool write_format(Vm *vm, Text *text, const LuaValue *call, int count)
{
    if (count < 1 || !layout_is_string(&call[1])) {
        return false;
    }
    const char *at = call[1].string->bytes;
    const char *end = at + layout_string_length(&call[1]);
    for (int argument = 2; at < end; at++) {
        if (at[0] != '%' || at[1] == '%') {
            if (!text_add(text, at, 1)) {
                return false;
            }
            at += at[0] == '%';
            continue;
        }
        size_t length = argument <= count ? add_conversion(vm, text, at + 1, &call[argument++]) : 0;
        if (length == 0) {
            return false;
        }
        at += length;
    }
    return true;
}

static int quick_format(lua_State *lua)
{
    return write_or_call_original(lua, write_format);
}

static bool write_concat(Vm *vm, Text *text, const LuaValue *call, int count)
{
    LuaTable *table = count == 1 || count == 2 ? library_plain_table(&call[1]) : NULL;
    if (!table || (count == 2 && !layout_is_string(&call[2]))) {
        return false;
    }
    int64_t length = object_table_length(layout_thread(vm->lua), table);
    if (length > table->limit || length > TEXT_CAPACITY) {
        return false;
    }
    for (int64_t i = 0; i < length; i++) {
        if (i > 0 && count == 2 && !text_add_value(text, &call[2])) {
            return false;
        }
        if (!text_add_value(text, &table->array[i])) {
            return false;
        }
    }
    return true;
}

static int quick_concat(lua_State *lua)
{
    return write_or_call_original(lua, write_concat);
}

/* One character, as text is scanned. */
static bool direct_sub(Vm *vm, LuaValue *call, int count)
{
    if (count < 3 || !layout_is_string(&call[1]) || call[2].tag != TAG_INTEGER ||
        call[3].tag != TAG_INTEGER || call[2].bits != call[3].bits ||
        call[2].bits - 1 >= layout_string_length(&call[1])) {
        return false;
    }
    unsigned char byte = (unsigned char)call[1].string->bytes[call[2].bits - 1];
    const LuaValue *character = &vm->library.characters->array[byte];
    if (layout_is_nil(character)) {
        return false;
    }
    layout_copy(call, character);
    return true;
}

static int quick_sub(lua_State *lua)
{
    if (direct_call_try(lua, direct_sub, 1)) {
        return 1;
    }
    sandbox_call_original(lua);
    const Vm *vm = vm_of(lua);
    LuaThread *thread = layout_thread(lua);
    if (vm->knows_layout && layout_string_length(thread->top - 1) == 1) {
        object_set_item(thread, vm->library.characters,
                        (unsigned char)thread->top[-1].string->bytes[0], thread->top - 1);
    }
    return 1;
}

const DirectCall STRING_DIRECT_CALLS[] = {
    {quick_sub, direct_sub, 1, 0},
    {quick_tostring, direct_tostring, 1, 0},
    {0},
};

void library_open_strings(lua_State *lua)
{
    Library *library = &vm_of(lua)->library;
    lua_createtable(lua, UCHAR_MAX + 1, 0);
    library->characters = (LuaTable *)lua_topointer(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &CHARACTERS);
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    library->string_metatable = lua_topointer(lua, -1);
    lua_pop(lua, 2);
    sandbox_wrap(lua, "_G", "tostring", quick_tostring);
    sandbox_wrap(lua, "string", "format", quick_format);
    sandbox_wrap(lua, "string", "sub", quick_sub);
    sandbox_wrap(lua, "table", "concat", quick_concat);
}
