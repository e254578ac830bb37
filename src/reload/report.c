#include "reload/report.h"

enum {
    MOST_LINES_SHOWN = 50
};

ReportLine *report_line(Report *report, const Buffer *text)
{
    arena_require(report->arena, !text->failed);
    if (report->silent) {
        return &report->discarded;
    }
    ReportLine *line = names_find(&report->by_text, buffer_string(text), text->length);
    if (!line) {
        line = ARENA_NEW(report->arena, ReportLine, 1);
        line->text = arena_string(report->arena, buffer_string(text), text->length);
        names_add(&report->by_text, report->arena, line->text, text->length, line);
        ARENA_PUSH(report->arena, report->lines, line);
    }
    return line;
}

void report_warning(Report *report, const Buffer *text, Outcome outcome)
{
    ReportLine *line = report_line(report, text);
    line->is_warning = true;
    line->counts[outcome]++;
}

Losses report_losses(const Report *report)
{
    Losses losses = {0};
    for (uint32_t i = 0; i < report->lines.count; i++) {
        const ReportLine *line = report->lines.items[i];
        const uint32_t *counts = line->counts;
        losses.values |= line->is_warning && counts[OUTCOME_DISCARDED] > 0;
        losses.anything |= counts[OUTCOME_DISCARDED] > 0 || counts[OUTCOME_DESTROYED] > 0 ||
                           counts[OUTCOME_REMOVED] > 0;
    }
    return losses;
}

static void write_line(const ReportLine *line, Buffer *out)
{
    static const char *const outcomes[OUTCOME_COUNT] = {
        [OUTCOME_UPDATED] = "updated",
        [OUTCOME_ADDED] = "added",
        [OUTCOME_REMOVED] = "removed",
        [OUTCOME_SPAWNED] = "spawned",
        [OUTCOME_DESTROYED] = "destroyed",
        [OUTCOME_DISCARDED] = "discarded",
        [OUTCOME_EVENTS_DISCARDED] = "of its events discarded",
        [OUTCOME_LIVE_ON] = "left alive",
        [OUTCOME_KEPT] = "kept",
        [OUTCOME_KEPT_CHANGED] = "kept (changed at run time)",
        [OUTCOME_KEPT_GIVEN] = "kept (given by spawn or add)",
        [OUTCOME_KEPT_ADDED] = "kept (added by a script)",
        [OUTCOME_KEPT_BY_RULE] = "kept (reload: never)",
    };
    const char *separator = ": ";
    bool is_edit = line->counts[OUTCOME_KEPT_CHANGED] + line->counts[OUTCOME_KEPT_GIVEN] +
                       line->counts[OUTCOME_KEPT_BY_RULE] >
                   0;
    buffer_clear(out);
    buffer_add(out, line->text);
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        if (line->counts[outcome] > 0 || (outcome == OUTCOME_UPDATED && is_edit)) {
            buffer_format(out, "%s%u %s", separator, line->counts[outcome], outcomes[outcome]);
            separator = ", ";
        }
    }
}

void report_publish(const Report *report, Buffer *scratch, Diagnostics *diagnostics)
{
    uint32_t plain_lines = 0;
    for (uint32_t i = 0; i < report->lines.count; i++) {
        const ReportLine *line = report->lines.items[i];
        write_line(line, scratch);
        arena_require(report->arena, !scratch->failed);
        if (line->is_warning) {
            diag_warning(diagnostics, (SourceLoc){0}, "%s", buffer_string(scratch));
        } else if (++plain_lines <= MOST_LINES_SHOWN) {
            diag_info(diagnostics, "%s", buffer_string(scratch));
        }
    }
    if (plain_lines > MOST_LINES_SHOWN) {
        diag_info(diagnostics, "and %u more changes", plain_lines - MOST_LINES_SHOWN);
    }
}
