/* Collects messages for the author. Each is rendered as it is added, so it outlives its source:
 *
 *     scene.yaml:4:11: error: Mass has no field 'ponds'; did you mean 'pounds'?
 *         4 |     Mass: {ponds: 120}
 *           |            ^
 *
 * Adding never fails. If memory runs out, that is remembered and counts as an error. */
#ifndef BASE_DIAGNOSTICS_H
#define BASE_DIAGNOSTICS_H

#include "base/buffer.h"
#include "base/idmap.h"
#include "base/source.h"

typedef enum Severity {
    SEVERITY_ERROR,
    SEVERITY_WARNING,
    SEVERITY_INFO, /* Shown bare: what a reload did. */
} Severity;

typedef struct Diagnostic {
    Severity severity;
    uint32_t file_rank; /* Files sort in the order in which they were first mentioned. */
    uint32_t line;
    uint32_t column;
    uint32_t sequence;
    char *rendered;      /* Whole lines. The two below are in the same block. */
    const char *path;    /* Or NULL. */
    const char *message; /* With no place and no source line. */
} Diagnostic;

typedef struct Diagnostics {
    Memory *memory;
    ARRAY(Diagnostic) list;
    IdMap file_ranks;
    IdMap seen; /* A mistake in a prefab is met again in each of its heirs, and told once. */
    LineCursor cursor;
    uint32_t error_count;
    uint32_t warning_count;
    uint32_t omitted;
    bool out_of_memory;
} Diagnostics;

enum {
    /* Past this many, errors are only counted: one wrong file could otherwise give millions. */
    MAX_ERRORS_SHOWN = 1000,
    MAX_WARNINGS_SHOWN = 1000,
};

void diag_error(Diagnostics *diagnostics, SourceLoc place, const char *format, ...)
    PRINTF_LIKE(3, 4);
void diag_warning(Diagnostics *diagnostics, SourceLoc place, const char *format, ...)
    PRINTF_LIKE(3, 4);
void diag_info(Diagnostics *diagnostics, const char *format, ...) PRINTF_LIKE(2, 3);

/* The first line of the message stands above the source line, and any others below it. */
void diag_add(Diagnostics *diagnostics, Severity severity, SourceLoc place, const char *format,
              va_list arguments) PRINTF_LIKE(4, 0);

/* Adds errors that were rendered before. */
void diag_repeat(Diagnostics *diagnostics, const char *rendered);

/* Returns false, for the caller to pass on. */
bool diag_out_of_memory(Diagnostics *diagnostics);

/* Call before freeing a source that messages were added about, if more may follow. */
void diag_forget_sources(Diagnostics *diagnostics);

/* Takes back the reports, from that message on, of something that then wasn't done. */
void diag_drop_reports(Diagnostics *diagnostics, uint32_t first);

/* Takes back all that was added since `earlier` was copied from it. */
void diag_rewind(Diagnostics *diagnostics, const Diagnostics *earlier);

/* The same, after appending the first error among that, on one line and with its place. */
void diag_take_error(Diagnostics *diagnostics, const Diagnostics *earlier, Buffer *out);

void diag_sort_by_place(Diagnostics *diagnostics);
void diag_render_errors(const Diagnostics *diagnostics, Buffer *out);

/* Leaves it empty and usable. */
void diag_clear(Diagnostics *diagnostics);

#endif
