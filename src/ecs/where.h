/* Finds entities by the value of a field. */
#ifndef ECS_WHERE_H
#define ECS_WHERE_H

#include "ecs/aspect.h"
#include "ecs/field_ref.h"
#include "ecs/store.h"

/* The type of the values that a field of this type can be searched for, or NULL. */
const Type *where_sought_type(const Type *type);

/* Refills `out`, in slot order, with the entities whose field is the value, or is a list that holds
 * it. With no aspect, that is all of them that aren't hidden. False when memory ran out. */
bool where_find(Store *store, FieldRef ref, Value value, const Aspect *aspect, EntityList *out);

#endif
