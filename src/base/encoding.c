#include "base/encoding.h"

#include "base/utf8.h"
#include "os/utf16.h"

#include <errno.h>
#include <string.h>

/* On a system with no converter the bytes stay, and a reader says to save the file as UTF-8. */
static void convert_utf16(Buffer *bytes, bool big_endian)
{
    Buffer text = {.memory = bytes->memory};
    int error = ENOMEM;
    if (buffer_reserve(&text, (bytes->length + 1) / 2 * 3)) {
        error = os_utf16_to_utf8(bytes->bytes, bytes->length, big_endian, text.bytes, &text.length);
    }
    if (error != 0) {
        bytes->failed |= error == ENOMEM;
        buffer_free(&text);
        return;
    }
    text.bytes[text.length] = '\0';
    buffer_free(bytes);
    *bytes = text;
}

/* The first two bytes tell the encoding, as in section 5.2 of the YAML specification. */
void encoding_to_utf8(Buffer *bytes)
{
    const char *start = buffer_string(bytes);
    if (bytes->length >= 2 && (start[0] == '\0') != (start[1] == '\0')) {
        convert_utf16(bytes, start[0] == '\0');
    } else if (strncmp(start, "\xff\xfe", 2) == 0 || strncmp(start, "\xfe\xff", 2) == 0) {
        convert_utf16(bytes, start[0] == '\xfe');
    }
    while (strncmp(buffer_string(bytes), "\ufeff", 3) == 0) {
        bytes->length -= 3;
        memmove(bytes->bytes, bytes->bytes + 3, bytes->length + 1);
    }
}

void encoding_report(Diagnostics *diagnostics, const Source *source, size_t offset)
{
    size_t valid = utf8_valid_length(source->text, source->length);
    if (valid <= offset && valid < source->length) {
        diag_error(diagnostics, source_place_at(source, valid),
                   "byte 0x%02x isn't UTF-8; save the file as UTF-8, not Latin-1 or Windows-1252",
                   (unsigned char)source->text[valid]);
    } else if (offset < source->length && source->text[offset] == '\0') {
        diag_error(diagnostics, source_place_at(source, offset),
                   "a NUL byte can't stand in YAML; save the file as UTF-8 text");
    } else {
        diag_error(diagnostics, source_place_at(source, offset),
                   "a control character can't stand in YAML; delete it, or write it as \\xNN in "
                   "double quotes");
    }
}
