/* What the parts of the save reader share. Unlike a scene's reader it stops at the first mistake,
 * by the arenas' escape: nobody mends a save one error at a time. */
#ifndef SAVE_READER_H
#define SAVE_READER_H

#include "save/save.h"
#include "scene/read/reader.h"

#define LARGEST_ID (((int64_t)1 << (SLOT_BITS + GENERATION_BITS)) - 1)

/* A child may come later in the save than its parent, so it is attached at the end. */
typedef struct PendingChild {
    uint32_t parent;
    Entity child;
    SourceLoc place;
} PendingChild;

typedef struct SaveReader {
    Reader reader;
    SavedWorld *saved;
    const Module *const *modules;
    YamlParser *parser;
    Source source;
    jmp_buf escape;
    uint32_t errors_before;
    int64_t format;
    bool is_remembered;          /* It is a save within a save. */
    const Node *next_key;        /* One that was looked at and put back, or NULL. */
    ARRAY(Event *) inbox_events; /* Those read in full so far. Their inboxes own them. */
    Arena scratch;               /* For one entity at a time. */
    StringList scratch_texts;
    ARRAY(PendingChild) pending_children;
} SaveReader;

/* Calls `read` on the text. `saved` must have a new definition. False after reporting why not. */
bool save_reader_run(Memory *memory, const char *path, const Buffer *text,
                     void (*read)(SaveReader *), const Module *const *modules, SavedWorld *saved,
                     Diagnostics *diagnostics);

_Noreturn void save_reader_fail(SaveReader *save, SourceLoc place, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Stops if a mistake has been reported. */
void save_reader_check(SaveReader *save);

/* The next top-level key or value. `expected` is for the message if there is none. */
const Node *save_reader_next(SaveReader *save, const char *expected);

void save_reader_check_key(SaveReader *save, const Node *node, const char *key);

/* Reads the next top-level key, which must be this one, and not its value. */
void save_reader_expect_key(SaveReader *save, const char *key);

/* The same with its value, which lives as long as the definition. */
const Node *save_reader_section(SaveReader *save, const char *key, NodeKind kind);

/* The value of the next top-level key if it is this one, or else NULL. */
const Node *save_reader_optional(SaveReader *save, const char *key, NodeKind kind);

const Node *save_reader_expect(SaveReader *save, const Node *node, NodeKind kind);

/* Rejects a map with a key that is neither one of these nor, if `with_schemas`, capitalised. */
void save_reader_allow_keys(SaveReader *save, const Node *map, bool with_schemas,
                            const char *const *keys, size_t count);

/* The value of a key that must be there. */
const Node *save_reader_get(SaveReader *save, const Node *map, const char *key, NodeKind kind);

/* The items under a key that may be left out. */
NodeSpan save_reader_items(SaveReader *save, const Node *map, const char *key);

const char *save_reader_word(SaveReader *save, const Node *node);
int64_t save_reader_integer(SaveReader *save, const Node *node, int64_t least, int64_t most);
double save_reader_real(SaveReader *save, const Node *map, const char *key, double least,
                        double most);
Entity save_reader_id(SaveReader *save, const Node *node);
bool save_reader_bool(SaveReader *save, const Node *map, const char *key);

/* The schema that a capitalised key names, or NULL for any other key. */
const Schema *save_reader_schema(SaveReader *save, SchemaKind kind, const Node *key);

/* A literal record, from the key's value. */
Value save_reader_record(SaveReader *save, const Schema *schema, const Node *key);

/* Reads Health.hp, or Health alone if `field` is NULL. */
const Schema *save_reader_field_name(SaveReader *save, SchemaKind kind, const Node *node,
                                     uint32_t *field);

#endif
