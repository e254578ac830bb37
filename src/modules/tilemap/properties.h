/* The values that an editor lets its user attach to a map, a tile or an object. */
#ifndef MODULES_TILEMAP_PROPERTIES_H
#define MODULES_TILEMAP_PROPERTIES_H

#include "base/source.h"
#include "scene/formulas/datum.h"

/* A reference to an object is a DATUM_LINK with its id, a color is text as a scene writes it, and a
 * file is its path from the scene's folder. */
typedef struct Property {
    const char *name;
    Datum value;
    SourceLoc place;
} Property;

typedef ARRAY(Property) Properties;

/* It replaces its namesake, but for the members of a class that it leaves out. */
void properties_set(Properties *properties, Arena *arena, Property property);
void properties_set_all(Properties *properties, Arena *arena, const Properties *more);

/* A map, without those that are null. */
Datum properties_to_datum(const Properties *properties, Arena *arena);

/* A list or a class is written as JSON, and null as nothing. */
void properties_write_text(Datum value, Buffer *out);

#endif
