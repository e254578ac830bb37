/* Paints each kind of command. SDL joins consecutive copies from one texture into one draw call, so
 * on a graphics card boxes come from the atlas too. */
#include "modules/view/sdl/renderer.h"

#include "modules/transform/transform.h"
#include "modules/view/sdl/polygon.h"

#include <math.h>

/* SDL takes no larger copy. */
static const double LARGEST_COPY = 32000;
static const int LARGEST_TILE = 8192;

bool renderer_init(Renderer *renderer, Memory *memory, SDL_Renderer *sdl, bool fixed_width_font)
{
    SDL_RendererInfo info = {0};
    SDL_GetRendererInfo(sdl, &info);
    SDL_SetRenderDrawBlendMode(sdl, SDL_BLENDMODE_BLEND);
    *renderer = (Renderer){memory, sdl, (info.flags & SDL_RENDERER_SOFTWARE) != 0,
                           .fonts = {memory, fixed_width_font}, .scale = 1};
    /* Zero means that the driver has no limit. */
    int limit = SDL_min(info.max_texture_width, info.max_texture_height);
    renderer->tile_side = limit > 0 ? SDL_min(limit, LARGEST_TILE) : LARGEST_TILE;
    return atlas_init(&renderer->atlas, memory, sdl);
}

/* An image that only the renderer holds has been replaced by a reload. */
static void drop_uploads(Renderer *renderer, bool all)
{
    for (uint32_t i = renderer->uploads.count; i-- > 0;) {
        Upload *upload = &renderer->uploads.items[i];
        if (all || upload->image->references == 1) {
            SDL_DestroyTexture(upload->texture);
            assets_release(upload->image);
            *upload = renderer->uploads.items[--renderer->uploads.count];
        }
    }
}

void renderer_free(Renderer *renderer)
{
    drop_uploads(renderer, true);
    mem_free(renderer->uploads.items);
    atlas_free(&renderer->atlas);
    font_cache_free(&renderer->fonts);
    text_runs_free(&renderer->runs);
    scanlines_free(&renderer->scanlines);
}

static SDL_Texture *upload_tile(const Renderer *renderer, const SDL_Surface *image, SDL_Rect tile)
{
    SDL_Texture *texture = SDL_CreateTexture(renderer->sdl, image->format->format,
                                             SDL_TEXTUREACCESS_STATIC, tile.w, tile.h);
    if (!texture) {
        return NULL;
    }
    const char *row = (const char *)image->pixels + (ptrdiff_t)tile.y * image->pitch;
    SDL_UpdateTexture(texture, NULL, row + (ptrdiff_t)tile.x * image->format->BytesPerPixel,
                      image->pitch);
    /* Even if the file had no alpha, since a tint may. */
    SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
    return texture;
}

static SDL_Texture *texture_of(Renderer *renderer, Asset *image, SDL_Rect tile)
{
    for (uint32_t i = 0; i < renderer->uploads.count; i++) {
        const Upload *upload = &renderer->uploads.items[i];
        if (upload->image == image && upload->corner.x == tile.x && upload->corner.y == tile.y) {
            return upload->texture;
        }
    }
    if (!ARRAY_RESERVE(renderer->memory, renderer->uploads, renderer->uploads.count + 1)) {
        SDL_OutOfMemory();
        return NULL;
    }
    SDL_Texture *texture = upload_tile(renderer, image->decoded, tile);
    if (texture) {
        image->references++;
        renderer->uploads.items[renderer->uploads.count++] =
            (Upload){image, {tile.x, tile.y}, texture};
    }
    return texture;
}

static SDL_Color color_of(uint32_t rgba)
{
    return (SDL_Color){(Uint8)(rgba >> 24), (Uint8)(rgba >> 16), (Uint8)(rgba >> 8), (Uint8)rgba};
}

static double whole(double pixels)
{
    return floor(pixels + 0.5);
}

/* Each edge is rounded by itself, so that tiles which touch leave no seam. */
static SDL_FRect rectangle_of(const DrawCommand *command)
{
    double left = whole(command->at.x - command->width / 2);
    double top = whole(command->at.y - command->height / 2);
    return (SDL_FRect){(float)left, (float)top,
                       (float)fmax(whole(command->at.x + command->width / 2) - left, 1),
                       (float)fmax(whole(command->at.y + command->height / 2) - top, 1)};
}

static void copy(const Renderer *renderer, SDL_Texture *texture, SDL_Rect from,
                 const DrawCommand *command)
{
    if (SDL_RectEmpty(&from) || command->width > LARGEST_COPY || command->height > LARGEST_COPY) {
        return;
    }
    SDL_Color color = color_of(command->color);
    SDL_FRect to = rectangle_of(command);
    SDL_SetTextureColorMod(texture, color.r, color.g, color.b);
    SDL_SetTextureAlphaMod(texture, color.a);
    int flips =
        (command->flip ? SDL_FLIP_HORIZONTAL : 0) | (command->flip_y ? SDL_FLIP_VERTICAL : 0);
    SDL_RenderCopyExF(renderer->sdl, texture, &from, &to, fmod(command->angle, 360), NULL,
                      (SDL_RendererFlip)flips);
}

static void fill(const Renderer *renderer, SDL_FRect area, uint32_t rgba)
{
    SDL_Color color = color_of(rgba);
    SDL_SetRenderDrawColor(renderer->sdl, color.r, color.g, color.b, color.a);
    SDL_RenderFillRectF(renderer->sdl, &area);
}

static void paint_box(Renderer *renderer, const DrawCommand *command)
{
    bool is_small = command->width + command->height < LARGEST_COPY;
    /* A tilt too slight to see would only put a step in each edge. */
    bool is_upright =
        fabs(command->angle) * RADIANS_A_DEGREE * (command->width + command->height) < 1;
    if (is_small && !renderer->in_software) {
        copy(renderer, renderer->atlas.texture, atlas_solid(&renderer->atlas).area, command);
    } else if (is_small && is_upright) {
        fill(renderer, rectangle_of(command), command->color);
    } else {
        double x = fmax(command->width, 1) / 2;
        double y = fmax(command->height, 1) / 2;
        Point corners[] = {{-x, -y}, {x, -y}, {x, y}, {-x, y}};
        for (size_t i = 0; i < COUNT_OF(corners); i++) {
            corners[i] = point_turned(command->at, corners[i], command->angle);
        }
        polygon_fill(renderer->sdl, &renderer->area, corners, 4, color_of(command->color));
    }
}

static void paint_disc(Renderer *renderer, DrawCommand command)
{
    if (command.width <= LARGEST_DISC) {
        command.width = command.height = fmax(whole(command.width), 1);
        copy(renderer, renderer->atlas.texture,
             atlas_disc(&renderer->atlas, (int)command.width).area, &command);
        return;
    }
    Point corners[MOST_CORNERS];
    for (int i = 0; i < MOST_CORNERS; i++) {
        corners[i] =
            point_turned(command.at, (Point){command.width / 2, 0}, 360.0 * i / MOST_CORNERS);
    }
    polygon_fill(renderer->sdl, &renderer->area, corners, MOST_CORNERS, color_of(command.color));
}

/* The command that shows a part of another's source, where that one would have. */
static DrawCommand part_of(DrawCommand command, SDL_Rect part)
{
    SourceRect all = command.source_rect;
    if (part.w == all.width && part.h == all.height) {
        return command;
    }
    Point scale = {command.width / all.width, command.height / all.height};
    Point offset = {(part.x - all.x + (part.w - all.width) / 2.0) * scale.x,
                    (part.y - all.y + (part.h - all.height) / 2.0) * scale.y};
    if (command.flip) {
        offset.x = -offset.x;
    }
    if (command.flip_y) {
        offset.y = -offset.y;
    }
    command.at = point_turned(command.at, offset, command.angle);
    command.width = part.w * scale.x;
    command.height = part.h * scale.y;
    return command;
}

static const char *paint_image(Renderer *renderer, const DrawCommand *command)
{
    Asset *image = command->asset;
    SourceRect source_rect = command->source_rect;
    SDL_Rect source = {source_rect.x, source_rect.y, source_rect.width, source_rect.height};
    int side = renderer->tile_side;
    for (int y = source.y - source.y % side; y < source.y + source.h; y += side) {
        for (int x = source.x - source.x % side; x < source.x + source.w; x += side) {
            SDL_Rect tile = {x, y, SDL_min(side, image->width - x),
                             SDL_min(side, image->height - y)};
            SDL_Texture *texture = texture_of(renderer, image, tile);
            if (!texture) {
                char reason[256];
                SDL_SetError("the image '%s': %s", image->name,
                             SDL_GetErrorMsg(reason, sizeof reason));
                return SDL_GetError();
            }
            SDL_Rect part;
            SDL_IntersectRect(&source, &tile, &part);
            DrawCommand piece = part_of(*command, part);
            copy(renderer, texture, (SDL_Rect){part.x - x, part.y - y, part.w, part.h}, &piece);
        }
    }
    return NULL;
}

/* Moves a pen along the line in `runs` from its top left corner, and returns the line's width. */
static double trace_line(Renderer *renderer, OpenFont *font, const DrawCommand *command,
                         const Point *corner)
{
    int size = font_scale_for(command->height).size;
    double stretch = font_scale_for(command->height).stretch;
    double pen = 0;
    for (uint32_t i = 0; i < renderer->runs.all.count; i++) {
        AtlasEntry entry = {.continues = true};
        for (int slice = 0; entry.continues; slice++) {
            entry = atlas_text(&renderer->atlas, font, &renderer->runs.all.items[i], size, slice);
            DrawCommand piece = {.color = command->color,
                                 .width = entry.area.w * stretch,
                                 .height = entry.area.h * stretch};
            if (corner) {
                piece.at = (Point){corner->x + pen + piece.width / 2,
                                   corner->y - entry.rise * stretch + piece.height / 2};
                copy(renderer, renderer->atlas.texture, entry.area, &piece);
            }
            pen += piece.width;
        }
    }
    return pen;
}

static const char *paint_text(Renderer *renderer, const DrawCommand *command, const char *text)
{
    const char *problem;
    OpenFont *font = font_cache_get(&renderer->fonts, command->asset, &problem);
    if (!font) {
        return problem;
    }
    const char *end = text + command->text.length;
    double line_height = draw_text_line_height(command->height);
    double height = line_height;
    for (const char *at = text; at < end; at++) {
        height += *at == '\n' ? line_height : 0;
    }
    Point corner = {0, whole(command->at.y - height * command->text.down)};
    while (text < end) {
        const char *line_end = memchr(text, '\n', (size_t)(end - text));
        line_end = line_end ? line_end : end;
        if (!text_runs_split(&renderer->runs, renderer->memory, text, (size_t)(line_end - text))) {
            return "out of memory";
        }
        corner.x =
            whole(command->at.x - trace_line(renderer, font, command, NULL) * command->text.across);
        trace_line(renderer, font, command, &corner);
        corner.y += line_height;
        text = line_end + 1;
    }
    return NULL;
}

static Point to_target(const Renderer *renderer, Point at)
{
    return (Point){renderer->area.x + at.x * renderer->scale,
                   renderer->area.y + at.y * renderer->scale};
}

static const char *paint_polygon(Renderer *renderer, const DrawCommand *command,
                                 const Point *corners)
{
    Scanlines *scanlines = &renderer->scanlines;
    if (!ARRAY_RESERVE(renderer->memory, scanlines->corners, command->polygon.count)) {
        return "out of memory";
    }
    scanlines->corners.count = command->polygon.count;
    for (uint32_t i = 0; i < command->polygon.count; i++) {
        scanlines->corners.items[i] = to_target(renderer, corners[i]);
    }
    /* Like a line, an outline is never thinner than a pixel. */
    double outline =
        command->polygon.outline > 0 ? fmax(command->polygon.outline * renderer->scale, 1) : 0;
    SDL_Color color = color_of(command->color);
    SDL_SetRenderDrawColor(renderer->sdl, color.r, color.g, color.b, color.a);
    if (!scanlines_fill(scanlines, renderer->memory, renderer->sdl, &renderer->area, outline)) {
        return "out of memory";
    }
    return NULL;
}

static const char *paint_command(Renderer *renderer, const DrawList *draw_list, DrawCommand command)
{
    command.at = to_target(renderer, command.at);
    command.width *= renderer->scale;
    command.height *= renderer->scale;
    switch (command.kind) {
    case DRAW_BOX:
        paint_box(renderer, &command);
        return NULL;
    case DRAW_DISC:
        paint_disc(renderer, command);
        return NULL;
    case DRAW_IMAGE:
        return paint_image(renderer, &command);
    case DRAW_POLYGON:
        return paint_polygon(renderer, &command, draw_list->corners.items + command.polygon.start);
    default:
        return paint_text(renderer, &command, draw_list->words.bytes + command.text.start);
    }
}

static void fit(Renderer *renderer, const DrawList *draw_list)
{
    int width = 1;
    int height = 1;
    SDL_GetRendererOutputSize(renderer->sdl, &width, &height);
    height -= (int)(height * renderer->bottom_share);
    renderer->scale = fmin((double)width / draw_list->width, (double)height / draw_list->height);
    if (draw_list->integer_scale && renderer->scale > 1) {
        renderer->scale = floor(renderer->scale);
    }
    renderer->area.w = (int)whole(draw_list->width * renderer->scale);
    renderer->area.h = (int)whole(draw_list->height * renderer->scale);
    renderer->area.x = (width - renderer->area.w) / 2;
    renderer->area.y = (height - renderer->area.h) / 2;
}

void renderer_clear(Renderer *renderer, const DrawList *draw_list)
{
    fit(renderer, draw_list);
    const SDL_Rect *area = &renderer->area;
    SDL_SetRenderDrawColor(renderer->sdl, 0, 0, 0, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(renderer->sdl);
    fill(renderer, (SDL_FRect){(float)area->x, (float)area->y, (float)area->w, (float)area->h},
         draw_list->background);
}

const char *renderer_paint(Renderer *renderer, const DrawList *draw_list)
{
    if (draw_list->failed) {
        return "out of memory";
    }
    const char *first_problem = NULL;
    drop_uploads(renderer, false);
    font_cache_trim(&renderer->fonts);
    fit(renderer, draw_list);
    SDL_RenderSetClipRect(renderer->sdl, &renderer->area);
    for (uint32_t i = 0; i < draw_list->commands.count; i++) {
        const char *problem = paint_command(renderer, draw_list, draw_list->commands.items[i]);
        if (!first_problem) {
            first_problem = problem;
        }
    }
    SDL_RenderSetClipRect(renderer->sdl, NULL);
    return first_problem;
}
