/* What a reload did: a line for each edit, with how many entities it reached and passed over. */
#ifndef RELOAD_REPORT_H
#define RELOAD_REPORT_H

#include "base/diagnostics.h"
#include "base/names.h"
#include "reload/reload.h"

typedef enum Outcome {
    OUTCOME_UPDATED,
    OUTCOME_ADDED,
    OUTCOME_REMOVED,
    OUTCOME_SPAWNED,
    OUTCOME_DESTROYED,
    OUTCOME_DISCARDED,
    OUTCOME_EVENTS_DISCARDED,
    OUTCOME_LIVE_ON,
    OUTCOME_KEPT,
    OUTCOME_KEPT_CHANGED,
    OUTCOME_KEPT_GIVEN,
    OUTCOME_KEPT_ADDED,
    OUTCOME_KEPT_BY_RULE,
    OUTCOME_COUNT,
} Outcome;

typedef struct ReportLine {
    const char *text;
    bool is_warning;
    uint32_t counts[OUTCOME_COUNT];
} ReportLine;

typedef struct Report {
    Arena *arena;
    bool silent; /* For a new world, where everything is new. */
    ARRAY(ReportLine *) lines;
    NameTable by_text;
    ReportLine discarded;
} Report;

/* The line with that text, which is added if it is new. */
ReportLine *report_line(Report *report, const Buffer *text);

/* Makes that line a warning, and counts one more of the outcome on it. */
void report_warning(Report *report, const Buffer *text, Outcome outcome);

Losses report_losses(const Report *report);

void report_publish(const Report *report, Buffer *scratch, Diagnostics *diagnostics);

#endif
