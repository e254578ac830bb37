/* Jansson checks the text and decodes its escapes. The walk here meets only what it accepted, so it
 * has no mistakes to report, and nests no deeper than Jansson allows. */
#include "yaml/json.h"

#include <jansson.h>
#include <string.h>

typedef struct JsonWalk {
    Arena *arena;
    const char *at;
    SourceLoc place;
    const char *const *packed_keys; /* Or NULL. */
} JsonWalk;

static void advance(JsonWalk *walk, size_t length)
{
    for (const char *end = walk->at + length; walk->at < end; walk->at++) {
        if (*walk->at == '\n') {
            walk->place.line++;
            walk->place.column = 1;
        } else if ((*walk->at & 0xc0) != 0x80) {
            walk->place.column++;
        }
    }
}

static void skip_separators(JsonWalk *walk)
{
    advance(walk, strspn(walk->at, " \t\r\n,:"));
}

/* With its quotes. */
static size_t length_of_string(const char *start)
{
    const char *at = start + 1;
    while (*(at += strcspn(at, "\"\\")) != '"') {
        at += 2;
    }
    return (size_t)(at + 1 - start);
}

static void read_string(JsonWalk *walk, Node *node)
{
    size_t length = length_of_string(walk->at);
    if (!memchr(walk->at, '\\', length)) {
        node->count = (uint32_t)length - 2;
        node->text = arena_string(walk->arena, walk->at + 1, node->count);
        advance(walk, length);
        return;
    }
    /* Decoding never lengthens it, and the arena can't escape while Jansson's value is held. */
    char *text = arena_alloc(walk->arena, length, 1);
    json_t *string = json_loadb(walk->at, length, JSON_DECODE_ANY, NULL);
    arena_require(walk->arena, string != NULL);
    node->text = text;
    node->count = (uint32_t)json_string_length(string);
    memcpy(text, json_string_value(string), node->count);
    json_decref(string);
    advance(walk, length);
}

static void read_word(JsonWalk *walk, Node *node)
{
    node->plain = true;
    node->count = (uint32_t)strcspn(walk->at, " \t\r\n,]}");
    node->text = arena_string(walk->arena, walk->at, node->count);
    advance(walk, node->count);
}

static bool is_to_pack(const JsonWalk *walk, const Node *key)
{
    for (const char *const *each = walk->packed_keys; each && *each && *walk->at == '['; each++) {
        if (node_is(key, *each)) {
            return true;
        }
    }
    return false;
}

static Node pack_list(JsonWalk *walk)
{
    const char *end = walk->at + 1;
    for (uint32_t depth = 1; depth > 0;) {
        end += strcspn(end, "[]\"");
        if (*end == '"') {
            end += length_of_string(end);
        } else if (*end++ == '[') {
            depth++;
        } else {
            depth--;
        }
    }
    Node node = {walk->place, .text = walk->at, (uint32_t)(end - walk->at), NODE_SCALAR,
                 .packed = true};
    advance(walk, node.count);
    return node;
}

static Node read_value(JsonWalk *walk);

static void read_members(JsonWalk *walk, Node *node)
{
    ARRAY(Node) members = {0};
    node->kind = *walk->at == '{' ? NODE_MAP : NODE_LIST;
    advance(walk, 1);
    for (skip_separators(walk); *walk->at != '}' && *walk->at != ']'; skip_separators(walk)) {
        bool follows_key = node->kind == NODE_MAP && members.count % 2 == 1;
        bool packs = follows_key && is_to_pack(walk, &members.items[members.count - 1]);
        Node member = packs ? pack_list(walk) : read_value(walk);
        ARENA_PUSH(walk->arena, members, member);
    }
    advance(walk, 1);
    node->items = members.items;
    node->count = node->kind == NODE_MAP ? members.count / 2 : members.count;
}

static Node read_value(JsonWalk *walk)
{
    Node node = {.place = walk->place, .kind = NODE_SCALAR};
    if (*walk->at == '{' || *walk->at == '[') {
        read_members(walk, &node);
    } else if (*walk->at == '"') {
        read_string(walk, &node);
    } else {
        read_word(walk, &node);
    }
    return node;
}

static bool check_syntax(const Source *source, Diagnostics *diagnostics)
{
    /* Jansson passes over one that follows a number. */
    const char *nul = memchr(source->text, '\0', source->length);
    if (nul) {
        diag_error(diagnostics, source_place_at(source, (size_t)(nul - source->text)),
                   "this isn't valid JSON: it has a NUL byte");
        return false;
    }
    json_error_t error;
    json_t *root = json_loadb(source->text, source->length, JSON_DECODE_ANY, &error);
    if (root) {
        json_decref(root);
        return true;
    }
    /* It has no message for most of its failures to allocate. */
    if (error.text[0] == '\0' || json_error_code(&error) == json_error_out_of_memory) {
        return diag_out_of_memory(diagnostics);
    }
    diag_error(diagnostics,
               source_place_at(source, error.position > 0 ? (size_t)error.position - 1 : 0),
               "this isn't valid JSON: %s", error.text);
    return false;
}

bool json_parse_nodes(const Source *source, Arena *arena, Diagnostics *diagnostics, Node *out)
{
    return json_parse_packing(source, NULL, arena, diagnostics, out);
}

Node json_read_packed(const Node *packed, Arena *arena)
{
    ASSERT(packed->packed && packed->text[0] == '[');
    return read_value(&(JsonWalk){arena, packed->text, packed->place, NULL});
}

bool json_parse_packing(const Source *source, const char *const *keys, Arena *arena,
                        Diagnostics *diagnostics, Node *out)
{
    if (!check_syntax(source, diagnostics)) {
        return false;
    }
    JsonWalk walk = {arena, source->text, {source, 1, 1}, keys};
    skip_separators(&walk);
    *out = read_value(&walk);
    return true;
}
