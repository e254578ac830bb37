/* Reads a sheet's frames and tags. Keys that it has no use for, such as slices, are passed over. */
#include "modules/view/aseprite.h"

#include "yaml/json.h"

#include <string.h>

enum {
    LARGEST_NUMBER = 1000000000, /* Two of them add up within an int. */
    USUAL_DURATION = 100,        /* Aseprite's own, in milliseconds. */
};

static const char *const DIRECTIONS[] = {"forward", "reverse", "pingpong", "pingpong_reverse"};

typedef struct SheetReader {
    Arena *arena;
    Diagnostics *diagnostics;
} SheetReader;

static bool report_wrong(const SheetReader *reader, const Node *node, const char *what,
                         const char *expected)
{
    Buffer found = {.memory = reader->arena->memory};
    if (node->kind == NODE_MAP) {
        buffer_add(&found, "an object");
    } else {
        node_describe(node, &found);
    }
    diag_error(reader->diagnostics, node->place, "%s must be %s, not %s", what, expected,
               buffer_string(&found));
    buffer_free(&found);
    return false;
}

static bool check_object(const SheetReader *reader, const Node *node, const char *what)
{
    return node->kind == NODE_MAP || report_wrong(reader, node, what, "an object");
}

/* NULL after reporting that the object lacks it. */
static const Node *require(const SheetReader *reader, const Node *object, const char *key)
{
    const Node *value = node_get(object, key);
    if (value) {
        return value;
    }
    Suggestion suggestion = suggestion_for(key);
    for (uint32_t i = 0; i < object->count; i++) {
        suggestion_offer(&suggestion, node_key(object, i)->text);
    }
    /* Keys such as "w" and "h" are all near each other. */
    if (suggestion.nearest && strlen(key) > 2) {
        diag_error(reader->diagnostics, node_key_of(node_get(object, suggestion.nearest))->place,
                   "an Aseprite sheet has no \"%s\" here; did you mean \"%s\"?", suggestion.nearest,
                   key);
    } else {
        diag_error(reader->diagnostics, object->place, "an Aseprite sheet needs \"%s\" here", key);
    }
    return NULL;
}

static const char *quoted(const SheetReader *reader, const char *key)
{
    return arena_format(reader->arena, "\"%s\"", key);
}

static const Node *require_object(const SheetReader *reader, const Node *object, const char *key)
{
    const Node *value = require(reader, object, key);
    if (value && value->kind != NODE_MAP) {
        report_wrong(reader, value, quoted(reader, key), "an object");
        return NULL;
    }
    return value;
}

static const Node *require_text(const SheetReader *reader, const Node *object, const char *key)
{
    const Node *value = require(reader, object, key);
    if (value && (value->kind != NODE_SCALAR || value->plain)) {
        report_wrong(reader, value, quoted(reader, key), "a string");
        return NULL;
    }
    return value;
}

/* It may be in quotes, as Aseprite writes "repeat". */
static bool read_whole(const SheetReader *reader, const Node *object, const char *key, int least,
                       int *out)
{
    const Node *value = require(reader, object, key);
    if (!value) {
        return false;
    }
    Value number;
    if (value->kind != NODE_SCALAR ||
        scalar_parse(&(Type){.kind = KIND_FLOAT}, value->text, value->count, &number) != FIT_OK ||
        !(number.real >= least && number.real <= LARGEST_NUMBER) ||
        number.real != (int)number.real) {
        return report_wrong(
            reader, value, quoted(reader, key),
            arena_format(reader->arena, "a whole number from %d to %d", least, LARGEST_NUMBER));
    }
    *out = (int)number.real;
    return true;
}

static bool read_rectangle(const SheetReader *reader, const Node *node, AsepriteFrame *frame)
{
    const Node *rectangle = require_object(reader, node, "frame");
    SourceRect *out = &frame->source_rect;
    if (!rectangle) {
        return false;
    }
    frame->place = rectangle->place;
    return read_whole(reader, rectangle, "x", 0, &out->x) &&
           read_whole(reader, rectangle, "y", 0, &out->y) &&
           read_whole(reader, rectangle, "w", 0, &out->width) &&
           read_whole(reader, rectangle, "h", 0, &out->height);
}

static bool read_trimming(const SheetReader *reader, const Node *node, AsepriteFrame *frame)
{
    frame->full_width = frame->source_rect.width;
    frame->full_height = frame->source_rect.height;
    if (!node_get(node, "spriteSourceSize") && !node_get(node, "sourceSize")) {
        return true;
    }
    const Node *kept = require_object(reader, node, "spriteSourceSize");
    const Node *full = kept ? require_object(reader, node, "sourceSize") : NULL;
    int kept_width = 0;
    int kept_height = 0;
    if (!full || !read_whole(reader, kept, "x", -LARGEST_NUMBER, &frame->left) ||
        !read_whole(reader, kept, "y", -LARGEST_NUMBER, &frame->top) ||
        !read_whole(reader, kept, "w", 0, &kept_width) ||
        !read_whole(reader, kept, "h", 0, &kept_height) ||
        !read_whole(reader, full, "w", 0, &frame->full_width) ||
        !read_whole(reader, full, "h", 0, &frame->full_height)) {
        return false;
    }
    /* Inner padding makes the rectangle larger than what was kept, equally on each side. */
    frame->left -= (frame->source_rect.width - kept_width) / 2;
    frame->top -= (frame->source_rect.height - kept_height) / 2;
    return true;
}

static bool read_frame(const SheetReader *reader, const Node *node, AsepriteFrame *frame)
{
    if (!check_object(reader, node, "a frame")) {
        return false;
    }
    const Node *rotated = node_get(node, "rotated");
    if (rotated && !node_is(rotated, "false")) {
        diag_error(reader->diagnostics, rotated->place,
                   "a rotated frame can't be drawn; export the sheet without rotation");
        return false;
    }
    int duration = USUAL_DURATION;
    if (node_get(node, "duration") && !read_whole(reader, node, "duration", 1, &duration)) {
        return false;
    }
    frame->end = frame->start + duration;
    return read_rectangle(reader, node, frame) && read_trimming(reader, node, frame);
}

/* In the hash form too they count in the file's order, whatever their names, which may repeat. */
static bool read_frames(const SheetReader *reader, const Node *root, AsepriteSheet *sheet)
{
    const Node *all = require(reader, root, "frames");
    if (!all) {
        return false;
    }
    if (all->kind == NODE_SCALAR) {
        return report_wrong(reader, all, "\"frames\"", "a list or an object");
    }
    if (all->count == 0) {
        diag_error(reader->diagnostics, all->place, "the sheet has no frames");
        return false;
    }
    AsepriteFrame *frames = ARENA_NEW(reader->arena, AsepriteFrame, all->count);
    sheet->frames = frames;
    sheet->frame_count = all->count;
    for (uint32_t i = 0; i < all->count; i++) {
        frames[i].start = i > 0 ? frames[i - 1].end : 0;
        if (!read_frame(reader, all->kind == NODE_MAP ? node_value(all, i) : &all->items[i],
                        &frames[i])) {
            return false;
        }
    }
    return true;
}

static bool read_direction(const SheetReader *reader, const Node *node, AsepriteTag *tag)
{
    if (!node_get(node, "direction")) {
        return true;
    }
    const Node *direction = require_text(reader, node, "direction");
    if (!direction) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(DIRECTIONS); i++) {
        if (node_is(direction, DIRECTIONS[i])) {
            tag->starts_backward = i % 2 == 1;
            tag->turns = i >= 2;
            return true;
        }
    }
    Suggestion suggestion = suggestion_for(direction->text);
    suggestion_offer_all(&suggestion, DIRECTIONS, COUNT_OF(DIRECTIONS));
    diag_error(reader->diagnostics, direction->place,
               "a direction is forward, reverse, pingpong or pingpong_reverse, not '%s'%s",
               direction->text, suggestion_hint(&suggestion));
    return false;
}

static bool read_tag(const SheetReader *reader, const Node *node, uint32_t frame_count,
                     AsepriteTag *tag)
{
    if (!check_object(reader, node, "a tag")) {
        return false;
    }
    const Node *name = require_text(reader, node, "name");
    int first = 0;
    int last = 0;
    int passes = 0;
    if (!name || !read_whole(reader, node, "from", 0, &first) ||
        !read_whole(reader, node, "to", first, &last) ||
        (node_get(node, "repeat") && !read_whole(reader, node, "repeat", 0, &passes))) {
        return false;
    }
    if ((uint32_t)last >= frame_count) {
        diag_error(reader->diagnostics, node_get(node, "to")->place,
                   "the tag '%s' ends at frame %d, and the sheet's last is %u\n"
                   "  an export that leaves out empty or untagged frames doesn't renumber its tags",
                   name->text, last, frame_count - 1);
        return false;
    }
    *tag = (AsepriteTag){arena_string(reader->arena, name->text, name->count), (uint32_t)first,
                         (uint32_t)last, .passes = (uint32_t)passes};
    return read_direction(reader, node, tag);
}

static bool read_tags(const SheetReader *reader, const Node *meta, AsepriteSheet *sheet)
{
    const Node *all = node_get(meta, "frameTags");
    if (!all) {
        return true;
    }
    if (all->kind != NODE_LIST) {
        return report_wrong(reader, all, "\"frameTags\"", "a list");
    }
    AsepriteTag *tags = ARENA_NEW(reader->arena, AsepriteTag, all->count);
    sheet->tags = tags;
    sheet->tag_count = all->count;
    for (uint32_t i = 0; i < all->count; i++) {
        if (!read_tag(reader, &all->items[i], sheet->frame_count, &tags[i])) {
            return false;
        }
    }
    return true;
}

bool aseprite_read(const Source *source, Arena *arena, Arena *scratch, Diagnostics *diagnostics,
                   AsepriteSheet *out)
{
    const SheetReader reader = {arena, diagnostics};
    Node root;
    *out = (AsepriteSheet){0};
    if (!json_parse_nodes(source, scratch, diagnostics, &root) ||
        !check_object(&reader, &root, "an Aseprite sheet") || !read_frames(&reader, &root, out)) {
        return false;
    }
    const Node *meta = require_object(&reader, &root, "meta");
    const Node *image = meta ? require_text(&reader, meta, "image") : NULL;
    if (!image) {
        return false;
    }
    out->image = arena_string(arena, image->text, image->count);
    out->image_place = image->place;
    return read_tags(&reader, meta, out);
}
