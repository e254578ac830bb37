#include "modules/view/loose_grid.h"

#include "base/hash.h"

#include <math.h>

enum {
    SLOTS_A_BUCKET = 2,
    FEWEST_BUCKETS = 1024,
};

/* Up to here, a cell's number fits an integer and rounding is far less than a pixel. */
static const double FARTHEST = 1e12;
static const double LEAST_REACH = 16;

/* How far a member of that level may reach from its centre. */
static double reach_at(uint32_t level)
{
    return LEAST_REACH * (double)((uint64_t)1 << level);
}

static int64_t cell_of(double coordinate, uint32_t level)
{
    return (int64_t)floor(coordinate / (2 * reach_at(level)));
}

static uint32_t hash_of(uint32_t level, int64_t column, int64_t row)
{
    return (uint32_t)hash_word(hash_word(hash_word(0, level), (uint64_t)column), (uint64_t)row);
}

static uint32_t *bucket_of(const LooseGrid *grid, uint32_t hash)
{
    return &grid->buckets[hash & (grid->bucket_count - 1)];
}

static bool is_within_range(Point point)
{
    return fabs(point.x) < FARTHEST && fabs(point.y) < FARTHEST;
}

static void link_slot(LooseGrid *grid, uint32_t slot, uint32_t hash)
{
    uint32_t *bucket = bucket_of(grid, hash);
    grid->links.items[slot] = (GridLink){.next = *bucket, .hash = hash};
    if (*bucket != 0) {
        grid->links.items[*bucket].previous = slot;
    }
    *bucket = slot;
}

bool loose_grid_reserve(LooseGrid *grid, Memory *memory, uint32_t slots)
{
    if (!ARRAY_RESERVE(memory, grid->links, slots) ||
        !bitset_reserve(&grid->members, memory, slots)) {
        return false;
    }
    uint32_t count = FEWEST_BUCKETS;
    while (count < slots / SLOTS_A_BUCKET) {
        count *= 2;
    }
    if (count <= grid->bucket_count) {
        return true;
    }
    uint32_t *buckets = mem_zeroed(memory, count, sizeof *buckets);
    if (!buckets) {
        return false;
    }
    mem_free(grid->buckets);
    grid->buckets = buckets;
    grid->bucket_count = count;
    BITSET_EACH (slot, &grid->members) {
        link_slot(grid, slot, grid->links.items[slot].hash);
    }
    return true;
}

void loose_grid_free(LooseGrid *grid)
{
    bitset_free(&grid->members);
    mem_free(grid->links.items);
    mem_free(grid->buckets);
}

bool loose_grid_add(LooseGrid *grid, uint32_t slot, Point centre, double reach)
{
    ASSERT(slot != 0 && slot < grid->links.capacity && !bitset_has(&grid->members, slot));
    if (!is_within_range(centre) || !(reach < FARTHEST)) {
        return false;
    }
    uint32_t level = 0;
    while (reach_at(level) < reach) {
        level++;
    }
    grid->levels |= (uint64_t)1 << level;
    link_slot(grid, slot, hash_of(level, cell_of(centre.x, level), cell_of(centre.y, level)));
    bitset_add(&grid->members, slot);
    return true;
}

void loose_grid_remove(LooseGrid *grid, uint32_t slot)
{
    ASSERT(bitset_has(&grid->members, slot));
    GridLink link = grid->links.items[slot];
    if (link.previous != 0) {
        grid->links.items[link.previous].next = link.next;
    } else {
        *bucket_of(grid, link.hash) = link.next;
    }
    if (link.next != 0) {
        grid->links.items[link.next].previous = link.previous;
    }
    bitset_remove(&grid->members, slot);
}

/* False if there are so many cells that it is quicker to take every member. */
static bool search_level(const LooseGrid *grid, uint32_t level, Point least, Point most,
                         Bitset *found)
{
    double margin = reach_at(level) + 1;
    int64_t left = cell_of(least.x - margin, level);
    int64_t right = cell_of(most.x + margin, level);
    int64_t top = cell_of(least.y - margin, level);
    int64_t bottom = cell_of(most.y + margin, level);
    if ((double)(right - left + 1) * (double)(bottom - top + 1) > grid->bucket_count) {
        return false;
    }
    for (int64_t row = top; row <= bottom; row++) {
        for (int64_t column = left; column <= right; column++) {
            uint32_t hash = hash_of(level, column, row);
            for (uint32_t slot = *bucket_of(grid, hash); slot != 0;
                 slot = grid->links.items[slot].next) {
                if (grid->links.items[slot].hash == hash) {
                    bitset_add(found, slot);
                }
            }
        }
    }
    return true;
}

void loose_grid_search(const LooseGrid *grid, Point least, Point most, Bitset *found)
{
    bool searched = is_within_range(least) && is_within_range(most);
    for (uint64_t levels = grid->levels; searched && levels != 0; levels &= levels - 1) {
        searched = search_level(grid, ctz64(levels), least, most, found);
    }
    for (uint32_t i = 0; !searched && i < found->word_count; i++) {
        found->words[i] |= bitset_word(&grid->members, i);
    }
}
