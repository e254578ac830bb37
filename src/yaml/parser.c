#include "yaml/parser.h"

#include "base/base64.h"
#include "base/encoding.h"
#include "base/names.h"
#include "yaml/line_scanner.h"
#include "yaml/syntax_errors.h"

#include <string.h>
#include <yaml.h>

enum {
    FEW_KEYS = 12,
    NODES_AHEAD = 16,
    BYTES_PER_NODE = 256, /* A long text behind an alias costs memory as many nodes would. */
};

/* What a node amounts to once its aliases are written out. */
typedef struct Extent {
    uint64_t nodes;
    uint32_t depth;
} Extent;

typedef struct Anchor {
    Node node;
    Extent extent;
    bool used;
} Anchor;

struct YamlParser {
    yaml_parser_t libyaml;
    yaml_event_t event;
    Memory *memory;
    Diagnostics *diagnostics;
    const Source *source;
    const char *text;
    size_t characters_passed; /* libyaml counts characters; these two track the matching byte. */
    size_t bytes_passed;
    Arena *arena;
    Arena scratch;
    NameTable anchors;
    ARRAY(Node) pending; /* The members of every collection that is still open. */
    uint64_t alias_nodes;
    uint32_t flow_depth;
    LineScanner scanner;
    size_t events_scanned;
    bool scanning; /* The events come from `scanner`, and own nothing. */
    bool streaming;
    bool failed;
};

YamlParser *yaml_open(Memory *memory, const Source *source, const char *text,
                      Diagnostics *diagnostics)
{
    YamlParser *parser = mem_zeroed(memory, 1, sizeof *parser);
    if (!parser || !yaml_parser_initialize(&parser->libyaml)) {
        mem_free(parser);
        return NULL;
    }
    parser->memory = parser->scratch.memory = memory;
    parser->diagnostics = diagnostics;
    parser->source = source;
    parser->text = text;

    yaml_parser_set_encoding(&parser->libyaml, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&parser->libyaml, (const unsigned char *)text, source->length);
    return parser;
}

static void stop_scanning(YamlParser *parser)
{
    if (parser->scanning) {
        parser->event = (yaml_event_t){0};
        line_scanner_free(&parser->scanner);
        parser->scanning = false;
    }
}

void yaml_close(YamlParser *parser)
{
    if (parser) {
        stop_scanning(parser);
        yaml_event_delete(&parser->event);
        yaml_parser_delete(&parser->libyaml);
        arena_free(&parser->scratch);
        mem_free(parser->pending.items);
        mem_free(parser);
    }
}

bool yaml_failed(const YamlParser *parser)
{
    return parser->failed;
}

static SourceLoc place_of(const YamlParser *parser, yaml_mark_t mark)
{
    return (SourceLoc){parser->source, (uint32_t)mark.line + 1, (uint32_t)mark.column + 1};
}

static bool fail(YamlParser *parser, const char *format, ...) PRINTF_LIKE(2, 3);

static bool fail(YamlParser *parser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_add(parser->diagnostics, SEVERITY_ERROR, place_of(parser, parser->event.start_mark),
             format, arguments);
    va_end(arguments);
    parser->failed = true;
    return false;
}

static void report_libyaml_error(const YamlParser *parser)
{
    const yaml_parser_t *libyaml = &parser->libyaml;
    if (libyaml->error == YAML_MEMORY_ERROR || !libyaml->problem) {
        diag_out_of_memory(parser->diagnostics);
    } else if (libyaml->error == YAML_READER_ERROR) {
        encoding_report(parser->diagnostics, parser->source, libyaml->problem_offset);
    } else {
        SyntaxProblem problem = {libyaml->problem, libyaml->context,
                                 place_of(parser, libyaml->problem_mark),
                                 place_of(parser, libyaml->context_mark)};
        syntax_report(parser->diagnostics, &problem);
    }
}

static bool parse_event(YamlParser *parser)
{
    yaml_event_delete(&parser->event);
    if (!parser->failed && !yaml_parser_parse(&parser->libyaml, &parser->event)) {
        report_libyaml_error(parser);
        parser->failed = true;
    }
    return !parser->failed;
}

/* Only the members that this file reads are set. */
static void take_token(YamlParser *parser, const YamlToken *token)
{
    yaml_event_t *event = &parser->event;
    event->start_mark.line = parser->scanner.line - 1;
    event->start_mark.column = token->column;
    switch (token->kind) {
    case YAML_TOKEN_WORD:
    case YAML_TOKEN_QUOTED:
    case YAML_TOKEN_ESCAPED:
        event->type = YAML_SCALAR_EVENT;
        event->data.scalar.value = (yaml_char_t *)token->text;
        event->data.scalar.length = token->length;
        event->data.scalar.style = token->kind == YAML_TOKEN_WORD ? YAML_PLAIN_SCALAR_STYLE
                                                                  : YAML_DOUBLE_QUOTED_SCALAR_STYLE;
        break;
    case YAML_TOKEN_BLOCK_MAP:
    case YAML_TOKEN_FLOW_MAP:
        event->type = YAML_MAPPING_START_EVENT;
        event->data.mapping_start.style =
            token->kind == YAML_TOKEN_FLOW_MAP ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE;
        break;
    case YAML_TOKEN_BLOCK_LIST:
    case YAML_TOKEN_FLOW_LIST:
        event->type = YAML_SEQUENCE_START_EVENT;
        event->data.sequence_start.style = token->kind == YAML_TOKEN_FLOW_LIST
                                               ? YAML_FLOW_SEQUENCE_STYLE
                                               : YAML_BLOCK_SEQUENCE_STYLE;
        break;
    case YAML_TOKEN_MAP_END:
        event->type = YAML_MAPPING_END_EVENT;
        break;
    case YAML_TOKEN_LIST_END:
        event->type = YAML_SEQUENCE_END_EVENT;
        break;
    case YAML_TOKEN_TEXT_END:
        event->type = YAML_STREAM_END_EVENT;
        break;
    }
}

/* libyaml starts from the top, and passes over what the scanner has given. The scanner leaves out
 * the starts of the stream and of the document. */
static COLD bool hand_over_to_libyaml(YamlParser *parser)
{
    stop_scanning(parser);
    for (size_t i = 0; parser->events_scanned > 0 && i < parser->events_scanned + 2; i++) {
        if (!parse_event(parser)) {
            return false;
        }
    }
    return parse_event(parser);
}

static bool advance(YamlParser *parser)
{
    if (!parser->scanning) {
        return parse_event(parser);
    }
    const YamlToken *token = line_scanner_next(&parser->scanner);
    if (!token) {
        return hand_over_to_libyaml(parser);
    }
    take_token(parser, token);
    parser->events_scanned++;
    return !parser->failed;
}

static bool hashes_follow(YamlParser *parser)
{
    const char *text = parser->text;
    size_t at = parser->bytes_passed;
    for (; parser->characters_passed < parser->event.end_mark.index && at < parser->source->length;
         parser->characters_passed++) {
        do {
            at++;
        } while (((unsigned char)text[at] & 0xc0) == 0x80);
    }
    parser->bytes_passed = at;
    /* After a value, a wider gap is how people set a real comment off. */
    while (parser->event.data.scalar.length == 0 && text[at] == ' ' && text[at + 1] == ' ') {
        at++;
    }
    return text[at] == ' ' && text[at + 1] == '#' && (unsigned char)text[at + 2] > ' ';
}

#define STANDARD_TAG "tag:yaml.org,2002:"

/* Standard tags say nothing new, since a field types its value. Others are mistakes, as in [!Dead].
 */
static void check_tag(YamlParser *parser, const yaml_char_t *tag, Node *node)
{
    if (tag && strncmp((const char *)tag, STANDARD_TAG, strlen(STANDARD_TAG)) != 0) {
        node->reported = true;
        diag_error(parser->diagnostics, node->place,
                   "'%s' is a YAML tag, which means nothing here; text that starts with '!' needs "
                   "quotes",
                   (const char *)tag);
    }
}

static void read_scalar(YamlParser *parser, Node *node, Extent *extent)
{
    const yaml_event_t *event = &parser->event;
    const char *tag = (const char *)event->data.scalar.tag;
    size_t length = event->data.scalar.length;
    char *text = arena_string(parser->arena, (const char *)event->data.scalar.value, length);
    if (tag && strcmp(tag, STANDARD_TAG "binary") == 0 && !base64_decode(text, &length)) {
        diag_error(parser->diagnostics, node->place, "a !!binary value must be base64");
    }
    check_tag(parser, event->data.scalar.tag, node);
    node->kind = NODE_SCALAR;
    node->text = text;
    node->count = (uint32_t)length;
    node->plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                  (!tag || strcmp(tag, STANDARD_TAG "null") == 0);
    if (node->plain && !parser->streaming) {
        node->before_hashes = hashes_follow(parser);
    }
    *extent = (Extent){1 + length / BYTES_PER_NODE, 0};
}

static bool read_alias(YamlParser *parser, uint32_t depth, Node *node, Extent *extent)
{
    const char *name = (const char *)parser->event.data.alias.anchor;
    Anchor *anchor = names_find(&parser->anchors, name, strlen(name));
    if (!anchor) {
        return fail(
            parser,
            "there is no anchor &%s earlier in this document; if this is text, put it in quotes",
            name);
    }
    parser->alias_nodes += anchor->extent.nodes;
    if (parser->alias_nodes > MAX_ALIAS_NODES) {
        return fail(parser, "aliases add more than the limit of a million nodes");
    }
    if (depth + anchor->extent.depth > MAX_YAML_DEPTH) {
        return fail(parser, "this is nested deeper than the limit of %d levels", MAX_YAML_DEPTH);
    }
    anchor->used = true;
    *node = anchor->node;
    *extent = anchor->extent;
    return true;
}

static void remember_anchor(YamlParser *parser, const char *name, Anchor anchor)
{
    Anchor *fresh = arena_duplicate(&parser->scratch, &anchor, 1, sizeof anchor);
    Anchor *earlier = names_add(&parser->anchors, &parser->scratch, name, strlen(name), fresh);
    if (earlier) {
        *earlier = anchor;
    }
}

/* A map being put together from its written pairs and those that `<<` brings. */
typedef struct MapBuilder {
    Node *items;
    uint32_t count;
    bool indexed;
    NameTable keys;
} MapBuilder;

static const Node *scan_for_key(const MapBuilder *map, const Node *key)
{
    for (size_t i = 0; i < map->count; i++) {
        const Node *other = &map->items[i * 2];
        if (other->count == key->count && memcmp(other->text, key->text, key->count) == 0) {
            return other;
        }
    }
    return NULL;
}

/* Returns the earlier key that this one repeats, or NULL after adding the pair. */
static const Node *add_pair(YamlParser *parser, MapBuilder *map, const Node *pair)
{
    Node *key = &map->items[(size_t)map->count * 2];
    const Node *earlier = NULL;
    if (map->indexed) {
        earlier = names_add(&map->keys, &parser->scratch, pair->text, pair->count, key);
    } else {
        earlier = scan_for_key(map, pair);
    }
    if (!earlier) {
        memcpy(key, pair, 2 * sizeof(Node));
        map->count++;
    }
    return earlier;
}

static bool is_merge_key(const Node *key)
{
    return key->plain && node_is(key, "<<");
}

/* Visits the maps that a `<<` names. With no builder, only counts their pairs. */
static size_t merge(YamlParser *parser, MapBuilder *map, const Node *value)
{
    size_t pairs = 0;
    const Node *sources = value->kind == NODE_LIST ? value->items : value;
    for (uint32_t i = 0; i < (value->kind == NODE_LIST ? value->count : 1); i++) {
        if (sources[i].kind != NODE_MAP) {
            diag_error(parser->diagnostics, sources[i].place,
                       "'<<' takes a map, such as *anchor, or a list of maps");
            continue;
        }
        pairs += sources[i].count;
        for (uint32_t j = 0; map && j < sources[i].count; j++) {
            add_pair(parser, map, node_key(&sources[i], j));
        }
    }
    return pairs;
}

static void add_written_pair(YamlParser *parser, MapBuilder *map, const Node *pair)
{
    if (pair->kind != NODE_SCALAR) {
        diag_error(parser->diagnostics, pair->place,
                   "a key must be a name, not a list or a map; text in brackets needs quotes");
        return;
    }
    const Node *earlier = add_pair(parser, map, pair);
    if (earlier) {
        diag_error(parser->diagnostics, pair->place, "'%s' is already given on line %u", pair->text,
                   earlier->place.line);
    }
}

static void build_map(YamlParser *parser, const Node *members, size_t count, Node *node)
{
    size_t merged = 0;
    for (size_t i = 0; i < count; i += 2) {
        if (is_merge_key(&members[i])) {
            merged += merge(parser, NULL, node_value_of(&members[i]));
        }
    }
    size_t most = count / 2 + merged;
    MapBuilder map = {ARENA_NEW(parser->arena, Node, most * 2), 0, most > FEW_KEYS, {0}};
    if (map.indexed) {
        names_reserve(&map.keys, &parser->scratch, (uint32_t)most);
    }
    for (size_t i = 0; i < count; i += 2) {
        if (i + NODES_AHEAD < count && members[i + NODES_AHEAD].kind == NODE_SCALAR) {
            names_prefetch(&map.keys, members[i + NODES_AHEAD].text,
                           members[i + NODES_AHEAD].count);
        }
        if (!is_merge_key(&members[i])) {
            add_written_pair(parser, &map, &members[i]);
        }
    }
    for (size_t i = 0; merged > 0 && i < count; i += 2) {
        if (is_merge_key(&members[i])) {
            merge(parser, &map, node_value_of(&members[i]));
        }
    }
    node->items = map.items;
    node->count = map.count;
}

static bool at_collection_end(const YamlParser *parser)
{
    return parser->event.type == YAML_MAPPING_END_EVENT ||
           parser->event.type == YAML_SEQUENCE_END_EVENT;
}

static bool read_node(YamlParser *parser, uint32_t depth, Node *node, Extent *extent);

/* It doubles however large it is, since it doesn't outlast the parse. */
static void push_pending(YamlParser *parser, Node member)
{
    size_t count = parser->pending.count;
    size_t needed = count == parser->pending.capacity ? count * 2 + 1 : count + 1;
    arena_require(parser->arena, ARRAY_RESERVE(parser->memory, parser->pending, needed));
    parser->pending.items[parser->pending.count++] = member;
}

static bool read_members(YamlParser *parser, uint32_t depth, Extent *extent)
{
    *extent = (Extent){1, 1};
    while (advance(parser) && !at_collection_end(parser)) {
        Node member;
        Extent inner;
        if (!read_node(parser, depth + 1, &member, &inner)) {
            return false;
        }
        push_pending(parser, member);
        extent->nodes += inner.nodes;
        extent->depth = inner.depth >= extent->depth ? inner.depth + 1 : extent->depth;
    }
    return !parser->failed;
}

static bool read_collection(YamlParser *parser, uint32_t depth, Node *node, Extent *extent)
{
    const yaml_event_t *event = &parser->event;
    /* A save holds a scene's deepest values some levels further down. */
    if (depth >= (parser->streaming ? 2 * MAX_YAML_DEPTH : MAX_YAML_DEPTH)) {
        return fail(parser, "this is nested deeper than the limit of %d levels", MAX_YAML_DEPTH);
    }
    bool is_map = event->type == YAML_MAPPING_START_EVENT;
    bool flow = is_map ? event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                       : event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    check_tag(parser, is_map ? event->data.mapping_start.tag : event->data.sequence_start.tag,
              node);
    uint32_t first = parser->pending.count;
    parser->flow_depth += flow;
    if (!read_members(parser, depth, extent)) {
        return false;
    }
    parser->flow_depth -= flow;
    node->kind = is_map ? NODE_MAP : NODE_LIST;
    node->count = parser->pending.count - first;
    const Node *members = node->count > 0 ? &parser->pending.items[first] : node;
    if (is_map) {
        build_map(parser, members, node->count, node);
    } else {
        node->items = arena_duplicate(parser->arena, members, node->count, sizeof(Node));
    }
    parser->pending.count = first;
    return true;
}

static const char *anchor_name(YamlParser *parser)
{
    const yaml_event_t *event = &parser->event;
    const char *name;
    if (event->type == YAML_SCALAR_EVENT) {
        name = (const char *)event->data.scalar.anchor;
    } else if (event->type == YAML_MAPPING_START_EVENT) {
        name = (const char *)event->data.mapping_start.anchor;
    } else {
        name = (const char *)event->data.sequence_start.anchor;
    }
    if (!name || parser->streaming) {
        return NULL;
    }
    return arena_string(&parser->scratch, name, strlen(name));
}

/* Reads the node that starts at the current event. */
static bool read_node(YamlParser *parser, uint32_t depth, Node *node, Extent *extent)
{
    if (parser->event.type == YAML_ALIAS_EVENT) {
        return read_alias(parser, depth, node, extent);
    }
    *node = (Node){.place = place_of(parser, parser->event.start_mark),
                   .in_flow = parser->flow_depth > 0};
    const char *anchor = anchor_name(parser);
    if (parser->event.type == YAML_SCALAR_EVENT) {
        read_scalar(parser, node, extent);
    } else if (!read_collection(parser, depth, node, extent)) {
        return false;
    }
    if (anchor && node_is_blank(node) && !node->reported) {
        node->reported = true;
        diag_error(parser->diagnostics, node->place,
                   "&%s is an anchor with no value after it; if this is text, put it in quotes",
                   anchor);
    }
    if (anchor) {
        remember_anchor(parser, anchor, (Anchor){*node, *extent, false});
    }
    return true;
}

/* `text: &more words` is valid YAML for "words". */
static void warn_of_lost_words(const YamlParser *parser)
{
    for (uint32_t i = 0; i < parser->anchors.capacity; i++) {
        const Anchor *anchor = parser->anchors.entries[i].item;
        const Node *node = anchor && !anchor->used ? &anchor->node : NULL;
        if (node && node->plain &&
            ((unsigned char)node->text[0] >= 'A' || strchr(node->text, ' '))) {
            diag_warning(
                parser->diagnostics, node->place,
                "&%s is an anchor that nothing uses; if it is part of the text, put all of "
                "that in quotes",
                parser->anchors.entries[i].name);
        }
    }
}

static bool read_tree(YamlParser *parser, Arena *arena, Node *out)
{
    Extent extent;
    parser->arena = arena;
    parser->scratch.escape = arena->escape;
    parser->anchors = (NameTable){0};
    arena_reset(&parser->scratch);
    if (!read_node(parser, 0, out, &extent)) {
        return false;
    }
    warn_of_lost_words(parser);
    return true;
}

/* Moves on to the next event that starts a node or ends a collection. */
static bool advance_to_content(YamlParser *parser)
{
    while (advance(parser)) {
        switch (parser->event.type) {
        case YAML_NO_EVENT:
        case YAML_STREAM_END_EVENT:
            return false;
        case YAML_STREAM_START_EVENT:
        case YAML_DOCUMENT_START_EVENT:
        case YAML_DOCUMENT_END_EVENT:
            break;
        default:
            return true;
        }
    }
    return false;
}

bool yaml_next_document(YamlParser *parser, Arena *arena, Node *out)
{
    if (!advance_to_content(parser)) {
        return false;
    }
    return read_tree(parser, arena, out);
}

bool yaml_enter(YamlParser *parser, NodeKind kind)
{
    ASSERT(kind != NODE_SCALAR);
    if (!parser->streaming) {
        ASSERT(parser->event.type == YAML_NO_EVENT);
        parser->scanner = line_scanner_start(parser->memory, parser->text, parser->source->length);
        parser->streaming = parser->scanning = true;
    }
    yaml_event_type_t start =
        kind == NODE_MAP ? YAML_MAPPING_START_EVENT : YAML_SEQUENCE_START_EVENT;
    if (advance_to_content(parser) && parser->event.type == start) {
        return true;
    }
    if (!parser->failed) {
        fail(parser, "expected a %s here", kind == NODE_MAP ? "map" : "list");
    }
    return false;
}

bool yaml_next_member(YamlParser *parser, Arena *arena, Node *out)
{
    ASSERT(parser->streaming);
    if (!advance_to_content(parser) || at_collection_end(parser)) {
        return false;
    }
    return read_tree(parser, arena, out);
}
