/* Paints a draw list into memory, which needs no display. */
#include "modules/view/device.h"
#include "modules/view/sdl/renderer.h"

#include <SDL_image.h>

static size_t append(SDL_RWops *stream, const void *bytes, size_t size, size_t count)
{
    buffer_append(stream->hidden.unknown.data1, bytes, size * count);
    return count;
}

static const char *paint(SDL_Surface *surface, const DrawList *draw_list)
{
    SDL_Renderer *sdl = SDL_CreateSoftwareRenderer(surface);
    if (!sdl) {
        return SDL_GetError();
    }
    Renderer renderer;
    const char *problem = "out of memory";
    if (renderer_init(&renderer, draw_list->memory, sdl, false)) {
        renderer_clear(&renderer, draw_list);
        problem = renderer_paint(&renderer, draw_list);
        SDL_RenderFlush(sdl);
    }
    renderer_free(&renderer);
    SDL_DestroyRenderer(sdl);
    return problem;
}

const char *device_write_png(const DrawList *draw_list, Buffer *png)
{
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, draw_list->width, draw_list->height,
                                                          32, SDL_PIXELFORMAT_RGB888);
    if (!surface) {
        return SDL_GetError();
    }
    const char *problem = paint(surface, draw_list);
    SDL_RWops stream = {.write = append, .hidden.unknown.data1 = png};
    if (!problem && IMG_SavePNG_RW(surface, &stream, false) != 0) {
        problem = SDL_GetError();
    }
    SDL_FreeSurface(surface);
    return !problem && png->failed ? "out of memory" : problem;
}
