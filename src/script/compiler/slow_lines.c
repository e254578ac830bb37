/* The part of a profile that says, by line, where time still goes to Lua's own code. */
#include "script/compiler/native/native.h"
#include "script/script_system.h"
#include "script/vm.h"

#include <inttypes.h>

enum {
    MOST_LINES_SHOWN = 10
};

#define LEAST_SHARE_SHOWN 0.01

void script_system_write_slow_lines(const Vm *vm, double total_seconds, Buffer *out)
{
    SlowLines lines = {0};
    if (!native_list_slow_lines(vm, &lines)) {
        out->failed = true;
    }
    for (uint32_t i = 0; i < lines.count && i < MOST_LINES_SHOWN; i++) {
        const SlowLine *line = &lines.items[i];
        if (total_seconds <= 0 || line->seconds < total_seconds * LEAST_SHARE_SHOWN) {
            break;
        }
        if (i == 0) {
            buffer_format(out, "\n%6s %10s  %s\n", "share", "times", "left to Lua's own code");
        }
        double share = line->seconds < total_seconds ? line->seconds / total_seconds : 1;
        buffer_format(out, "%5.1f%% %10" PRIu64 "  %s:%u: ", 100 * share, line->runs,
                      line->place.source->path, line->place.line);
        if (line->callee) {
            buffer_format(out, "calls '%s'\n", line->callee);
        } else {
            buffer_format(out, "%s%s\n", line->what,
                          line->leaves_for_vm ? ", so the Lua VM finishes the function" : "");
        }
    }
    mem_free(lines.items);
}
