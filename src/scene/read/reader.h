/* Reads nodes into a definition. A mistake is reported and reading goes on with something harmless
 * in its place, so one pass finds them all. Running out of memory takes the arena's escape. */
#ifndef SCENE_READ_READER_H
#define SCENE_READ_READER_H

#include "scene/definition.h"
#include "types/explain.h"

/* A link, and what checking it has found. Every link that a reader makes is one of these. */
typedef struct CheckedLink {
    Link link;
    bool resolved_somewhere;
    const void *last_listed_for;
} CheckedLink;

typedef struct Reader {
    Definition *definition;
    Arena *arena;      /* Where values go: the definition's, unless the caller redirects it. */
    StringList *texts; /* Likewise. */
    Diagnostics *diagnostics;
    Buffer message;
    bool from_save; /* Values are history: they need not be in range, nor name what exists. */
    const Extension *const *extensions; /* All that `use` may name, ending with NULL. Or NULL. */
} Reader;

/* The type of a field whose declaration has a mistake. It takes any value without complaint. */
extern const Type BROKEN_TYPE;

void reader_error(Reader *reader, SourceLoc place, const char *format, ...) PRINTF_LIKE(3, 4);

/* For a message built in steps: write to the buffer, then report it. */
Buffer *reader_message(Reader *reader);
void reader_report(Reader *reader, SourceLoc place);

/* Whether working out a suggestion is still worth it: the message might never be shown. */
bool reader_wants_errors(const Reader *reader);

/* Reports the message about a name that isn't declared, unless an unread file may declare it. */
void reader_report_unknown(Reader *reader, const Node *name);
void reader_report_unknown_prefab(Reader *reader, const Node *name);

/* True for a map. For a blank node, false without complaint. `what` is the map's name. */
bool reader_expect_map(Reader *reader, const Node *node, const char *what);

/* True for a scalar that isn't blank and holds no NUL. */
bool reader_expect_word(Reader *reader, const Node *node, const char *what);

/* The items of a list, a lone scalar as a list of one, or none for a blank. */
typedef struct NodeSpan {
    const Node *items;
    uint32_t count;
} NodeSpan;

NodeSpan reader_items(Reader *reader, const Node *node, const char *what);

/* The position of the key, or of a scalar value, among `words`; or NOT_FOUND after reporting it. */
uint32_t reader_key_among(Reader *reader, const Node *map, uint32_t pair, const char *what,
                          const char *const *words, size_t count);
uint32_t reader_word_among(Reader *reader, const Node *node, const char *what,
                           const char *const *words, size_t count);

/* Finds a component, resource or event by name, or reports that there is none. */
const Schema *reader_find_schema(Reader *reader, SchemaKind kind, const Node *name);
const Prefab *reader_find_prefab(Reader *reader, const Node *name);

/* Parses one document. `text` has the source's length, lines and columns. False after a mistake. */
bool reader_parse(Reader *reader, const Source *source, const char *text, Node *out);

/* The path that the node names, as seen from the node's own file. */
const char *reader_path(Reader *reader, const Node *node);

/* Notes that a record's declaration lost a field, so that uses of that field aren't reported too.
 */
void reader_mark_invalid(Reader *reader, const Type *record);
bool reader_is_invalid(const Reader *reader, const Type *record);

void reader_report_duplicate(Reader *reader, const Node *name, const char *what, SourceLoc first);

/* For making nodes that no file holds. A map's items are key, value, key, value... */
Node reader_make_scalar(Reader *reader, SourceLoc place, const char *format, ...) PRINTF_LIKE(3, 4);
Node reader_make_map(Reader *reader, SourceLoc place, const Node *items, uint32_t pair_count);

#endif
