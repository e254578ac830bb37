/* Test files. A file's top level only declares tests, so it is run once to list them and again for
 * each, in a console of its own. */
#include "os/path.h"
#include "script/api/names.h"
#include "script/arguments.h"
#include "script/chunks.h"
#include "script/console/console.h"
#include "script/errors.h"
#include "script/sandbox.h"
#include "script/vm.h"

#include <string.h>

typedef struct TestRun {
    const char *path;
    TestList *list; /* Filled when listing. */
    uint32_t wanted;
} TestRun;

static const char TESTS[] = "tessera.tests";
static const char SCENE[] = "tessera.scene";

static void check_top_level(lua_State *lua, const char *function)
{
    if (vm_of(lua)->instance) {
        error_raise(lua, "%s goes at the file's top level, not inside a test", function);
    }
}

static void push_path_beside_test(lua_State *lua, const char *relative)
{
    Buffer *path = &vm_of(lua)->text;
    buffer_clear(path);
    path_beside(vm_of(lua)->config->fs, path, chunk_calling_file(lua), relative);
    vm_push_text(lua, path);
}

static int declare_scene(lua_State *lua)
{
    check_top_level(lua, "scene");
    push_path_beside_test(lua, argument_check_string(lua, 1, "scene", "a scene's path"));
    const char *path = lua_tostring(lua, -1);
    if (!fs_is_file(vm_of(lua)->config->fs, path) && !fs_is_folder(vm_of(lua)->config->fs, path)) {
        buffer_format(error_message(vm_of(lua)), "there is no scene '%s'", path);
        path_suggest(vm_of(lua)->config->fs, &vm_of(lua)->message, path);
        error_raise_message(lua);
    }
    lua_setfield(lua, LUA_REGISTRYINDEX, SCENE);
    return 0;
}

/* Each is kept as a list of its name, its function and its scene. */
static int declare_test(lua_State *lua)
{
    check_top_level(lua, "test");
    argument_check_string(lua, 1, "test", "a name and then a function");
    if (!lua_isfunction(lua, 2)) {
        argument_error(lua, 2, "test", "a function after the name");
    }
    lua_settop(lua, 2);
    if (lua_getfield(lua, LUA_REGISTRYINDEX, SCENE) == LUA_TNIL) {
        lua_pop(lua, 1);
        push_path_beside_test(lua, "scene.yaml");
    }
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, TESTS);
    lua_createtable(lua, 3, 0);
    for (int i = 1; i <= 3; i++) {
        lua_pushvalue(lua, i);
        lua_rawseti(lua, -2, i);
    }
    lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
    return 0;
}

static int edit_file(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    vm_world(lua);
    const char *old = argument_check_string(
        lua, 2, "edit", "a path, some of the file's text, and what to put in its place");
    const char *replacement = argument_check_string(lua, 3, "edit", "the new text after the old");
    push_path_beside_test(lua, argument_check_string(lua, 1, "edit", "a file's path"));
    if (!test_edits_replace(&vm->config->test_edits, lua_tostring(lua, -1), old, replacement,
                            error_message(vm))) {
        error_raise_message(lua);
    }
    return 0;
}

void console_open_tests(lua_State *lua)
{
    static const luaL_Reg functions[] = {
        {"test", declare_test}, {"scene", declare_scene}, {"edit", edit_file}};
    static const char *const assertions[] = {"expect_equal", "expect_near", "expect_error"};
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        lua_pushcfunction(lua, functions[i].func);
        sandbox_set_global(lua, functions[i].name);
    }
    for (size_t i = 0; i < COUNT_OF(assertions); i++) {
        console_push_function(lua, assertions[i]);
        sandbox_set_global(lua, assertions[i]);
    }
}

/* Leaves the list of tests on the stack. */
static lua_Integer run_top_level(lua_State *lua, const char *path)
{
    Vm *vm = vm_of(lua);
    const SceneFile *file =
        files_read(&vm->own_files, path, (SourceLoc){0}, vm->config->diagnostics);
    if (!file) {
        vm->error_reported = true;
        error_raise(lua, "can't read the test file");
    }
    api_names_bind(lua);
    chunk_load(lua, &file->source);
    lua_call(lua, 0, 0);
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, TESTS);
    if (lua_rawlen(lua, -1) == 0) {
        diag_error(vm->config->diagnostics, (SourceLoc){&file->source, 0, 0},
                   "the file has no tests; declare one with test(\"name\", function() ... end)");
    }
    return (lua_Integer)lua_rawlen(lua, -1);
}

static int list_tests(lua_State *lua)
{
    const TestRun *run = lua_touserdata(lua, 1);
    lua_Integer count = run_top_level(lua, run->path);
    for (lua_Integer i = 1; i <= count; i++, lua_pop(lua, 3)) {
        lua_rawgeti(lua, -1, i);
        lua_rawgeti(lua, -1, 1);
        lua_rawgeti(lua, -2, 3);
        error_check_memory(lua,
                           ARRAY_PUSH(vm_of(lua)->config->memory, *run->list,
                                      (TestCase){lua_tostring(lua, -2), lua_tostring(lua, -1)}));
    }
    return 0;
}

bool vm_list_tests(Vm *vm, const char *path, TestList *list)
{
    ASSERT(vm->for_tests);
    if (!vm_protect(vm, list_tests, &(TestRun){path, list, 0})) {
        return false;
    }
    return list->count > 0;
}

static int run_test(lua_State *lua)
{
    const TestRun *run = lua_touserdata(lua, 1);
    if (run_top_level(lua, run->path) <= run->wanted) {
        error_raise(lua, "the file declared other tests when it was run again");
    }
    lua_rawgeti(lua, -1, run->wanted + 1);
    lua_rawgeti(lua, -1, 2);
    vm_attach(vm_of(lua), vm_of(lua)->next_instance);
    lua_call(lua, 0, 0);
    return 0;
}

bool vm_run_test(Vm *vm, const char *path, uint32_t index)
{
    ASSERT(vm->for_tests);
    return vm_protect(vm, run_test, &(TestRun){path, NULL, index});
}
