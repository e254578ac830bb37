/* Finds a sprite's frame, then scales, mirrors and turns it about the entity's Position. */
#include "modules/view/sprite_command.h"

#include "modules/view_fields.h"

#include <math.h>

/* A frame, before it is scaled or mirrored. */
typedef struct Picture {
    Asset *image;
    SourceRect source_rect;
    Point shift;        /* From the frame's centre to that of what trimming left. */
    double full_height; /* Untrimmed. */
} Picture;

static inline Value cell(const Pool *pool, uint32_t field, uint32_t row)
{
    return column_get(&pool->columns[field], row);
}

bool sprite_is_shown(const Pool *sprites, uint32_t row)
{
    return (cell(sprites, SPRITE_IMAGE, row).text || cell(sprites, SPRITE_SHEET, row).text) &&
           cell(sprites, SPRITE_VISIBLE, row).integer;
}

static bool cut_from_grid(SpriteSource *source, const Value *sprite, Picture *picture)
{
    View *view = source->view;
    const String *name = sprite[SPRITE_IMAGE].text;
    if (name != source->image_name || !source->image) {
        source->image_name = name;
        source->image = assets_get(&view->assets, ASSET_IMAGE, name->bytes);
    }
    Sheet grid = {source->image, sprite[SPRITE_FRAME_WIDTH].integer,
                  sprite[SPRITE_FRAME_HEIGHT].integer};
    *picture = (Picture){.image = source->image};
    if (!source->image ||
        !assets_cut(&view->assets, grid, sprite[SPRITE_FRAME].integer, &picture->source_rect)) {
        return false;
    }
    picture->full_height = picture->source_rect.height;
    return true;
}

static bool is_animated(const View *view, uint32_t slot)
{
    return pool_has(view->animations, slot) &&
           pool_get(view->animations, slot, ANIMATION_CURRENT).text;
}

static bool cut_from_sheet(SpriteSource *source, uint32_t slot, const Value *sprite,
                           Picture *picture)
{
    View *view = source->view;
    const String *name = sprite[SPRITE_SHEET].text;
    if (name != source->sheet_name || !source->sheet) {
        source->sheet_name = name;
        source->sheet = sprite_sheets_find(&view->sheets, name->bytes);
    }
    const SpriteSheet *sheet = source->sheet;
    if (!sheet) {
        return false;
    }
    int64_t number = sprite[SPRITE_FRAME].integer;
    /* The sheet has just got shorter, and the next tick will choose again. */
    if (number >= sheet->layout.frame_count && is_animated(view, slot)) {
        number = sheet->layout.frame_count - 1;
    }
    const AsepriteFrame *frame = sprite_sheets_frame(&view->sheets, sheet, number);
    if (!frame) {
        return false;
    }
    *picture = (Picture){sheet->image,
                         frame->source_rect,
                         {frame->left + (frame->source_rect.width - frame->full_width) / 2.0,
                          frame->top + (frame->source_rect.height - frame->full_height) / 2.0},
                         frame->full_height};
    return true;
}

static DrawCommand place(const Value *sprite, const Picture *picture, DrawPose pose)
{
    Point scale = {sprite[SPRITE_SCALE_X].real, sprite[SPRITE_SCALE_Y].real};
    if (sprite[SPRITE_FLIP].integer) {
        scale.x = -scale.x;
    }
    if (sprite[SPRITE_FLIP_Y].integer) {
        scale.y = -scale.y;
    }
    double offset_y = sprite[SPRITE_OFFSET_Y].real;
    Point offset = {(sprite[SPRITE_OFFSET_X].real + picture->shift.x) * scale.x,
                    (offset_y + picture->shift.y) * scale.y};
    return (DrawCommand){
        .kind = DRAW_IMAGE,
        .color =
            draw_color_faded((uint32_t)sprite[SPRITE_COLOR].integer, sprite[SPRITE_ALPHA].real),
        .layer = sprite[SPRITE_LAYER].integer,
        .flip = scale.x < 0,
        .flip_y = scale.y < 0,
        .sort_y = sprite[SPRITE_SORT_Y].integer != 0,
        .depth = pose.at.y + offset_y * scale.y + picture->full_height * fabs(scale.y) / 2,
        .at = offset.x == 0 && offset.y == 0 ? pose.at : point_turned(pose.at, offset, pose.angle),
        .width = picture->source_rect.width * fabs(scale.x),
        .height = picture->source_rect.height * fabs(scale.y),
        .angle = pose.angle,
        .asset = picture->image,
        .source_rect = picture->source_rect};
}

bool sprite_command_try(SpriteSource *source, uint32_t slot, DrawPose pose, DrawCommand *command)
{
    Value sprite[SPRITE_FIELDS];
    field_layout_read(SPRITE_LAYOUT, source->view->sprites, slot, sprite);
    Picture picture;
    bool is_cut = sprite[SPRITE_SHEET].text ? cut_from_sheet(source, slot, sprite, &picture)
                                            : cut_from_grid(source, sprite, &picture);
    if (is_cut) {
        *command = place(sprite, &picture, pose);
    }
    return is_cut;
}

bool sprite_command(SpriteSource *source, uint32_t slot, DrawPose pose, DrawCommand *command)
{
    View *view = source->view;
    if (sprite_command_try(source, slot, pose, command)) {
        return true;
    }
    bool has_sheet = pool_get(view->sprites, slot, SPRITE_SHEET).text != NULL;
    if (has_sheet && !sprite_sheets_get_for(&view->sheets, view->sprites, slot)) {
        return false;
    }
    if (has_sheet && sprite_command_try(source, slot, pose, command)) {
        return true;
    }
    module_report(view->context, slot, view->sprites->schema,
                  has_sheet || source->image ? SPRITE_FRAME : SPRITE_IMAGE, "%s",
                  assets_problem(&view->assets));
    return false;
}
