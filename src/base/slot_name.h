/* The rule for the name of a slot, which a game's id follows too. */
#ifndef BASE_SLOT_NAME_H
#define BASE_SLOT_NAME_H

#include <stdbool.h>
#include <stddef.h>

#define SLOT_NAME_RULE "up to 100 letters, digits, _ and -, with spaces and dots between"

enum {
    LONGEST_SLOT_NAME = 100
};

/* A name can only ever stand for a file directly in its folder. */
bool slot_name_is_valid(const char *name, size_t length);

#endif
