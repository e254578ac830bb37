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

typedef struct FormulaScope FormulaScope;

/* Whose parameters a formula sees: from `first` levels above its entity, up to but not `end`. */
typedef struct Reach {
    uint8_t first;
    uint8_t end;
} Reach;

/* What a formula would see if it stood in the node being read. Zeroed, that is only constants. */
typedef struct Site {
    FormulaScope *scope;
    Reach reach;
    bool defers;            /* One that needs more is left for later, and noted in `needs`. */
    uint64_t key;           /* Which draws are its own. */
    const Type *field_type; /* With `inherited`, a literal. Or NULL. */
    Value inherited;
    const Datum *inherited_datum; /* Instead, for a constant. */
    const Node *formula;          /* The one whose result is being made a literal, or NULL. */
    const FieldPath *path;        /* For messages, or NULL. */
    const char *what;             /* For messages, or NULL. */
} Site;

enum {
    NEEDS_FORMULAS = 1,
    NEEDS_INHERITED = 2, /* By that name, or through + or -. */
    NEEDS_INSTANCE = 4,
};

typedef enum Muting {
    MUTE_NOTHING,
    MUTE_ALL_BUT_NAMES, /* Only a formula's unknown names are told of. */
    MUTE_ALL,
} Muting;

/* A prefab's name in a field whose type has a `has`, to be checked after inheritance. */
typedef struct PendingHas {
    const Type *type;
    Node name;
} PendingHas;

typedef struct Reader {
    Definition *definition;
    Arena *arena;      /* Where values go: the definition's, unless the caller redirects it. */
    StringList *texts; /* Likewise. */
    Diagnostics *diagnostics;
    Buffer message;
    bool from_save; /* Values are history: they need not be in range, nor name what exists. */
    const Extension *const *extensions; /* All that `use` may name, ending with NULL. Or NULL. */
    EvaluatorFactory create_evaluator;
    Site site;
    uint8_t needs;           /* What deferring has found. */
    uint64_t constants_read; /* Likewise: a hash of their values. */
    uint32_t mistakes;       /* Counts those that are muted or repeated too. */
    uint32_t overruns;       /* Runs of formulas that have met a limit. */
    const char *why_nil;     /* What the last formula failed to find, or NULL. */
    Muting muting;
    bool warns_of_removals; /* A - that removes nothing gets a warning. */
    uint32_t open_types;
    IdMap blamed; /* The places that have failed for some instance. Each is told once. */
    ARRAY(PendingHas) pending_has;
} Reader;

/* Frees what it holds outside its arena. */
void reader_free(Reader *reader);

/* The type of a field whose declaration has a mistake. It takes any value without complaint. */
extern const Type BROKEN_TYPE;

/* Within a scope, the message goes on to name the instance. */
void reader_error(Reader *reader, SourceLoc place, const char *format, ...) PRINTF_LIKE(3, 4);

/* For a message built in steps: write to the buffer, then report it. */
Buffer *reader_message(Reader *reader);
Buffer *reader_message_about(Reader *reader, const FieldPath *field_path); /* Begins with it. */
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
