/* Each line takes as many words as fit. A word that is too long for any line is cut between its
 * letters. Lines are measured whole, since shaping makes a line other than the sum of its parts. */
#include "modules/view/text_layout.h"

#include "base/utf8.h"
#include "yaml/characters.h"

#include <math.h>
#include <string.h>

enum {
    ZERO_WIDTH_SPACE = 0x200b,
    ZERO_WIDTH_JOINER = 0x200d,
};

void text_layout_free(TextLayout *layout)
{
    device_free_ruler(layout->ruler);
    buffer_free(&layout->wrapped);
}

/* Zero once the layout has a problem. */
static double width_of(TextLayout *layout, TextFormat format, const char *line, const char *end)
{
    double width = 0;
    if (!layout->problem && end > line && format.size > 0) {
        layout->problem = device_measure_line(&layout->ruler, layout->wrapped.memory, format.font,
                                              format.size, line, (size_t)(end - line), &width);
    }
    return width;
}

static const char *end_of_line(const char *line, const char *end)
{
    const char *found = memchr(line, '\n', (size_t)(end - line));
    return found ? found : end;
}

/* A byte that is no UTF-8 counts as a character. */
static uint32_t read_character(const char **at, const char *end)
{
    size_t length = utf8_character_length(*at, (size_t)(end - *at));
    uint32_t code = length > 0 ? yaml_code_point(*at, length) : '?';
    *at += length > 0 ? length : 1;
    return code;
}

static uint32_t peek_character(const char *at, const char *end)
{
    return read_character(&at, end);
}

/* Chinese and Japanese have no spaces, and may break between any two of these. */
static bool is_ideographic(uint32_t code)
{
    return (code >= 0x2e80 && code <= 0x9fff) || (code >= 0xf900 && code <= 0xfaff) ||
           (code >= 0xff00 && code <= 0xff9f) || (code >= 0x20000 && code <= 0x3ffff);
}

static bool is_among(uint32_t code, const char *characters)
{
    const char *end = characters + strlen(characters);
    while (characters < end) {
        if (read_character(&characters, end) == code) {
            return true;
        }
    }
    return false;
}

/* Combining accents, joiners and variation selectors. */
static bool clings_to_letter(uint32_t code)
{
    return (code >= 0x300 && code <= 0x36f) || (code >= 0x3099 && code <= 0x309a) ||
           (code >= 0xfe00 && code <= 0xfe0f) || code == ZERO_WIDTH_JOINER;
}

static bool is_blank(uint32_t code)
{
    return code == ' ' || code == '\t' || code == '\r';
}

static bool may_break_between(uint32_t before, uint32_t after)
{
    if (is_blank(after) || before == ZERO_WIDTH_SPACE) {
        return true;
    }
    if (is_ideographic(before) || is_ideographic(after)) {
        return !clings_to_letter(after) && !is_among(before, "(「『（【") &&
               !is_among(after, ".,!?)、。，．！？：；」』）】ー々");
    }
    return before == '-' && after != '-' && (after < '0' || after > '9');
}

static const char *skip_blanks(const char *at, const char *end)
{
    while (at < end && is_blank((unsigned char)*at)) {
        at++;
    }
    return at;
}

static const char *end_of_word(const char *at, const char *end)
{
    at = skip_blanks(at, end);
    while (at < end) {
        uint32_t before = read_character(&at, end);
        if (at < end && may_break_between(before, peek_character(at, end))) {
            break;
        }
    }
    return at;
}

static const char *end_of_letter(const char *at, const char *end)
{
    do {
        read_character(&at, end);
    } while (at < end && clings_to_letter(peek_character(at, end)));
    return at;
}

typedef const char *(*Stepper)(const char *at, const char *end);

/* The end of the last step that fits, which is `line` if none does. */
static const char *fit(TextLayout *layout, TextFormat format, const char *line, const char *end,
                       Stepper step)
{
    const char *fitted = line;
    while (fitted < end) {
        const char *next = step(fitted, end);
        if (width_of(layout, format, line, next) > format.wrap_width) {
            break;
        }
        fitted = next;
    }
    return fitted;
}

/* *long_word is the end of the last word that was too long for a line. Until the last of that is
 * reached it is measured no farther than a line goes, or a huge one would cost its square. */
static const char *end_of_wrapped_line(TextLayout *layout, TextFormat format, const char *line,
                                       const char *end, const char **long_word)
{
    const char *cut = line;
    if (line < *long_word) {
        cut = fit(layout, format, line, *long_word, end_of_letter);
    }
    if (cut >= *long_word) {
        cut = fit(layout, format, line, end, end_of_word);
        if (cut == line) {
            *long_word = end_of_word(line, end);
            cut = fit(layout, format, line, *long_word, end_of_letter);
        }
    }
    return cut > line ? cut : end_of_letter(line, end);
}

static void wrap_paragraph(TextLayout *layout, TextFormat format, const char *line, const char *end)
{
    if (width_of(layout, format, line, end) <= format.wrap_width) {
        buffer_append(&layout->wrapped, line, (size_t)(end - line));
        return;
    }
    const char *long_word = line;
    while (line < end && !layout->problem) {
        const char *cut = end_of_wrapped_line(layout, format, line, end, &long_word);
        buffer_append(&layout->wrapped, line, (size_t)(cut - line));
        line = skip_blanks(cut, end);
        if (line < end) {
            buffer_add(&layout->wrapped, "\n");
        }
    }
}

/* Points *text at the same with line ends put in, which lasts until the next call. */
static bool wrap(TextLayout *layout, TextFormat format, const char **text, size_t *length)
{
    layout->problem = NULL;
    if (!(format.wrap_width > 0)) {
        return true;
    }
    buffer_clear(&layout->wrapped);
    const char *end = *text + *length;
    for (const char *line = *text; line < end;) {
        const char *line_end = end_of_line(line, end);
        wrap_paragraph(layout, format, line, line_end);
        if (line_end < end) {
            buffer_add(&layout->wrapped, "\n");
        }
        line = line_end + 1;
    }
    if (layout->wrapped.failed) {
        layout->problem = "out of memory";
    }
    *text = buffer_string(&layout->wrapped);
    *length = layout->wrapped.length;
    return !layout->problem;
}

bool text_layout_measure(TextLayout *layout, TextFormat format, const char *text, size_t length,
                         Point *size)
{
    *size = (Point){0};
    if (!wrap(layout, format, &text, &length)) {
        return false;
    }
    const char *end = text + length;
    for (const char *line = text; line <= end; line = end_of_line(line, end) + 1) {
        size->x = fmax(size->x, width_of(layout, format, line, end_of_line(line, end)));
        size->y += draw_text_line_height(format.size);
    }
    return !layout->problem;
}

bool text_layout_draw(TextLayout *layout, DrawList *draw_list, DrawCommand command,
                      double wrap_width, const char *text, size_t length)
{
    command.width = draw_text_width_at_most(command.height, length);
    if (wrap_width > 0 && !draw_list_may_show(draw_list, command)) {
        return true;
    }
    if (!wrap(layout, (TextFormat){command.asset, command.height, wrap_width}, &text, &length)) {
        return false;
    }
    draw_list_add_text(draw_list, command, text, length);
    return true;
}
