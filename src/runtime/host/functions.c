/* The host's functions for Lua. Each is a module with no name, which every scene uses, and is its
 * own instance. They are all in one table, so no later version's global can clash with one. */
#include "runtime/host/functions.h"

#include "base/bytes.h"
#include "base/lua_text.h"
#include "runtime/host/arguments.h"
#include "runtime/host/callback.h"
#include "runtime/host/guards.h"
#include "runtime/transition.h"

#include <string.h>

_Static_assert((int)TESS_MAX_PARAMETERS == (int)MAX_PARAMETERS &&
                   (int)TESS_MAX_RESULTS == (int)MAX_RESULTS,
               "a host function is a module's function");

#define TABLE "host."
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

typedef struct HostFunction {
    Module module;
    ModuleFunction functions[2]; /* The second ends the list. */
    tess_world *world;
    void *user;
    const char *(*call)(tess_world *world, tess_call *call);
    Buffer names; /* Its own and then its parameters', each with a NUL. */
} HostFunction;

static bool return_value(ModuleCall *call, const HostFunction *function, tess_value value)
{
    if ((unsigned)value.type > TESS_ENTITY) {
        bool is_container = value.type == TESS_LIST || value.type == TESS_MAP;
        return call_fail(call, "%s returned %s", function->functions->name,
                         is_container ? "a list or a map, which a host function can't"
                                      : "a value of no known type");
    }
    if ((value.type == TESS_STRING && !value.string) ||
        (value.type == TESS_ENTITY && !tess_entity_alive(function->world, value.entity))) {
        value.type = TESS_NIL;
    }
    if (value.type == TESS_STRING) {
        if (value.length == 0) {
            value.length = (uint32_t)strlen(value.string);
        }
        value.string = arena_string(call->arena, value.string, value.length);
    }
    return call_return(call, (Variant){.host = value});
}

static bool call_host(ModuleCall *call)
{
    const HostFunction *function = call->instance;
    const ModuleFunction *declared = function->functions;
    tess_value arguments[MAX_PARAMETERS] = {0};
    tess_value results[MAX_RESULTS] = {0};
    for (size_t i = 0; declared->parameters[i].name; i++) {
        arguments[i] = call->arguments[i].host;
    }
    tess_call shown = {.user = function->user, .arguments = arguments, .results = results};
    callback_begin(function->world, call->drawing);
    const char *failure = function->call(function->world, &shown);
    callback_end(function->world);
    if (failure) {
        buffer_format(call->error, "%s: ", declared->name);
        callback_explain(failure, call->error);
        return false;
    }
    if (shown.result_count > MAX_RESULTS) {
        return call_fail(call, "%s returned more than %d results", declared->name, MAX_RESULTS);
    }
    for (size_t i = 0; i < shown.result_count; i++) {
        if (!return_value(call, function, results[i])) {
            return false;
        }
    }
    return true;
}

bool host_functions_owns(const Module *module)
{
    return module->functions && module->functions->call == call_host;
}

/* Fills in all but the name. False if the declaration is none. */
static bool read_parameter(const char *declaration, Parameter *out)
{
    static const Parameter types[] = {
        {.name = "bool", .kind = VARIANT_BOOL},     {.name = "int", .kind = VARIANT_INTEGER},
        {.name = "float", .kind = VARIANT_NUMBER},  {.name = "string", .kind = VARIANT_STRING},
        {.name = "entity", .kind = VARIANT_ENTITY}, {.name = "any", .kind = VARIANT_ANY}};
    size_t length;
    const char *type = arguments_split_declaration(declaration, &length);
    for (size_t i = 0; type && i < COUNT_OF(types); i++) {
        bool optional = type[strlen(type) - 1] == '?';
        if (bytes_spell(type, strlen(type) - optional, types[i].name)) {
            *out = (Parameter){.kind = types[i].kind, .optional = optional};
            return true;
        }
    }
    return false;
}

static const char *validate_parameters(const char *const *parameters)
{
    uint32_t count = arguments_list_length(parameters);
    if (count > MAX_PARAMETERS) {
        return "it has more than TESS_MAX_PARAMETERS";
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!read_parameter(parameters[i], &(Parameter){0})) {
            return "write each parameter as in \"volume: float\"; the types are bool, int, float, "
                   "string, entity and any";
        }
        for (uint32_t j = 0; j < i; j++) {
            if (strncmp(parameters[i], parameters[j], strcspn(parameters[i], ":") + 1) == 0) {
                return "two of its parameters have the same name";
            }
        }
    }
    return NULL;
}

static const char *validate(const tess_world *world, const tess_function *given)
{
    const char *name = given->name;
    if (strspn(name, LETTERS) == 0 || name[strspn(name, LETTERS "0123456789")] != '\0') {
        return "a name has letters, digits and _, and doesn't start with a digit";
    }
    if (lua_text_is_keyword(name, strlen(name))) {
        return "that is a keyword of Lua, so no script could call it";
    }
    for (const Module *const *module = world->vm_config.modules; *module; module++) {
        if (host_functions_owns(*module) &&
            strcmp((*module)->functions->name + strlen(TABLE), name) == 0) {
            return "there is already one of that name";
        }
    }
    return validate_parameters(given->parameters);
}

static bool declare(HostFunction *function, const tess_function *given)
{
    uint32_t count = arguments_list_length(given->parameters);
    Buffer *names = &function->names;
    buffer_format(names, TABLE "%s", given->name);
    for (uint32_t i = 0; i < count; i++) {
        buffer_append(names, "", 1);
        buffer_append(names, given->parameters[i], strcspn(given->parameters[i], ":"));
    }
    if (names->failed) {
        return false;
    }
    const char *name = names->bytes;
    ModuleFunction *declared = function->functions;
    /* Whether it changes the world is known only when it does, so the entity calls check that. */
    *declared = (ModuleFunction){.name = name,
                                 .effect = EFFECT_READS,

                                 .doc = "One of the host's functions.",
                                 .call = call_host};
    for (uint32_t i = 0; i < count; i++) {
        name += strlen(name) + 1;
        read_parameter(given->parameters[i], &declared->parameters[i]);
        declared->parameters[i].name = name;
    }
    function->module.functions = declared;
    return true;
}

static void free_function(HostFunction *function)
{
    buffer_free(&function->names);
    mem_free(function);
}

/* Makes the list that scripts see the world's own, with room for one more. */
static bool make_room(tess_world *world)
{
    HostApi *host_api = &world->host_api;
    uint32_t count = 0;
    while (world->vm_config.modules[count]) {
        count++;
    }
    if (!ARRAY_RESERVE(&world->memory, host_api->modules, (size_t)count + 2)) {
        return false;
    }
    for (uint32_t i = host_api->modules.count; i < count; i++) {
        host_api->modules.items[i] = world->vm_config.modules[i];
    }
    host_api->modules.count = count;
    world->vm_config.modules = host_api->modules.items;
    return true;
}

static void add_function(tess_world *world, const tess_function *given)
{
    HostApi *host_api = &world->host_api;
    HostFunction *function = mem_alloc(&world->memory, sizeof *function);
    if (!function) {
        diag_out_of_memory(&world->diagnostics);
        return;
    }
    *function = (HostFunction){.world = world,
                               .user = given->user,
                               .call = given->call,
                               .names = {.memory = &world->memory}};
    if (!declare(function, given) || !make_room(world)) {
        diag_out_of_memory(&world->diagnostics);
        free_function(function);
        return;
    }
    host_api->modules.items[host_api->modules.count++] = &function->module;
    if (world->current.instance && !transition_reload(world)) {
        host_api->modules.items[--host_api->modules.count] = NULL;
        free_function(function);
    }
}

tess_status tess_add_function(tess_world *world, const tess_function *function)
{
    tess_function given;
    if (!world || !function) {
        return guard_fail_access(world, false);
    }
    if (!arguments_read_sized(function, &given, sizeof given) || !given.name || !given.call) {
        return runtime_fail(world, TESS_INVALID_ARGUMENT,
                            "a tess_function needs its 'size', a 'name' and a 'call'");
    }
    const char *problem = validate(world, &given);
    if (problem) {
        return runtime_fail(world, TESS_INVALID_ARGUMENT, "host function '%s': %s", given.name,
                            problem);
    }
    tess_status status = runtime_enter(world, true, false);
    if (status != TESS_OK) {
        return status;
    }
    add_function(world, &given);
    return runtime_leave(world);
}

void host_functions_free(HostApi *host_api)
{
    for (uint32_t i = 0; i < host_api->modules.count; i++) {
        if (host_functions_owns(host_api->modules.items[i])) {
            free_function((HostFunction *)host_api->modules.items[i]);
        }
    }
    mem_free(host_api->modules.items);
}
