#include "yaml/node.h"

#include "base/bytes.h"
#include "base/utf8.h"

#include <string.h>

enum {
    QUOTED_BYTES = 60
};

bool node_is(const Node *node, const char *word)
{
    return node->kind == NODE_SCALAR && bytes_spell(node->text, node->count, word);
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
