/* The rules for the names that a scene declares, and for their former names. */
#ifndef SCENE_READ_NAMES_H
#define SCENE_READ_NAMES_H

#include "scene/read/reader.h"

/* These take a map's key, and report a name that breaks their rule. */

/* A letter, then letters, digits and _. */
bool name_check_identifier(Reader *reader, const Node *name, const char *what);
bool name_check_capitalised(Reader *reader, const Node *name, const char *what);

/* One that a formula can spell: in ASCII, and no keyword of Lua's. */
bool name_check_for_formulas(Reader *reader, const Node *name, const char *what);

void name_check_length(Reader *reader, const Node *name);

/* These read the value of a `was`, which may be NULL. `key` is in quotes. The first takes only
 * identifiers. */
FormerNames name_read_former(Reader *reader, const Node *node, const char *key);
FormerNames name_read_former_texts(Reader *reader, const Node *node, const char *key);

#endif
