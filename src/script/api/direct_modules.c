#include "script/api/direct_modules.h"

#include "base/bytes.h"
#include "script/api/aspects.h"
#include "script/api/direct_entities.h"
#include "script/internals/objects.h"

#include <string.h>

enum {
    MOST_OPTIONS = 16
};

/* For the one aspect and the one table of options that a call may have. */
typedef struct ArgumentRoom {
    SmallAspect small;
    bool has_options;
    Variant options[MOST_OPTIONS];
} ArgumentRoom;

/* How many types a list such as "number, Entity[]" has. */
static int count_results(const char *returns)
{
    int count = returns ? 1 : 0;
    for (; returns && *returns; returns++) {
        count += *returns == ',';
    }
    return count;
}

OfferedFunction direct_module_offer(const Module *module, const ModuleFunction *function)
{
    OfferedFunction offered = {.function = function,
                               .module = module,
                               .result_count = count_results(function->returns),
                               .is_method = strchr(function->name, ':') != NULL};
    while (function->parameters[offered.parameter_count].name) {
        offered.parameter_count++;
    }
    ASSERT(offered.parameter_count <= MAX_PARAMETERS);
    bool only_reads = function->effect == EFFECT_READS || function->effect == EFFECT_UNIFORM;
    /* A module with no name is the host's, and may do anything. */
    offered.is_direct = module->extension.name && (only_reads || offered.result_count == 0);
    return offered;
}

static VariantKind kind_of(const LuaValue *value)
{
    switch (value->tag & TAG_TYPE_MASK) {
    case LUA_TBOOLEAN:
        return VARIANT_BOOL;
    case LUA_TNUMBER:
        return value->tag == TAG_INTEGER ? VARIANT_INTEGER : VARIANT_NUMBER;
    case LUA_TSTRING:
        return VARIANT_STRING;
    default:
        return direct_entity(value) != 0 ? VARIANT_ENTITY : VARIANT_ANY;
    }
}

static bool read_text(const LuaValue *value, Variant *out)
{
    if (kind_of(value) != VARIANT_STRING) {
        return false;
    }
    size_t length = layout_string_length(value);
    if (out->kind == VARIANT_STRING) {
        out->string = value->string->bytes;
        out->count = (uint32_t)length;
        return length <= UINT32_MAX;
    }
    static const Type COLOR = {.kind = KIND_COLOR};
    Value color = {0};
    Fit fit = scalar_parse(&COLOR, value->string->bytes, length, &color);
    out->integer = color.integer;
    return fit == FIT_OK;
}

/* The value isn't nil. `small` takes the one aspect that a call may have. */
static bool read_argument(const Vm *vm, const LuaValue *value, VariantKind wanted,
                          SmallAspect *small, Variant *out)
{
    *out = (Variant){.kind = wanted == VARIANT_ANY ? kind_of(value) : wanted};
    Value number = {0};
    switch (out->kind) {
    case VARIANT_NUMBER: {
        bool is_finite = direct_number_from_lua(KIND_FLOAT, value, &number);
        out->number = number.real;
        return is_finite || wanted == VARIANT_ANY;
    }
    case VARIANT_INTEGER:
        out->integer = value->integer;
        return value->tag == TAG_INTEGER;
    case VARIANT_STRING:
    case VARIANT_COLOR:
        return read_text(value, out);
    case VARIANT_ENTITY:
        out->entity = direct_entity(value);
        return wanted == VARIANT_ANY || store_alive(vm->store, out->entity);
    case VARIANT_BOOL:
        out->boolean = value->tag == TAG_TRUE;
        return kind_of(value) == VARIANT_BOOL;
    case VARIANT_ASPECT:
        out->aspect = &small->aspect;
        return !small->aspect.steps && aspect_api_read(vm, value, small);
    default:
        return false;
    }
}

/* Its place among the options, or NOT_FOUND. */
static uint32_t find_option(const Parameter *options, const LuaNode *node)
{
    const LuaString *name = direct_node_key(node).string;
    for (uint32_t i = 0; node->key_tag == TAG_SHORT_STRING && options[i].name; i++) {
        if (bytes_spell(name->bytes, name->short_length, options[i].name)) {
            return i;
        }
    }
    return NOT_FOUND;
}

static bool read_options(const Vm *vm, const LuaValue *value, const Parameter *options,
                         ArgumentRoom *room, Variant *out)
{
    if (room->has_options || !direct_is_keyed_table(value)) {
        return false;
    }
    room->has_options = true;
    *out = (Variant){.kind = VARIANT_TABLE, .items = room->options};
    for (; options[out->count].name; out->count++) {
        if (out->count == MOST_OPTIONS || !options[out->count].optional) {
            return false;
        }
        room->options[out->count] = (Variant){0};
    }
    for (uint32_t i = 0, count = layout_node_count(value->table); i < count; i++) {
        const LuaNode *node = &value->table->nodes[i];
        if (direct_node_is_empty(node)) {
            continue;
        }
        uint32_t at = find_option(options, node);
        if (at == NOT_FOUND || !read_argument(vm, (const LuaValue *)node, options[at].kind,
                                              &room->small, &room->options[at])) {
            return false;
        }
    }
    return true;
}

static bool read_arguments(const Vm *vm, const OfferedFunction *offered, const LuaValue *given,
                           int count, ArgumentRoom *room, Variant *out)
{
    room->small.aspect.steps = NULL;
    room->has_options = false;
    for (int i = 0; i < offered->parameter_count; i++) {
        const Parameter *parameter = &offered->function->parameters[i];
        if (i >= count || layout_is_nil(&given[i])) {
            out[i] = (Variant){0};
            if (!parameter->optional && parameter->kind != VARIANT_ANY) {
                return false;
            }
        } else if (parameter->kind == VARIANT_TABLE) {
            if (!read_options(vm, &given[i], parameter->options, room, &out[i])) {
                return false;
            }
        } else if (!read_argument(vm, &given[i], parameter->kind, &room->small, &out[i])) {
            return false;
        }
    }
    return true;
}

static inline bool scalar_to_lua(const Variant *variant, LuaValue *out)
{
    switch (variant->kind) {
    case VARIANT_ENTITY:
        direct_set_entity(out, variant->entity);
        return true;
    case VARIANT_INTEGER:
    case VARIANT_NUMBER:
        direct_set(out, variant->kind == VARIANT_NUMBER ? TAG_FLOAT : TAG_INTEGER,
                   (uint64_t)variant->integer);
        return true;
    case VARIANT_BOOL:
        direct_set(out, variant->boolean ? TAG_TRUE : TAG_FALSE, 0);
        return true;
    default:
        direct_set(out, TAG_NIL, 0);
        return variant->kind == VARIANT_NIL;
    }
}

static bool result_to_lua(Vm *vm, const Variant *result, LuaValue *out)
{
    if (result->kind != VARIANT_ENTITIES && (result->kind != VARIANT_TABLE || result->keys)) {
        return scalar_to_lua(result, out);
    }
    LuaTable *list = direct_new_list(vm, result->count);
    if (!list) {
        return false;
    }
    for (uint32_t i = 0; i < result->count; i++) {
        if (result->kind == VARIANT_ENTITIES) {
            direct_set_entity(&list->array[i], result->entities[i]);
        } else if (!scalar_to_lua(&result->items[i], &list->array[i])) {
            return false;
        }
    }
    direct_set(out, TAG_TABLE, (uintptr_t)list);
    return true;
}

static bool return_results(Vm *vm, const ModuleCall *made, int declared, LuaValue *call)
{
    LuaValue results[MAX_RESULTS];
    if ((int)made->result_count != declared) {
        return false;
    }
    for (int i = 0; i < declared; i++) {
        if (!result_to_lua(vm, &made->results[i], &results[i])) {
            return false;
        }
    }
    for (int i = 0; i < declared; i++) {
        layout_copy(&call[i], &results[i]);
    }
    return true;
}

static bool may_call(Vm *vm, OfferedFunction *offered)
{
    Effect effect = offered->function->effect;
    if (!offered->is_direct || !vm->anchors.strong || !vm->instance ||
        (effect == EFFECT_WRITES && !vm_may_change_at_once(vm)) ||
        (effect == EFFECT_DRAWS && !vm->drawing)) {
        return false;
    }
    if (!offered->instance) {
        offered->instance = vm->config->instance_of(vm->config->context, offered->module);
    }
    return offered->instance != NULL;
}

static NOINLINE bool call_with_arena(const ModuleFunction *function, ModuleCall *call)
{
    jmp_buf escape;
    arena_reset(call->arena);
    call->arena->escape = &escape;
    if (setjmp(escape)) {
        return false;
    }
    return function->call(call);
}

bool direct_module_call(Vm *vm, LuaValue *call, int count)
{
    OfferedFunction *offered = (OfferedFunction *)call->c_closure->upvalues[0].userdata->bytes;
    const ModuleFunction *function = offered->function;
    if (!may_call(vm, offered) ||
        (offered->is_method && (count == 0 || !direct_is_world(vm, &call[1])))) {
        return false;
    }
    int given = count - offered->is_method;
    bool is_uniform = function->effect == EFFECT_UNIFORM;
    bool may_allocate = offered->result_count > 0 && !is_uniform;
    Variant arguments[MAX_PARAMETERS];
    ArgumentRoom room;
    if (given > offered->parameter_count ||
        (may_allocate && object_collector_is_due(layout_thread(vm->lua))) ||
        !read_arguments(vm, offered, &call[count - given + 1], given, &room, arguments)) {
        return false;
    }
    /* Member by member, since clearing the results would be most of a quick call. */
    ModuleCall made;
    made.instance = offered->instance;
    made.arguments = arguments;
    made.argument_count = (uint32_t)given;
    made.drawing = vm->drawing;
    made.result_count = 0;
    made.arena = is_uniform ? NULL : &vm->call_arena;
    made.error = &vm->message;
    made.run_action = NULL;
    made.caller = NULL;
    if (!(is_uniform ? function->call(&made) : call_with_arena(function, &made))) {
        return false;
    }
    offered->is_direct = return_results(vm, &made, offered->result_count, call);
    return offered->is_direct;
}
