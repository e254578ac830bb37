#include "yaml/node.h"

#include "base/bytes.h"
#include "base/hash.h"
#include "base/utf8.h"

#include <string.h>

enum {
    QUOTED_BYTES = 60,
    BRIEF_BYTES = 120,
    BRIEF_ITEMS = 4,
};

bool node_is(const Node *node, const char *word)
{
    return node->kind == NODE_SCALAR && bytes_spell(node->text, node->count, word);
}

Node node_word(SourceLoc place, const char *text)
{
    return (Node){
        .place = place, .text = text, .count = (uint32_t)strlen(text), .kind = NODE_SCALAR};
}

bool node_is_null(const Node *node)
{
    return node->kind == NODE_SCALAR && node->plain &&
           (node->count == 0 || node_is(node, "~") || node_is(node, "null") ||
            node_is(node, "Null") || node_is(node, "NULL"));
}

const Node *node_get(const Node *map, const char *key)
{
    for (uint32_t i = 0; map->kind == NODE_MAP && i < map->count; i++) {
        if (node_is(node_key(map, i), key)) {
            return node_value(map, i);
        }
    }
    return NULL;
}

uint64_t node_hash(uint64_t hash, const Node *node)
{
    if (node->kind == NODE_SCALAR) {
        return hash_bytes(hash, node->text, node->count);
    }
    hash = hash_word(hash, (uint64_t)node->kind << 32 | node->count);
    for (size_t i = 0; i < (size_t)node->count * (node->kind == NODE_MAP ? 2 : 1); i++) {
        hash = node_hash(hash, &node->items[i]);
    }
    return hash;
}

void node_write_briefly(const Node *node, Buffer *out)
{
    if (node->kind == NODE_SCALAR) {
        size_t shown = strcspn(node->text, "\r\n");
        shown = utf8_valid_length(node->text, shown < BRIEF_BYTES ? shown : BRIEF_BYTES);
        buffer_format(out, "%.*s%s", (int)shown, node->text, shown + 1 < node->count ? "..." : "");
        return;
    }
    buffer_add(out, node->kind == NODE_LIST ? "[" : "{");
    for (uint32_t i = 0; i < node->count && i < BRIEF_ITEMS; i++) {
        buffer_add(out, i > 0 ? ", " : "");
        if (node->kind == NODE_MAP) {
            node_write_briefly(node_key(node, i), out);
            buffer_add(out, ": ");
        }
        node_write_briefly(node->kind == NODE_MAP ? node_value(node, i) : &node->items[i], out);
    }
    buffer_format(out, "%s%s", node->count > BRIEF_ITEMS ? ", ..." : "",
                  node->kind == NODE_LIST ? "]" : "}");
}

void node_describe(const Node *node, Buffer *out)
{
    if (node->kind != NODE_SCALAR) {
        buffer_add(out, node->kind == NODE_LIST ? "a list" : "a map");
    } else if (node_is_blank(node)) {
        buffer_add(out, "nothing");
    } else {
        size_t shown = strcspn(node->text, "\r\n");
        shown = utf8_valid_length(node->text, shown < QUOTED_BYTES ? shown : QUOTED_BYTES);
        buffer_format(out, "'%.*s%s'", (int)shown, node->text, shown < node->count ? "..." : "");
    }
}
