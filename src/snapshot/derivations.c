/* Pages of references to a world's derivations. A page whose slots have the same ones as in the
 * earlier snapshot is shared, so those that live on aren't even looked at. */
#include "instance/derive.h"
#include "snapshot/sections.h"

enum {
    PAGE_DERIVATIONS = 256,
    MOST_APART_FROM_BASE = PAGE_DERIVATIONS / 4,
};

struct DerivationPage {
    size_t references;
    size_t charge; /* The bytes of those that the earlier page didn't have. */
    /* NULL, or a page with none of its own. It holds the items that the two have in common, since
     * counting a reference to each would be a cache miss for each. */
    DerivationPage *base;
    Derivation *items[PAGE_DERIVATIONS];
};

/* Where two pages' items differ. */
typedef struct Differences {
    uint32_t count;
    uint16_t places[PAGE_DERIVATIONS];
} Differences;

static const DerivationPage EMPTY_PAGE;

/* With no branch, since they lie at random. `page` may be NULL. */
static void find_differences(Derivation *const *items, const DerivationPage *page, Differences *out)
{
    page = page ? page : &EMPTY_PAGE;
    uint32_t count = 0;
    for (uint32_t i = 0; i < PAGE_DERIVATIONS; i++) {
        out->places[count] = (uint16_t)i;
        count += page->items[i] != items[i];
    }
    out->count = count;
}

static DerivationPage *choose_base(Derivation *const *items, DerivationPage *earlier,
                                   Differences *apart)
{
    DerivationPage *base = earlier && earlier->base ? earlier->base : earlier;
    find_differences(items, base, apart);
    if (base && apart->count > MOST_APART_FROM_BASE) {
        base = NULL;
        find_differences(items, NULL, apart);
    }
    return base;
}

static bool holds_item(const DerivationPage *page, uint32_t i)
{
    return page->items[i] && !(page->base && page->base->items[i] == page->items[i]);
}

static void release_page(DerivationPage *page, SnapshotMemory *memory)
{
    while (page && --page->references == 0) {
        for (uint32_t i = 0; i < PAGE_DERIVATIONS; i++) {
            if (holds_item(page, i)) {
                derivation_release(page->items[i]);
            }
        }
        DerivationPage *base = page->base;
        mem_uncount(&memory->memory, page->charge);
        memory->derivation_bytes -= page->charge;
        mem_free(page);
        page = base;
    }
}

static DerivationPage *create_page(SnapshotMemory *memory, Derivation *const *items,
                                   DerivationPage *earlier)
{
    Differences apart;
    DerivationPage *base = choose_base(items, earlier, &apart);
    for (uint32_t i = 0; i < apart.count; i++) {
        PREFETCH(items[apart.places[i]]);
    }
    size_t charge = 0;
    for (uint32_t i = 0; i < apart.count; i++) {
        const Derivation *item = items[apart.places[i]];
        if (item && !(earlier && earlier->items[apart.places[i]] == item)) {
            charge += mem_size(item);
        }
    }
    DerivationPage *page = mem_alloc(&memory->memory, sizeof *page);
    if (!page || !mem_count(&memory->memory, charge)) {
        mem_free(page);
        return NULL;
    }
    memory->derivation_bytes += charge;
    page->references = 1;
    page->charge = charge;
    page->base = base;
    if (base) {
        base->references++;
    }
    memcpy(page->items, items, sizeof page->items);
    for (uint32_t i = 0; i < apart.count; i++) {
        if (items[apart.places[i]]) {
            derivation_retain(items[apart.places[i]]);
        }
    }
    return page;
}

static DerivationPage *share_or_create_page(SnapshotMemory *memory, const Instance *instance,
                                            uint32_t first_slot, DerivationPage *earlier)
{
    Derivation *const *items = instance->derivations.items + first_slot;
    Derivation *padded[PAGE_DERIVATIONS];
    if (instance->derivations.capacity - first_slot < PAGE_DERIVATIONS) {
        for (uint32_t i = 0; i < PAGE_DERIVATIONS; i++) {
            padded[i] = instance_derivation(instance, first_slot + i);
        }
        items = padded;
    }
    if (earlier && memcmp(earlier->items, items, sizeof earlier->items) == 0) {
        earlier->references++;
        return earlier;
    }
    return create_page(memory, items, earlier);
}

bool derivation_pages_fill(DerivationPages *pages, SnapshotMemory *memory, const Instance *instance,
                           const DerivationPages *earlier)
{
    uint32_t count = (instance->derivations.capacity + PAGE_DERIVATIONS - 1) / PAGE_DERIVATIONS;
    if (!ARRAY_RESERVE(&memory->memory, *pages, count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        pages->items[i] = share_or_create_page(memory, instance, i * PAGE_DERIVATIONS,
                                               i < earlier->count ? earlier->items[i] : NULL);
        if (!pages->items[i]) {
            return false;
        }
        pages->count++;
    }
    return true;
}

bool derivation_pages_apply(const DerivationPages *pages, Instance *instance)
{
    for (uint32_t slot = 0; slot < pages->count * PAGE_DERIVATIONS; slot++) {
        Derivation *derivation =
            pages->items[slot / PAGE_DERIVATIONS]->items[slot % PAGE_DERIVATIONS];
        if (derivation && !derive_set(instance, slot, derivation_retain(derivation))) {
            return false;
        }
    }
    return true;
}

void derivation_pages_free(DerivationPages *pages, SnapshotMemory *memory)
{
    for (uint32_t i = 0; i < pages->count; i++) {
        release_page(pages->items[i], memory);
    }
    mem_free(pages->items);
    *pages = (DerivationPages){0};
}
