/* Paints a picture into memory, which needs no display. */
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
    SDL_Renderer *renderer = SDL_CreateSoftwareRenderer(surface);
    if (!renderer) {
        return SDL_GetError();
    }
    Renderer canvas;
    const char *problem = "out of memory";
    if (renderer_init(&canvas, draw_list->memory, renderer, false)) {
        renderer_clear(&canvas, draw_list);
        problem = renderer_paint(&canvas, draw_list);
        SDL_RenderFlush(renderer);
    }
    renderer_free(&canvas);
    SDL_DestroyRenderer(renderer);
    return problem;
}

const char *device_write_png(const DrawList *draw_list, Buffer *png)
{
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, draw_list->width, draw_list->height,
                                                          32, SDL_PIXELFORMAT_RGB888);
    const char *problem = surface ? paint(surface, draw_list) : SDL_GetError();
    SDL_RWops stream = {.write = append, .hidden.unknown.data1 = png};
    if (!problem && IMG_SavePNG_RW(surface, &stream, false) != 0) {
        problem = SDL_GetError();
    }
    SDL_FreeSurface(surface);
    return !problem && png->failed ? "out of memory" : problem;
}
