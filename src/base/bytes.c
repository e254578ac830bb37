#include "base/bytes.h"

#include <stdlib.h>
#include <string.h>

int bytes_compare(const char *a, size_t a_length, const char *b, size_t b_length)
{
    int order = memcmp(a, b, a_length < b_length ? a_length : b_length);
    return order != 0 ? order : (a_length > b_length) - (a_length < b_length);
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void bytes_sort_strings(const char **strings, size_t count)
{
    if (count > 0) {
        qsort(strings, count, sizeof *strings, compare_strings);
    }
}

bool bytes_spell(const char *bytes, size_t length, const char *string)
{
    for (size_t i = 0; i < length; i++) {
        if (string[i] != bytes[i] || string[i] == '\0') {
            return false;
        }
    }
    return string[length] == '\0';
}

char bytes_lower(char byte)
{
    return (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
}

bool bytes_spell_in_any_case(const char *bytes, size_t length, const char *lower)
{
    for (size_t i = 0; i < length; i++) {
        if (lower[i] != bytes_lower(bytes[i]) || lower[i] == '\0') {
            return false;
        }
    }
    return lower[length] == '\0';
}
