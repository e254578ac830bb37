/* Finds the likely cause of a syntax error. */
#include "yaml/syntax_errors.h"

#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>

typedef struct Line {
    const char *text;
    size_t length;
} Line;

static Line line_at(SourceLoc place)
{
    LineCursor cursor = {0};
    Line line = {0};
    line.text = source_line(&cursor, place, &line.length);
    return line.text ? line : (Line){"", 0};
}

static size_t find_in(Line line, size_t from, const char *part)
{
    size_t size = strlen(part);
    for (size_t at = from; at + size <= line.length; at++) {
        if (memcmp(line.text + at, part, size) == 0) {
            return at;
        }
    }
    return SIZE_MAX;
}

static bool holds(Line line, const char *part)
{
    return find_in(line, 0, part) != SIZE_MAX;
}

static size_t indent_of(Line line)
{
    size_t at = 0;
    while (at < line.length && line.text[at] == ' ') {
        at++;
    }
    return at;
}

static size_t offset_of_column(Line line, uint32_t column)
{
    size_t at = 0;
    for (uint32_t i = 1; i < column && at < line.length; i++) {
        at += utf8_step(line.text + at, line.length - at);
    }
    return at;
}

static char character_at(SourceLoc place)
{
    Line line = line_at(place);
    size_t at = offset_of_column(line, place.column);
    return (char)(at < line.length ? line.text[at] : '\n');
}

static SourceLoc place_in(SourceLoc place, Line line, size_t offset)
{
    return source_place_at(place.source, (size_t)(line.text - place.source->text) + offset);
}

static SourceLoc start_of(SourceLoc place)
{
    place.column = (uint32_t)indent_of(line_at(place)) + 1;
    return place;
}

/* The nearest line above that isn't blank or a comment. */
static SourceLoc previous_content(SourceLoc place)
{
    for (int tries = 0; place.line > 1 && tries < 50; tries++) {
        place.line--;
        Line line = line_at(place);
        if (indent_of(line) < line.length && line.text[indent_of(line)] != '#') {
            return start_of(place);
        }
    }
    return (SourceLoc){place.source, 0, 0};
}

/* Such as `hp:10` or `hp 10`, which YAML takes for text and joins to the line after it. */
static bool lacks_separator(Line line)
{
    return line.length > 0 && !holds(line, ": ") && !holds(line, ":\t") &&
           line.text[line.length - 1] != ':' && line.text[indent_of(line)] != '-';
}

typedef struct Hint {
    SourceLoc place;
    const char *text;
} Hint;

static Hint missing_separator(SourceLoc place)
{
    Line line = line_at(place);
    size_t colon = find_in(line, 0, ":");
    if (colon != SIZE_MAX) {
        return (Hint){place_in(place, line, colon), "a space must follow this ':'"};
    }
    if (line.length > 0 && line.text[indent_of(line)] == '-') {
        return (Hint){place, "a space must follow the '-' of a list item"};
    }
    return (Hint){place, holds(line, "=") ? "write 'name: value', with ':' in place of '='"
                                          : "this line needs a ':' after its key"};
}

static Hint misplaced_colon(const SyntaxProblem *problem)
{
    SourceLoc place = problem->place;
    Line line = line_at(place);
    if (find_in(line, 0, ": ") < offset_of_column(line, place.column)) {
        return (Hint){place, "a second ':' on one line; put text that holds one in quotes, and "
                             "nested fields in { } or on lines of their own"};
    }
    SourceLoc above = previous_content(place);
    if (above.line > 0 && lacks_separator(line_at(above))) {
        return missing_separator(above);
    }
    return (Hint){start_of(place), "this key is indented more than the one above it, which "
                                   "already has a value; line them up"};
}

/* A quote left open runs on to the next quote, and the trouble shows only after that one. */
static SourceLoc unclosed_quote_above(SourceLoc place, const char *quote)
{
    if (!holds(line_at(place), quote)) {
        return (SourceLoc){0};
    }
    for (int tries = 0; place.line > 1 && tries < 50; tries++) {
        place.line--;
        Line line = line_at(place);
        size_t quotes = 0;
        for (size_t at = 0; (at = find_in(line, at, quote)) != SIZE_MAX; at++) {
            quotes += at == 0 || line.text[at - 1] != '\\';
        }
        if (quotes > 0) {
            size_t first = find_in(line, 0, quote);
            bool open = quotes % 2 == 1 && first > 0 && line.text[first - 1] == ' ' &&
                        !holds((Line){line.text, first}, "#") &&
                        !holds((Line){line.text, first}, "\"");
            return open ? place_in(place, line, first) : (SourceLoc){0};
        }
    }
    return (SourceLoc){0};
}

static const char UNCLOSED_QUOTE[] = "this quote is never closed";

static Hint stray_in_block(const SyntaxProblem *problem)
{
    SourceLoc place = problem->place;
    Line line = line_at(place);
    size_t at = offset_of_column(line, place.column);
    char found = character_at(place);
    if (found == '}' || found == ']') {
        return (Hint){place, "this bracket closes nothing"};
    }
    if (at <= indent_of(line)) {
        return (Hint){place, "this line's indent matches none of the lines above it; line it up "
                             "with the keys or items that it belongs among"};
    }
    if (line.text[at - 1] == '\'') {
        return (Hint){place_in(place, line, at - 1),
                      "this ' ends the quoted text; write it twice, or use double quotes"};
    }
    if (found == ',') {
        return (Hint){place, "a comma belongs only inside { } or [ ]"};
    }
    return (Hint){place, "text follows a closing quote or bracket; if it is all one text, put "
                         "the whole value in quotes"};
}

/* In `{a: 1 b: 2}` YAML stumbles at the second colon, and the comma belongs before its key. */
static SourceLoc key_before(SourceLoc place)
{
    Line line = line_at(place);
    size_t at = offset_of_column(line, place.column);
    while (at > 0 && line.text[at - 1] != ' ') {
        at--;
    }
    return place_in(place, line, at);
}

static Hint stray_in_flow(const SyntaxProblem *problem)
{
    bool brace = character_at(problem->context_place) == '{';
    char found = character_at(problem->place);
    if (found == (brace ? ']' : '}')) {
        return (Hint){problem->place, brace ? "this ']' comes while a '{' is still open"
                                            : "this '}' comes while a '[' is still open"};
    }
    Line line = line_at(problem->place);
    bool inside = problem->place.line == problem->context_place.line ||
                  indent_of(line) > indent_of(line_at(problem->context_place));
    if (inside && found != '\n') {
        return (Hint){found == ':' ? key_before(problem->place) : problem->place,
                      brace ? "a ',' or the closing '}' is missing before this; text that holds "
                              "any of :,{}[] needs quotes"
                            : "a ',' or the closing ']' is missing before this; text that holds "
                              "any of :,{}[] needs quotes"};
    }
    return (Hint){problem->context_place,
                  brace ? "this '{' is never closed" : "this '[' is never closed"};
}

static Hint stray_token(const SyntaxProblem *problem)
{
    SourceLoc quote = unclosed_quote_above(problem->place, "\"");
    if (!quote.source) {
        quote = unclosed_quote_above(problem->place, "'");
    }
    if (quote.source) {
        return (Hint){quote, UNCLOSED_QUOTE};
    }
    return strstr(problem->problem, "','") ? stray_in_flow(problem) : stray_in_block(problem);
}

static Hint tab_or_reserved(const SyntaxProblem *problem)
{
    bool tab = strstr(problem->problem, "tab") || character_at(problem->place) == '\t';
    return (Hint){problem->place, tab ? "a tab can't stand here: YAML is indented with spaces"
                                      : "text that starts with this character needs quotes"};
}

static Hint key_without_colon(const SyntaxProblem *problem)
{
    return missing_separator(problem->context_place);
}

static Hint unclosed_quote(const SyntaxProblem *problem)
{
    return (Hint){problem->context_place, UNCLOSED_QUOTE};
}

static Hint needs_quotes(const SyntaxProblem *problem)
{
    return (Hint){problem->context_place, "text that starts with this character needs quotes"};
}

static Hint bad_escape(const SyntaxProblem *problem)
{
    return (Hint){problem->place, "in double quotes a backslash starts an escape; write it "
                                  "twice or use single quotes, and write paths with /"};
}

static Hint tight_colon(const SyntaxProblem *problem)
{
    SourceLoc after = problem->place;
    after.column++;
    if (strchr(",}]", character_at(after))) {
        return (Hint){problem->place,
                      "a space must follow this ':' even with no value after it, as in {Name: }"};
    }
    return (Hint){problem->place, "a space must follow this ':'"};
}

static Hint missing_value(const SyntaxProblem *problem)
{
    bool ended = character_at(problem->place) == '\n';
    return (Hint){ended ? previous_content(problem->place) : problem->place,
                  ended ? "a '{' or '[' is still open where the file ends"
                        : "a value is missing before this; look for a doubled comma or an "
                          "unclosed bracket, or put the text in quotes"};
}

static Hint list_on_key_line(const SyntaxProblem *problem)
{
    return (Hint){problem->place, "a '- ' list starts on the line after its key; if this is "
                                  "text, put it in quotes"};
}

static Hint outside_document(const SyntaxProblem *problem)
{
    bool ended = find_in(line_at(previous_content(problem->place)), 0, "...") == 0;
    return (Hint){
        problem->place,
        ended ? "the '...' above ends the document; delete it, or write '---' to start another"
              : "this line is indented less than the file's first line; line them up"};
}

static Hint leading_question_mark(const SyntaxProblem *problem)
{
    return (Hint){problem->place, "text that starts with '?' needs quotes"};
}

static Hint surrogate_escape(const SyntaxProblem *problem)
{
    return (Hint){
        problem->place,
        "this escape names no character; type the character itself, or write \\U and eight digits"};
}

static Hint bad_directive(const SyntaxProblem *problem)
{
    return (Hint){start_of(problem->place),
                  "a line that starts with % is a YAML directive, and a scene needs none; "
                  "delete it, or start a comment with #"};
}

static const struct {
    const char *problem;
    Hint (*judge)(const SyntaxProblem *problem);
} KNOWN_PROBLEMS[] = {
    {"mapping values are not allowed", misplaced_colon},
    {"did not find expected key", stray_token},
    {"did not find expected '-' indicator", stray_token},
    {"did not find expected ','", stray_token},
    {"could not find expected ':'", key_without_colon},
    {"found unexpected end of stream", unclosed_quote},
    {"found unexpected document indicator", unclosed_quote},
    {"cannot start any token", tab_or_reserved},
    {"found a tab character", tab_or_reserved},
    {"found unknown escape character", bad_escape},
    {"did not find expected hexdecimal number", bad_escape},
    {"did not find expected alphabetic or numeric character", needs_quotes},
    {"did not find expected whitespace or line break", needs_quotes},
    {"did not find expected comment or line break", needs_quotes},
    {"found unexpected ':'", tight_colon},
    {"did not find expected node content", missing_value},
    {"block sequence entries are not allowed", list_on_key_line},
    {"did not find expected <document start>", outside_document},
    {"mapping keys are not allowed", leading_question_mark},
    {"invalid Unicode character escape", surrogate_escape},
    {"incompatible YAML document", bad_directive},
    {"directive", bad_directive},
};

bool syntax_starts_foreign_comment(const char *text)
{
    return strncmp(text, "//", 2) == 0 || strncmp(text, "/*", 2) == 0 ||
           strncmp(text, "-- ", 3) == 0;
}

/* In `{color: #ff0000}` the comment takes the closing bracket with it. */
static Hint comment_in_brackets(SourceLoc place)
{
    Line line = line_at(place);
    int open = 0;
    bool quoted = false;
    for (size_t at = 0; at < line.length; at++) {
        char found = line.text[at];
        quoted ^= found == '"';
        open += quoted ? 0 : (found == '{' || found == '[') - (found == '}' || found == ']');
        if (!quoted && found == '#' && at > 0 && strchr(" [{,", line.text[at - 1])) {
            Line rest = {line.text + at, line.length - at};
            bool swallows =
                open > 0 && line.text[at + 1] != ' ' && (holds(rest, "}") || holds(rest, "]"));
            return swallows ? (Hint){place_in(place, line, at),
                                     "this # starts a comment, which hides the rest of the "
                                     "line; put the value in quotes, as in \"#ff0000\""}
                            : (Hint){{0}, NULL};
        }
    }
    return (Hint){{0}, NULL};
}

/* Text pasted from a page or a chat brings characters that look right and aren't. */
static Hint foreign_character(SourceLoc place)
{
    Line line = line_at(place);
    static const char *const lookalikes[][2] = {
        {NO_BREAK_SPACE, "this is a no-break space; type an ordinary one"},
        {"\u3000", "this is a full-width space; type an ordinary one"},
        {"\uff1a", "this is a full-width colon; type ':' and a space"},
        {"\uff0c", "this is a full-width comma; type ','"},
    };
    for (size_t i = 0; i < COUNT_OF(lookalikes); i++) {
        size_t at = find_in(line, 0, lookalikes[i][0]);
        Line before = {line.text, at};
        if (at != SIZE_MAX && !holds(before, "\"") && !holds(before, "#")) {
            return (Hint){place_in(place, line, at), lookalikes[i][1]};
        }
    }
    if (syntax_starts_foreign_comment(line.text + indent_of(line))) {
        return (Hint){start_of(place), "a comment in YAML starts with #"};
    }
    if (find_in(line, 0, "<<<<<<<") == 0) {
        return (Hint){start_of(place), "a merge conflict is still marked here"};
    }
    return comment_in_brackets(place);
}

static Line line_above(const Source *source, Line line)
{
    const char *end = line.text > source->text ? line.text - 1 : line.text;
    const char *start = end;
    while (start > source->text && start[-1] != '\n') {
        start--;
    }
    return (Line){start, (size_t)(end - start) - (end > start && end[-1] == '\r')};
}

static bool opens_block(Line line)
{
    size_t end = line.length;
    while (end > 0 && strchr(" +-", line.text[end - 1])) {
        end--;
    }
    return end > 1 && line.text[end - 1] == '|' && line.text[end - 2] == ' ';
}

/* A line of a `|` block that starts with # and is indented too little is a comment. It ends the
 * block, and the parser then trips over the block's next line. */
static Hint comment_in_block(SourceLoc place)
{
    Line line = line_at(place);
    if (line.length == 0 || holds(line, ": ") || line.text[line.length - 1] == ':') {
        return (Hint){{0}, NULL};
    }
    size_t own = indent_of(line);
    size_t first = own;
    Line comment = {0};
    while (line.text > place.source->text) {
        line = line_above(place.source, line);
        size_t indent = indent_of(line);
        if (indent == line.length) {
            continue;
        }
        if (indent < own && opens_block(line)) {
            bool is_short = comment.text && indent_of(comment) < (first > own ? first : own);
            return is_short ? (Hint){place_in(place, comment, indent_of(comment)),
                                     "this line is indented less than the first after the '|', "
                                     "so YAML takes it for a comment and the text ends here; "
                                     "line them up"}
                            : (Hint){{0}, NULL};
        }
        if (indent < own && line.text[indent] != '#') {
            break;
        }
        first = indent;
        if (line.text[indent] == '#' && (!comment.text || indent <= indent_of(comment))) {
            comment = line;
        }
    }
    return (Hint){{0}, NULL};
}

static bool is_fence(const char *text)
{
    return strncmp(text, "```", 3) == 0 || strncmp(text, "~~~", 3) == 0;
}

/* The words around a fence may trip the parser first, so the whole file is searched. An indented
 * one may be within a text, and counts only if the file opens with it. */
static Hint markdown_fence(const Source *source)
{
    const char *first = source->text + strspn(source->text, " \t\r\n");
    const char *at = first;
    while (at && !is_fence(at)) {
        at = strchr(at, '\n');
        at = at ? at + 1 : NULL;
    }
    if (!at) {
        return (Hint){{0}, NULL};
    }
    return (Hint){
        source_place_at(source, (size_t)(at - source->text)),
        at == first
            ? "this is a Markdown fence, not YAML; delete the line"
            : "this is a Markdown fence, not YAML; delete the line, and any prose around the YAML"};
}

/* JSON writes a character past U+FFFF as two escapes, which libyaml refuses. The place is that of
 * the first one's digits. */
static bool report_surrogate_pair(Diagnostics *diagnostics, const SyntaxProblem *problem)
{
    static const char hexadecimal[] = "0123456789abcdefABCDEF";
    Line line = line_at(problem->place);
    const char *digits = line.text + offset_of_column(line, problem->place.column);
    if (!strstr(problem->problem, "Unicode character escape") || strspn(digits, hexadecimal) != 4 ||
        strncmp(digits + 4, "\\u", 2) != 0 || strspn(digits + 6, hexadecimal) < 4) {
        return false;
    }
    char second[5] = "";
    memcpy(second, digits + 6, 4);
    unsigned long high = strtoul(digits, NULL, 16) - 0xd800;
    unsigned long low = strtoul(second, NULL, 16) - 0xdc00;
    if (high >= 0x400 || low >= 0x400) {
        return false;
    }
    diag_error(
        diagnostics, problem->place,
        "in place of the JSON surrogate pair \\u%.10s, write \\U%08lX or type the character itself",
        digits, 0x10000 + (high << 10 | low));
    return true;
}

/* An unquoted formula before the problem on its line, with a character that YAML reads its own way.
 */
static Hint formula_needs_quotes(SourceLoc place)
{
    Line line = line_at(place);
    size_t problem = offset_of_column(line, place.column);
    size_t start = SIZE_MAX;
    char quote = '\0';
    for (size_t at = 1; at <= problem && at < line.length && start == SIZE_MAX; at++) {
        char c = line.text[at];
        bool opens_value = line.text[at - 1] == '[' || (at >= 2 && line.text[at - 1] == ' ' &&
                                                        strchr(":-,", line.text[at - 2]));
        if (quote || (opens_value && (c == '"' || c == '\''))) {
            quote = (char)(quote == c ? '\0' : (quote ? quote : c));
        } else if (opens_value && c == '=') {
            start = at;
        }
    }
    size_t end = start;
    while (end <= problem && end < line.length && !strchr("[{:#(", line.text[end]) &&
           !(line.text[end] == ',' || line.text[end] == '}')) {
        end++;
    }
    if (start == SIZE_MAX || end > problem || end >= line.length || strchr(",}", line.text[end])) {
        return (Hint){{0}, NULL};
    }
    return (Hint){
        place_in(place, line, start),
        "a formula with any of , [ ] { } # or ': ' may need quotes; put this one in quotes"};
}

void syntax_report(Diagnostics *diagnostics, const SyntaxProblem *problem)
{
    if (report_surrogate_pair(diagnostics, problem)) {
        return;
    }
    const SourceLoc suspects[] = {problem->place, problem->context_place,
                                  previous_content(problem->place)};
    Hint hint = markdown_fence(problem->place.source);
    for (size_t i = 0; i < COUNT_OF(suspects) && !hint.text; i++) {
        hint = foreign_character(suspects[i]);
    }
    if (!hint.text) {
        hint = comment_in_block(problem->place);
    }
    if (!hint.text) {
        hint = formula_needs_quotes(problem->place);
    }
    for (size_t i = 0; i < COUNT_OF(KNOWN_PROBLEMS) && !hint.text; i++) {
        if (strstr(problem->problem, KNOWN_PROBLEMS[i].problem)) {
            hint = KNOWN_PROBLEMS[i].judge(problem);
        }
    }
    if (hint.text) {
        diag_error(diagnostics, hint.place.line > 0 ? hint.place : problem->place, "%s", hint.text);
    } else {
        diag_error(diagnostics, problem->place, "this isn't valid YAML: %s%s%s", problem->problem,
                   problem->context ? " " : "", problem->context ? problem->context : "");
    }
}
