/* The lines that have been typed of one Lua statement. */
#ifndef TESSERA_STATEMENT_H
#define TESSERA_STATEMENT_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Statement {
    char *text; /* Free it with free. */
    size_t length;
} Statement;

/* False when memory ran out. */
bool statement_add_line(Statement *statement, const char *line);

/* To Lua these are unset globals, and "nil" is no answer to someone who is lost. */
bool statement_asks_the_way(const Statement *statement, const char *line);

#endif
