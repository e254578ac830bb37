#include "base/encoding.h"

#include "base/utf8.h"

#include <string.h>

static void add_utf8(Buffer *out, uint32_t code)
{
    static const unsigned char leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t size = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    char bytes[4];
    for (size_t i = size - 1; i > 0; i--, code >>= 6) {
        bytes[i] = (char)(0x80 | (code & 0x3f));
    }
    bytes[0] = (char)(leads[size] | code);
    buffer_append(out, bytes, size);
}

static uint32_t unit_at(const Buffer *bytes, size_t at, bool big_endian)
{
    const unsigned char *unit = (const unsigned char *)bytes->bytes + at;
    return at + 1 < bytes->length ? (uint32_t)(unit[!big_endian] << 8 | unit[big_endian]) : 0xdc00;
}

/* A lone surrogate or a last odd byte comes out as invalid UTF-8, and is reported at its place. */
static void convert_utf16(Buffer *bytes, bool big_endian)
{
    Buffer out = {.memory = bytes->memory};
    for (size_t at = 0; at < bytes->length; at += 2) {
        uint32_t code = unit_at(bytes, at, big_endian);
        uint32_t next = at + 3 < bytes->length ? unit_at(bytes, at + 2, big_endian) : 0;
        if (code >> 10 == 0x36 && next >> 10 == 0x37) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
            at += 2;
        }
        add_utf8(&out, code);
    }
    buffer_free(bytes);
    *bytes = out;
}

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
