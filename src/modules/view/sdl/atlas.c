/* Draws discs and text on demand, and packs them on shelves. */
#include "modules/view/sdl/atlas.h"

#include "base/hash.h"

#include <math.h>

enum {
    SIDE = 2048,
    GAP = 1,
    SOLID_SIDE = 3,
};

/* The top bits of a key. The rest are a disc's diameter, or for text a hash. */
static const uint64_t DISC = (uint64_t)1 << 62;
static const uint64_t SOLID = (uint64_t)1 << 63;

bool atlas_init(Atlas *atlas, Memory *memory, SDL_Renderer *renderer)
{
    *atlas = (Atlas){.memory = memory,
                     .texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888,
                                                  SDL_TEXTUREACCESS_STATIC, SIDE, SIDE)};
    if (!atlas->texture) {
        return false;
    }
    return SDL_SetTextureBlendMode(atlas->texture, SDL_BLENDMODE_BLEND) == 0;
}

/* SDL draws what is waiting on a texture before it changes it, so this is safe within a frame. */
static void clear(Atlas *atlas)
{
    idmap_free(&atlas->positions);
    atlas->entries.count = 0;
    atlas->shelf = (SDL_Rect){0};
}

void atlas_free(Atlas *atlas)
{
    clear(atlas);
    mem_free(atlas->entries.items);
    if (atlas->texture) {
        SDL_DestroyTexture(atlas->texture);
    }
}

static SDL_Rect find_room(Atlas *atlas, int width, int height)
{
    SDL_Rect *shelf = &atlas->shelf;
    if (shelf->x + width > SIDE) {
        *shelf = (SDL_Rect){.y = shelf->y + shelf->h + GAP};
    }
    if (shelf->y + height > SIDE) {
        clear(atlas);
    }
    SDL_Rect room = {shelf->x, shelf->y, width, height};
    shelf->x += width + GAP;
    shelf->h = SDL_max(shelf->h, height);
    return room;
}

/* Takes the surface over, which may be NULL. An entry that can't be remembered is made again. */
static AtlasEntry add(Atlas *atlas, uint64_t key, AtlasEntry entry, SDL_Surface *surface)
{
    if (surface && surface->w <= SIDE && surface->h <= SIDE) {
        entry.area = find_room(atlas, surface->w, surface->h);
        SDL_UpdateTexture(atlas->texture, &entry.area, surface->pixels, surface->pitch);
    }
    SDL_FreeSurface(surface);
    if (ARRAY_PUSH(atlas->memory, atlas->entries, entry)) {
        idmap_put(&atlas->positions, atlas->memory, key, atlas->entries.count);
    }
    return entry;
}

static const AtlasEntry *find(const Atlas *atlas, uint64_t key)
{
    uint32_t position = idmap_get(&atlas->positions, key);
    return position > 0 ? &atlas->entries.items[position - 1] : NULL;
}

/* A square, white within that distance of its centre. */
static SDL_Surface *make_disc(int side, double radius)
{
    SDL_Surface *surface =
        SDL_CreateRGBSurfaceWithFormat(0, side, side, 32, SDL_PIXELFORMAT_ARGB8888);
    for (int y = 0; surface && y < side; y++) {
        Uint32 *row = (Uint32 *)surface->pixels + (ptrdiff_t)y * (surface->pitch / 4);
        for (int x = 0; x < side; x++) {
            double inside = radius - hypot(x + 0.5 - side / 2.0, y + 0.5 - side / 2.0) + 0.5;
            row[x] = (Uint32)(255 * fmin(fmax(inside, 0), 1)) << 24 | 0xffffff;
        }
    }
    return surface;
}

AtlasEntry atlas_solid(Atlas *atlas)
{
    const AtlasEntry *known = find(atlas, SOLID);
    AtlasEntry entry;
    if (known) {
        entry = *known;
    } else {
        entry = add(atlas, SOLID, (AtlasEntry){0}, make_disc(SOLID_SIDE, SOLID_SIDE));
    }
    return (AtlasEntry){.area = {entry.area.x + 1, entry.area.y + 1, 1, 1}};
}

AtlasEntry atlas_disc(Atlas *atlas, int diameter)
{
    ASSERT(diameter > 0 && diameter <= LARGEST_DISC);
    uint64_t key = DISC | (uint32_t)diameter;
    const AtlasEntry *known = find(atlas, key);
    if (known) {
        return *known;
    }
    return add(atlas, key, (AtlasEntry){0}, make_disc(diameter, diameter / 2.0));
}

/* Takes the surface over, which may be NULL. */
static SDL_Surface *slice_of(SDL_Surface *surface, int left)
{
    if (!surface || surface->w <= SIDE) {
        return surface;
    }
    SDL_Rect part = {left, 0, SDL_min(SIDE, surface->w - left), surface->h};
    SDL_Surface *slice =
        SDL_CreateRGBSurfaceWithFormat(0, part.w, part.h, 32, SDL_PIXELFORMAT_ARGB8888);
    SDL_SetSurfaceBlendMode(surface, SDL_BLENDMODE_NONE);
    SDL_BlitSurface(surface, &part, slice, NULL);
    SDL_FreeSurface(surface);
    return slice;
}

AtlasEntry atlas_text(Atlas *atlas, OpenFont *font, const TextRun *run, int size, int slice)
{
    uint64_t key = hash_word(font_run_hash(font, run, size), (uint64_t)slice) >> 2 | 1;
    const AtlasEntry *known = find(atlas, key);
    if (known) {
        return *known;
    }
    AtlasEntry entry = {0};
    SDL_Surface *surface = font_render(font, run, size, &entry.rise);
    entry.continues = surface && surface->w > (slice + 1) * SIDE;
    return add(atlas, key, entry, slice_of(surface, slice * SIDE));
}
