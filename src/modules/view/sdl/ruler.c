/* Measures a line run by run, as the renderer draws it, and remembers each run's width. */
#include "modules/view/device.h"
#include "modules/view/sdl/fonts.h"

enum {
    MOST_WIDTHS = 16384, /* Then it starts again. */
};

struct TextRuler {
    Memory *memory;
    FontCache fonts;
    TextRuns runs;
    IdMap widths; /* Each is one more than the width. */
};

void device_free_ruler(TextRuler *ruler)
{
    if (ruler) {
        font_cache_free(&ruler->fonts);
        text_runs_free(&ruler->runs);
        idmap_free(&ruler->widths);
        mem_free(ruler);
    }
}

/* A width that can't be remembered is measured again. */
static uint32_t width_of_run(TextRuler *ruler, OpenFont *font, const TextRun *run, int size)
{
    uint64_t key = font_run_hash(font, run, size) | 1;
    uint32_t known = idmap_get(&ruler->widths, key);
    if (known > 0) {
        return known - 1;
    }
    if (ruler->widths.count == MOST_WIDTHS) {
        idmap_free(&ruler->widths);
    }
    uint32_t width = (uint32_t)font_measure(font, run, size);
    idmap_put(&ruler->widths, ruler->memory, key, width + 1);
    return width;
}

const char *device_measure_line(TextRuler **ruler, Memory *memory, Asset *font, double size,
                                const char *line, size_t length, double *width)
{
    if (!*ruler) {
        *ruler = mem_alloc(memory, sizeof **ruler);
        if (!*ruler) {
            return "out of memory";
        }
        **ruler = (TextRuler){memory, .fonts = {memory}};
    }
    const char *problem;
    OpenFont *open = font_cache_get(&(*ruler)->fonts, font, &problem);
    if (!open) {
        return problem;
    }
    TextRuns *runs = &(*ruler)->runs;
    if (!text_runs_split(runs, memory, line, length)) {
        return "out of memory";
    }
    FontScale scale = font_scale_for(size);
    *width = 0;
    for (uint32_t i = 0; i < runs->all.count; i++) {
        *width += width_of_run(*ruler, open, &runs->all.items[i], scale.size) * scale.stretch;
    }
    return NULL;
}
