/* Finds the valid name nearest to a mistyped one. Offer each candidate, then ask for the hint.
 * The command compiles this too, so it uses nothing else of the library. */
#ifndef BASE_SUGGEST_H
#define BASE_SUGGEST_H

#include <stddef.h>

typedef struct Suggestion {
    const char *typed;
    size_t typed_length;
    const char *nearest; /* NULL while nothing is near enough. */
    size_t distance;
    char hint[160];
} Suggestion;

Suggestion suggestion_for(const char *typed);
void suggestion_offer(Suggestion *suggestion, const char *candidate);
void suggestion_offer_all(Suggestion *suggestion, const char *const *candidates, size_t count);

/* "; did you mean 'x'?", or "" when nothing is near. It lives as long as `suggestion`. */
const char *suggestion_hint(Suggestion *suggestion);

#endif
