/* The keys that a body may have beside its components, and what to say of any other. */
#ifndef SCENE_READ_BODY_KEYS_H
#define SCENE_READ_BODY_KEYS_H

#include "scene/read/body.h"

typedef enum Keyword {
    KEYWORD_EXTENDS,
    KEYWORD_ABSTRACT,
    KEYWORD_PARAMS,
    KEYWORD_WITHOUT, /* From here on, for entities and children too. */
    KEYWORD_CHILDREN,
    KEYWORD_ENABLED,
    KEYWORD_WITH,
    KEYWORD_WAS,
    KEYWORD_PREFAB, /* From here on, only for those. */
    KEYWORD_COUNT,
    KEYWORD_NONE,
} Keyword;

Keyword body_keys_find(const Node *key);

/* Reports one that is for other bodies. */
bool body_keys_check_suits(Reader *reader, const Node *key, Keyword keyword, BodyOf owner);

void body_keys_report_unknown(Reader *reader, const Node *key, BodyOf owner);

/* A component indented too little reads as the next prefab, entity or child. True after reporting
 * that as an error. */
bool body_keys_report_stray_component(Reader *reader, const Node *name, const Node *node);

#endif
