/* Finds the word that a mistyped one was meant to be. */
#ifndef TESSERA_SUGGEST_H
#define TESSERA_SUGGEST_H

#include <stddef.h>

typedef struct Nearest {
    const char *typed;
    const char *word; /* NULL while nothing is near enough. */
    size_t distance;
} Nearest;

void nearest_offer(Nearest *nearest, const char *word);

#endif
