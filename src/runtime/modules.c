/* Gives one version of a scene its modules' systems and states, and takes those through a swap. */
#include "runtime/modules.h"

#include "instance/entity_paths.h"

#include <string.h>

typedef struct NativeSystem {
    SystemSpec spec;
    const ModuleSystem *declared;
    const ModuleInstance *instance;
} NativeSystem;

struct ModuleSet {
    Arena arena;
    ModuleContext context;
    ARRAY(ModuleInstance) instances;
    SpecList specs;
};

static bool run_native(void *context, Turn *turn)
{
    const NativeSystem *system = context;
    return system->declared->run(system->instance->state, turn);
}

static uint32_t component_named(const ModuleSet *set, const char *name)
{
    return catalog_find(&set->context.definition->catalog, SCHEMA_COMPONENT, name, strlen(name))
        ->index;
}

static Aspect aspect_of(ModuleSet *set, const ModuleSystem *declared)
{
    ARRAY(uint32_t) all = {0};
    ARRAY(uint32_t) none = {0};
    for (size_t i = 0; i < COUNT_OF(declared->all) && declared->all[i]; i++) {
        ARENA_PUSH(&set->arena, all, component_named(set, declared->all[i]));
    }
    for (uint32_t i = 0; i < set->instances.count; i++) {
        for (const Exclusion *exclusion = set->instances.items[i].module->exclusions;
             exclusion && exclusion->name; exclusion++) {
            if (strcmp(exclusion->name, declared->name) == 0) {
                ARENA_PUSH(&set->arena, none, component_named(set, exclusion->component));
            }
        }
    }
    AspectStep *steps = ARENA_NEW(&set->arena, AspectStep, all.count + none.count + 1);
    if (all.count == 0) {
        return (Aspect){0};
    }
    return aspect_of_lists(steps, (ComponentList){all.items, all.count},
                           (ComponentList){none.items, none.count}, (ComponentList){0});
}

static void add_system(ModuleSet *set, const ModuleInstance *instance, const ModuleSystem *declared)
{
    NativeSystem *system = ARENA_NEW(&set->arena, NativeSystem, 1);
    *system = (NativeSystem){
        .spec = {.name = declared->name,
                 .phase = declared->phase,
                 .aspect = aspect_of(set, declared),
                 .while_paused = declared->while_paused,
                 .enabled = true,
                 .run = run_native,
                 .context = system},
        .declared = declared,
        .instance = instance,
    };
    ARENA_PUSH(&set->arena, set->specs, &system->spec);
    uint32_t at = set->specs.count - 1;
    for (; at > 0 && ((const NativeSystem *)set->specs.items[at - 1]->context)->declared->order >
                         declared->order;
         at--) {
        set->specs.items[at] = set->specs.items[at - 1];
    }
    set->specs.items[at] = &system->spec;
}

static bool gather(ModuleSet *set, const SpecList *scripts)
{
    jmp_buf escape;
    set->arena.escape = &escape;
    if (setjmp(escape)) {
        return false;
    }
    for (const Module *const *module = MODULES; *module; module++) {
        if (definition_uses(set->context.definition, &(*module)->extension)) {
            ARENA_PUSH(&set->arena, set->instances, (ModuleInstance){*module, NULL});
        }
    }
    for (uint32_t i = 0; i < set->instances.count; i++) {
        const ModuleInstance *instance = &set->instances.items[i];
        for (const ModuleSystem *declared = instance->module->systems; declared && declared->name;
             declared++) {
            add_system(set, instance, declared);
        }
    }
    for (uint32_t i = 0; i < scripts->count; i++) {
        ARENA_PUSH(&set->arena, set->specs, scripts->items[i]);
    }
    return true;
}

static const Blueprint *blueprint_of(const ModuleContext *context, uint32_t slot)
{
    return instance_origin(context->owner, slot)->blueprint;
}

static void describe(const ModuleContext *context, Entity entity, Buffer *out)
{
    entity_path_describe(context->owner, entity, out);
}

static void *instance_of(const ModuleContext *context, const Module *module)
{
    const char *set = (const char *)context - offsetof(ModuleSet, context);
    return modules_instance((const ModuleSet *)(const void *)set, module);
}

ModuleSet *modules_create(const Definition *definition, Diagnostics *diagnostics,
                          const SpecList *scripts, const SpecList **specs)
{
    Memory *memory = diagnostics->memory;
    ModuleSet *set = mem_alloc(memory, sizeof *set);
    if (!set) {
        return NULL;
    }
    *set = (ModuleSet){.arena = {.memory = memory},
                       .context = {.memory = memory,
                                   .diagnostics = diagnostics,
                                   .definition = definition,
                                   .world = NULL,
                                   .blueprint_of = blueprint_of,
                                   .describe = describe,
                                   .instance_of = instance_of}};
    bool gathered = gather(set, scripts);
    set->arena.escape = NULL;
    if (!gathered) {
        modules_free(set);
        return NULL;
    }
    *specs = &set->specs;
    return set;
}

void *modules_instance(const ModuleSet *set, const Module *module)
{
    for (uint32_t i = 0; set && i < set->instances.count; i++) {
        if (set->instances.items[i].module == module) {
            return set->instances.items[i].state;
        }
    }
    return NULL;
}

bool modules_prepare(ModuleSet *set, Instance *instance, const ModuleSet *previous, bool continues,
                     bool keeps_ids)
{
    Diagnostics *diagnostics = set->context.diagnostics;
    uint32_t errors_before = diagnostics->error_count;
    bool prepared = true;
    set->context.world = &instance->ecs;
    set->context.owner = instance;
    set->context.created = &instance->created;
    set->context.keeps_ids = keeps_ids;
    instance->modules = set->instances.items;
    instance->module_count = set->instances.count;
    for (uint32_t i = 0; i < set->instances.count; i++) {
        ModuleInstance *used = &set->instances.items[i];
        used->state = used->module->prepare(&set->context, modules_instance(previous, used->module),
                                            continues);
        prepared &= used->state != NULL;
    }
    /* A module that had nothing to report ran out of memory. */
    if (!prepared && diagnostics->error_count == errors_before) {
        diag_out_of_memory(diagnostics);
    }
    return prepared;
}

bool modules_restore(const ModuleSet *set, const SavedWorld *saved)
{
    for (uint32_t i = 0; i < saved->tables.count; i++) {
        const SavedRows *rows = &saved->tables.items[i];
        void *instance = modules_instance(set, rows->module);
        for (uint32_t j = 0; instance && j < rows->count; j++) {
            if (!rows->table->restore_row(instance, rows->cells + (size_t)j * rows->width)) {
                return diag_out_of_memory(set->context.diagnostics);
            }
        }
    }
    return true;
}

void modules_commit(ModuleSet *set, ModuleSet *previous)
{
    for (uint32_t i = 0; i < set->instances.count; i++) {
        const ModuleInstance *instance = &set->instances.items[i];
        if (instance->module->commit) {
            instance->module->commit(instance->state, modules_instance(previous, instance->module));
        }
    }
}

void modules_begin_tick(const ModuleSet *set)
{
    for (uint32_t i = 0; i < set->instances.count; i++) {
        const ModuleInstance *instance = &set->instances.items[i];
        if (instance->module->begin_tick) {
            instance->module->begin_tick(instance->state);
        }
    }
}

void modules_end_instances(ModuleSet *set)
{
    while (set && set->instances.count > 0) {
        const ModuleInstance *instance = &set->instances.items[--set->instances.count];
        if (instance->state) {
            instance->module->destroy(instance->state);
        }
    }
}

void modules_free(ModuleSet *set)
{
    if (set) {
        modules_end_instances(set);
        arena_free(&set->arena);
        mem_free(set);
    }
}
