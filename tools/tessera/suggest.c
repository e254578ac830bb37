#include "suggest.h"

#include <ctype.h>
#include <string.h>

enum {
    LONGEST_WORD = 64
};

/* Letters of either word that are outside their longest common subsequence. */
static size_t letters_apart(const char *a, const char *b)
{
    size_t common[LONGEST_WORD + 1] = {0};
    size_t length = strlen(b);
    for (const char *letter = a; *letter; letter++) {
        size_t diagonal = 0;
        for (size_t j = 1; j <= length; j++) {
            size_t above = common[j];
            size_t skipped = above > common[j - 1] ? above : common[j - 1];
            common[j] = tolower((unsigned char)*letter) == b[j - 1] ? diagonal + 1 : skipped;
            diagonal = above;
        }
    }
    return strlen(a) + length - 2 * common[length];
}

void nearest_offer(Nearest *nearest, const char *word)
{
    if (strlen(word) > LONGEST_WORD) {
        return;
    }
    size_t distance = letters_apart(nearest->typed, word);
    if (distance * 5 <= (strlen(nearest->typed) + strlen(word)) * 2 &&
        (!nearest->word || distance < nearest->distance)) {
        nearest->word = word;
        nearest->distance = distance;
    }
}
