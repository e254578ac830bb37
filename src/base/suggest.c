#include "base/suggest.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_NAME = 100
};

static int fold_case(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool alike(char a, char b)
{
    return fold_case(a) == fold_case(b);
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours. Letter case is free. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][LONGEST_NAME + 1];
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] =
                least(least(above[j], row[j - 1]) + 1, above[j - 1] + !alike(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1])) {
                row[j] = least(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

Suggestion suggestion_for(const char *typed)
{
    return (Suggestion){.typed = typed, .typed_length = strlen(typed)};
}

void suggestion_offer(Suggestion *suggestion, const char *candidate)
{
    size_t length = strlen(candidate);
    size_t shorter = least(length, suggestion->typed_length);
    size_t longer = length + suggestion->typed_length - shorter;
    if (longer > LONGEST_NAME) {
        return;
    }
    /* "integer" for "int" and "Pos" for "Position" are many edits apart, and plainly meant. */
    bool is_prefix = shorter >= 3 && memcmp(candidate, suggestion->typed, shorter) == 0;
    size_t allowed = is_prefix ? longer : (longer + 1) / 3;
    if (longer - shorter > allowed) {
        return;
    }
    size_t distance = edit_distance(suggestion->typed, suggestion->typed_length, candidate, length);
    if (distance <= allowed && (!suggestion->nearest || distance < suggestion->distance)) {
        suggestion->nearest = candidate;
        suggestion->distance = distance;
    }
}

void suggestion_offer_all(Suggestion *suggestion, const char *const *candidates, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        suggestion_offer(suggestion, candidates[i]);
    }
}

const char *suggestion_hint(Suggestion *suggestion)
{
    if (!suggestion->nearest) {
        return "";
    }
    snprintf(suggestion->hint, sizeof suggestion->hint, "; did you mean '%s'?",
             suggestion->nearest);
    return suggestion->hint;
}
