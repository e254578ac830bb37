/* A layer says how many cells it has before any is decoded. So the limit on cells is checked first,
 * and compressed data gets just the room that those cells need. */
#include "modules/tilemap/import/tile_data.h"

#include "base/base64.h"

#include <string.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

enum {
    CELL_BYTES = 4,
    CELLS_AN_EMPTY_CHUNK = 8, /* What an empty chunk's place in a grid counts as. */
};

typedef enum Compression {
    COMPRESSION_NONE,
    COMPRESSION_ZLIB,
    COMPRESSION_GZIP,
    COMPRESSION_ZSTD,
} Compression;

typedef struct DecodedLayer {
    const Node *node;
    CellGrid grid;
} DecodedLayer;

typedef struct Decoder {
    Importer *importer;
    MapFile *file;
    Arena *arena;
    uint64_t cell_count;
} Decoder;

bool tile_data_count(Importer *importer, uint64_t *total, uint64_t more, SourceLoc place)
{
    bool was_within = *total <= MAX_MAP_CELLS;
    *total += was_within ? more : 0;
    if (was_within && *total > MAX_MAP_CELLS) {
        reader_error(importer->reader, place,
                     "with this layer, the map is past the limit of 67 million cells");
    }
    return *total <= MAX_MAP_CELLS;
}

static size_t cells_in(CellBox box)
{
    return (size_t)(box.right - box.left) * (size_t)(box.bottom - box.top);
}

static void report_count(Importer *importer, const Node *data, CellBox box, size_t found)
{
    Buffer *message = reader_message(importer->reader);
    buffer_format(message, "%d by %d cells need %zu tiles, and this data has ",
                  box.right - box.left, box.bottom - box.top, cells_in(box));
    if (found > cells_in(box)) {
        buffer_add(message, "more");
    } else {
        buffer_format(message, "only %zu", found);
    }
    reader_report(importer->reader, data->place);
}

static const char *skip_spaces(const char *at, const char *end)
{
    while (at < end && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')) {
        at++;
    }
    return at;
}

/* Reads up to `count`, and stops at what is no cell. Something that is no digit follows `end`. */
static uint32_t read_row(const char **text, const char *end, uint32_t *cells, uint32_t count)
{
    const char *at = *text;
    uint32_t found = 0;
    for (; found < count; found++) {
        const char *start = at = *at > ' ' ? at : skip_spaces(at, end);
        uint64_t cell = 0;
        for (unsigned digit; (digit = (unsigned)*at - '0') < 10; at++) {
            cell = cell * 10 + digit;
        }
        const char *after = *at == ',' ? at : skip_spaces(at, end);
        if (at == start || at - start > 10 || cell > UINT32_MAX || (after < end && *after != ',')) {
            at = start;
            break;
        }
        cells[found] = (uint32_t)cell;
        at = after < end ? after + 1 : end;
    }
    *text = at;
    return found;
}

static void report_bad_cell(Importer *importer, const Node *data, const char *at, int32_t column,
                            int32_t row)
{
    const Source *source = data->place.source;
    size_t length = strcspn(at, ",<]\r\n");
    reader_error(importer->reader,
                 data->packed ? source_place_at(source, (size_t)(at - source->text)) : data->place,
                 "the editor's cell %d, %d is '%.*s', which isn't a tile's number", column, row,
                 length < 20 ? (int)length : 20, at);
}

bool tile_data_read_numbers(Importer *importer, const Node *data, CellBox box, CellGrid *grid,
                            Arena *arena)
{
    if (data->kind != NODE_SCALAR) {
        reader_error(importer->reader, data->place, "a layer's cells must be a list of numbers");
        return false;
    }
    size_t brackets = data->packed && data->text[0] == '[' && data->count > 1;
    const char *at = data->text + brackets;
    const char *end = data->text + data->count - brackets;
    uint32_t width = (uint32_t)(box.right - box.left);
    buffer_clear(&importer->unpacked);
    arena_require(arena, buffer_reserve(&importer->unpacked, (size_t)width * CELL_BYTES));
    uint32_t *cells = (uint32_t *)(void *)importer->unpacked.bytes;
    for (int32_t row = box.top; width > 0 && row < box.bottom; row++) {
        uint32_t found = read_row(&at, end, cells, width);
        if (found < width && at < end) {
            report_bad_cell(importer, data, at, box.left + (int32_t)found, row);
            return false;
        }
        if (found < width) {
            report_count(importer, data, box, (size_t)(row - box.top) * width + found);
            return false;
        }
        cell_grid_put_row(grid, arena, box.left, row, cells, width);
    }
    if (skip_spaces(at, end) < end) {
        report_count(importer, data, box, SIZE_MAX);
        return false;
    }
    return true;
}

/* These fill at most `room` bytes of `out`, and set its length. False if the data is damaged. */
static bool inflate_bytes(const Arena *arena, const Buffer *in, Buffer *out, size_t room)
{
    const int zlib_or_gzip = MAX_WBITS + 32;
    z_stream stream = {.next_in = (Bytef *)in->bytes,
                       .avail_in = (uInt)in->length,
                       .next_out = (Bytef *)out->bytes,
                       .avail_out = (uInt)room};
    arena_require(arena, inflateInit2(&stream, zlib_or_gzip) == Z_OK);
    int status = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    arena_require(arena, status != Z_MEM_ERROR);
    out->length = room - stream.avail_out;
    return status == Z_STREAM_END || stream.avail_out == 0;
}

static bool unzstd_bytes(const Arena *arena, const Buffer *in, Buffer *out, size_t room)
{
    size_t result = ZSTD_decompress(out->bytes, room, in->bytes, in->length);
    ZSTD_ErrorCode error = ZSTD_getErrorCode(result);
    arena_require(arena, error != ZSTD_error_memory_allocation);
    out->length = error == ZSTD_error_no_error ? result : room;
    return error == ZSTD_error_no_error || error == ZSTD_error_dstSize_tooSmall;
}

/* The bytes of the cells, or NULL after a mistake. There may be too few, or one too many. */
static Buffer *unpack(const Decoder *decoder, const Node *data, Compression compression,
                      size_t wanted)
{
    Importer *importer = decoder->importer;
    Buffer *in = &importer->bytes;
    Buffer *out = &importer->unpacked;
    buffer_clear(in);
    buffer_append(in, data->kind == NODE_SCALAR ? data->text : "?",
                  data->kind == NODE_SCALAR ? data->count : 1);
    arena_require(decoder->arena, buffer_reserve(in, 0));
    if (!base64_decode(in->bytes, &in->length)) {
        reader_error(importer->reader, data->place, "this data is damaged: it isn't base64");
        return NULL;
    }
    if (compression == COMPRESSION_NONE) {
        return in;
    }
    buffer_clear(out);
    arena_require(decoder->arena, buffer_reserve(out, wanted + 1));
    bool is_zstd = compression == COMPRESSION_ZSTD;
    if (!(is_zstd ? unzstd_bytes : inflate_bytes)(decoder->arena, in, out, wanted + 1)) {
        reader_error(importer->reader, data->place,
                     "this data is damaged or cut off: %s can't decompress it",
                     is_zstd ? "zstd" : "zlib");
        return NULL;
    }
    return out;
}

static void read_base64(const Decoder *decoder, const Node *data, Compression compression,
                        CellBox box, CellGrid *grid)
{
    size_t wanted = cells_in(box) * CELL_BYTES;
    Buffer *bytes = unpack(decoder, data, compression, wanted);
    if (bytes && bytes->length != wanted) {
        report_count(decoder->importer, data, box,
                     bytes->length > wanted ? SIZE_MAX : bytes->length / CELL_BYTES);
    }
    if (!bytes || bytes->length != wanted) {
        return;
    }
    uint32_t *cells = (uint32_t *)(void *)bytes->bytes;
    for (size_t i = 0; i < cells_in(box); i++) {
        const unsigned char *at = (const unsigned char *)&cells[i];
        cells[i] = at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
    }
    uint32_t width = (uint32_t)(box.right - box.left);
    for (int32_t row = box.top; row < box.bottom; row++, cells += width) {
        cell_grid_put_row(grid, decoder->arena, box.left, row, cells, width);
    }
}

static CellBox box_of(Importer *importer, const Node *node, bool is_chunk)
{
    int64_t left = 0;
    int64_t top = 0;
    if (is_chunk) {
        left = importer_integer(importer, node, "x", -FARTHEST_CELL, FARTHEST_CELL, 0);
        top = importer_integer(importer, node, "y", -FARTHEST_CELL, FARTHEST_CELL, 0);
    }
    int64_t width = importer_integer(importer, node, "width", 0, FARTHEST_CELL, 0);
    int64_t height = importer_integer(importer, node, "height", 0, FARTHEST_CELL, 0);
    return (CellBox){(int32_t)left, (int32_t)top, (int32_t)(left + width), (int32_t)(top + height)};
}

/* The box around the pieces. False after a mistake. */
static bool measure(Decoder *decoder, const Node *layer, NodeSpan pieces, CellBox *whole)
{
    Importer *importer = decoder->importer;
    uint32_t mistakes = importer->reader->mistakes;
    for (uint32_t i = 0; i < pieces.count; i++) {
        CellBox box = box_of(importer, &pieces.items[i], &pieces.items[i] != layer);
        *whole = cell_box_union(*whole, box);
        if (!importer_require(importer, &pieces.items[i], "data", "layer") ||
            !tile_data_count(importer, &decoder->cell_count, cells_in(box), layer->place)) {
            return false;
        }
    }
    uint64_t entries = pieces.items != layer ? cell_box_count_chunks(*whole) : 0;
    return importer->reader->mistakes == mistakes &&
           tile_data_count(importer, &decoder->cell_count, entries * CELLS_AN_EMPTY_CHUNK,
                           layer->place);
}

static void decode_layer(Decoder *decoder, const Node *layer, bool is_infinite)
{
    static const char *const encodings[] = {"csv", "base64", NULL};
    static const char *const compressions[] = {"none", "zlib", "gzip", "zstd", NULL};
    Importer *importer = decoder->importer;
    uint32_t mistakes = importer->reader->mistakes;
    bool is_base64 = importer_choice(importer, layer, "encoding", encodings) == 1;
    Compression compression = importer_choice(importer, layer, "compression", compressions);
    NodeSpan pieces = importer_list(importer, layer, "chunks");
    if (pieces.count == 0 && !is_infinite) {
        pieces = (NodeSpan){layer, 1};
    }
    CellBox whole = {0};
    if (!measure(decoder, layer, pieces, &whole)) {
        return;
    }
    DecodedLayer *decoded = ARENA_NEW(decoder->arena, DecodedLayer, 1);
    *decoded = (DecodedLayer){layer, cell_grid_create(decoder->arena, whole)};
    names_add(&decoder->file->grids, decoder->arena, (const char *)&decoded->node,
              sizeof(uintptr_t), &decoded->grid);
    for (uint32_t i = 0; i < pieces.count && importer->reader->mistakes == mistakes; i++) {
        const Node *data = node_get(&pieces.items[i], "data");
        CellBox box = box_of(importer, &pieces.items[i], &pieces.items[i] != layer);
        if (is_base64) {
            read_base64(decoder, data, compression, box, &decoded->grid);
        } else {
            tile_data_read_numbers(importer, data, box, &decoded->grid, decoder->arena);
        }
        *(Node *)data = (Node){.place = data->place, .text = "", .kind = NODE_SCALAR};
    }
}

static void decode_group(Decoder *decoder, const Node *group, bool is_infinite)
{
    NodeSpan layers = importer_list(decoder->importer, group, "layers");
    for (uint32_t i = 0; i < layers.count; i++) {
        const char *type = importer_text(decoder->importer, &layers.items[i], "type");
        if (strcmp(type, "tilelayer") == 0) {
            decode_layer(decoder, &layers.items[i], is_infinite);
        } else if (strcmp(type, "group") == 0) {
            decode_group(decoder, &layers.items[i], is_infinite);
        }
    }
}

/* What else was left in the text, such as a property that is called "data", gets a copy. */
static void detach_from_text(Node *node, Arena *arena)
{
    size_t count = node->kind == NODE_MAP ? (size_t)node->count * 2 : node->count;
    for (size_t i = 0; node->kind != NODE_SCALAR && i < count; i++) {
        detach_from_text((Node *)&node->items[i], arena);
    }
    if (node->packed) {
        node->text = arena_string(arena, node->text, node->count);
    }
}

void tile_data_decode_layers(Importer *importer, MapFile *file, Arena *arena)
{
    Decoder decoder = {importer, file, arena, 0};
    decode_group(&decoder, &file->root, importer_flag(importer, &file->root, "infinite", false));
    detach_from_text(&file->root, arena);
}

const CellGrid *tile_data_grid_of(const MapFile *file, const Node *layer)
{
    uintptr_t address = (uintptr_t)layer;
    return names_find(&file->grids, (const char *)&address, sizeof address);
}
