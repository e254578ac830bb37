/* What tess_get and tess_set share with the calls that go inside a field. */
#ifndef RUNTIME_HOST_FIELDS_H
#define RUNTIME_HOST_FIELDS_H

#include "runtime/runtime.h"

/* Checks that the entity, or for a resource the world, has the id's schema, and that the pool holds
 * what a C system has just written to it. */
tess_status fields_reach(tess_world *world, tess_entity entity, const ResolvedId *id);

/* For a slot that has been reached. */
tess_status fields_assign(tess_world *world, FieldRef field, uint32_t slot, tess_value value);

#endif
