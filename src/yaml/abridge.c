#include "yaml/abridge.h"

#include "base/names.h"

#include <stdio.h>
#include <string.h>

/* U+FDD0, which Unicode keeps for a program's own use. */
#define MARKER "\xef\xb7\x90"

enum {
    MARKER_ROOM = 16, /* With its number, a colon and a NUL. */
    COMPARED_AT_ONCE = 256,
};

/* Entries of a block map. The line of the key after them is unchanged too, so they end as they did.
 */
typedef struct UnchangedRun {
    const Node *first_key;
    const Node *end_key;
    size_t start; /* In the new text, those of the two keys' lines. */
    size_t end;
} UnchangedRun;

typedef enum Side {
    SIDE_CHANGED,
    SIDE_BEFORE,
    SIDE_AFTER,
} Side;

typedef struct Comparison {
    const Source *old;
    const Source *next;
    size_t same_at_start;
    size_t same_at_end;
    LineCursor cursor;
} Comparison;

static size_t common_prefix(const char *a, const char *b, size_t most)
{
    size_t same = 0;
    while (most - same >= COMPARED_AT_ONCE && memcmp(a + same, b + same, COMPARED_AT_ONCE) == 0) {
        same += COMPARED_AT_ONCE;
    }
    while (same < most && a[same] == b[same]) {
        same++;
    }
    return same;
}

static size_t common_suffix(const char *a_end, const char *b_end, size_t most)
{
    size_t same = 0;
    while (most - same >= COMPARED_AT_ONCE &&
           memcmp(a_end - same - COMPARED_AT_ONCE, b_end - same - COMPARED_AT_ONCE,
                  COMPARED_AT_ONCE) == 0) {
        same += COMPARED_AT_ONCE;
    }
    while (same < most && *(a_end - same - 1) == *(b_end - same - 1)) {
        same++;
    }
    return same;
}

static Comparison compare(const Source *old, const Source *next)
{
    size_t shorter = old->length < next->length ? old->length : next->length;
    size_t prefix = common_prefix(old->text, next->text, shorter);
    size_t suffix =
        common_suffix(old->text + old->length, next->text + next->length, shorter - prefix);
    return (Comparison){.old = old, .next = next, .same_at_start = prefix, .same_at_end = suffix};
}

/* To libyaml these end a line, and to source_line they don't. */
static bool has_unicode_line_ends(const char *text)
{
    return strstr(text, "\xc2\x85") || strstr(text, "\xe2\x80\xa8") || strstr(text, "\xe2\x80\xa9");
}

/* False for a key that follows a `?`: on that line, further in, or as a block of text. */
static bool starts_entry(const char *line, const Node *map, const Node *key)
{
    size_t indent = strspn(line, " ");
    return key->place.column == map->place.column && indent == key->place.column - 1 &&
           line[indent] != '|' && line[indent] != '>';
}

/* Where the key's line stands, and its offset in the new text. A key that can't bound a run counts
 * as changed. */
static Side side_of(Comparison *comparison, const Node *map, const Node *key, size_t *offset)
{
    size_t length;
    const char *line = source_line(&comparison->cursor, key->place, &length);
    if (!line || !starts_entry(line, map, key)) {
        return SIDE_CHANGED;
    }
    *offset = (size_t)(line - comparison->old->text);
    if (*offset + length < comparison->same_at_start) {
        return SIDE_BEFORE;
    }
    size_t from_end = comparison->old->length - *offset;
    *offset = comparison->next->length - from_end;
    return from_end < comparison->same_at_end ? SIDE_AFTER : SIDE_CHANGED;
}

static void keep_run(Abridgement *abridgement, Side side, UnchangedRun run)
{
    if (side != SIDE_CHANGED && run.end_key != run.first_key) {
        ARENA_PUSH(abridgement->scratch, abridgement->runs, run);
    }
}

static void find_runs(Abridgement *abridgement, Comparison *comparison, const Node *section)
{
    Side run_side = SIDE_CHANGED;
    UnchangedRun run = {0};
    for (uint32_t i = 0; i < section->count; i++) {
        const Node *key = node_key(section, i);
        size_t offset = 0;
        Side side = side_of(comparison, section, key, &offset);
        if (side != run_side) {
            keep_run(abridgement, run_side, run);
            run = (UnchangedRun){.first_key = key, .start = offset};
            run_side = side;
        }
        run.end_key = key;
        run.end = offset;
    }
    keep_run(abridgement, run_side, run);
}

static bool is_block_map(const Node *node)
{
    return node->kind == NODE_MAP && node->count > 0 && !node->items->in_flow;
}

static char *append(char *out, const char *bytes, size_t length)
{
    return (char *)memcpy(out, bytes, length) + length;
}

static size_t lines_in(const UnchangedRun *run)
{
    return run->end_key->place.line - run->first_key->place.line;
}

static void write_text(Abridgement *abridgement, const Source *next)
{
    size_t room = next->length + 1;
    for (uint32_t i = 0; i < abridgement->runs.count; i++) {
        const UnchangedRun *run = &abridgement->runs.items[i];
        room += run->first_key->place.column + MARKER_ROOM + lines_in(run);
        room -= run->end - run->start;
    }
    char *out = abridgement->text = ARENA_NEW(abridgement->scratch, char, room);
    size_t copied = 0;
    for (uint32_t i = 0; i < abridgement->runs.count; i++) {
        const UnchangedRun *run = &abridgement->runs.items[i];
        size_t key_at = run->start + run->first_key->place.column - 1;
        out = append(out, next->text + copied, key_at - copied);
        out += snprintf(out, MARKER_ROOM, MARKER "%u:", i);
        out = (char *)memset(out, '\n', lines_in(run)) + lines_in(run);
        copied = run->end;
    }
    out = append(out, next->text + copied, next->length - copied);
    abridgement->length = (size_t)(out - abridgement->text);
}

bool abridge(Abridgement *out, Arena *scratch, const Source *old, const DocumentList *documents,
             const Source *next)
{
    *out = (Abridgement){.scratch = scratch};
    if (has_unicode_line_ends(old->text) || strstr(next->text, MARKER)) {
        return false;
    }
    Comparison comparison = compare(old, next);
    for (uint32_t i = 0; i < documents->count; i++) {
        const Node *document = &documents->items[i];
        for (uint32_t j = 0; is_block_map(document) && j < document->count; j++) {
            if (is_block_map(node_value(document, j))) {
                find_runs(out, &comparison, node_value(document, j));
            }
        }
    }
    if (out->runs.count > 0) {
        write_text(out, next);
    }
    return out->runs.count > 0;
}

typedef struct Splicing {
    const Abridgement *abridgement;
    Arena *arena;
    uint32_t runs_done;
} Splicing;

/* The run whose marker the key is, if that is the run with this index. */
static const UnchangedRun *run_marked(const Abridgement *abridgement, const Node *key,
                                      uint32_t index)
{
    char marker[MARKER_ROOM];
    if (index == abridgement->runs.count || !key->plain || key->text[0] != MARKER[0]) {
        return NULL;
    }
    snprintf(marker, sizeof marker, MARKER "%u", index);
    return node_is(key, marker) ? &abridgement->runs.items[index] : NULL;
}

/* The lines moved may be negative, and wrap. */
static void copy_nodes(Arena *arena, Node *copies, const Node *nodes, size_t count,
                       const Source *source, uint32_t lines_moved)
{
    for (size_t i = 0; i < count; i++) {
        const Node *node = &nodes[i];
        Node *copy = &copies[i];
        *copy = *node;
        copy->place.source = source;
        copy->place.line += lines_moved;
        if (node->kind == NODE_SCALAR) {
            copy->text = arena_string(arena, node->text, node->count);
        } else {
            size_t members = (size_t)node->count * (node->kind == NODE_MAP ? 2 : 1);
            Node *items = ARENA_NEW(arena, Node, members);
            copy_nodes(arena, items, node->items, members, source, lines_moved);
            copy->items = items;
        }
    }
}

static size_t count_expanded_nodes(const Splicing *splicing, const Node *section)
{
    size_t count = 0;
    for (uint32_t i = 0, index = splicing->runs_done; i < section->count; i++) {
        const UnchangedRun *run = run_marked(splicing->abridgement, node_key(section, i), index);
        count += run ? (size_t)(run->end_key - run->first_key) : 2;
        index += run != NULL;
    }
    return count;
}

static bool has_unique_keys(Arena *scratch, const Node *map)
{
    NameTable keys = {0};
    names_reserve(&keys, scratch, map->count);
    for (uint32_t i = 0; i < map->count; i++) {
        const Node *key = node_key(map, i);
        if (names_add(&keys, scratch, key->text, key->count, &keys)) {
            return false;
        }
    }
    return true;
}

static bool expand_section(Splicing *splicing, Node *section)
{
    size_t count = count_expanded_nodes(splicing, section);
    Node *items = ARENA_NEW(splicing->arena, Node, count);
    Node *out = items;
    for (uint32_t i = 0; i < section->count; i++) {
        const Node *key = node_key(section, i);
        const UnchangedRun *run = run_marked(splicing->abridgement, key, splicing->runs_done);
        size_t nodes = run ? (size_t)(run->end_key - run->first_key) : 2;
        if (run) {
            copy_nodes(splicing->arena, out, run->first_key, nodes, key->place.source,
                       key->place.line - run->first_key->place.line);
            splicing->runs_done++;
        } else {
            memcpy(out, key, nodes * sizeof *key);
        }
        out += nodes;
    }
    section->items = items;
    section->count = (uint32_t)(count / 2);
    return has_unique_keys(splicing->abridgement->scratch, section);
}

bool abridgement_expand(const Abridgement *abridgement, Arena *arena, DocumentList *documents)
{
    Splicing splicing = {abridgement, arena, 0};
    for (uint32_t i = 0; i < documents->count; i++) {
        const Node *document = &documents->items[i];
        for (uint32_t j = 0; is_block_map(document) && j < document->count; j++) {
            Node *section = (Node *)node_value(document, j);
            if (is_block_map(section) && !expand_section(&splicing, section)) {
                return false;
            }
        }
    }
    return splicing.runs_done == abridgement->runs.count;
}
