/* What a built-in module adds to the YAML that `use`s it: declarations, sections and body keywords.
 * All of it is pure: it reads nodes, reports mistakes at their places, and touches no world. */
#ifndef SCENE_EXTENSION_H
#define SCENE_EXTENSION_H

#include "scene/read/reader.h"

typedef struct ExtensionSection {
    const char *name;
    /* Is given every section of that name, in include order, even if there is none. What it
     * returns, in the reader's arena, is kept for definition_section. */
    const void *(*read)(Reader *reader, const Node *const *sections, uint32_t count);
    void (*write_schema)(Buffer *out); /* For editors: a JSON Schema of the section. */
    /* If the section declares the names that the module's functions take: what editors call their
     * type, and each of them in turn, then NULL. */
    const char *names_type;
    const char *(*name_at)(const void *contents, uint32_t index);
} ExtensionSection;

/* A child that is one of many with the same body, but for its place. */
struct GridCell {
    Node name;
    uint32_t column, row; /* From 1. */
    uint32_t body;        /* An index into the expansion's `bodies`. */
    Value place[2];       /* The first fields of the expansion's `component`. */
};

/* A child that another program's file describes. */
typedef struct ImportedChild {
    Node name;       /* Its identity there. */
    uint32_t shared; /* An index into the expansion's `bodies`, under its own. Or NOT_FOUND. */
    Node body;
    Import import;
} ImportedChild;

/* What a keyword stands for. Nodes are made in the reader's arena, with the places that they came
 * from. */
typedef struct Expansion {
    const GridCell *cells;
    uint32_t cell_count;
    NodeSpan bodies; /* Each writes the fields that its cells replace. */
    /* A list with the fields of `component` for each copy, which also gives the count. Or NULL. */
    const Node *copies;
    /* If set, it has formulas, and gives each parent a list of the first two fields for each copy.
     * `copies` then has one that stands in. */
    const Node *points;
    const char *component;
    /* If it has an attachment, these children replace those of any earlier import, and the body
     * gets `component` with these fields. */
    const void *attachment;
    const ImportedChild *children;
    uint32_t child_count;
    const Node *fields;
    bool invalid;
} Expansion;

typedef struct ExtensionKeyword {
    const char *name;
    Expansion (*expand)(Reader *reader, const Node *body, const Node *value);
    const char *schema; /* For editors: a JSON Schema of its value. */
} ExtensionKeyword;

/* Each list ends with a NULL name, and may itself be NULL. */
struct Extension {
    const char *name;
    const char *yaml;
    const char *const *brings_in;
    const char *unavailable; /* If set, why this build can't offer it. */
    const ExtensionSection *sections;
    const ExtensionKeyword *keywords;
    /* Is shown each blueprint that can be spawned, once, and the scene's own. May be NULL. */
    void (*check)(Reader *reader, const Blueprint *blueprint);
};

typedef ARRAY(const Node *) NodeList;

/* Takes in the modules that the documents' `use` sections name, and returns their own documents. */
NodeList extensions_take_in(Reader *reader, Arena *scratch, const NodeList *documents);

bool extensions_have_section(const Reader *reader, const Node *name);
void extensions_read_sections(Reader *reader, Arena *scratch, const NodeList *documents);
const ExtensionKeyword *extensions_find_keyword(const Reader *reader, const Node *name);
void extensions_offer_keywords(const Reader *reader, Suggestion *suggestion);
void extensions_check(Reader *reader, const Blueprint *blueprint);

/* If a module that isn't in use has a declaration, a section or a keyword of that name, reports
 * that and returns true. */
bool extensions_report_unused(Reader *reader, const Node *name);

#endif
