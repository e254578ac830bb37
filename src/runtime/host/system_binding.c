/* Checks the host's systems against a definition, and makes their specs for its version. */
#include "ecs/field_names.h"
#include "runtime/host/arguments.h"
#include "runtime/host/ids.h"
#include "runtime/host/systems.h"

#include <string.h>

struct BoundSystems {
    Arena arena;
    ARRAY(BoundSystem *) systems;
    SpecList specs;
    const Definition *definition;
    Buffer why_not;
};

static const Phase PHASES[] = {[TESS_PHASE_UPDATE] = PHASE_UPDATE,
                               [TESS_PHASE_INPUT] = PHASE_INPUT,
                               [TESS_PHASE_LATE] = PHASE_LATE,
                               [TESS_PHASE_DRAW] = PHASE_DRAW};

/* An enum's cells are positions, so its values and their order are part of its type. */
static const char *spell_type(Arena *arena, const Type *type)
{
    if (type->kind != KIND_ENUM) {
        return KIND_NAMES[type->kind];
    }
    const char *text = "[";
    for (uint32_t i = 0; i < type->count; i++) {
        text =
            arena_format(arena, "%s%s%s", text, type->values[i], i + 1 < type->count ? ", " : "]");
    }
    return text;
}

static bool same_but_for_spaces(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, " ");
        b += strspn(b, " ");
        if (*a != *b || !*a) {
            return *a == *b;
        }
    }
}

static bool has_column(const HostBlock *block, const ResolvedId *field)
{
    for (uint32_t i = 0; i < block->column_count; i++) {
        if (block->columns[i].component == field->schema->index &&
            block->columns[i].field == field->field) {
            return true;
        }
    }
    return false;
}

static bool bind_column(BoundSystems *bound, BoundSystem *system, const char *declaration)
{
    size_t length;
    const char *wanted = arguments_split_declaration(declaration, &length);
    ResolvedId field = {.kind = TESS_COMPONENT,
                        .name = arena_string(&bound->arena, declaration, length)};
    if (!ids_find(&field, bound->definition, &bound->why_not)) {
        return false;
    }
    const Field *declared = &field.schema->record.fields[field.field];
    const char *actual = spell_type(&bound->arena, declared->type);
    HostBlock *block = &system->block;
    if (!same_but_for_spaces(wanted, actual)) {
        buffer_format(&bound->why_not, "it needs %s to be %s, not %s", field.name, wanted, actual);
    } else if (kind_owns_memory(declared->type->kind)) {
        buffer_format(&bound->why_not, "%s can't be a column, since its type is %s", field.name,
                      actual);
    } else if (has_column(block, &field)) {
        buffer_format(&bound->why_not, "it lists %s twice; what it writes it may read too",
                      field.name);
    } else {
        block->columns[block->column_count++] =
            (HostColumn){.component = field.schema->index,
                         .field = field.field,
                         .room = ARENA_NEW(&bound->arena, Value, HOST_LANES),
                         .rows = {.listed = ARENA_NEW(&bound->arena, uint32_t, HOST_LANES)}};
        return true;
    }
    system->spec.place = declared->place;
    return false;
}

static bool bind_columns(BoundSystems *bound, BoundSystem *system)
{
    const tess_system *given = system->given;
    HostBlock *block = &system->block;
    block->write_count = arguments_list_length(given->writes);
    uint32_t count = block->write_count + arguments_list_length(given->reads);
    block->columns = ARENA_NEW(&bound->arena, HostColumn, count);
    block->cells = ARENA_NEW(&bound->arena, void *, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!bind_column(bound, system,
                         i < block->write_count ? given->writes[i]
                                                : given->reads[i - block->write_count])) {
            return false;
        }
    }
    return true;
}

static bool bind_aspect(BoundSystems *bound, BoundSystem *system)
{
    const tess_system *given = system->given;
    const HostBlock *block = &system->block;
    const char *const *const lists[] = {given->all, given->none, given->any};
    AspectStep *steps =
        ARENA_NEW(&bound->arena, AspectStep, NAMED_ASPECT_STEPS + block->column_count);
    Aspect aspect;
    if (!arguments_aspect(&bound->definition->catalog, lists, steps, &aspect, &bound->why_not)) {
        return false;
    }
    for (uint32_t i = 0; i < block->column_count; i++) {
        if (!aspect_requires(aspect, block->columns[i].component)) {
            steps[aspect.count++] = (AspectStep){ASPECT_WITH, block->columns[i].component};
        }
    }
    bool is_about_entities = given->each || given->added || given->removed || given->event;
    if (is_about_entities && host_systems_has_aspect(given)) {
        system->spec.aspect = aspect;
    }
    return true;
}

static bool bind_events(BoundSystems *bound, BoundSystem *system)
{
    const Catalog *catalog = &bound->definition->catalog;
    for (const char *const *name = system->given->on; *name; name++) {
        const Schema *event = catalog_find(catalog, SCHEMA_EVENT, *name, strlen(*name));
        if (!event) {
            explain_unknown_schema(catalog, SCHEMA_EVENT, *name, &bound->why_not);
            return false;
        }
        if (!system_spec_handles(&system->spec, event)) {
            ARENA_PUSH(&bound->arena, system->spec.handled, event);
        }
    }
    return true;
}

static bool bind_loop(BoundSystems *bound, BoundSystem *system)
{
    const Catalog *catalog = &bound->definition->catalog;
    const tess_system *given = system->given;
    for (const char *const *name = given->changed; *name; name++) {
        FieldRef watched;
        if (!field_names_find(catalog, &FIELD_FOR_CHANGED, *name, &watched)) {
            field_names_explain(catalog, &FIELD_FOR_CHANGED, *name, &bound->why_not);
            return false;
        }
        ARENA_PUSH(&bound->arena, system->spec.changed, watched);
    }
    return !given->order_by ||
           field_names_find_order(catalog, given->order_by, &system->spec.order, &bound->why_not);
}

static NameList name_list(const char *const *names)
{
    return (NameList){.items = (const char **)names, .count = arguments_list_length(names)};
}

static void bind_system(BoundSystems *bound, tess_world *world, const tess_system *given)
{
    BoundSystem *system = ARENA_NEW(&bound->arena, BoundSystem, 1);
    system->world = world;
    system->given = given;
    system->notice_values.memory = &world->memory;
    if (given->with_entities) {
        system->entities = ARENA_NEW(&bound->arena, tess_entity, HOST_LANES);
    }
    system->spec = (SystemSpec){.name = given->name,
                                .phase = PHASES[given->phase],
                                .before = name_list(given->before),
                                .after = name_list(given->after),
                                .every = given->every,
                                .while_paused = given->while_paused,
                                .enabled = true,
                                .has_added = given->added != NULL,
                                .has_removed = given->removed != NULL,
                                .run = host_systems_run,
                                .context = system};
    ARENA_PUSH(&bound->arena, bound->systems, system);
    ARENA_PUSH(&bound->arena, bound->specs, &system->spec);
    buffer_clear(&bound->why_not);
    if (!bind_columns(bound, system) || !bind_aspect(bound, system) ||
        !bind_events(bound, system) || !bind_loop(bound, system)) {
        diag_error(&world->diagnostics, system->spec.place, "C system '%s': %s", given->name,
                   buffer_string(&bound->why_not));
    }
}

static bool bind_all(BoundSystems *bound, tess_world *world, const SpecList *scripts)
{
    jmp_buf escape;
    bound->arena.escape = &escape;
    if (setjmp(escape)) {
        return diag_out_of_memory(&world->diagnostics);
    }
    uint32_t errors_before = world->diagnostics.error_count;
    for (uint32_t i = 0; i < world->host_api.systems.count; i++) {
        bind_system(bound, world, &world->host_api.systems.items[i]->given);
    }
    for (uint32_t i = 0; i < scripts->count; i++) {
        ARENA_PUSH(&bound->arena, bound->specs, scripts->items[i]);
    }
    return world->diagnostics.error_count == errors_before;
}

BoundSystems *host_systems_bind(tess_world *world, const Definition *definition,
                                const SpecList *scripts, const SpecList **specs)
{
    Memory *memory = &world->memory;
    BoundSystems *bound = mem_alloc(memory, sizeof *bound);
    if (!bound) {
        diag_out_of_memory(&world->diagnostics);
        return NULL;
    }
    *bound = (BoundSystems){
        .arena = {.memory = memory}, .definition = definition, .why_not = {.memory = memory}};
    bool succeeded = bind_all(bound, world, scripts);
    bound->arena.escape = NULL;
    if (!succeeded) {
        host_systems_unbind(bound);
        return NULL;
    }
    *specs = &bound->specs;
    return bound;
}

void host_systems_unbind(BoundSystems *bound)
{
    if (bound) {
        for (uint32_t i = 0; i < bound->systems.count; i++) {
            BoundSystem *system = bound->systems.items[i];
            mem_free(system->matches.items);
            mem_free(system->block.lanes.items);
            arena_free(&system->notice_values);
        }
        arena_free(&bound->arena);
        buffer_free(&bound->why_not);
        mem_free(bound);
    }
}
