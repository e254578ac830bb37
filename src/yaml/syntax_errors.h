/* Plain words for the mistakes that people make when they type YAML. */
#ifndef YAML_SYNTAX_ERRORS_H
#define YAML_SYNTAX_ERRORS_H

#include "base/diagnostics.h"
#include "yaml/node.h"

#define NO_BREAK_SPACE "\xc2\xa0"

/* What libyaml says of a file that it can't parse. */
typedef struct SyntaxProblem {
    const char *problem;
    const char *context; /* Or NULL. */
    SourceLoc place;
    SourceLoc context_place;
} SyntaxProblem;

/* Reports the likely cause, at the place where it can be mended. */
void syntax_report(Diagnostics *diagnostics, const SyntaxProblem *problem);

/* Whether it starts as a comment of another language does. */
bool syntax_starts_foreign_comment(const char *text);

/* For a scalar that YAML accepted and its reader can't: "; ..." naming the cause, or "". */
const char *syntax_hint_for_name(const Node *node);
const char *syntax_hint_for_number(const Node *node);

/* Whether unquoted text opens as a word processor would quote it. */
bool syntax_in_curly_quotes(const Node *node);

/* A hint for an unknown key. */
const char *syntax_hint_for_key(const Node *key, const Node *value);

#endif
