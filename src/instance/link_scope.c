#include "instance/link_scope.h"

#include "instance/entity_paths.h"

static Entity bind_link(void *context, const Link *link)
{
    const LinkScope *scope = context;
    uint32_t slot = entity_path_resolve(scope->instance, scope->index, scope->slot, link->path);
    return store_entity(&scope->instance->ecs.store, slot);
}

const LinkResolver *link_scope_init(LinkScope *scope, const Instance *instance, uint32_t slot)
{
    *scope = (LinkScope){{bind_link, scope}, instance, slot, NULL};
    return &scope->resolver;
}

const LinkResolver *link_scope_init_indexed(LinkScope *scope, Instance *instance, uint32_t slot)
{
    *scope = (LinkScope){{bind_link, scope}, instance, slot, &instance->child_index};
    return &scope->resolver;
}

void link_scope_end_run(Instance *instance)
{
    idmap_free(&instance->child_index);
}
