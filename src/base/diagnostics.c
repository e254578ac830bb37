#include "base/diagnostics.h"

#include "base/hash.h"
#include "base/utf8.h"

#include <stdlib.h>

enum {
    EXCERPT_WIDTH = 120,
    EXCERPT_LEAD = 60,
    LONGEST_MESSAGE = 4000,
};

/* A file's control characters must not reach the terminal. */
static void add_printable(Buffer *out, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length;) {
        size_t size = utf8_character_length(bytes + at, length - at);
        unsigned char first = (unsigned char)bytes[at];
        bool control = (first < ' ' && first != '\t' && first != '\n') || first == 0x7f;
        if (size == 0 || control) {
            buffer_add(out, "?");
        } else {
            buffer_append(out, bytes + at, size);
        }
        at += size > 0 ? size : 1;
    }
}

static size_t skip_characters(const char *line, size_t length, size_t from, size_t count)
{
    for (; count > 0 && from < length; count--) {
        from += utf8_step(line + from, length - from);
    }
    return from;
}

/* A long line, as in minified JSON, is cut down to the part around the column. */
static void add_excerpt(Buffer *out, SourceLoc place, const char *line, size_t length)
{
    size_t before = place.column > 0 ? place.column - 1 : 0;
    size_t hidden = before >= EXCERPT_WIDTH ? before - EXCERPT_LEAD : 0;
    size_t start = skip_characters(line, length, 0, hidden);
    size_t end = skip_characters(line, length, start, EXCERPT_WIDTH);
    size_t gutter_start = out->length;
    buffer_format(out, "%5u", place.line);
    int gutter = (int)(out->length - gutter_start);
    buffer_add(out, length > 0 || hidden > 0 ? " | " : " |");
    buffer_add(out, hidden > 0 ? "..." : "");
    add_printable(out, line + start, end - start);
    buffer_add(out, end < length ? "...\n" : "\n");
    if (place.column == 0) {
        return;
    }
    buffer_format(out, "%*s | %s", gutter, "", hidden > 0 ? "   " : "");
    for (size_t at = start, i = hidden; i < before; i++) {
        buffer_add(out, at < length && line[at] == '\t' ? "\t" : " ");
        at = skip_characters(line, length, at, 1);
    }
    buffer_add(out, "^\n");
}

static void add_heading(Buffer *out, Severity severity, SourceLoc place)
{
    if (place.source) {
        add_printable(out, place.source->path, strlen(place.source->path));
        if (place.line > 0) {
            buffer_format(out, ":%u", place.line);
        }
        if (place.line > 0 && place.column > 0) {
            buffer_format(out, ":%u", place.column);
        }
        buffer_add(out, ": ");
    }
    if (severity != SEVERITY_INFO) {
        buffer_add(out, severity == SEVERITY_ERROR ? "error: " : "warning: ");
    }
}

/* One block of three strings: the whole lines, the path and the bare message. */
static char *render(Diagnostics *diagnostics, Severity severity, SourceLoc place,
                    const Buffer *message)
{
    Buffer out = {.memory = diagnostics->memory};
    const char *text = buffer_string(message);
    size_t length = message->length < LONGEST_MESSAGE ? message->length : LONGEST_MESSAGE;
    const char *newline = memchr(text, '\n', length);
    size_t first_length = newline ? (size_t)(newline - text) : length;
    add_heading(&out, severity, place);
    add_printable(&out, text, first_length);
    buffer_add(&out, "\n");
    size_t line_length;
    const char *line = source_line(&diagnostics->cursor, place, &line_length);
    if (line) {
        add_excerpt(&out, place, line, line_length);
    }
    if (newline) {
        add_printable(&out, newline + 1, length - first_length - 1);
        buffer_add(&out, "\n");
    }
    buffer_append(&out, "", 1);
    buffer_add(&out, place.source ? place.source->path : "");
    buffer_append(&out, "", 1);
    add_printable(&out, text, length);
    if (out.failed) {
        buffer_free(&out);
    }
    return out.bytes;
}

static bool record(Diagnostics *diagnostics, Severity severity, SourceLoc place,
                   const Buffer *message)
{
    Memory *memory = diagnostics->memory;
    uint64_t file = hash_string(0, place.source ? place.source->path : "") | 1;
    uint64_t where = hash_word(file, (uint64_t)place.line << 32 | place.column);
    uint64_t identity = hash_bytes(where, buffer_string(message), message->length) | 1;
    if (idmap_get(&diagnostics->seen, identity)) {
        return true;
    }
    uint32_t rank = idmap_get(&diagnostics->file_ranks, file);
    if (rank == 0) {
        rank = diagnostics->file_ranks.count + 1;
    }
    char *rendered = render(diagnostics, severity, place, message);
    if (!rendered) {
        return false;
    }
    const char *path = rendered + strlen(rendered) + 1;
    Diagnostic entry = {.severity = severity,
                        .file_rank = rank,
                        .line = place.line,
                        .column = place.column,
                        .sequence = diagnostics->list.count,
                        .rendered = rendered,
                        .path = place.source ? path : NULL,
                        .message = path + strlen(path) + 1};
    if (!idmap_put(&diagnostics->file_ranks, memory, file, rank) ||
        !idmap_put(&diagnostics->seen, memory, identity, 1) ||
        !ARRAY_PUSH(memory, diagnostics->list, entry)) {
        mem_free(rendered);
        return false;
    }
    diagnostics->error_count += severity == SEVERITY_ERROR;
    diagnostics->warning_count += severity == SEVERITY_WARNING;
    return true;
}

void diag_add(Diagnostics *diagnostics, Severity severity, SourceLoc place, const char *format,
              va_list arguments)
{
    if (severity == SEVERITY_ERROR && diagnostics->error_count >= MAX_ERRORS_SHOWN) {
        diagnostics->error_count++;
        diagnostics->omitted++;
        return;
    }
    if (severity == SEVERITY_WARNING && diagnostics->warning_count > MAX_WARNINGS_SHOWN) {
        return;
    }
    /* The message may be about the cap on scripts' memory, so that cap can't apply to it. */
    size_t limit = diagnostics->memory->limit;
    diagnostics->memory->limit = 0;
    Buffer message = {.memory = diagnostics->memory};
    if (severity == SEVERITY_WARNING && diagnostics->warning_count == MAX_WARNINGS_SHOWN) {
        buffer_format(&message, "warnings after the first %d aren't shown", MAX_WARNINGS_SHOWN);
        place = (SourceLoc){0};
    } else {
        buffer_vformat(&message, format, arguments);
    }
    if (message.failed || !record(diagnostics, severity, place, &message)) {
        diag_out_of_memory(diagnostics);
    }
    buffer_free(&message);
    diagnostics->memory->limit = limit;
}

void diag_error(Diagnostics *diagnostics, SourceLoc place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_add(diagnostics, SEVERITY_ERROR, place, format, arguments);
    va_end(arguments);
}

void diag_warning(Diagnostics *diagnostics, SourceLoc place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_add(diagnostics, SEVERITY_WARNING, place, format, arguments);
    va_end(arguments);
}

void diag_info(Diagnostics *diagnostics, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_add(diagnostics, SEVERITY_INFO, (SourceLoc){0}, format, arguments);
    va_end(arguments);
}

void diag_repeat(Diagnostics *diagnostics, const char *rendered)
{
    Diagnostic entry = {.sequence = diagnostics->list.count,
                        .rendered = mem_string(diagnostics->memory, rendered)};
    entry.message = entry.rendered;
    if (entry.rendered && ARRAY_PUSH(diagnostics->memory, diagnostics->list, entry)) {
        diagnostics->error_count++;
    } else {
        mem_free(entry.rendered);
        diag_out_of_memory(diagnostics);
    }
}

bool diag_out_of_memory(Diagnostics *diagnostics)
{
    diagnostics->error_count += !diagnostics->out_of_memory;
    diagnostics->out_of_memory = true;
    return false;
}

void diag_forget_sources(Diagnostics *diagnostics)
{
    diagnostics->cursor = (LineCursor){0};
}

void diag_drop_reports(Diagnostics *diagnostics, uint32_t first)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < diagnostics->list.count; i++) {
        Diagnostic entry = diagnostics->list.items[i];
        if (entry.sequence >= first && entry.severity == SEVERITY_INFO) {
            mem_free(entry.rendered);
        } else {
            diagnostics->list.items[kept++] = entry;
        }
    }
    diagnostics->list.count = kept;
}

void diag_rewind(Diagnostics *diagnostics, const Diagnostics *earlier)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < diagnostics->list.count; i++) {
        Diagnostic entry = diagnostics->list.items[i];
        if (entry.sequence >= earlier->list.count) {
            mem_free(entry.rendered);
        } else {
            diagnostics->list.items[kept++] = entry;
        }
    }
    diagnostics->list.count = kept;
    diagnostics->error_count = earlier->error_count;
    diagnostics->warning_count = earlier->warning_count;
    diagnostics->omitted = earlier->omitted;
    diagnostics->out_of_memory = earlier->out_of_memory;
    idmap_free(&diagnostics->seen);
}

void diag_take_error(Diagnostics *diagnostics, const Diagnostics *earlier, Buffer *out)
{
    const Diagnostic *first = NULL;
    for (uint32_t i = 0; !first && i < diagnostics->list.count; i++) {
        const Diagnostic *entry = &diagnostics->list.items[i];
        if (entry->sequence >= earlier->list.count && entry->severity == SEVERITY_ERROR) {
            first = entry;
        }
    }
    if (first && first->path && first->line > 0) {
        buffer_format(out, "%s:%u:%u: ", first->path, first->line, first->column);
    } else if (first && first->path) {
        buffer_format(out, "%s: ", first->path);
    }
    const char *message = first ? first->message : "out of memory";
    buffer_append(out, message, strcspn(message, "\n"));
    diag_rewind(diagnostics, earlier);
}

static int compare_places(const void *left, const void *right)
{
    const Diagnostic *a = left;
    const Diagnostic *b = right;
    const uint32_t keys[][2] = {{a->file_rank, b->file_rank},
                                {a->line, b->line},
                                {a->column, b->column},
                                {a->sequence, b->sequence}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i][0] != keys[i][1]) {
            return keys[i][0] < keys[i][1] ? -1 : 1;
        }
    }
    return 0;
}

void diag_sort_by_place(Diagnostics *diagnostics)
{
    if (diagnostics->list.count > 1) {
        qsort(diagnostics->list.items, diagnostics->list.count, sizeof(Diagnostic), compare_places);
    }
}

void diag_render_errors(const Diagnostics *diagnostics, Buffer *out)
{
    for (uint32_t i = 0; i < diagnostics->list.count; i++) {
        if (diagnostics->list.items[i].severity == SEVERITY_ERROR) {
            buffer_add(out, diagnostics->list.items[i].rendered);
        }
    }
    if (diagnostics->omitted > 0) {
        buffer_format(out, "error: and %u more after the first %d\n", diagnostics->omitted,
                      MAX_ERRORS_SHOWN);
    }
    if (diagnostics->out_of_memory) {
        buffer_add(out, "error: out of memory\n");
    }
}

void diag_clear(Diagnostics *diagnostics)
{
    for (uint32_t i = 0; i < diagnostics->list.count; i++) {
        mem_free(diagnostics->list.items[i].rendered);
    }
    mem_free(diagnostics->list.items);
    idmap_free(&diagnostics->file_ranks);
    idmap_free(&diagnostics->seen);
    *diagnostics = (Diagnostics){.memory = diagnostics->memory};
}
