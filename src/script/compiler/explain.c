/* Tells an author how a system runs, and which lines slow it. */
#include "script/compiler/survey.h"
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

static void add_line(Buffer *out, SourceLoc place, const char *text, const char *remark)
{
    buffer_add(out, "      ");
    if (place.source) {
        buffer_format(out, "%s:%u: ", place.source->path, place.line);
    }
    buffer_format(out, "%s%s\n", text, remark);
}

static void add_notes(const Kernel *kernel, const char *remark, Buffer *out)
{
    for (uint32_t i = 0; i < kernel->notes.count; i++) {
        add_line(out, kernel->notes.items[i].place, kernel->notes.items[i].reason, remark);
    }
}

const char *script_system_runs_as(const SystemSpec *spec)
{
    if (!script_system_owns(spec)) {
        return "native";
    }
    const ScriptSystem *system = spec->context;
    return system->vm->native ? "compiled" : "Lua VM";
}

const char *script_system_why_not_compiled(const Vm *vm)
{
    return vm->why_not_native;
}

/* The kernel that it has now decides. The lines are those that any would bail at. */
static void explain_each(lua_State *lua, ScriptSystem *system, Buffer *out)
{
    const char *otherwise = script_system_runs_as(&system->spec);
    int top = lua_gettop(lua);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, system->callbacks[CALLBACK_EACH]);
    const Kernel *kernel = kernel_cache_choose(lua, &system->kernels, system->spec.aspect);
    error_check_memory(lua, kernel != NULL);
    lua_settop(lua, top + 1);
    if (kernel->is_too_large) {
        buffer_format(out, "%s; 'each' is too large to be a kernel\n", otherwise);
    } else if (!kernel_can_run(kernel)) {
        buffer_format(out, "%s\n", otherwise);
        add_notes(kernel, " (so no kernel)", out);
    } else {
        const Kernel *explored = kernel_cache_explore(lua, &system->kernels, system->spec.aspect);
        kernel = explored->is_whole && !explored->is_too_large ? explored : kernel;
        buffer_add(out, "kernel\n");
        add_notes(kernel, " (an entity bails here)", out);
    }
    lua_settop(lua, top);
}

static void add_if_slow(void *out, FindingKind kind, SourceLoc place, const char *word,
                        const char *text)
{
    (void)word;
    if (kind == FINDING_SLOW) {
        add_line(out, place, text, " (at Lua's own speed)");
    }
}

static int explain_system(lua_State *lua)
{
    const Explanation *explanation = lua_touserdata(lua, 1);
    ScriptSystem *system = explanation->system;
    const Vm *vm = system->vm;
    if (system->callbacks[CALLBACK_EACH] != LUA_REFNIL && system->spec.phase != PHASE_DRAW &&
        system->spec.order.kind == ORDER_BY_SLOT && !vm->config->no_kernels &&
        kernel_cache_is_usable(vm)) {
        explain_each(lua, system, explanation->out);
    } else {
        buffer_format(explanation->out, "%s\n", script_system_runs_as(&system->spec));
    }
    if (vm->native) {
        survey_system(lua, system, add_if_slow, explanation->out);
    }
    return 0;
}

bool script_system_explain(const SystemSpec *spec, Buffer *out)
{
    ASSERT(script_system_owns(spec));
    return systems_protect(spec->context, explain_system, &(Explanation){spec->context, out});
}
