#include "statement.h"

#include <stdlib.h>
#include <string.h>

bool statement_add_line(Statement *statement, const char *line)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0) {
        line += strlen(byte_order_mark);
    }
    size_t length = strlen(line);
    char *grown = realloc(statement->text, statement->length + length + 1);
    if (grown) {
        memcpy(grown + statement->length, line, length + 1);
        statement->text = grown;
        statement->length += length;
    }
    return grown != NULL;
}

bool statement_asks_the_way(const Statement *statement, const char *line)
{
    return statement->length == 0 && (strcmp(line, "help\n") == 0 || strcmp(line, "exit\n") == 0 ||
                                      strcmp(line, "quit\n") == 0);
}
