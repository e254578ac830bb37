/* Reads Tiled's maps, with their tilesets, their templates and their project's classes. */
#ifndef MODULES_TILEMAP_IMPORT_TILED_H
#define MODULES_TILEMAP_IMPORT_TILED_H

#include "modules/tilemap/import/importer.h"

typedef struct Tiled {
    Importer *importer;
    const MapFile *file;
    TilesetList *tilesets;
    NameTable tileset_files; /* By path, as are the templates. */
    NameTable templates;
    bool has_sought_project;
    NameTable classes;
    bool lacks_tileset; /* A mistake hid one, so an unknown tile is no further mistake. */
} Tiled;

void tiled_read_map(Importer *importer, const MapFile *file);

/* Adds the tileset that a map's or a template's entry names or holds. */
void tiled_read_tileset(Tiled *tiled, const Node *entry, TilesetList *list);

/* Says that none of the tilesets has the tile, and which ids they do have. */
void tiled_report_unknown_tile(Tiled *tiled, const TilesetList *tilesets, uint32_t cell,
                               const char *subject, SourceLoc place);

/* The lattice places it. Its `id` is left to the caller. */
MapObject tiled_read_object(Tiled *tiled, const Node *node, const Lattice *lattice);

/* Each version of Tiled has had its own key for this. */
const char *tiled_read_class(Tiled *tiled, const Node *node);

/* Adds the defaults of a class, and a node's own properties. */
void tiled_add_defaults(Tiled *tiled, const char *class, Properties *properties);
void tiled_add_properties(Tiled *tiled, const Node *node, Properties *properties);

/* From #aarrggbb or #rrggbb to 0xrrggbbaa. */
uint32_t tiled_read_color(Tiled *tiled, const Node *node, const char *key, uint32_t fallback);

/* The node's "image", or NULL if it has none, or after a mistake. */
const MapImage *tiled_read_image(Tiled *tiled, const Node *node);

#endif
