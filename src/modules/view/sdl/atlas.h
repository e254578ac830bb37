/* One white texture with every disc and run of text in use, each at the size that it is shown at.
 * They are sharp at any scale, and thousands of them are one batch. When it is full it starts
 * again. */
#ifndef MODULES_VIEW_SDL_ATLAS_H
#define MODULES_VIEW_SDL_ATLAS_H

#include "modules/view/sdl/fonts.h"
#include "modules/view/sdl/text_runs.h"

enum {
    LARGEST_DISC = 256,
};

typedef struct AtlasEntry {
    SDL_Rect area;  /* Empty if there is nothing to show. */
    int rise;       /* For text: how far it stands above the top of its line. */
    bool continues; /* Its run has another slice. */
} AtlasEntry;

typedef struct Atlas {
    Memory *memory;
    SDL_Texture *texture;
    ARRAY(AtlasEntry) entries;
    IdMap positions;
    SDL_Rect shelf; /* The last entry's right edge and top, and its row's height. */
} Atlas;

bool atlas_init(Atlas *atlas, Memory *memory, SDL_Renderer *renderer);
void atlas_free(Atlas *atlas);

/* An entry is valid until the next is asked for. */
AtlasEntry atlas_solid(Atlas *atlas);
AtlasEntry atlas_disc(Atlas *atlas, int diameter);

/* A run that is wider than the texture comes in slices, numbered from 0 at the left. */
AtlasEntry atlas_text(Atlas *atlas, OpenFont *font, const TextRun *run, int size, int slice);

#endif
