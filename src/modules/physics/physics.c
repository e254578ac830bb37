/* The module's descriptor, and an instance's life. */
#include "modules/physics/physics.h"

#include "modules/physics/check_scene.h"
#include "modules/physics/contacts.h"
#include "modules/physics/forces.h"
#include "modules/physics/lua_api.h"
#include "modules/tilemap/tilemap.h"

extern const char PHYSICS_YAML[];

static const char *const BRINGS_IN[] = {"transform", NULL};

#ifdef HAVE_BOX2D

static void destroy(void *instance)
{
    Physics *physics = instance;
    simulation_destroy(physics->simulation);
    stale_free(&physics->stale);
    mem_free(physics->found.items);
    mem_free(physics);
}

static void *prepare(const ModuleContext *context, const void *previous, bool continues)
{
    Physics *physics = mem_alloc(context->memory, sizeof *physics);
    if (!physics) {
        return NULL;
    }
    *physics = (Physics){.context = context,
                         .pools = mount_pools(context),
                         .began = module_event(context, "ContactBegan"),
                         .ended = module_event(context, "ContactEnded")};
    stale_init(&physics->stale, &physics->pools);
    layer_names_gather(&physics->layer_names, context->definition);
    if (continues && previous) {
        return physics;
    }
    physics->simulation = simulation_create(context->memory);
    if (!physics->simulation) {
        destroy(physics);
        return NULL;
    }
    return physics;
}

/* Whatever this has no memory for, the next sync tries again. */
static void commit(void *instance, void *previous)
{
    Physics *physics = instance;
    if (!physics->simulation) {
        Physics *old = previous;
        physics->simulation = old->simulation;
        old->simulation = NULL;
    }
    physics->solids = tilemap_solids(physics->context);
    simulation_sync(physics);
}

static const ModuleSystem SYSTEMS[] = {
    {.name = "physics.step",
     .phase = PHASE_BUILT_IN,
     .order = (ORDER_MOVE + ORDER_FOLLOW) / 2,
     .run = simulation_step},
    {0},
};

static const SavedTable *const SAVED[] = {&CONTACTS_TABLE, &FORCES_TABLE, NULL};

static const Exclusion EXCLUSIONS[] = {{"transform.move", "Body"}, {0}};

const Module PHYSICS_MODULE = {
    .extension = {.name = "physics",
                  .yaml = PHYSICS_YAML,
                  .brings_in = BRINGS_IN,
                  .check = check_scene_blueprint},
    .systems = SYSTEMS,
    .exclusions = EXCLUSIONS,
    .functions = PHYSICS_FUNCTIONS,
    .saved = SAVED,
    .prepare = prepare,
    .commit = commit,
    .destroy = destroy,
};

#else

const Module PHYSICS_MODULE = {
    .extension = {.name = "physics",
                  .yaml = PHYSICS_YAML,
                  .brings_in = BRINGS_IN,
                  .unavailable = "this build of Tessera has no physics; install Box2D 2.4 "
                                 "(libbox2d-dev) and build again with -Dbox2d=enabled"},
};

#endif
