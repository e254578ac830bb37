/* Tells an author whether a system is a kernel, and which lines stand in the way. */
#include "script/compiler/vector/kernel_cache.h"
#include "script/error_reports.h"
#include "script/errors.h"
#include "script/script_system.h"
#include "script/systems.h"

typedef struct Explanation {
    ScriptSystem *system;
    Buffer *out;
} Explanation;

bool script_system_owns(const SystemSpec *spec)
{
    return spec->run == systems_run_turn;
}

SourceLoc script_system_place_of(const SystemSpec *spec, const char *key)
{
    if (!spec->place.source) {
        return spec->place;
    }
    SourceLoc place = error_report_find_word(spec->place.source, spec->place.line, key);
    return place.column > 0 ? place : spec->place;
}

static void add_note(const BailNote *note, Buffer *out)
{
    buffer_add(out, "      ");
    if (note->place.source) {
        buffer_format(out, "%s:%u: ", note->place.source->path, note->place.line);
    }
    buffer_format(out, "%s\n", note->reason);
}

static int explain_each(lua_State *lua)
{
    const Explanation *explanation = lua_touserdata(lua, 1);
    ScriptSystem *system = explanation->system;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, system->callbacks[CALLBACK_EACH]);
    const Kernel *kernel = kernel_cache_choose(lua, &system->kernels, system->spec.aspect);
    error_check_memory(lua, kernel != NULL);
    if (kernel->is_too_large) {
        buffer_add(explanation->out, "Lua VM, because 'each' is too large to translate\n");
        return 0;
    }
    if (!kernel_can_run(kernel)) {
        buffer_add(explanation->out, "Lua VM, because every entity reaches one of:\n");
    } else if (kernel->notes.count > 0) {
        buffer_add(explanation->out, "kernel; an entity bails to the Lua VM if it reaches:\n");
    } else {
        buffer_add(explanation->out, "kernel\n");
    }
    for (uint32_t i = 0; i < kernel->notes.count; i++) {
        add_note(&kernel->notes.items[i], explanation->out);
    }
    return 0;
}

bool script_system_explain(const SystemSpec *spec, Buffer *out)
{
    ASSERT(script_system_owns(spec));
    ScriptSystem *system = spec->context;
    if (system->callbacks[CALLBACK_EACH] == LUA_REFNIL) {
        buffer_add(out, "Lua VM, with no 'each'\n");
    } else if (spec->phase == PHASE_DRAW) {
        buffer_add(out, "Lua VM, as every draw system is\n");
    } else if (system->vm->config->no_kernels) {
        buffer_add(out, "Lua VM, since kernels are off\n");
    } else if (!kernel_cache_is_usable(system->vm)) {
        buffer_add(out, "no kernel, since this processor lacks AVX2\n");
    } else {
        return systems_protect(system, explain_each, &(Explanation){system, out});
    }
    return true;
}
