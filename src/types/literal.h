/* A literal is a value as a scene wrote it. Its definition owns it, and where any other value has
 * an entity it has a Link. In all else the two are alike, so value.c copies and describes both. */
#ifndef TYPES_LITERAL_H
#define TYPES_LITERAL_H

#include "types/container.h"

/* An entity named by a path, such as ship/turret#2. */
struct Link {
    const char *path;
    SourceLoc place;
};

/* Turns the links of a literal into entities. */
struct LinkResolver {
    Entity (*bind)(void *context, const Link *link);
    void *context;
};

/* Makes a value that shares no container with the literal. On failure *out is empty and safe to
 * release. With no resolver, every link gives no entity. */
bool literal_instantiate(Memory *memory, const Type *type, Value literal,
                         const LinkResolver *resolver, Value *out);

bool literal_has_links(const Type *type, Value literal);

/* A short form, for messages. */
void literal_describe(Buffer *out, const Type *type, Value literal);

#endif
