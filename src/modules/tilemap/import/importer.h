/* What the readers of each editor's files share. Both XML and JSON reach them as nodes. A mistake
 * is reported at its place, and reading goes on with something harmless. */
#ifndef MODULES_TILEMAP_IMPORT_IMPORTER_H
#define MODULES_TILEMAP_IMPORT_IMPORTER_H

#include "modules/tilemap/map.h"

/* No number of pixels in a map may be larger. */
#define IMPORT_LARGEST 1e9

enum {
    MAX_IMAGE_SIDE = 65535,
    MAX_TILE_IDS = 1 << 20, /* For the tiles that a tileset describes one by one. */
};

/* A parsed file. It is kept from one load to the next while its bytes stay the same. */
typedef struct MapFile {
    Source source;
    Node root;
    NameTable grids; /* For a Tiled map, the CellGrid of each tile layer, by its node's address. */
} MapFile;

typedef struct Importer {
    Reader *reader;
    Arena *arena; /* The definition's. */
    Arena scratch;
    jmp_buf escape; /* For both. */
    Buffer bytes;   /* Scratch too. */
    Buffer unpacked;
    Map *map;
    Point origin;
    NameTable images; /* By name. */
} Importer;

/* Reads the map that `file` names, with the editor's origin at `origin`. `level` may be NULL. After
 * a mistake it returns NULL. */
Map *importer_read_map(Reader *reader, const Node *file, const Node *level, Point origin);

/* NULL after a mistake. */
const MapFile *importer_open(Importer *importer, const char *path, SourceLoc named_at);

/* The path that a node of a map's file names. */
const char *importer_path(Importer *importer, const Node *name);

/* The value of a property that names the file. */
Datum importer_file_property(Importer *importer, const char *path);

/* NULL after a mistake. A PNG's own size wins over the one given, which may be zeros. */
const MapImage *importer_image(Importer *importer, const char *path, MapImage stated);

/* These read `key` of a node that may be NULL, or anything but a map. One that is absent or null
 * gives `fallback`, "" or nothing. A null number gets a warning too. */
const Node *importer_get(const Node *node, const char *key);
const Node *importer_word(Importer *importer, const Node *node, const char *key);
const char *importer_text(Importer *importer, const Node *node, const char *key);
double importer_number(Importer *importer, const Node *node, const char *key, double fallback);
int64_t importer_integer(Importer *importer, const Node *node, const char *key, int64_t least,
                         int64_t most, int64_t fallback);
bool importer_flag(Importer *importer, const Node *node, const char *key, bool fallback);
NodeSpan importer_list(Importer *importer, const Node *node, const char *key);

/* Its position among `words`, which end with NULL. The first is the default. */
uint32_t importer_choice(Importer *importer, const Node *node, const char *key,
                         const char *const *words);

/* Reports a key that is absent. */
bool importer_require(Importer *importer, const Node *node, const char *key, const char *what);

/* The same for a value that is at hand. `what` is its name. */
double importer_to_number(Importer *importer, const Node *value, const char *what, double fallback);
int64_t importer_to_integer(Importer *importer, const Node *value, const char *what, int64_t least,
                            int64_t most, int64_t fallback);

/* A JSON value of no declared type. */
Datum importer_to_datum(Importer *importer, const Node *value);

/* Adds a layer to the map, in front of the others. */
MapLayer *importer_add_layer(Importer *importer, MapLayer layer);

/* The details of a tile, made if need be. `id` is below MAX_TILE_IDS. */
Tile *importer_describe_tile(Importer *importer, Tileset *tileset, uint32_t id);

/* Gives the object the outline of a box of its size. */
void importer_outline_box(Importer *importer, MapObject *object);

/* Cuts its outline into polygons, or reports that it has too many corners. */
void importer_cut_outline(Reader *reader, const MapObject *object, PolygonList *out);

#endif
