/* Turns the links of a literal into the entities that they name. */
#ifndef INSTANCE_LINK_SCOPE_H
#define INSTANCE_LINK_SCOPE_H

#include "instance/instance.h"

/* Binds links as the entity in `slot` sees them. RESOURCE_SLOT sees only the scene. */
typedef struct LinkScope {
    LinkResolver resolver;
    const Instance *instance;
    uint32_t slot;
} LinkScope;

/* Zero if it leads nowhere. */
Entity link_scope_follow(const Instance *instance, uint32_t slot, const char *path);

const LinkResolver *link_scope_init(LinkScope *scope, const Instance *instance, uint32_t slot);

#endif
