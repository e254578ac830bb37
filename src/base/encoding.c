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

typedef enum Encoding {
    ENCODING_UTF8,
    ENCODING_UTF16_LITTLE,
    ENCODING_UTF16_BIG,
} Encoding;

/* The first two bytes tell it, as in section 5.2 of the YAML specification. */
static Encoding encoding_of(const Buffer *bytes)
{
    const char *start = buffer_string(bytes);
    if (bytes->length >= 2 && (start[0] == '\0') != (start[1] == '\0')) {
        return start[0] == '\0' ? ENCODING_UTF16_BIG : ENCODING_UTF16_LITTLE;
    }
    if (strncmp(start, "\xff\xfe", 2) == 0) {
        return ENCODING_UTF16_LITTLE;
    }
    return strncmp(start, "\xfe\xff", 2) == 0 ? ENCODING_UTF16_BIG : ENCODING_UTF8;
}

int encoding_write_like(const Buffer *original, const Buffer *text, Buffer *out)
{
    static const char *const marks[] = {"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"};
    Encoding encoding = encoding_of(original);
    const char *mark = marks[encoding];
    for (const char *at = buffer_string(original); strncmp(at, mark, strlen(mark)) == 0;
         at += strlen(mark)) {
        buffer_add(out, mark);
    }
    if (encoding == ENCODING_UTF8) {
        buffer_append(out, buffer_string(text), text->length);
        return out->failed ? ENOMEM : 0;
    }
    if (!buffer_reserve(out, text->length * 2) || out->failed) {
        return ENOMEM;
    }
    size_t length = 0;
    int error = os_utf8_to_utf16(buffer_string(text), text->length, encoding == ENCODING_UTF16_BIG,
                                 out->bytes + out->length, &length);
    out->length += length;
    out->bytes[out->length] = '\0';
    return error;
}

void encoding_to_utf8(Buffer *bytes)
{
    Encoding encoding = encoding_of(bytes);
    if (encoding != ENCODING_UTF8) {
        convert_utf16(bytes, encoding == ENCODING_UTF16_BIG);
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
