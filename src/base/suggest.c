#include "base/suggest.h"

#include "base/bytes.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST_NAME = 100
};

static bool alike(char a, char b)
{
    return bytes_lower(a) == bytes_lower(b);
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

/* What two names share at either end costs no edits, and in a large scene that is most of them. */
static bool is_within(const char *a, size_t a_length, const char *b, size_t b_length,
                      size_t allowed, size_t *distance)
{
    for (; a_length > 0 && b_length > 0 && alike(*a, *b); a++, b++) {
        a_length--;
        b_length--;
    }
    while (a_length > 0 && b_length > 0 && alike(a[a_length - 1], b[b_length - 1])) {
        a_length--;
        b_length--;
    }
    /* One edit spans at most two letters. */
    if (allowed <= 1 && (a_length > 2 * allowed || b_length > 2 * allowed)) {
        return false;
    }
    *distance = edit_distance(a, a_length, b, b_length);
    return *distance <= allowed;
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
    if (suggestion->nearest) {
        if (suggestion->distance == 0) {
            return;
        }
        allowed = least(allowed, suggestion->distance - 1);
    }
    size_t distance = 0;
    if (longer - shorter <= allowed && is_within(suggestion->typed, suggestion->typed_length,
                                                 candidate, length, allowed, &distance)) {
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
