/* Turns the links of a literal into the entities that they name. */
#ifndef INSTANCE_LINK_SCOPE_H
#define INSTANCE_LINK_SCOPE_H

#include "instance/instance.h"

/* Binds links as the entity in `slot` sees them. RESOURCE_SLOT sees only the scene. */
typedef struct LinkScope {
    LinkResolver resolver;
    const Instance *instance;
    uint32_t slot;
    IdMap *index;
} LinkScope;

const LinkResolver *link_scope_init(LinkScope *scope, const Instance *instance, uint32_t slot);

/* As link_scope_init, for binding many links in a row. End the run with link_scope_end_run. */
const LinkResolver *link_scope_init_indexed(LinkScope *scope, Instance *instance, uint32_t slot);
void link_scope_end_run(Instance *instance);

#endif
