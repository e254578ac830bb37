/* Makes and frees a state's compiler. */
#include "script/compiler/native/native.h"

#include "script/api/direct_calls.h"
#include "script/compiler/native/profile.h"
#include "script/errors.h"

static const char *reason_against(const Vm *vm)
{
    if (vm->config->no_kernels) {
        return "compilation is off";
    }
    if (vm->is_console) {
        return "the console outlives the worlds that code would be compiled for";
    }
    return vm->knows_layout ? NULL : "this build of Lua isn't laid out as the compiler expects";
}

void native_open(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    Memory *memory = vm->config->memory;
    vm->why_not_native = reason_against(vm);
    if (vm->why_not_native) {
        return;
    }
    Native *native = mem_zeroed(memory, 1, sizeof *native);
    error_check_memory(lua, native != NULL);
    native->vm = vm;
    native->lua = lua;
    native->thread = layout_thread(lua);
    native->probe = vm->config->native_probe;
    if (vm->config->profile) {
        profile_start(native);
    }
    native->arena.memory = memory;
    native->absent.tag = TAG_EMPTY;
    vm->native = native;
    built_ins_note(lua, &native->built_ins);
    frame_push_vm_stub(lua);
    layout_copy(&native->vm_stub, native->thread->top - 1);
    luaL_ref(lua, LUA_REGISTRYINDEX);
    vm->why_not_native = backend_create(native);
    if (vm->why_not_native) {
        native_free(native);
        vm->native = NULL;
    }
}

void native_free(Native *native)
{
    if (native) {
        backend_free(native->backend);
        idmap_free(&native->function_numbers);
        arena_free(&native->arena);
        mem_free(native);
    }
}

bool native_calls_slowly(lua_State *lua)
{
    const Native *native = vm_of(lua)->native;
    if (!native) {
        return false;
    }
    const BuiltIn *built_in = built_ins_with_value(&native->built_ins, native->thread->top - 1);
    if (built_in && built_in->intrinsic != INTRINSIC_NONE) {
        return false;
    }
    const DirectCall *direct = direct_call_find(vm_of(lua), lua_tocfunction(lua, -1));
    return !direct || (direct->effects & DIRECT_MAKES_TEXT);
}
