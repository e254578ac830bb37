/* The console: a Lua state of its own, so that its globals outlive reloads, with the commands that
 * move the world. */
#include "script/console/console.h"
#include "script/compiler/rewrite.h"

#include "save/save.h"
#include "script/api/names.h"
#include "script/api/proxies.h"
#include "script/arguments.h"
#include "script/chunks.h"
#include "script/console/stops.h"
#include "script/errors.h"
#include "script/require.h"
#include "script/sandbox.h"
#include "script/vm.h"

#include <inttypes.h>
#include <string.h>

typedef struct Statement {
    const char *text;
    size_t length;
    bool incomplete;
} Statement;

void vm_move_console(Vm *vm, Definition *definition, Instance *instance)
{
    ASSERT(vm->is_console);
    holds_release_all(vm);
    api_names_unbind(vm);
    vm->epoch++;
    if (!vm->for_tests) {
        /* What the console requires is read again, since it may have been edited too. */
        vm->chunks.count = 0;
        files_free(&vm->own_files);
    }
    vm->definition = definition;
    vm->next_instance = instance;
}

/* Binding needs memory, so it waits until here, where running out can be an error. */
static void catch_up(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    if (vm->is_console && !vm->bound) {
        if (!vm->for_tests) {
            require_forget_modules(lua);
        }
        api_names_bind(lua);
        vm_attach(vm, vm->next_instance);
    }
}

static void raise_unless(lua_State *lua, bool succeeded)
{
    Vm *vm = vm_of(lua);
    catch_up(lua);
    if (!succeeded) {
        error_check_memory(lua, !vm->text.failed);
        error_raise_rendered(lua, buffer_string(&vm->text));
    }
}

/* For a command, which needs a world. */
static Buffer *error_text(lua_State *lua)
{
    vm_world(lua);
    buffer_clear(&vm_of(lua)->text);
    return &vm_of(lua)->text;
}

static lua_Integer check_count(lua_State *lua, const char *command, const char *expected)
{
    int whole = false;
    lua_Integer count = lua_type(lua, 1) == LUA_TNUMBER ? lua_tointegerx(lua, 1, &whole) : 0;
    if (!whole || count < 0) {
        argument_error(lua, 1, command, expected);
    }
    return count;
}

static int console_rewind(lua_State *lua)
{
    const VmConfig *config = vm_of(lua)->config;
    argument_check_no_surplus(lua, 1, "rewind(steps)");
    bool to_edit = lua_type(lua, 1) == LUA_TSTRING && lua_rawlen(lua, 1) == strlen("edit") &&
                   strcmp(lua_tostring(lua, 1), "edit") == 0;
    lua_Integer count = to_edit ? -1 : check_count(lua, "rewind", "a number of steps, or \"edit\"");
    raise_unless(lua, config->console.rewind(config->context, count, error_text(lua)));
    return 0;
}

static int console_redo(lua_State *lua)
{
    const VmConfig *config = vm_of(lua)->config;
    argument_check_no_surplus(lua, 1, "redo(steps)");
    lua_Integer count =
        lua_isnoneornil(lua, 1) ? -1 : check_count(lua, "redo", "a number of steps");
    raise_unless(lua, config->console.redo(config->context, count, error_text(lua)));
    return 0;
}

static int console_step(lua_State *lua)
{
    const VmConfig *config = vm_of(lua)->config;
    argument_check_no_surplus(lua, 1, "step(ticks)");
    lua_Integer count = lua_isnoneornil(lua, 1) ? 1 : check_count(lua, "step", "a number of ticks");
    for (; count > 0 && !config->requests.quit; count--) {
        vm_check_interrupt(lua);
        raise_unless(lua, config->console.step(config->context, error_text(lua)));
    }
    return 0;
}

static int console_reload(lua_State *lua)
{
    const Vm *vm = vm_of(lua);
    argument_check_no_surplus(lua, 0, "reload()");
    bool reloaded = vm->config->console.reload(vm->config->context, error_text(lua));
    catch_up(lua);
    lua_pushboolean(lua, reloaded);
    if (reloaded) {
        return 1;
    }
    lua_pushlstring(lua, buffer_string(&vm->text), vm->text.length - (vm->text.length > 0));
    return 2;
}

static const char *check_path(lua_State *lua, const char *command, const char *usage)
{
    argument_check_no_surplus(lua, 1, usage);
    if (lua_rawlen(lua, 1) == 0) {
        argument_error(lua, 1, command, "a file's path");
    }
    return argument_check_string(lua, 1, command, "a file's path");
}

static int console_save(lua_State *lua)
{
    const VmConfig *config = vm_of(lua)->config;
    raise_unless(lua, config->console.save(config->context, check_path(lua, "save", "save(path)"),
                                           error_text(lua)));
    return 0;
}

static int console_restore(lua_State *lua)
{
    const VmConfig *config = vm_of(lua)->config;
    vm_world_to_change(lua);
    raise_unless(lua, config->console.restore(config->context,
                                              check_path(lua, "restore", "restore(path)"),
                                              error_text(lua)));
    return 0;
}

static int console_hash(lua_State *lua)
{
    uint64_t hash;
    char text[17];
    argument_check_no_surplus(lua, 0, "hash()");
    error_check_memory(lua, save_hash(vm_world(lua), &hash));
    snprintf(text, sizeof text, "%016" PRIx64, hash);
    lua_pushstring(lua, text);
    return 1;
}

void console_open(lua_State *lua)
{
    static const luaL_Reg commands[] = {{"step", console_step},     {"reload", console_reload},
                                        {"save", console_save},     {"restore", console_restore},
                                        {"rewind", console_rewind}, {"redo", console_redo},
                                        {"hash", console_hash},     {NULL, NULL}};
    for (const luaL_Reg *command = commands; command->name; command++) {
        lua_pushcfunction(lua, command->func);
        sandbox_set_global(lua, command->name);
    }
    lua_pushcfunction(lua, console_log_changes);
    sandbox_set_global(lua, "log_changes");
    console_open_library(lua);
    if (vm_of(lua)->for_tests) {
        console_open_tests(lua);
    }
}

static bool ran_out_of_text(lua_State *lua, int status)
{
    static const char ending[] = "<eof>";
    size_t length;
    const char *message = lua_tolstring(lua, -1, &length);
    return status == LUA_ERRSYNTAX && length >= strlen(ending) &&
           strcmp(message + length - strlen(ending), ending) == 0;
}

static int evaluate(lua_State *lua)
{
    Statement *statement = lua_touserdata(lua, 1);
    catch_up(lua);
    vm_world(lua)->ecs.turn_number++;
    lua_pushliteral(lua, "return ");
    lua_pushlstring(lua, statement->text, statement->length);
    lua_concat(lua, 2);
    int status =
        luaL_loadbufferx(lua, lua_tostring(lua, -1), lua_rawlen(lua, -1), "=" CONSOLE_CHUNK, "t");
    if (status != LUA_OK) {
        bool expression_goes_on = ran_out_of_text(lua, status);
        status = luaL_loadbufferx(lua, statement->text, statement->length, "=" CONSOLE_CHUNK, "t");
        statement->incomplete =
            status != LUA_OK && (expression_goes_on || ran_out_of_text(lua, status));
    }
    if (statement->incomplete) {
        return 0;
    }
    if (status != LUA_OK) {
        return lua_error(lua);
    }
    rewrite_chunk(lua);
    if (vm_of(lua)->stop) {
        stops_push_scope(lua);
        lua_setupvalue(lua, -2, 1);
    }
    console_push_function(lua, "print");
    lua_insert(lua, -2);
    int printer = lua_gettop(lua) - 1;
    lua_call(lua, 0, LUA_MULTRET);
    if (lua_gettop(lua) > printer) {
        lua_call(lua, lua_gettop(lua) - printer, 0);
    }
    return 0;
}

EvalResult vm_eval(Vm *vm, const char *text, size_t length)
{
    ASSERT(vm->is_console || vm->stop);
    Statement statement = {text, length, false};
    /* A draw system is held to just what a recording needs: no writes, and dice of its own. */
    bool was_drawing = vm->drawing;
    vm->drawing |= vm->config->is_recording;
    bool succeeded = vm_protect(vm, evaluate, &statement);
    vm->drawing = was_drawing;
    if (!succeeded) {
        return EVAL_FAILED;
    }
    return statement.incomplete ? EVAL_INCOMPLETE : EVAL_OK;
}

typedef struct Completion {
    const char *text;
    Buffer *names;
} Completion;

static int complete(lua_State *lua)
{
    const Completion *completion = lua_touserdata(lua, 1);
    catch_up(lua);
    console_push_function(lua, "complete");
    lua_pushstring(lua, completion->text);
    lua_call(lua, 1, 1);
    buffer_add(completion->names, lua_tostring(lua, -1));
    return 0;
}

bool vm_complete(Vm *vm, const char *text, Buffer *names)
{
    return vm_protect(vm, complete, &(Completion){text, names});
}
