#include "base/source.h"

/* LF, CRLF and a lone CR each end a line, for YAML and Lua alike. */
static bool ends_line(const Source *source, size_t at)
{
    return source->text[at] == '\n' || (source->text[at] == '\r' && source->text[at + 1] != '\n');
}

const char *source_line(LineCursor *cursor, SourceLoc place, size_t *length)
{
    const Source *source = place.source;
    if (!source || !source->text || place.line == 0) {
        return NULL;
    }
    if (cursor->source != source || cursor->line > place.line) {
        *cursor = (LineCursor){source, 0, 1};
    }
    while (cursor->line < place.line && cursor->offset < source->length) {
        cursor->line += ends_line(source, cursor->offset++);
    }
    if (cursor->line < place.line) {
        return NULL;
    }
    size_t end = cursor->offset;
    while (end < source->length && source->text[end] != '\n' && source->text[end] != '\r') {
        end++;
    }
    *length = end - cursor->offset;
    return source->text + cursor->offset;
}

SourceLoc source_place_at(const Source *source, size_t offset)
{
    SourceLoc place = {source, 1, 1};
    for (size_t at = 0; at < offset && at < source->length; at++) {
        if (ends_line(source, at)) {
            place.line++;
            place.column = 1;
        } else if (((unsigned char)source->text[at] & 0xc0) != 0x80) {
            place.column++;
        }
    }
    return place;
}
