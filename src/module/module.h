/* A built-in module is one constant descriptor. The core knows no module by name: the runtime lists
 * them, and everything else goes through this.
 *
 * Each version of a scene's files has its own instance of each module that it uses. Components are
 * the truth, and an instance holds only caches of them, devices, and what it declares `saved`. */
#ifndef MODULE_MODULE_H
#define MODULE_MODULE_H

#include "ecs/turn.h"
#include "module/call.h"
#include "module/saved_tables.h"
#include "scene/extension.h"
#include "types/scalar.h"

struct Module;

/* What an instance is given of its world. It lasts as long as the instance. */
typedef struct ModuleContext {
    Memory *memory;
    Diagnostics *diagnostics;
    const Definition *definition;
    World *world;
    /* The blueprint that the slot's entity came from, or NULL. RESOURCE_SLOT gives the scene's. */
    const Blueprint *(*blueprint_of)(const struct ModuleContext *context, uint32_t slot);
    void (*describe)(const struct ModuleContext *context, Entity entity, Buffer *out);
    /* Another module's instance, or NULL. `prepare` finds only those that are listed earlier. */
    void *(*instance_of)(const struct ModuleContext *context, const struct Module *module);
    const void *owner;
    const Bitset *created; /* For `prepare`: the roots of the trees that the load added. */
    bool keeps_ids; /* Likewise: an id of the previous world is that entity, if it is alive. */
} ModuleContext;

typedef struct ModuleSystem {
    const char *name; /* As "module.step". */
    Phase phase;
    int order; /* Among all modules' systems in its phase, which come before the scripts'. */
    bool while_paused;
    const char *all[4]; /* Its aspect, if it has one. */
    /* False after reporting an error. */
    bool (*run)(void *instance, Turn *turn);
} ModuleSystem;

/* Keeps another module's system away from the entities that have a component of this one. */
typedef struct Exclusion {
    const char *name; /* Of the system. */
    const char *component;
} Exclusion;

/* Each list ends with a NULL name, and may itself be NULL. */
typedef struct Module {
    Extension extension;
    const ModuleSystem *systems;
    const Exclusion *exclusions;
    const ModuleFunction *functions;
    const SavedTable *const *saved; /* This one ends with NULL. */
    /* Makes the instance for a world that is about to become the current one, or returns NULL after
     * reporting why it can't. It changes nothing. `previous` is the current world's instance, or
     * NULL. `continues` says that this is the same world with edited files, so each entity id means
     * what it did; otherwise it is a restore, a restart or a switch. Before it writes to an entity
     * that the load didn't add, it must call pool_unshare. */
    void *(*prepare)(const ModuleContext *context, const void *previous, bool continues);
    /* The new world is now the current one. This may take over what `previous` holds, which is
     * destroyed next. It can't fail, and may be NULL. */
    void (*commit)(void *instance, void *previous);
    /* Comes before every system of a tick, paused or not. It may be NULL. */
    void (*begin_tick)(void *instance);
    /* A script or the host has spawned an entity with children, and given it its first values. It
     * may be NULL. */
    void (*spawned)(void *instance, uint32_t root);
    /* Gives a clone what the module holds for its original. False when memory ran out. It may be
     * NULL. */
    bool (*cloned)(void *instance, Entity original, Entity copy);
    void (*destroy)(void *instance);
} Module;

typedef struct ModuleInstance {
    const Module *module;
    void *state;
} ModuleInstance;

/* Whoever spawns for a script or the host calls this last. */
static inline void module_finish_spawn(const ModuleInstance *modules, uint32_t count,
                                       const Store *store, uint32_t root)
{
    if (hierarchy_node(&store->hierarchy, root).first_child == 0) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (modules[i].module->spawned) {
            modules[i].module->spawned(modules[i].state, root);
        }
    }
}

/* The pool of a component or resource, and an event's type, that the module's own YAML declares.
 * field_layout.h tells how to name their fields. */
Pool *module_pool(const ModuleContext *context, const char *name);
const Schema *module_event(const ModuleContext *context, const char *name);

/* Where the entity has the field's value from. It has no source if that is a module's default. */
SourceLoc module_place_of(const ModuleContext *context, uint32_t slot, const Schema *schema,
                          uint32_t field);

/* Reports a live value that the module can't use, at the line that the entity has it from. */
void module_report(const ModuleContext *context, uint32_t slot, const Schema *schema,
                   uint32_t field, const char *format, ...) PRINTF_LIKE(5, 6);

#endif
