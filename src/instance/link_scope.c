#include "instance/link_scope.h"

#include "instance/entity_paths.h"

#include <stdlib.h>

Entity link_scope_follow(const Instance *instance, uint32_t slot, const char *path)
{
    const Store *store = &instance->ecs.store;
    if (!link_path_is_id(path)) {
        return store_entity(store, entity_path_resolve(instance, slot, path));
    }
    Entity entity = strtoull(path + 1, NULL, 10);
    return store_alive(store, entity) ? entity : 0;
}

static Entity bind_link(void *context, const Link *link)
{
    const LinkScope *scope = context;
    return link_scope_follow(scope->instance, scope->slot, link->path);
}

const LinkResolver *link_scope_init(LinkScope *scope, const Instance *instance, uint32_t slot)
{
    *scope = (LinkScope){{bind_link, scope}, instance, slot};
    return &scope->resolver;
}
