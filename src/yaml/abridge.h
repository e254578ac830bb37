/* An edit mostly changes a few entries of a section, such as one prefab. The parser is given the
 * new text with each run of unchanged entries cut down to a marker, and the old tree's entries are
 * then put where the markers turn up. The rest is parsed in its true lines and context, so an edit
 * that changes how a run reads, such as an open quote, hides its marker and is found out. */
#ifndef YAML_ABRIDGE_H
#define YAML_ABRIDGE_H

#include "yaml/parser.h"

typedef ARRAY(Node) DocumentList;

typedef struct Abridgement {
    Arena *scratch;
    char *text; /* A NUL follows it. */
    size_t length;
    ARRAY(struct UnchangedRun) runs;
} Abridgement;

/* The documents are those of `old`, which had no mistakes and of which yaml_is_simple held. False
 * if nothing can be left out. */
bool abridge(Abridgement *out, Arena *scratch, const Source *old, const DocumentList *documents,
             const Source *next);

/* The documents are those of the abridged text, on the same terms. False if they must be dropped
 * and the whole text parsed. */
bool abridgement_expand(const Abridgement *abridgement, Arena *arena, DocumentList *documents);

#endif
