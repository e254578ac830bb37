/* Turns a Lua error into a diagnostic, with its place, its situation and advice. */
#ifndef SCRIPT_ERROR_REPORTS_H
#define SCRIPT_ERROR_REPORTS_H

#include "script/vm.h"

/* Sets `stopped_at` to the running line. Allocates nothing. */
void error_report_note_stop(Vm *vm);

int error_report_handler(lua_State *lua);
void error_report_unhandled(Vm *vm, int status);

/* Where a name first stands in a script's code, from that line on; or else just that line. */
SourceLoc error_report_find_word(const Source *source, uint32_t from_line, const char *word);

/* Appends a report that is set out as an error's is, with the frame's line and its callers. */
void error_report_describe_frame(const Vm *vm, const lua_Debug *frame, const char *heading,
                                 const char *ending, Buffer *out);

#endif
