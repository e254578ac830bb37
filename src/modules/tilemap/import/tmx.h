/* Tiled's XML, as the nodes that its JSON form would give. So one reader serves both. */
#ifndef MODULES_TILEMAP_IMPORT_TMX_H
#define MODULES_TILEMAP_IMPORT_TMX_H

#include "modules/tilemap/import/importer.h"

/* False after reporting a mistake. The cells of a layer are a packed node, as in yaml/json.h. */
bool tmx_parse(Importer *importer, const Source *source, Arena *arena, Node *out);

#endif
