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

/* No name starts with #, so a path such as #17 can stand for the entity with that id. A script's
 * entity goes through formulas in that form. */
static inline bool link_path_is_id(const char *path)
{
    return path[0] == '#';
}

/* Turns the links of a literal into entities. */
struct LinkResolver {
    Entity (*bind)(void *context, const Link *link);
    void *context;
};

/* Makes a value that shares no container with the literal. On failure *out is empty and safe to
 * release. With no resolver, every link gives no entity. */
bool literal_instantiate(Memory *memory, const Type *type, Value literal,
                         const LinkResolver *resolver, Value *out);

/* As value_equal, with links compared by their paths. */
bool literal_equal(const Type *type, Value a, Value b);

bool literal_has_links(const Type *type, Value literal);

/* A short form, for messages. */
void literal_describe(Buffer *out, const Type *type, Value literal);

#endif
