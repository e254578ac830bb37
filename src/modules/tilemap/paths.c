#include "modules/tilemap/paths.h"

#include "base/hash.h"
#include "modules/tilemap/sweep.h"

#include <string.h>

enum {
    STRAIGHT_WAYS = 4,
    STRAIGHT_MASK = (1 << STRAIGHT_WAYS) - 1,
    WAYS = 8,
    NOT_REACHED = 0,
    START = WAYS + 1,
    WAY_MASK = 0xf, /* Otherwise the way that led to the cell, plus one. */
    CLOSED = 0x10,
};

/* A diagonal's two neighbours in the first four are those that it passes between. */
static const CellIndex STEPS[WAYS] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                                      {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};

/* By a cell's state: the bit of the way back to where it was reached from. */
static const uint8_t WAYS_BACK[START + 1] = {0, 4, 8, 1, 2, 64, 128, 16, 32, 0};

struct PathChunk {
    CellIndex corner;
    bool is_known;                     /* `blocked` is up to date. */
    uint64_t search;                   /* That `states` and `costs` belong to. */
    uint32_t blocked[CELL_CHUNK_SIDE]; /* A bit for each cell of each row. */
    uint8_t states[CELLS_A_CHUNK];
    double costs[CELLS_A_CHUNK];
};

typedef struct PathCell {
    PathChunk *chunk; /* NULL when memory ran out. */
    uint32_t at;
} PathCell;

typedef struct Search {
    Paths *paths;
    const Solids *solids;
    const PathRequest *request;
    PathGrid *grid;
    CellIndex goal;
    PathCell goal_cell;
    double lengths[WAYS];
    double estimate; /* Of the cell that last left the heap. */
    bool goal_is_blocked;
    bool out_of_memory;
} Search;

typedef struct Blocker {
    const Lattice *lattice;
    PathChunk *chunk;
} Blocker;

static void clear_grid(PathGrid *grid)
{
    for (uint32_t i = 0; i < grid->chunks.count; i++) {
        mem_free(grid->chunks.items[i]);
    }
    mem_free(grid->chunks.items);
    idmap_free(&grid->positions);
    *grid = (PathGrid){0};
}

void paths_free(Paths *paths)
{
    for (size_t i = 0; i < KEPT_PATH_GRIDS; i++) {
        clear_grid(&paths->grids[i]);
    }
    mem_free(paths->open.items);
    mem_free(paths->best.items);
    mem_free(paths->found.items);
}

static CellBox box_of(const PathChunk *chunk)
{
    CellIndex corner = chunk->corner;
    return (CellBox){corner.column, corner.row, corner.column + CELL_CHUNK_SIDE,
                     corner.row + CELL_CHUNK_SIDE};
}

static void forget_changed(Paths *paths, ChangedAreas *changed)
{
    for (PathGrid *grid = paths->grids; changed->count > 0 && grid < paths->grids + KEPT_PATH_GRIDS;
         grid++) {
        for (uint32_t i = 0; i < grid->chunks.count; i++) {
            PathChunk *chunk = grid->chunks.items[i];
            Bounds bounds = lattice_bounds(&grid->lattice, box_of(chunk));
            for (uint32_t j = 0; j < changed->count; j++) {
                chunk->is_known &= !bounds_meet(bounds, changed->items[j]);
            }
        }
    }
    changed->count = 0;
}

/* That of the finest solid layer of the map that the point is in. NULL if it is in none. */
static const Lattice *choose_lattice(const Solids *solids, Point point)
{
    const Map *map = NULL;
    for (uint32_t i = 0; !map && i < solids->areas.count; i++) {
        const Solid *area = &solids->areas.items[i];
        map = bounds_meet(area->bounds, (Bounds){point, point}) ? area->live.map : NULL;
    }
    const Lattice *finest = NULL;
    for (uint32_t i = 0; i < solids->all.count && !solids->all.items[i].object; i++) {
        const LiveLayer *live = &solids->all.items[i].live;
        if (live->map == map && (!finest || live->layer->lattice.cell.x < finest->cell.x)) {
            finest = &live->layer->lattice;
        }
    }
    return finest || !map ? finest : &map->lattice;
}

static PathGrid *choose_grid(Paths *paths, const Solids *solids, const Lattice *lattice,
                             Passable passable)
{
    uint64_t key = hash_word(0, (uintptr_t)lattice);
    for (uint32_t i = 0; i < passable.count; i++) {
        key = hash_string(key, passable.names[i].string);
    }
    for (uint32_t i = 0; i < solids->areas.count; i++) {
        key = hash_word(key, (uintptr_t)solids->areas.items[i].live.map);
    }
    PathGrid *grid = paths->grids;
    for (size_t i = 1; i < KEPT_PATH_GRIDS && grid->key != key; i++) {
        if (paths->grids[i].key == key || paths->grids[i].last_used < grid->last_used) {
            grid = &paths->grids[i];
        }
    }
    if (grid->key != key) {
        clear_grid(grid);
        grid->key = key;
        grid->lattice = *lattice;
    }
    grid->last_used = paths->searches;
    return grid;
}

/* The bits of the chunk's cells from one column up to another. */
static uint32_t bits_between(const PathChunk *chunk, int32_t left, int32_t right)
{
    CellBox box =
        cell_box_intersection(box_of(chunk), (CellBox){left, INT32_MIN, right, INT32_MAX});
    if (box.left >= box.right) {
        return 0;
    }
    return (uint32_t)((((uint64_t)1 << (box.right - box.left)) - 1)
                      << (box.left - chunk->corner.column));
}

/* The cells that the area covers more than the edge of. */
static CellBox cells_under(const Lattice *lattice, Bounds area)
{
    return lattice_cells_in(lattice,
                            (Bounds){{area.least.x + POLYGON_SLACK, area.least.y + POLYGON_SLACK},
                                     {area.most.x - POLYGON_SLACK, area.most.y - POLYGON_SLACK}});
}

static void block_cells(void *context, Entity entity, const Polygon *polygon)
{
    (void)entity;
    const Blocker *blocker = context;
    const Lattice *lattice = blocker->lattice;
    PathChunk *chunk = blocker->chunk;
    CellBox box = cell_box_intersection(
        box_of(chunk), cells_under(lattice, bounds_of_points(polygon->corners, polygon->count)));
    for (int32_t row = box.top; row < box.bottom; row++) {
        double top = lattice_corner(lattice, 0, row).y;
        Interval band = {top + POLYGON_SLACK, top + lattice->cell.y - POLYGON_SLACK};
        Interval extent = polygon_extent(polygon, band, false);
        CellBox covered = cells_under(lattice, (Bounds){{extent.from, top}, {extent.to, top}});
        chunk->blocked[row - chunk->corner.row] |= bits_between(chunk, covered.left, covered.right);
    }
}

static void find_blocked(const Search *search, PathChunk *chunk)
{
    const Lattice *lattice = &search->grid->lattice;
    const SolidList *areas = &search->solids->areas;
    memset(chunk->blocked, 0xff, sizeof chunk->blocked);
    for (uint32_t i = 0; i < areas->count; i++) {
        CellBox box =
            cell_box_intersection(box_of(chunk), cells_under(lattice, areas->items[i].bounds));
        for (int32_t row = box.top; row < box.bottom; row++) {
            chunk->blocked[row - chunk->corner.row] &= ~bits_between(chunk, box.left, box.right);
        }
    }
    solids_each(search->solids, lattice_bounds(lattice, box_of(chunk)), search->request->passable,
                block_cells, &(Blocker){lattice, chunk});
    chunk->is_known = true;
}

static void enter_chunk(const Search *search, PathChunk *chunk)
{
    if (!chunk->is_known) {
        find_blocked(search, chunk);
    }
    memset(chunk->states, NOT_REACHED, sizeof chunk->states);
    chunk->search = search->paths->searches;
}

static PathChunk *find_chunk(Search *search, CellIndex corner)
{
    PathGrid *grid = search->grid;
    Memory *memory = search->paths->memory;
    uint64_t key = (uint64_t)(uint32_t)corner.column << 32 | (uint32_t)corner.row | 1;
    uint32_t position = idmap_get(&grid->positions, key);
    if (position > 0) {
        return grid->chunks.items[position - 1];
    }
    PathChunk *chunk = mem_zeroed(memory, 1, sizeof *chunk);
    position = grid->chunks.count + 1;
    if (!chunk || !ARRAY_RESERVE(memory, grid->chunks, position) ||
        !idmap_put(&grid->positions, memory, key, position)) {
        mem_free(chunk);
        search->out_of_memory = true;
        return NULL;
    }
    chunk->corner = corner;
    grid->chunks.items[grid->chunks.count++] = chunk;
    return chunk;
}

static PathCell find_cell(Search *search, CellIndex index)
{
    uint32_t x = (uint32_t)index.column % CELL_CHUNK_SIDE;
    uint32_t y = (uint32_t)index.row % CELL_CHUNK_SIDE;
    PathChunk *chunk =
        find_chunk(search, (CellIndex){index.column - (int32_t)x, index.row - (int32_t)y});
    if (chunk && chunk->search != search->paths->searches) {
        enter_chunk(search, chunk);
    }
    return (PathCell){chunk, y * CELL_CHUNK_SIDE + x};
}

static CellIndex index_of(PathCell cell)
{
    return (CellIndex){cell.chunk->corner.column + (int32_t)(cell.at % CELL_CHUNK_SIDE),
                       cell.chunk->corner.row + (int32_t)(cell.at / CELL_CHUNK_SIDE)};
}

static inline PathCell step_from(Search *search, PathCell cell, CellIndex step)
{
    uint32_t x = cell.at % CELL_CHUNK_SIDE + (uint32_t)step.column;
    uint32_t y = cell.at / CELL_CHUNK_SIDE + (uint32_t)step.row;
    if ((x | y) < CELL_CHUNK_SIDE) {
        return (PathCell){cell.chunk, y * CELL_CHUNK_SIDE + x};
    }
    CellIndex index = index_of(cell);
    return find_cell(search, (CellIndex){index.column + step.column, index.row + step.row});
}

static bool is_blocked(PathCell cell)
{
    return cell.chunk->blocked[cell.at / CELL_CHUNK_SIDE] >> cell.at % CELL_CHUNK_SIDE & 1;
}

static inline bool comes_before(const OpenCell *a, const OpenCell *b)
{
    return a->estimate < b->estimate;
}

static inline void push(Search *search, OpenCell cell)
{
    Paths *paths = search->paths;
    if (cell.estimate <= search->estimate + POLYGON_SLACK) {
        search->out_of_memory |= !ARRAY_PUSH(paths->memory, paths->best, cell);
        return;
    }
    if (!ARRAY_RESERVE(paths->memory, paths->open, (size_t)paths->open.count + 1)) {
        search->out_of_memory = true;
        return;
    }
    OpenCell *heap = paths->open.items;
    uint32_t at = paths->open.count++;
    for (; at > 0 && comes_before(&cell, &heap[(at - 1) / 2]); at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = cell;
}

static PathCell pop(Search *search)
{
    Paths *paths = search->paths;
    if (paths->best.count > 0) {
        const OpenCell *top = &paths->best.items[--paths->best.count];
        return (PathCell){top->chunk, top->at};
    }
    OpenCell *heap = paths->open.items;
    search->estimate = heap[0].estimate;
    PathCell first = {heap[0].chunk, heap[0].at};
    uint32_t count = --paths->open.count;
    OpenCell last = heap[count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; child = 2 * at + 1) {
        child += child + 1 < count && comes_before(&heap[child + 1], &heap[child]);
        if (!comes_before(&heap[child], &last)) {
            break;
        }
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = last;
    return first;
}

/* What is left if nothing is in the way. */
static double distance_to_goal(const Search *search, CellIndex index)
{
    double across = fabs((double)(index.column - search->goal.column));
    double down = fabs((double)(index.row - search->goal.row));
    double diagonals = 0;
    if (search->request->diagonal) {
        diagonals = across < down ? across : down;
    }
    return (across - diagonals) * search->lengths[0] + (down - diagonals) * search->lengths[1] +
           diagonals * search->lengths[STRAIGHT_WAYS];
}

static inline void reach(Search *search, PathCell cell, double cost, uint8_t state)
{
    uint8_t known = cell.chunk->states[cell.at];
    if (known != NOT_REACHED && ((known & CLOSED) || cell.chunk->costs[cell.at] <= cost)) {
        return;
    }
    double remaining = distance_to_goal(search, index_of(cell));
    if (cost + remaining <= search->request->max_distance + POLYGON_SLACK) {
        cell.chunk->states[cell.at] = state;
        cell.chunk->costs[cell.at] = cost;
        push(search, (OpenCell){cost + remaining, cell.chunk, cell.at});
    }
}

static bool is_goal(const Search *search, PathCell cell)
{
    return cell.chunk == search->goal_cell.chunk && cell.at == search->goal_cell.at;
}

/* A bit for each way that leads to a cell that isn't blocked. */
static uint32_t find_free_ways(Search *search, PathCell cell, uint32_t way_count)
{
    uint32_t x = cell.at % CELL_CHUNK_SIDE;
    uint32_t y = cell.at / CELL_CHUNK_SIDE;
    if (x - 1 < CELL_CHUNK_SIDE - 2 && y - 1 < CELL_CHUNK_SIDE - 2) {
        /* Three bits of each row, from the left. */
        uint32_t above = ~cell.chunk->blocked[y - 1] >> (x - 1);
        uint32_t level = ~cell.chunk->blocked[y] >> (x - 1);
        uint32_t below = ~cell.chunk->blocked[y + 1] >> (x - 1);
        uint32_t straight = (level >> 2 & 1) | (below & 2) | (level & 1) << 2 | (above & 2) << 2;
        uint32_t diagonal =
            (below >> 2 & 1) | (below & 1) << 1 | (above & 1) << 2 | (above & 4) << 1;
        return straight | diagonal << STRAIGHT_WAYS;
    }
    uint32_t ways = 0;
    for (uint32_t way = 0; way < way_count; way++) {
        PathCell next = step_from(search, cell, STEPS[way]);
        ways |= (uint32_t)(next.chunk && !is_blocked(next)) << way;
    }
    return ways;
}

/* The goal's cell may be partly solid. */
static uint32_t find_way_to_goal(const Search *search, CellIndex index)
{
    uint32_t ways = 0;
    for (uint32_t way = 0; way < WAYS; way++) {
        ways |= (uint32_t)(index.column + STEPS[way].column == search->goal.column &&
                           index.row + STEPS[way].row == search->goal.row)
                << way;
    }
    return ways;
}

static void expand(Search *search, PathCell cell)
{
    bool diagonal = search->request->diagonal;
    uint32_t ways = find_free_ways(search, cell, diagonal ? WAYS : STRAIGHT_WAYS);
    uint32_t straight = ways & STRAIGHT_MASK;
    /* A diagonal step never cuts a blocked cell's corner. */
    uint32_t diagonals = diagonal ? straight & (straight >> 1 | straight << 3) : 0;
    if (search->goal_is_blocked) {
        ways |= find_way_to_goal(search, index_of(cell));
    }
    ways &= STRAIGHT_MASK | diagonals << STRAIGHT_WAYS;
    ways &= ~(uint32_t)WAYS_BACK[cell.chunk->states[cell.at] & WAY_MASK];
    double cost = cell.chunk->costs[cell.at];
    for (; ways != 0; ways &= ways - 1) {
        uint32_t way = ctz64(ways);
        reach(search, step_from(search, cell, STEPS[way]), cost + search->lengths[way],
              (uint8_t)(way + 1));
    }
}

/* The centre of a goal's cell that is partly solid may be in the solid part. */
static PathResult trace_back(Search *search)
{
    Paths *paths = search->paths;
    PathCell cell = search->goal_cell;
    for (uint32_t state; (state = cell.chunk->states[cell.at] & WAY_MASK) != START;) {
        CellIndex index = index_of(cell);
        Point point = is_blocked(cell)
                          ? search->request->to
                          : lattice_centre(&search->grid->lattice, index.column, index.row);
        if (!ARRAY_PUSH(paths->memory, paths->found, point)) {
            return PATH_OUT_OF_MEMORY;
        }
        CellIndex step = STEPS[state - 1];
        cell = step_from(search, cell, (CellIndex){-step.column, -step.row});
    }
    return PATH_FOUND;
}

static PathResult run(Search *search, CellIndex start)
{
    Paths *paths = search->paths;
    PathCell first = find_cell(search, start);
    search->goal_cell = find_cell(search, search->goal);
    if (!search->out_of_memory) {
        search->goal_is_blocked = is_blocked(search->goal_cell);
        reach(search, first, 0, START);
    }
    while (paths->open.count + paths->best.count > 0 && !search->out_of_memory) {
        PathCell cell = pop(search);
        if (is_goal(search, cell)) {
            return trace_back(search);
        }
        if (!(cell.chunk->states[cell.at] & CLOSED)) {
            cell.chunk->states[cell.at] |= CLOSED;
            expand(search, cell);
        }
    }
    return search->out_of_memory ? PATH_OUT_OF_MEMORY : PATH_NONE;
}

static bool can_stand_at(const Solids *solids, Point point, Passable passable)
{
    for (uint32_t i = 0; i < solids->areas.count; i++) {
        Polygon area = polygon_of_bounds(solids->areas.items[i].bounds);
        if (polygon_contains(&area, point)) {
            return !sweep_point(solids, point, passable);
        }
    }
    return false;
}

PathResult paths_find(Paths *paths, Solids *solids, const PathRequest *request)
{
    if (!can_stand_at(solids, request->from, request->passable) ||
        !can_stand_at(solids, request->to, request->passable)) {
        return PATH_NONE;
    }
    const Lattice *lattice = choose_lattice(solids, request->from);
    forget_changed(paths, &solids->changed[SOLIDS_FOR_PATHS]);
    paths->searches++;
    paths->open.count = paths->best.count = paths->found.count = 0;
    Search search = {.paths = paths,
                     .solids = solids,
                     .request = request,
                     .grid = choose_grid(paths, solids, lattice, request->passable),
                     .goal = lattice_cell_at(lattice, request->to)};
    for (uint32_t way = 0; way < WAYS; way++) {
        Point step = {STEPS[way].column * lattice->cell.x, STEPS[way].row * lattice->cell.y};
        search.lengths[way] = sqrt(step.x * step.x + step.y * step.y);
    }
    return run(&search, lattice_cell_at(lattice, request->from));
}
