/* An element becomes a map of its attributes, and RULES says where that goes in its parent's. */
#include "modules/tilemap/import/tmx.h"

#include "base/encoding.h"
#include "base/utf8.h"

#include <expat.h>
#include <string.h>

enum {
    DEEPEST = 200,
    MOST_LISTS = 4,
    BLOCK_BYTES = 1 << 16, /* Expat copies what it is given. */
};

typedef enum Joining {
    JOIN_AS_ITEM,  /* Of the list under `key`. */
    JOIN_AS_VALUE, /* Of `key`. */
    JOIN_MERGED,   /* What it has becomes its parent's own. */
} Joining;

typedef struct Rule {
    const char *parent; /* NULL for any. */
    const char *tag;
    Joining joining;
    const char *key;
    const char *type;     /* What it gets as its "type", or NULL. */
    const char *text_key; /* What its text goes under, or NULL. */
} Rule;

static const Rule RULES[] = {
    {"", "map", JOIN_AS_VALUE, "", "map", NULL},
    {"", "tileset", JOIN_AS_VALUE, "", "tileset", NULL},
    {"", "template", JOIN_AS_VALUE, "", "template", NULL},
    {"objectgroup", "object", JOIN_AS_ITEM, "objects", NULL, NULL},
    {NULL, "properties", JOIN_MERGED, NULL, NULL, NULL},
    {"properties", "property", JOIN_AS_ITEM, "properties", NULL, "value"},
    {NULL, "item", JOIN_AS_ITEM, "items", NULL, "value"},
    {"map", "tileset", JOIN_AS_ITEM, "tilesets", NULL, NULL},
    {"template", "tileset", JOIN_AS_VALUE, "tileset", NULL, NULL},
    {"template", "object", JOIN_AS_VALUE, "object", NULL, NULL},
    {"tileset", "tile", JOIN_AS_ITEM, "tiles", NULL, NULL},
    {"tileset", "tileoffset", JOIN_AS_VALUE, "tileoffset", NULL, NULL},
    {"tile", "objectgroup", JOIN_AS_VALUE, "objectgroup", NULL, NULL},
    {"tile", "animation", JOIN_MERGED, NULL, NULL, NULL},
    {"animation", "frame", JOIN_AS_ITEM, "animation", NULL, NULL},
    {NULL, "image", JOIN_MERGED, NULL, NULL, NULL},
    {"image", "data", JOIN_AS_VALUE, "imagedata", NULL, NULL},
    {NULL, "layer", JOIN_AS_ITEM, "layers", "tilelayer", NULL},
    {NULL, "objectgroup", JOIN_AS_ITEM, "layers", "objectgroup", NULL},
    {NULL, "imagelayer", JOIN_AS_ITEM, "layers", "imagelayer", NULL},
    {NULL, "group", JOIN_AS_ITEM, "layers", "group", NULL},
    {"layer", "data", JOIN_MERGED, NULL, NULL, "data"},
    {"data", "chunk", JOIN_AS_ITEM, "chunks", NULL, "data"},
    {"object", "ellipse", JOIN_AS_VALUE, "ellipse", NULL, NULL},
    {"object", "capsule", JOIN_AS_VALUE, "capsule", NULL, NULL},
    {"object", "point", JOIN_AS_VALUE, "point", NULL, NULL},
    {"object", "polygon", JOIN_AS_VALUE, "polygon", NULL, NULL},
    {"object", "polyline", JOIN_AS_VALUE, "polyline", NULL, NULL},
    {"object", "text", JOIN_AS_VALUE, "text", NULL, "text"},
};

static const char *const IMAGE_KEYS[][2] = {{"source", "image"},
                                            {"width", "imagewidth"},
                                            {"height", "imageheight"},
                                            {"trans", "transparentcolor"}};

typedef ARRAY(Node) Nodes;

typedef struct Element {
    const Rule *rule;
    SourceLoc place;
    struct Element *record; /* Itself, or what it is merged into. */
    Nodes pairs;
    struct {
        const char *key;
        Nodes items;
    } lists[MOST_LISTS];
    Node cells; /* If they can be read where they stand in the source. */
} Element;

typedef struct TmxParser {
    Importer *importer;
    const Source *source;
    Arena *arena;
    XML_Parser expat;
    Element open[DEEPEST + 1]; /* The first stands for the document. */
    uint32_t depth;
    uint32_t skipped_depth; /* Within elements that mean nothing to us. */
    bool too_deep;
    bool out_of_memory;
    const char *tag; /* Those of the element that is starting. */
    const char **attributes;
} TmxParser;

static Node copy_word(const TmxParser *parser, SourceLoc place, const char *text)
{
    return node_word(place, arena_string(parser->arena, text, strlen(text)));
}

static void add_pair(TmxParser *parser, Element *record, Node key, Node value)
{
    ARENA_PUSH(&parser->importer->scratch, record->pairs, key);
    ARENA_PUSH(&parser->importer->scratch, record->pairs, value);
}

static const Rule *find_rule(const char *parent, const char *tag)
{
    for (const Rule *rule = RULES; rule < RULES + COUNT_OF(RULES); rule++) {
        bool suits = rule->parent ? strcmp(rule->parent, parent) == 0 : *parent != '\0';
        if (suits && strcmp(rule->tag, tag) == 0) {
            return rule;
        }
    }
    return NULL;
}

static bool holds_cells(const Element *element)
{
    return element->rule->text_key && strcmp(element->rule->text_key, "data") == 0;
}

static SourceLoc current_place(const TmxParser *parser)
{
    return (SourceLoc){parser->source, (uint32_t)XML_GetCurrentLineNumber(parser->expat),
                       (uint32_t)XML_GetCurrentColumnNumber(parser->expat) + 1};
}

/* Cells with no markup among them, as nearly all are, needn't be copied. */
static void find_plain_cells(const TmxParser *parser, Element *element)
{
    const char *tag = parser->source->text + XML_GetCurrentByteIndex(parser->expat);
    const char *start = tag + XML_GetCurrentByteCount(parser->expat);
    const char *end = strchr(start, '<');
    bool is_written_out = tag[0] == '<' && start - tag > 2 && start[-2] != '/';
    if (is_written_out && end && end[1] == '/' && !memchr(start, '&', (size_t)(end - start))) {
        element->cells = (Node){.place = element->place,
                                .text = start,
                                .count = (uint32_t)(end - start),
                                .kind = NODE_SCALAR,
                                .packed = true};
    }
}

static void add_attributes(TmxParser *parser, const Element *element)
{
    bool is_image = strcmp(parser->tag, "image") == 0;
    for (const char **at = parser->attributes; *at; at += 2) {
        const char *key = at[0];
        for (size_t i = 0; is_image && i < COUNT_OF(IMAGE_KEYS); i++) {
            key = strcmp(at[0], IMAGE_KEYS[i][0]) == 0 ? IMAGE_KEYS[i][1] : key;
        }
        add_pair(parser, element->record, copy_word(parser, element->place, key),
                 copy_word(parser, element->place, at[1]));
    }
}

/* The oldest form has an element for each cell. It is read as the CSV that it stands for. */
static void add_cell(const TmxParser *parser)
{
    const char *gid = "0";
    for (const char **at = parser->attributes; *at; at += 2) {
        gid = strcmp(at[0], "gid") == 0 ? at[1] : gid;
    }
    buffer_add(&parser->importer->bytes, gid);
    buffer_add(&parser->importer->bytes, ",");
}

static void open_element(TmxParser *parser)
{
    Element *parent = &parser->open[parser->depth];
    bool is_heeded = parser->skipped_depth == 0;
    if (is_heeded && holds_cells(parent) && strcmp(parser->tag, "tile") == 0) {
        add_cell(parser);
        is_heeded = false;
    }
    const Rule *rule = is_heeded ? find_rule(parent->rule->tag, parser->tag) : NULL;
    if (!rule) {
        parser->skipped_depth++;
        return;
    }
    if (parser->depth == DEEPEST) {
        parser->too_deep = true;
        XML_StopParser(parser->expat, XML_FALSE);
        return;
    }
    Element *element = &parser->open[++parser->depth];
    *element = (Element){.rule = rule,
                         .place = current_place(parser),
                         .record = rule->joining == JOIN_MERGED ? parent->record : element};
    if (rule->type) {
        add_pair(parser, element, node_word(element->place, "type"),
                 node_word(element->place, rule->type));
    }
    add_attributes(parser, element);
    if (holds_cells(element)) {
        find_plain_cells(parser, element);
    }
    buffer_clear(&parser->importer->bytes);
}

static Node keep(const TmxParser *parser, SourceLoc place, NodeKind kind, const Nodes *nodes)
{
    return (Node){.place = place,
                  .items = arena_duplicate(parser->arena, nodes->items, nodes->count, sizeof(Node)),
                  .count = kind == NODE_MAP ? nodes->count / 2 : nodes->count,
                  .kind = (uint8_t)kind};
}

static void add_item(TmxParser *parser, Element *record, const char *key, Node item)
{
    for (size_t i = 0; i < MOST_LISTS; i++) {
        if (!record->lists[i].key || strcmp(record->lists[i].key, key) == 0) {
            record->lists[i].key = key;
            ARENA_PUSH(&parser->importer->scratch, record->lists[i].items, item);
            return;
        }
    }
}

static void close_element(TmxParser *parser)
{
    if (parser->skipped_depth > 0) {
        parser->skipped_depth--;
        return;
    }
    Element *element = &parser->open[parser->depth--];
    const Rule *rule = element->rule;
    SourceLoc place = element->place;
    Buffer *text = &parser->importer->bytes;
    arena_require(parser->arena, !text->failed);
    if (rule->text_key) {
        add_pair(parser, element->record, node_word(place, rule->text_key),
                 element->cells.packed ? element->cells
                                       : copy_word(parser, place, buffer_string(text)));
    }
    buffer_clear(text);
    if (rule->joining == JOIN_MERGED) {
        return;
    }
    for (size_t i = 0; i < MOST_LISTS && element->lists[i].key; i++) {
        add_pair(parser, element, node_word(place, element->lists[i].key),
                 keep(parser, place, NODE_LIST, &element->lists[i].items));
    }
    Node node = keep(parser, place, NODE_MAP, &element->pairs);
    Element *parent = parser->open[parser->depth].record;
    if (rule->joining == JOIN_AS_ITEM) {
        add_item(parser, parent, rule->key, node);
    } else {
        add_pair(parser, parent, node_word(place, rule->key), node);
    }
}

/* No jump may cross Expat's frames. */
static void run_step(TmxParser *parser, void (*step)(TmxParser *))
{
    if (parser->out_of_memory || parser->too_deep) {
        return;
    }
    jmp_buf escape;
    parser->arena->escape = parser->importer->scratch.escape = &escape;
    if (setjmp(escape)) {
        parser->out_of_memory = true;
        XML_StopParser(parser->expat, XML_FALSE);
        return;
    }
    step(parser);
}

static void XMLCALL on_start(void *context, const XML_Char *tag, const XML_Char **attributes)
{
    TmxParser *parser = context;
    parser->tag = tag;
    parser->attributes = attributes;
    run_step(parser, open_element);
}

static void XMLCALL on_end(void *context, const XML_Char *tag)
{
    (void)tag;
    run_step(context, close_element);
}

static void XMLCALL on_text(void *context, const XML_Char *text, int length)
{
    const TmxParser *parser = context;
    const Element *element = &parser->open[parser->depth];
    if (parser->skipped_depth == 0 && element->rule->text_key && !element->cells.packed) {
        buffer_append(&parser->importer->bytes, text, (size_t)length);
    }
}

static bool feed(const TmxParser *parser)
{
    const Source *source = parser->source;
    for (size_t at = 0; at < source->length; at += BLOCK_BYTES) {
        bool is_last = source->length - at <= BLOCK_BYTES;
        int length = is_last ? (int)(source->length - at) : BLOCK_BYTES;
        if (XML_Parse(parser->expat, source->text + at, length, is_last) != XML_STATUS_OK) {
            return false;
        }
    }
    return true;
}

static void report(const TmxParser *parser, enum XML_Error error, SourceLoc place)
{
    const Source *source = parser->source;
    Diagnostics *diagnostics = parser->importer->reader->diagnostics;
    size_t valid = utf8_valid_length(source->text, source->length);
    bool is_cut = error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN ||
                  error == XML_ERROR_PARTIAL_CHAR || error == XML_ERROR_UNCLOSED_CDATA_SECTION;
    if (parser->too_deep) {
        diag_error(diagnostics, place, "elements nest deeper than the limit of %d levels", DEEPEST);
    } else if (is_cut) {
        diag_error(diagnostics, place, "this isn't valid XML: the file ends too soon");
    } else if (valid < source->length) {
        encoding_report(diagnostics, source, valid);
    } else {
        diag_error(diagnostics, place, "this isn't valid XML: %s", XML_ErrorString(error));
    }
}

bool tmx_parse(Importer *importer, const Source *source, Arena *arena, Node *out)
{
    static const Rule document = {.tag = ""};
    TmxParser *parser = ARENA_NEW(&importer->scratch, TmxParser, 1);
    parser->importer = importer;
    parser->source = source;
    parser->arena = arena;
    parser->open[0] = (Element){.rule = &document, .record = parser->open};
    parser->expat = XML_ParserCreate("UTF-8"); /* As it now is, whatever it declares. */
    arena_require(arena, parser->expat != NULL);
    XML_SetUserData(parser->expat, parser);
    XML_SetElementHandler(parser->expat, on_start, on_end);
    XML_SetCharacterDataHandler(parser->expat, on_text);
    jmp_buf *outer = arena->escape;
    bool parsed = feed(parser);
    arena->escape = importer->scratch.escape = outer;
    enum XML_Error error = XML_GetErrorCode(parser->expat);
    SourceLoc place = parsed ? (SourceLoc){source, 1, 1} : current_place(parser);
    XML_ParserFree(parser->expat);
    arena_require(arena, !parser->out_of_memory && error != XML_ERROR_NO_MEMORY);
    if (!parsed) {
        report(parser, error, place);
        return false;
    }
    const Nodes *top = &parser->open[0].pairs;
    *out = top->count > 0 ? top->items[1] : (Node){.place = place, .kind = NODE_MAP};
    return true;
}
