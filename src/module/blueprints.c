/* Walks the prefabs and the scene, parents before their children. */
#include "module/blueprints.h"

typedef struct BlueprintWalk {
    const ModuleContext *module;
    BlueprintVisitor visit;
    void *context;
    IdMap seen; /* Blueprints are shared. */
} BlueprintWalk;

static void visit_tree(BlueprintWalk *walk, const Blueprint *blueprint, const char *name)
{
    if (!blueprint || idmap_get(&walk->seen, (uintptr_t)blueprint)) {
        return;
    }
    if (!idmap_put(&walk->seen, walk->module->memory, (uintptr_t)blueprint, 1)) {
        diag_out_of_memory(walk->module->diagnostics);
        return;
    }
    walk->visit(walk->context, blueprint, name);
    for (uint32_t i = 0; i < blueprint->child_count; i++) {
        visit_tree(walk, blueprint->children[i].blueprint, blueprint->children[i].name);
    }
}

void blueprints_visit(const ModuleContext *module, BlueprintVisitor visit, void *context)
{
    const Definition *definition = module->definition;
    BlueprintWalk walk = {module, visit, context, {0}};
    for (uint32_t i = 0; i < definition->prefabs.count; i++) {
        const Prefab *prefab = definition->prefabs.items[i];
        if (!prefab->abstract) {
            visit_tree(&walk, prefab->blueprint, prefab->name);
        }
    }
    visit_tree(&walk, definition->scene, "the scene");
    idmap_free(&walk.seen);
}
