/* Quick ways to the commonest results of the functions that make strings, for the VM too. Each
 * tries its own, and leaves all else, with every error, to Lua's function. */
#include "script/compiler/native/native.h"
#include "script/internals/objects.h"
#include "script/library/library.h"
#include "script/library/text.h"
#include "script/sandbox.h"
#include "script/vm.h"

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

static ALWAYS_INLINE bool write_in_place(Vm *vm, LuaValue *call, int count, Writer *write)
{
    Text text;
    text.length = 0;
    return write(vm, &text, call, count) &&
           object_make_string(layout_thread(vm->lua), text.bytes, text.length, call);
}

/* A script can give strings a __tostring, though not numbers. */
static bool strings_are_their_own_text(const Vm *vm)
{
    return !layout_field(vm->library.string_metatable, vm->library.tostring_key);
}

static bool write_tostring(Vm *vm, Text *text, const LuaValue *call, int count)
{
    (void)vm;
    return count > 0 && !layout_is_string(&call[1]) && text_add_value(text, &call[1]);
}

static bool direct_tostring(Vm *vm, LuaValue *call, int count)
{
    if (count > 0 && layout_is_string(&call[1]) && strings_are_their_own_text(vm)) {
        layout_copy(call, &call[1]);
        return true;
    }
    return write_in_place(vm, call, count, write_tostring);
}

static int quick_tostring(lua_State *lua)
{
    return write_or_call_original(lua, write_tostring);
}

static bool write_format(Vm *vm, Text *text, const LuaValue *call, int count)
{
    return text_add_formatted(text, call, count, strings_are_their_own_text(vm));
}

static bool direct_format(Vm *vm, LuaValue *call, int count)
{
    return write_in_place(vm, call, count, write_format);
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

static bool direct_concat(Vm *vm, LuaValue *call, int count)
{
    return write_in_place(vm, call, count, write_concat);
}

static int gsub_with_compiled_function(lua_State *lua)
{
    native_prepare_callback(lua, 3);
    return sandbox_call_original(lua);
}

const DirectCall STRING_DIRECT_CALLS[] = {
    {quick_concat, direct_concat, 1, DIRECT_MAKES_TEXT},
    {quick_format, direct_format, 1, DIRECT_MAKES_TEXT},
    {quick_tostring, direct_tostring, 1, DIRECT_MAKES_TEXT},
    {0},
};

void library_open_strings(lua_State *lua)
{
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    vm_of(lua)->library.string_metatable = lua_topointer(lua, -1);
    lua_pop(lua, 2);
    sandbox_wrap(lua, "_G", "tostring", quick_tostring);
    sandbox_wrap(lua, "string", "format", quick_format);
    sandbox_wrap(lua, "string", "gsub", gsub_with_compiled_function);
    sandbox_wrap(lua, "table", "concat", quick_concat);
}
