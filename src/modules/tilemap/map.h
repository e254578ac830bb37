/* A map, whichever editor made it. It belongs to a definition, and like that it never changes. Its
 * places are in the world, in pixels. */
#ifndef MODULES_TILEMAP_MAP_H
#define MODULES_TILEMAP_MAP_H

#include "modules/tilemap/lattice.h"
#include "modules/tilemap/properties.h"
#include "modules/view/assets.h"

enum {
    STAMPS_A_RUN = 64
};

typedef struct MapImage {
    const char *name; /* Relative to the scene's folder. */
    SourceLoc place;
    uint32_t color_key; /* As an Asset's. */
    int width;          /* Zero if only decoding it would tell. */
    int height;
} MapImage;

typedef struct Picture {
    const MapImage *image; /* Or NULL. */
    SourceRect source_rect;
} Picture;

typedef struct TileFrame {
    uint32_t id;
    int64_t end; /* Milliseconds into the animation. */
} TileFrame;

/* What a tileset says of one of its tiles. Of most it says nothing. */
typedef struct Tile {
    const char *class; /* Never NULL. */
    Properties properties;
    Picture picture; /* In a collection of images. */
    uint32_t color;  /* Or for a value of an IntGrid, this. */
    ARRAY(TileFrame) frames;
    PolygonList shapes; /* From the centre of its picture. */
} Tile;

typedef struct Tileset {
    const char *name;
    const MapImage *sheet; /* Or NULL. */
    uint32_t sheet_count;  /* The tiles that it holds. */
    uint32_t columns;
    int tile_width, tile_height, margin, spacing;
    Point offset;
    Point anchor; /* Of its tile objects, as shares of their size. */
    bool fills_cell;
    bool keeps_aspect;
    bool has_shapes;
    ARRAY(const Tile *) tiles; /* By id. Any may be NULL. */
} Tileset;

typedef struct TilesetUse {
    const Tileset *tileset;
    uint32_t first_gid;
    const char *key; /* What saves call it: its name, made unique. */
} TilesetUse;

/* In rising order of `first_gid`. */
typedef ARRAY(TilesetUse) TilesetList;

typedef struct TileRef {
    const Tileset *tileset; /* NULL for no tile. */
    uint32_t id;
} TileRef;

/* One of LDtk's tiles, which may be stacked and off the grid. */
typedef struct Stamp {
    float x, y; /* Its top left, from the lattice's origin. */
    float alpha;
    uint16_t source_x, source_y;
    bool flip_x, flip_y;
} Stamp;

typedef struct Stamps {
    const Tileset *tileset;
    ARRAY(Stamp) all;
    ARRAY(Bounds) runs; /* Around each STAMPS_A_RUN of them, in the world. */
} Stamps;

/* A class, or a tile's number, that `solid` names. */
typedef struct SolidKind {
    const char *class;
    uint32_t tile; /* Or zero. */
} SolidKind;

typedef enum LayerKind {
    LAYER_OF_TILES,
    LAYER_OF_IMAGE,
    LAYER_OF_OBJECTS,
} LayerKind;

/* It has taken in the offset, tint, opacity, parallax and visibility of its groups. */
typedef struct MapLayer {
    LayerKind kind;
    const char *id;
    const char *name;
    const char *class;
    SourceLoc place;
    const struct MapLayer *group; /* Or NULL. */
    Lattice lattice;
    bool visible;
    double alpha;
    uint32_t color;
    Point parallax;
    int64_t depth;  /* Its `layer` for drawing. */
    uint32_t order; /* Among the map's, from the back. */
    bool is_solid;
    ARRAY(SolidKind) solid_kinds;

    const TilesetList *tilesets;
    CellGrid cells;
    bool is_infinite;
    Stamps stamps; /* If it has a tileset, these are drawn for the cells that play hasn't set. */

    Picture picture; /* An empty rectangle is the whole image. */
    Point picture_scale;
    bool repeats_x, repeats_y;

    bool sorts_objects; /* By y. If not, they are drawn in the editor's order. */
} MapLayer;

typedef struct MapObject {
    const char *id;
    const char *name;
    const char *class;
    SourceLoc place;
    const MapLayer *layer;
    Point centre;
    Point size;
    double angle;
    Properties properties;
    ARRAY(Point) outline; /* From its centre, before it is turned. */
    bool is_open;         /* The outline is a line. */
    bool lists_points;    /* The user drew the outline point by point. */
    bool is_text;
    bool is_solid;
    PolygonList shapes; /* Like the outline. Only a solid one, or a tile that has some, has them. */

    double radius; /* Around those. */

    double alpha;
    TileRef tile;
    Picture picture;     /* For one that shows no tile. */
    Placement placement; /* Of its picture, in a box of 1 by 1 about its centre. */
    double depth;        /* How far below its centre the point is that it is sorted by. */
} MapObject;

typedef struct Map {
    Lattice lattice;
    CellBox box;
    Point world;
    Point parallax_origin;
    Properties properties;
    SourceLoc place;
    ARRAY(MapLayer *) layers; /* From the back. */
    ARRAY(MapObject) objects;
    ARRAY(const MapImage *) images;
    NameTable property_files; /* The paths that its file properties hold. */
    double picture_reach;     /* The farthest that a tile shows outside its cell. */
    Bounds shape_reach;       /* What a tile's shapes can cover, from its cell's top left. */
} Map;

/* What a blueprint is of a map. For the map's own entity, the others are NULL. */
typedef struct MapPart {
    const Map *map;
    const MapLayer *layer;
    const MapObject *object;
    uint64_t order; /* The editor's, from the back. */
} MapPart;

/* NULL for a blueprint that is NULL, or is no part of a map. */
static inline const MapPart *map_part_of(const Blueprint *blueprint)
{
    return blueprint && blueprint->import ? blueprint->import->attachment : NULL;
}

uint32_t map_multiply_colors(uint32_t a, uint32_t b);

/* The use that a global id falls in, or NULL. */
const TilesetUse *map_find_tileset(const TilesetList *tilesets, uint32_t gid);

/* No tile, if there is none with the cell's id. */
TileRef map_find_tile(const TilesetList *tilesets, uint32_t cell);

bool map_has_tile(TileRef tile);

/* Never NULL. */
const Tile *map_tile_details(TileRef tile);

Picture map_tile_picture(TileRef tile);

/* The tile that an animated one shows at that time. */
TileRef map_animate_tile(TileRef tile, int64_t milliseconds);

/* Where a cell's picture is, given the top left of the cell's box. */
Placement map_place_tile(const Lattice *lattice, Point corner, const Tileset *tileset,
                         SourceRect picture, uint32_t cell);

/* Whether `solid` names the layer, the class or the tile, which may be zero. */
bool map_layer_makes_solid(const MapLayer *layer, const char *class, uint32_t tile);

/* Whether it, or a group that it is in, has that name. */
bool map_layer_is_called(const MapLayer *layer, const char *name);

bool map_layer_may_be_solid(const MapLayer *layer);

/* Widens the map's `picture_reach` and `shape_reach` for the tiles of a tileset. */
void map_note_reach(Map *map, const Lattice *lattice, const Tileset *tileset);

#endif
