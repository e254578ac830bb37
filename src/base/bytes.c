#include "base/bytes.h"

#include <string.h>

int bytes_compare(const char *a, size_t a_length, const char *b, size_t b_length)
{
    int order = memcmp(a, b, a_length < b_length ? a_length : b_length);
    return order != 0 ? order : (a_length > b_length) - (a_length < b_length);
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

bool bytes_spell_in_any_case(const char *bytes, size_t length, const char *lower)
{
    for (size_t i = 0; i < length; i++) {
        int folded = bytes[i] >= 'A' && bytes[i] <= 'Z' ? bytes[i] - 'A' + 'a' : bytes[i];
        if (lower[i] != folded || lower[i] == '\0') {
            return false;
        }
    }
    return lower[length] == '\0';
}
