/* Paints a picture into memory, which needs no display. */
#include "modules/view/device.h"
#include "modules/view/sdl/renderer.h"

#include <SDL_image.h>

static size_t append(SDL_RWops *stream, const void *bytes, size_t size, size_t count)
{
    buffer_append(stream->hidden.unknown.data1, bytes, size * count);
    return count;
}

static const char *paint(SDL_Surface *surface, const Picture *picture)
{
    SDL_Renderer *renderer = SDL_CreateSoftwareRenderer(surface);
    if (!renderer) {
        return SDL_GetError();
    }
    Canvas canvas;
    const char *flaw = "out of memory";
    if (canvas_init(&canvas, picture->memory, renderer, false)) {
        canvas_clear(&canvas, picture);
        flaw = canvas_paint(&canvas, picture);
        SDL_RenderFlush(renderer);
    }
    canvas_free(&canvas);
    SDL_DestroyRenderer(renderer);
    return flaw;
}

const char *picture_to_png(const Picture *picture, Buffer *png)
{
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, picture->width, picture->height, 32,
                                                          SDL_PIXELFORMAT_RGB888);
    const char *flaw = surface ? paint(surface, picture) : SDL_GetError();
    SDL_RWops stream = {.write = append, .hidden.unknown.data1 = png};
    if (!flaw && IMG_SavePNG_RW(surface, &stream, false) != 0) {
        flaw = SDL_GetError();
    }
    SDL_FreeSurface(surface);
    return !flaw && png->failed ? "out of memory" : flaw;
}
