#include "instance/link_scope.h"

#include "instance/entity_paths.h"

static Entity bind_link(void *context, const Link *link)
{
    const LinkScope *scope = context;
    uint32_t slot = entity_path_resolve(scope->instance, scope->slot, link->path);
    return store_entity(&scope->instance->ecs.store, slot);
}

const LinkResolver *link_scope_init(LinkScope *scope, const Instance *instance, uint32_t slot)
{
    *scope = (LinkScope){{bind_link, scope}, instance, slot};
    return &scope->resolver;
}
