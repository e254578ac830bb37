/* SDL joins consecutive copies from one texture into one draw call, so on a graphics card boxes
 * come from the atlas too. */
#include "modules/view/sdl/renderer.h"

#include "modules/transform/transform.h"
#include "modules/view/sdl/polygon.h"

#include <math.h>

/* SDL takes no larger copy. */
static const double LARGEST_COPY = 32000;
static const double LINE_HEIGHT = 1.25;

bool renderer_init(Renderer *canvas, Memory *memory, SDL_Renderer *renderer, bool fixed_width_font)
{
    SDL_RendererInfo info = {0};
    SDL_GetRendererInfo(renderer, &info);
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    *canvas = (Renderer){memory, renderer, (info.flags & SDL_RENDERER_SOFTWARE) != 0, .scale = 1};
    return atlas_init(&canvas->atlas, memory, renderer, fixed_width_font);
}

/* An image that only the canvas holds has been replaced by a reload. */
static void drop_uploads(Renderer *canvas, bool all)
{
    for (uint32_t i = canvas->uploads.count; i-- > 0;) {
        Upload *upload = &canvas->uploads.items[i];
        if (all || upload->image->references == 1) {
            SDL_DestroyTexture(upload->texture);
            asset_release(upload->image);
            *upload = canvas->uploads.items[--canvas->uploads.count];
        }
    }
}

void renderer_free(Renderer *canvas)
{
    drop_uploads(canvas, true);
    mem_free(canvas->uploads.items);
    atlas_free(&canvas->atlas);
}

static SDL_Texture *texture_of(Renderer *canvas, Asset *image)
{
    for (uint32_t i = 0; i < canvas->uploads.count; i++) {
        if (canvas->uploads.items[i].image == image) {
            return canvas->uploads.items[i].texture;
        }
    }
    if (!ARRAY_RESERVE(canvas->memory, canvas->uploads, canvas->uploads.count + 1)) {
        SDL_OutOfMemory();
        return NULL;
    }
    SDL_Texture *texture = SDL_CreateTextureFromSurface(canvas->renderer, image->decoded);
    if (texture) {
        image->references++;
        canvas->uploads.items[canvas->uploads.count++] = (Upload){image, texture};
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

static void copy(const Renderer *canvas, SDL_Texture *texture, SDL_Rect from,
                 const DrawCommand *command)
{
    if (SDL_RectEmpty(&from) || command->width > LARGEST_COPY || command->height > LARGEST_COPY) {
        return;
    }
    SDL_Color color = color_of(command->color);
    SDL_FRect to = rectangle_of(command);
    SDL_SetTextureColorMod(texture, color.r, color.g, color.b);
    SDL_SetTextureAlphaMod(texture, color.a);
    SDL_RenderCopyExF(canvas->renderer, texture, &from, &to, fmod(command->angle, 360), NULL,
                      command->flip ? SDL_FLIP_HORIZONTAL : SDL_FLIP_NONE);
}

static void fill(const Renderer *canvas, SDL_FRect area, uint32_t rgba)
{
    SDL_Color color = color_of(rgba);
    SDL_SetRenderDrawColor(canvas->renderer, color.r, color.g, color.b, color.a);
    SDL_RenderFillRectF(canvas->renderer, &area);
}

static void paint_box(Renderer *canvas, const DrawCommand *command)
{
    bool is_small = command->width + command->height < LARGEST_COPY;
    /* A tilt too slight to see would only put a step in each edge. */
    bool is_upright =
        fabs(command->angle) * RADIANS_A_DEGREE * (command->width + command->height) < 1;
    if (is_small && !canvas->in_software) {
        copy(canvas, canvas->atlas.texture, atlas_solid(&canvas->atlas).area, command);
    } else if (is_small && is_upright) {
        fill(canvas, rectangle_of(command), command->color);
    } else {
        double x = fmax(command->width, 1) / 2;
        double y = fmax(command->height, 1) / 2;
        Point corners[] = {{-x, -y}, {x, -y}, {x, y}, {-x, y}};
        for (size_t i = 0; i < COUNT_OF(corners); i++) {
            corners[i] = point_turned(command->at, corners[i], command->angle);
        }
        polygon_fill(canvas->renderer, &canvas->area, corners, 4, color_of(command->color));
    }
}

static void paint_disc(Renderer *canvas, DrawCommand command)
{
    if (command.width <= LARGEST_DISC) {
        command.width = command.height = fmax(whole(command.width), 1);
        copy(canvas, canvas->atlas.texture, atlas_disc(&canvas->atlas, (int)command.width).area,
             &command);
        return;
    }
    Point corners[MOST_CORNERS];
    for (int i = 0; i < MOST_CORNERS; i++) {
        corners[i] =
            point_turned(command.at, (Point){command.width / 2, 0}, 360.0 * i / MOST_CORNERS);
    }
    polygon_fill(canvas->renderer, &canvas->area, corners, MOST_CORNERS, color_of(command.color));
}

static const char *paint_image(Renderer *canvas, const DrawCommand *command)
{
    SDL_Texture *texture = texture_of(canvas, command->asset);
    if (!texture) {
        return SDL_GetError();
    }
    SourceRect source_rect = command->source_rect;
    copy(canvas, texture,
         (SDL_Rect){source_rect.x, source_rect.y, source_rect.width, source_rect.height}, command);
    return NULL;
}

static uint32_t take_letter(const char **text, const char *end)
{
    const unsigned char *bytes = (const unsigned char *)*text;
    size_t length = utf8_character_length(*text, (size_t)(end - *text));
    *text += length > 0 ? length : 1;
    if (length <= 1) {
        return length == 0 ? 0xfffd : bytes[0] < ' ' ? ' ' : bytes[0];
    }
    uint32_t letter = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        letter = letter << 6 | (bytes[i] & 0x3fU);
    }
    return letter;
}

/* Moves a pen along one line from its top left corner, and returns the line's width. */
static double trace_line(Renderer *canvas, const DrawCommand *command, const char *text,
                         const char *end, const Point *corner)
{
    int size = (int)fmin(fmax(whole(command->height), 1), LARGEST_LETTER);
    double stretch = fmax(command->height / LARGEST_LETTER, 1);
    double pen = 0;
    while (text < end) {
        AtlasEntry stamp = atlas_letter(&canvas->atlas, take_letter(&text, end), size);
        DrawCommand letter = {.color = command->color,
                              .width = stamp.area.w * stretch,
                              .height = stamp.area.h * stretch};
        if (corner) {
            letter.at = (Point){corner->x + pen + stamp.left * stretch + letter.width / 2,
                                corner->y + letter.height / 2};
            copy(canvas, canvas->atlas.texture, stamp.area, &letter);
        }
        pen += stamp.advance * stretch;
    }
    return pen;
}

static const char *paint_text(Renderer *canvas, const DrawCommand *command, const char *text)
{
    if (!atlas_use_font(&canvas->atlas, command->asset)) {
        return "there is no font on this system; name a font file in Window.font";
    }
    const char *end = text + command->text.length;
    double line_height = whole(command->height * LINE_HEIGHT);
    double height = line_height;
    for (const char *at = text; at < end; at++) {
        height += *at == '\n' ? line_height : 0;
    }
    Point corner = {0, whole(command->at.y - height * command->text.down)};
    while (text < end) {
        const char *line_end = memchr(text, '\n', (size_t)(end - text));
        line_end = line_end ? line_end : end;
        corner.x = whole(command->at.x -
                         trace_line(canvas, command, text, line_end, NULL) * command->text.across);
        trace_line(canvas, command, text, line_end, &corner);
        corner.y += line_height;
        text = line_end + 1;
    }
    return NULL;
}

static const char *paint_mark(Renderer *canvas, const DrawList *draw_list, DrawCommand command)
{
    command.at = (Point){canvas->area.x + command.at.x * canvas->scale,
                         canvas->area.y + command.at.y * canvas->scale};
    command.width *= canvas->scale;
    command.height *= canvas->scale;
    switch (command.kind) {
    case DRAW_BOX:
        paint_box(canvas, &command);
        return NULL;
    case DRAW_DISC:
        paint_disc(canvas, command);
        return NULL;
    case DRAW_IMAGE:
        return paint_image(canvas, &command);
    default:
        return paint_text(canvas, &command, draw_list->words.bytes + command.text.start);
    }
}

static void fit(Renderer *canvas, const DrawList *draw_list)
{
    int width = 1;
    int height = 1;
    SDL_GetRendererOutputSize(canvas->renderer, &width, &height);
    canvas->scale = fmin((double)width / draw_list->width, (double)height / draw_list->height);
    canvas->area.w = (int)whole(draw_list->width * canvas->scale);
    canvas->area.h = (int)whole(draw_list->height * canvas->scale);
    canvas->area.x = (width - canvas->area.w) / 2;
    canvas->area.y = (height - canvas->area.h) / 2;
}

void renderer_clear(Renderer *canvas, const DrawList *draw_list)
{
    fit(canvas, draw_list);
    const SDL_Rect *area = &canvas->area;
    SDL_SetRenderDrawColor(canvas->renderer, 0, 0, 0, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(canvas->renderer);
    fill(canvas, (SDL_FRect){(float)area->x, (float)area->y, (float)area->w, (float)area->h},
         draw_list->background);
}

const char *renderer_paint(Renderer *canvas, const DrawList *draw_list)
{
    if (draw_list->failed) {
        return "out of memory";
    }
    const char *first_problem = NULL;
    drop_uploads(canvas, false);
    fit(canvas, draw_list);
    SDL_RenderSetClipRect(canvas->renderer, &canvas->area);
    for (uint32_t i = 0; i < draw_list->commands.count; i++) {
        const char *problem = paint_mark(canvas, draw_list, draw_list->commands.items[i]);
        first_problem = first_problem ? first_problem : problem;
    }
    SDL_RenderSetClipRect(canvas->renderer, NULL);
    return first_problem;
}
