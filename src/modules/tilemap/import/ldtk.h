/* Reads one level of an LDtk project. */
#ifndef MODULES_TILEMAP_IMPORT_LDTK_H
#define MODULES_TILEMAP_IMPORT_LDTK_H

#include "modules/tilemap/import/importer.h"

typedef struct Ldtk {
    Importer *importer;
    const Node *project;
    const Node *defs;
    NameTable tilesets; /* By the text of their uid. */
    uint64_t cell_count;
    bool lacks_image; /* A mistake that has been reported hid one. */
} Ldtk;

/* `name` is a level's identifier or iid, or NULL for the first. */
void ldtk_read_level(Importer *importer, const Node *project, const Node *name);

/* The definition, in one of the lists of "defs", whose uid is `key` of the node. Or NULL. */
const Node *ldtk_find_definition(Ldtk *ldtk, const char *list, const Node *node, const char *key);

/* Likewise, read. One that is built into the editor has no sheet. */
const Tileset *ldtk_find_tileset(Ldtk *ldtk, const Node *node, const char *key);

/* The path that a node names. It starts from the project's file, even in a level's own. */
const char *ldtk_path(Ldtk *ldtk, const Node *name);

/* An item of a list such as "px": [16, 32]. */
double ldtk_read_item(Ldtk *ldtk, const Node *node, const char *key, uint32_t index);

/* The lattice is for the fields that are points. */
Properties ldtk_read_fields(Ldtk *ldtk, const Node *node, const Lattice *lattice);
void ldtk_read_entities(Ldtk *ldtk, const Node *node, const MapLayer *layer);

#endif
