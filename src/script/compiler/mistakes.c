/* Reports the mistakes that a survey finds in systems' code, before anything reaches them. */
#include "script/chunks.h"
#include "script/compiler/survey.h"
#include "script/error_reports.h"
#include "script/script_system.h"

#include <string.h>

static SourceLoc place_of_word(SourceLoc line, const char *word)
{
    SourceLoc found = error_report_find_word(line.source, line.line, word);
    return found.line == line.line ? found : line;
}

static void warn_if_mistake(void *diagnostics, FindingKind kind, SourceLoc place, const char *word,
                            const char *text)
{
    if (kind != FINDING_SLOW) {
        diag_warning(diagnostics, place_of_word(place, word), "%s", text);
    }
}

static int check_system(lua_State *lua)
{
    survey_system(lua, lua_touserdata(lua, 1), warn_if_mistake, vm_of(lua)->config->diagnostics);
    return 0;
}

bool script_system_check(const SystemSpec *spec)
{
    ASSERT(script_system_owns(spec));
    return systems_protect(spec->context, check_system, spec->context);
}

static void refuse_if_bad_field(void *diagnostics, FindingKind kind, SourceLoc place,
                                const char *word, const char *text)
{
    if (kind == FINDING_BAD_FIELD) {
        diag_error(diagnostics, place_of_word(place, word), "%s", text);
    }
}

static int check_fields(lua_State *lua)
{
    survey_system(lua, lua_touserdata(lua, 1), refuse_if_bad_field,
                  vm_of(lua)->config->diagnostics);
    return 0;
}

/* This spares most loads the survey. */
static bool may_name_fields(const Vm *vm)
{
    for (uint32_t i = 0; i < vm->chunks.count; i++) {
        const char *text = vm->chunks.items[i].source->text;
        if (strstr(text, ":where") || strstr(text, ":tween") || strstr(text, "order_by")) {
            return true;
        }
    }
    return false;
}

void systems_check_fields(Vm *vm)
{
    if (vm->definition->incomplete || !may_name_fields(vm)) {
        return;
    }
    for (uint32_t i = 0; i < vm->specs.count; i++) {
        vm_protect(vm, check_fields, vm->specs.items[i]->context);
    }
}
