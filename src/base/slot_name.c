#include "base/slot_name.h"

#include "base/utf8.h"

#include <string.h>

bool slot_name_is_valid(const char *name, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        char c = name[i];
        bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
        if (!plain && (unsigned char)c < 0x80 &&
            (c == '\0' || !strchr(i == 0 ? "_-" : "_-. ", c))) {
            return false;
        }
    }
    return length > 0 && length <= LONGEST_SLOT_NAME && utf8_valid_length(name, length) == length;
}
