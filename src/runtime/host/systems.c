/* Takes in the host's description of a system. What needs a scene is checked in
 * system_binding.c. */
#include "runtime/host/systems.h"

#include "runtime/host/arguments.h"
#include "runtime/host/guards.h"
#include "runtime/transition.h"

#include <string.h>

static bool columns_are_declared(const char *const *columns)
{
    for (; columns && *columns; columns++) {
        size_t length;
        if (!arguments_split_declaration(*columns, &length) || !memchr(*columns, '.', length)) {
            return false;
        }
    }
    return true;
}

static bool name_is_taken(const HostApi *host_api, const char *name)
{
    for (uint32_t i = 0; i < host_api->systems.count; i++) {
        if (strcmp(host_api->systems.items[i]->given.name, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool has_long_list(const tess_system *system)
{
    const char *const *const lists[] = {system->writes, system->reads, system->all,
                                        system->none,   system->any,   system->before,
                                        system->after,  system->on,    system->changed};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (arguments_list_length(lists[i]) > LONGEST_LIST) {
            return true;
        }
    }
    return false;
}

bool host_systems_has_aspect(const tess_system *system)
{
    const char *const *const lists[] = {system->writes, system->reads, system->all, system->none,
                                        system->any};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (arguments_list_length(lists[i]) > 0) {
            return true;
        }
    }
    return false;
}

static const char *validate_callbacks(const tess_system *system)
{
    bool tracks = system->added || system->removed;
    if (!system->update && !system->each && !tracks && !system->event) {
        return "it needs 'update' or 'each', or else 'added', 'removed' or 'event'";
    }
    if (system->each && !host_systems_has_aspect(system)) {
        return "'each' needs a column or an aspect";
    }
    if (tracks && !host_systems_has_aspect(system)) {
        return "'added' and 'removed' need a column or an aspect";
    }
    if ((system->event != NULL) != (arguments_list_length(system->on) > 0)) {
        return "'event' and 'on', which names its events, need each other";
    }
    if (!system->each && (system->order_by || arguments_list_length(system->changed) > 0)) {
        return "'changed' and 'order_by' apply to 'each', and it has none";
    }
    return NULL;
}

static const char *validate_draw_system(const tess_system *system)
{
    if (arguments_list_length(system->writes) > 0 || system->every > 0) {
        return "a draw system can't have 'writes' or 'every'";
    }
    if (system->added || system->removed || system->event ||
        arguments_list_length(system->changed) > 0) {
        return "a draw system can't have 'added', 'removed', 'event' or 'changed'";
    }
    if (system->order_by && strcmp(system->order_by, "random") == 0) {
        return "a draw system can't have a random order, which would use the world's generator";
    }
    return NULL;
}

static const char *validate(const HostApi *host_api, const tess_system *system)
{
    if (name_is_taken(host_api, system->name)) {
        return "there is already one of that name";
    }
    if ((unsigned)system->phase > TESS_PHASE_DRAW) {
        return "its phase is no tess_phase";
    }
    if (!isfinite(system->every) || system->every < 0) {
        return "'every' is zero or more seconds";
    }
    if (has_long_list(system)) {
        return "one of its lists is too long, or lacks the NULL at its end";
    }
    if (!columns_are_declared(system->writes) || !columns_are_declared(system->reads)) {
        return "write each column as in \"Position.x: f32\"";
    }
    const char *problem = validate_callbacks(system);
    if (!problem && system->phase == TESS_PHASE_DRAW) {
        return validate_draw_system(system);
    }
    return problem;
}

static bool copy_description(HostSystem *system)
{
    tess_system *given = &system->given;
    const char *const **const lists[] = {&given->writes, &given->reads, &given->all,
                                         &given->none,   &given->any,   &given->before,
                                         &given->after,  &given->on,    &given->changed};
    jmp_buf escape;
    system->arena.escape = &escape;
    if (setjmp(escape)) {
        return false;
    }
    given->name = arena_string(&system->arena, given->name, strlen(given->name));
    if (given->order_by) {
        given->order_by = arena_string(&system->arena, given->order_by, strlen(given->order_by));
    }
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        uint32_t length = arguments_list_length(*lists[i]);
        const char **copies = ARENA_NEW(&system->arena, const char *, length + 1);
        for (uint32_t j = 0; j < length; j++) {
            copies[j] = arena_string(&system->arena, (*lists[i])[j], strlen((*lists[i])[j]));
        }
        *lists[i] = copies;
    }
    return true;
}

static void free_system(HostSystem *system)
{
    arena_free(&system->arena);
    mem_free(system);
}

static void add_system(tess_world *world, const tess_system *given)
{
    HostSystem *system = mem_alloc(&world->memory, sizeof *system);
    if (!system) {
        diag_out_of_memory(&world->diagnostics);
        return;
    }
    *system = (HostSystem){.arena = {.memory = &world->memory}, .given = *given};
    bool copied = copy_description(system);
    system->arena.escape = NULL;
    if (!copied || !ARRAY_PUSH(&world->memory, world->host_api.systems, system)) {
        diag_out_of_memory(&world->diagnostics);
        free_system(system);
    } else if (world->current.instance && !transition_reload(world)) {
        world->host_api.systems.count--;
        free_system(system);
    }
}

tess_status tess_add_system(tess_world *world, const tess_system *system)
{
    tess_system given;
    if (!world || !system) {
        return guard_fail_access(world, false);
    }
    if (!arguments_read_sized(system, &given, sizeof given) || !given.name || !*given.name) {
        return runtime_fail(world, TESS_INVALID_ARGUMENT,
                            "a tess_system needs its 'size' and a 'name'");
    }
    const char *problem = validate(&world->host_api, &given);
    if (problem) {
        return runtime_fail(world, TESS_INVALID_ARGUMENT, "C system '%s': %s", given.name, problem);
    }
    tess_status status = runtime_enter(world, true, false);
    if (status != TESS_OK) {
        return status;
    }
    add_system(world, &given);
    return runtime_leave(world);
}

void host_systems_free(HostApi *host_api)
{
    for (uint32_t i = 0; i < host_api->systems.count; i++) {
        free_system(host_api->systems.items[i]);
    }
    mem_free(host_api->systems.items);
}
