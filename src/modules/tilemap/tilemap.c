/* The module's descriptor, and an instance's life. */
#include "modules/tilemap/tilemap.h"

#include "module/blueprints.h"
#include "modules/tilemap/keyword.h"

extern const char TILEMAP_YAML[];

static void destroy(void *instance)
{
    Tilemaps *tilemaps = instance;
    edits_free(&tilemaps->edits);
    solids_free(&tilemaps->solids);
    paths_free(&tilemaps->paths);
    mem_free(tilemaps->painter.parts.items);
    mem_free(tilemaps->maps.items);
    idmap_free(&tilemaps->checked_names);
    mem_free(tilemaps);
}

static void take_in(void *instance, const Blueprint *blueprint, const char *name)
{
    (void)name;
    Tilemaps *tilemaps = instance;
    const ModuleContext *context = tilemaps->edits.context;
    const MapPart *part = map_part_of(blueprint);
    if (!part) {
        return;
    }
    tilemaps->solids.has_solid_objects |= part->object && part->object->is_solid;
    for (uint32_t i = tilemaps->maps.count; i-- > 0;) {
        if (tilemaps->maps.items[i] == part->map) {
            return;
        }
    }
    if (!ARRAY_PUSH(context->memory, tilemaps->maps, part->map)) {
        diag_out_of_memory(context->diagnostics);
    }
    draw_preload_map(&tilemaps->painter, part->map);
}

static void *prepare(const ModuleContext *context, const void *previous, bool continues)
{
    (void)continues;
    Tilemaps *tilemaps = mem_alloc(context->memory, sizeof *tilemaps);
    if (!tilemaps) {
        return NULL;
    }
    View *view = context->instance_of(context, &VIEW_MODULE);
    *tilemaps = (Tilemaps){.edits = {.context = context},
                           .paths = {.memory = context->memory},
                           .painter = {.view = view,
                                       .edits = &tilemaps->edits,
                                       .layers = module_pool(context, "TileLayer"),
                                       .objects = module_pool(context, "MapObject")}};
    solids_init(&tilemaps->solids, &tilemaps->edits);
    uint32_t errors_before = context->diagnostics->error_count;
    blueprints_visit(context, take_in, tilemaps);
    bool has_edits = !context->keeps_ids || !previous ||
                     edits_copy(&tilemaps->edits, &((const Tilemaps *)previous)->edits);
    if (!has_edits || context->diagnostics->error_count != errors_before) {
        destroy(tilemaps);
        return NULL;
    }
    if (view) {
        view->scenery = (Scenery){draw_maps, &tilemaps->painter};
    }
    return tilemaps;
}

static void begin_tick(void *instance)
{
    edits_prune(&((Tilemaps *)instance)->edits);
}

static bool cloned(void *instance, Entity original, Entity copy)
{
    return edits_clone(&((Tilemaps *)instance)->edits, original, copy);
}

Solids *tilemap_solids(const ModuleContext *context)
{
    Tilemaps *tilemaps = context->instance_of(context, &TILEMAP_MODULE);
    return tilemaps ? &tilemaps->solids : NULL;
}

static const ExtensionKeyword KEYWORDS[] = {
    {"tilemap", keyword_expand_tilemap,
     "{\"description\": \"A map from Tiled or LDtk. Its layers and objects become children.\", "
     "\"type\": [\"string\", \"object\"], \"required\": [\"file\"], "
     "\"additionalProperties\": false, \"properties\": {"
     "\"file\": {\"type\": \"string\", \"description\": \"A Tiled map or an LDtk project.\"}, "
     "\"level\": {\"type\": \"string\", \"description\": \"Which of LDtk's levels.\"}, "
     "\"classes\": {\"type\": \"object\", \"description\": \"For each class of objects: a prefab, "
     "a list of them, or a body whose formulas see `properties`.\"}, "
     "\"solid\": {\"type\": [\"string\", \"array\", \"object\"], \"description\": \"Layers that "
     "are solid, or for each layer "
     "the classes or values that are.\"}, "
     "\"layers\": {\"type\": \"object\", \"additionalProperties\": {\"type\": [\"integer\", "
     "\"string\"]}, \"description\": \"The `layer` that each of these is drawn at.\"}}}"},
    {0},
};

static const char *const BRINGS_IN[] = {"transform", NULL};

static const SavedTable *const SAVED[] = {&EDITS_TABLE, NULL};

const Module TILEMAP_MODULE = {
    .extension = {.name = "tilemap",
                  .yaml = TILEMAP_YAML,
                  .brings_in = BRINGS_IN,
                  .keywords = KEYWORDS},
    .functions = TILEMAP_FUNCTIONS,
    .saved = SAVED,
    .prepare = prepare,
    .begin_tick = begin_tick,
    .cloned = cloned,
    .destroy = destroy,
};
