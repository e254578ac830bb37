/* What an entity is called. */
#ifndef ECS_IDENTITY_H
#define ECS_IDENTITY_H

#include "types/value.h"

/* Either may be NULL. */
typedef struct Identity {
    String *name;
    String *prefab;
} Identity;

static inline Identity identity_retain(Identity identity)
{
    return (Identity){string_retain(identity.name), string_retain(identity.prefab)};
}

static inline void identity_release(Identity identity)
{
    string_release(identity.name);
    string_release(identity.prefab);
}

#endif
