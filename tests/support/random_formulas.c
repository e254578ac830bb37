/* The text comes from templates, in which $stem is a name as it is called now, @stem is the list of
 * its former names, and these stand for something random:
 *
 *   ~ an integer expression      # an integer, or a formula for one
 *   ^ a value of Mode            & a prefab
 */
#include "support/random_formulas.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* The first genes are the scene's own, and then each body has a run of them. */
    GENE_CONSTANTS = 0,
    CONSTANT_GENES = 4,
    GENE_HAS_P2 = GENE_CONSTANTS + CONSTANT_GENES,
    GENE_ORDER,
    GENE_DEFAULTS,
    GENE_USES_AT = GENE_DEFAULTS + 4,
    GENE_BODIES = GENE_USES_AT + 4,
    GENES_PER_BODY = 30,
    OWNER_P4 = 5,         /* The prefab that comes and goes. */
    BODIES_PER_OWNER = 4, /* Its own, and those of k0, k1 and k2. */
};

typedef enum Sight {
    SEES_COPY = 1,
    SEES_INHERITED = 2,
    SEES_P0 = 4,
    SEES_PARAMS = 8,
    SEES_CELL = 16,
    SEES_INSTANCE = SEES_COPY | SEES_P0 | SEES_PARAMS,
} Sight;

static const char *const STEMS[RENAMED_NAMES] = {
    "P0", "P1", "P2", "P3", "P4", "e0", "e1", "e2", "e3", "k0", "k1", "k2", "k3",
    "p0", "p1", "p2", "pm", "pe", "pp", "m0", "m1", "m2", "K0", "K1", "Ca", "fn"};

typedef struct Writer {
    Genome *genome;
    Buffer *out;
    Random random; /* Of the gene that was last read. */
    int sight;
} Writer;

static int roll(Random *random, size_t choices)
{
    return (int)(random_next(random) % choices);
}

/* Returns the gene's first choice. */
static int read_gene(Writer *writer, int gene, size_t choices)
{
    ASSERT(gene < GENES);
    writer->genome->is_used[gene] = true;
    writer->random = random_seeded(writer->genome->genes[gene]);
    return roll(&writer->random, choices);
}

static bool has_p2(const Writer *writer)
{
    return writer->genome->genes[GENE_HAS_P2] % 3 != 0;
}

static void expand(Writer *writer, const char *text);

#define EXPAND_ONE_OF(writer, choices)                                                             \
    expand(writer, (choices)[roll(&(writer)->random, COUNT_OF(choices))])

static void write_atom(Writer *writer)
{
    static const struct {
        const char *text;
        int needs;
    } atoms[] = {
        {"1", 0},
        {"2", 0},
        {"c0", 0},
        {"c1", 0},
        {"items[2]", 0},
        {"random_int(0, 3)", 0},
        {"pick(1, c0, 3)", 0},
        {"copy", SEES_COPY},
        {"column", SEES_CELL},
        {"row", SEES_CELL},
        {"count", SEES_COPY},
        {"inherited", SEES_INHERITED},
        {"inherited", SEES_INHERITED},
        {"$p0", SEES_P0},
        {"$p0", SEES_P0},
        {"$p1", SEES_PARAMS},
        {"$p2", SEES_PARAMS},
    };
    int i = roll(&writer->random, COUNT_OF(atoms));
    bool is_draw = strchr(atoms[i].text, '(') != NULL;
    bool is_missing = strcmp(atoms[i].text, "$p2") == 0 && !has_p2(writer);
    if ((atoms[i].needs & ~writer->sight) || (is_draw && !writer->genome->draws) || is_missing) {
        expand(writer, "c1");
    } else {
        expand(writer, atoms[i].text);
    }
}

static void write_expression(Writer *writer)
{
    int form = roll(&writer->random, 45);
    buffer_add(writer->out, form == 0 ? "(60 // (3 - " : "(");
    write_atom(writer);
    if (form == 0) {
        buffer_add(writer->out, ")");
    } else if (form % 3 != 0) {
        buffer_add(writer->out, form % 3 == 1 ? " + " : " * ");
        write_atom(writer);
    }
    buffer_add(writer->out, ")");
}

/* `stem` may go on with other text. */
static int renames_of(const Genome *genome, const char *stem)
{
    for (int i = 0; i < RENAMED_NAMES; i++) {
        if (strncmp(STEMS[i], stem, 2) == 0) {
            return genome->renames[i];
        }
    }
    abort();
}

static void write_former_names(Writer *writer, const char *stem)
{
    buffer_add(writer->out, "[");
    for (int i = renames_of(writer->genome, stem); i-- > 0;) {
        buffer_format(writer->out, "%.2s_%d%s", stem, i, i > 0 ? ", " : "");
    }
    buffer_add(writer->out, "]");
}

static void expand(Writer *writer, const char *text)
{
    static const char *const integers[] = {"1", "2", "\"=~\"", "\"=~\"", "\"=~\""};
    static const char *const modes[] = {"$m0", "$m1", "$m2"};
    static const char *const prefabs[] = {"$P0", "$P1", "$P2", "$P3"};
    for (; *text; text++) {
        if (*text == '$') {
            buffer_format(writer->out, "%.2s_%d", text + 1, renames_of(writer->genome, text + 1));
            text += 2;
        } else if (*text == '@') {
            write_former_names(writer, text + 1);
            text += 2;
        } else if (*text == '~') {
            write_expression(writer);
        } else if (*text == '#') {
            EXPAND_ONE_OF(writer, integers);
        } else if (*text == '^') {
            EXPAND_ONE_OF(writer, modes);
        } else if (*text == '&') {
            EXPAND_ONE_OF(writer, prefabs);
        } else {
            buffer_append(writer->out, text, 1);
        }
    }
}

/* The ways to write one field, or one keyword. */
typedef struct Entry {
    const char *ways[7];
    int sight; /* Beyond the body's. */
} Entry;

static const Entry FIELDS_OF_A[] = {
    {{"$fn: #"}, SEES_INHERITED},
    {{"x: \"=~ / 4\"", "x: 0.5"}, SEES_INHERITED},
    {{"mode: ^", "mode: \"=({'$m0', '$m1'})[~ % 2 + 1]\"", "mode: =$pm"}, 0},
    {{"text: \"='t' .. ~\"", "text: =inherited .. 'u'", "text: plain"}, 0},
    {{"link: $e3", "link: null", "link: $k3", "link: $e3/$k3", "link: \"=~ > 1 and '$k3' or nil\"",
      "link: \"=~ % 2 == 0 and '$e3' or nil\""},
     0},
};

static const Entry FIELDS_OF_B[] = {
    {{"list: [#, #]", "list+: [#]", "list-: [#]", "list: =items", "list+: \"={~, 1}\""}, 0},
    {{"stock: {&: #}", "stock+: {&: #}", "stock-: [&]", "stock+: \"={& = ~}\""}, 0},
    {{"modes: {^: #}", "modes+: {^: #}", "modes-: [^]"}, 0},
    {{"effect: {$K0: {a: #}}", "effect: {$K0: {b: #, mode: ^}}", "effect: {$K1: {a: #}}",
      "effect: $K1", "effect: null", "effect: =$pe",
      "effect: \"={kind = ~ % 2 == 0 and '$K0' or '$K1', a = ~}\""},
     0},
    {{"pair: {a: #}", "pair: {b: #}", "pair: [#, #]"}, SEES_INHERITED},
    {{"makes: &", "makes: =$pp", "makes: \"=~ % 2 == 0 and '&' or '&'\""}, 0},
};

/* Writes it `chance` times in 8. */
static void write_entry(Writer *writer, int gene, int chance, const Entry *entry, int sight)
{
    size_t count = 1;
    while (count < COUNT_OF(entry->ways) && entry->ways[count]) {
        count++;
    }
    if (read_gene(writer, gene, 8) >= chance) {
        return;
    }
    const char *way = entry->ways[roll(&writer->random, count)];
    writer->sight = sight | entry->sight;
    /* Whatever has the parameters has k3 within reach too. */
    if ((sight & SEES_PARAMS) || (!strstr(way, "=$p") && !strstr(way, "$k3"))) {
        expand(writer, way);
        buffer_add(writer->out, ", ");
    }
}

/* Returns the next gene. */
static int write_component(Writer *writer, int gene, const char *name, const Entry *fields,
                           int count, int sight)
{
    if (read_gene(writer, gene, 4) != 0) {
        expand(writer, name);
        buffer_add(writer->out, ": {");
        for (int i = 0; i < count; i++) {
            write_entry(writer, gene + 1 + i, 3, &fields[i], sight);
        }
        buffer_add(writer->out, "}, ");
    }
    return gene + 1 + count;
}

/* The genes of a body that aren't its components'. */
typedef enum BodyGene {
    BODY_EXISTS,
    BODY_BASES,
    BODY_COPIES,
    BODY_ENABLED,
    BODY_WITHOUT,
    BODY_CHILD_ORDER,
    BODY_PARAMS, /* Their defaults, or its `with`. */
    BODY_COMPONENTS = BODY_PARAMS + 6,
} BodyGene;

static int first_gene(int owner, int body)
{
    return GENE_BODIES + (owner * BODIES_PER_OWNER + body) * GENES_PER_BODY;
}

static void write_values(Writer *writer, int genes, int sight)
{
    static const Entry enabled = {
        {"enabled: \"=~ % 3 > 0\"", "enabled: \"=~ > 1\"", "enabled: true", "enabled: false"}, 0};
    static const Entry without = {{"without: [$Ca]", "without: [B]"}, 0};
    write_entry(writer, genes + BODY_WITHOUT, 1, &without, sight);
    write_entry(writer, genes + BODY_ENABLED, 2, &enabled, sight);
    int next = write_component(writer, genes + BODY_COMPONENTS, "$Ca", FIELDS_OF_A,
                               COUNT_OF(FIELDS_OF_A), sight);
    write_component(writer, next, "B", FIELDS_OF_B, COUNT_OF(FIELDS_OF_B), sight);
}

static void write_with(Writer *writer, int genes, int sight)
{
    static const Entry given[] = {
        {{"$p0: #"}, SEES_INHERITED},
        {{"$p1: #"}, SEES_INHERITED},
        {{"$pm: ^", "$pm: =$pm"}, 0},
        {{"$pe: {$K0: {b: #}}", "$pe: $K1", "$pe: =$pe"}, 0},
        {{"$pp: &"}, 0},
    };
    buffer_add(writer->out, "with: {");
    for (int i = 0; i < (int)COUNT_OF(given); i++) {
        write_entry(writer, genes + BODY_PARAMS + i, 3, &given[i], sight);
    }
    buffer_add(writer->out, "}, ");
}

static void write_params(Writer *writer, int genes)
{
    static const Entry params[] = {
        {{"$p0: {type: int, was: @p0, default: #}"}, 0},
        {{"$p1: {type: int, was: @p1, default: #}"}, SEES_P0},
        {{"$pm: {type: Mode, was: @pm, default: ^}"}, 0},
        {{"$pe: {type: Effect, was: @pe}", "$pe: {type: Effect, was: @pe, default: {$K0: {a: #}}}"},
         SEES_P0},
        {{"$pp: {type: prefab, was: @pp, default: &}"}, 0},
        {{"$p2: {type: int, was: @p2, default: #}"}, SEES_P0},
    };
    buffer_add(writer->out, "params: {");
    for (int i = 0; i < (int)COUNT_OF(params) - !has_p2(writer); i++) {
        write_entry(writer, genes + BODY_PARAMS + i, 8, &params[i], SEES_COPY);
    }
    buffer_add(writer->out, "}, ");
}

/* One gene chooses for all bodies of a name, since `count` can't override `at`. */
static void write_copies(Writer *writer, int genes, int name, int sight)
{
    static const Entry copies[] = {
        {{"count: 2", "count: \"=~ % 3\"", "count: \"=~ % 2 + 1\""}, 0},
        {{"at: [[1, 2], [3, #]]",
          "at: \"=~ % 2 == 0 and {{x = ~, y = 1}} or {{x = 1, y = ~}, {x = 2, y = 2}}\""},
         0},
    };
    bool uses_at = read_gene(writer, GENE_USES_AT + name, 3) == 0;
    write_entry(writer, genes + BODY_COPIES, 5, &copies[uses_at], sight);
}

/* k0 is an instance of P0, k1 is of no prefab, and k2 is k1's child. */
static void write_child(Writer *writer, int owner, int child, int chance)
{
    static const char *const openings[] = {"$k0: {was: @k0, prefab: $P0, ", "$k1: {was: @k1, ",
                                           "$k2: {was: @k2, "};
    int genes = first_gene(owner, 1 + child);
    if (read_gene(writer, genes + BODY_EXISTS, 8) >= chance) {
        return;
    }
    buffer_add(writer->out, "\n      ");
    expand(writer, openings[child]);
    write_copies(writer, genes, child, SEES_INSTANCE);
    if (child == 0) {
        write_with(writer, genes, SEES_INSTANCE);
    }
    write_values(writer, genes, SEES_INSTANCE);
    if (child == 1) {
        buffer_add(writer->out, "children: {");
        write_child(writer, owner, 2, chance);
        buffer_add(writer->out, "}");
    }
    buffer_add(writer->out, "}, ");
}

/* The legend takes the genes of k0, which a grid's owner lacks. */
static void write_grid(Writer *writer, int owner)
{
    static const Entry rows = {{"rows: [w., .w]", "rows: [ww]", "rows: [.w, w.]"}, 0};
    int genes = first_gene(owner, 1);
    buffer_add(writer->out, "grid: {cell: [2, 2], ");
    write_entry(writer, genes + BODY_COPIES, 8, &rows, 0);
    expand(writer, "legend: {w: {prefab: $P0, ");
    write_with(writer, genes, SEES_INSTANCE | SEES_CELL);
    write_values(writer, genes, SEES_INSTANCE | SEES_CELL);
    buffer_add(writer->out, "}}}, ");
}

/* A prefab, an entity or a patch. */
typedef struct Owner {
    const char *opening;
    const Entry *bases;  /* Or NULL. */
    int chance;          /* In 8, that it is written at all. */
    int children_chance; /* Likewise. */
    bool declares_params;
    bool is_mixin;
    bool has_copies;
    bool has_grid;
} Owner;

static const Entry EXTENDS_ROOT = {{"extends: $P1", "extends: $P0"}, 0};
static const Entry EXTENDS_MORE = {
    {"extends: $P2", "extends: [$P1, Mixin]", "extends: [$P2, Mixin]"}, 0};
static const Entry OF_ANY = {{"prefab: &", "prefab: &", "prefab: [&, Mixin]"}, 0};
static const Entry OF_LEAF = {{"prefab: $P0"}, 0};

static const Owner OWNERS[] = {
    {"prefabs:\n  Mixin: {abstract: true, ", .chance = 8, .is_mixin = true},
    {"  $P0: {was: @P0, ", .chance = 8, .declares_params = true},
    {"  $P1: {was: @P1, ", .chance = 8, .children_chance = 7, .declares_params = true},
    {"  $P2: {was: @P2, ", &EXTENDS_ROOT, .chance = 8, .children_chance = 3},
    {"  $P3: {was: @P3, ", &EXTENDS_MORE, .chance = 8, .children_chance = 2},
    [OWNER_P4] = {"  $P4: {was: @P4, ", &EXTENDS_ROOT, .chance = 5},
    {"entities:\n  $e0: {was: @e0, ", &OF_ANY, .chance = 8, .children_chance = 3},
    {"  $e1: {was: @e1, ", &OF_ANY, .chance = 7, .children_chance = 2, .has_copies = true},
    {"  $e2: {was: @e2, ", &OF_ANY, .chance = 6, .children_chance = 2, .has_copies = true},
    {"  $e3: {was: @e3, ", &OF_LEAF, .chance = 8, .has_grid = true},
    {"patch:\n  $P1: {", .chance = 8, .children_chance = 1},
    {"  $e0: {", .chance = 4, .children_chance = 1},
};

static void write_owner(Writer *writer, int index)
{
    const Owner *owner = &OWNERS[index];
    int genes = first_gene(index, 0);
    if (read_gene(writer, genes + BODY_EXISTS, 8) >= owner->chance) {
        return;
    }
    expand(writer, owner->opening);
    if (owner->bases) {
        write_entry(writer, genes + BODY_BASES, 8, owner->bases, 0);
    }
    if (owner->has_copies) {
        write_copies(writer, genes, 3, 0);
    }
    if (owner->has_grid) {
        write_grid(writer, index);
    }
    if (owner->declares_params) {
        write_params(writer, genes);
    } else if (!owner->is_mixin) {
        write_with(writer, genes, SEES_COPY);
    }
    write_values(writer, genes, owner->is_mixin ? SEES_COPY : SEES_INSTANCE);
    buffer_add(writer->out, "children: {");
    if (owner->declares_params) {
        expand(writer, "$k3: {was: @k3}, "); /* For links, so it is always there. */
    }
    int first = read_gene(writer, genes + BODY_CHILD_ORDER, 2);
    write_child(writer, index, first, owner->children_chance);
    write_child(writer, index, 1 - first, owner->children_chance);
    buffer_add(writer->out, "}}\n");
}

static void write_constants(Writer *writer)
{
    buffer_format(writer->out, "constants:\n  c0: %d\n", read_gene(writer, GENE_CONSTANTS, 4));
    buffer_format(writer->out, "  c1: =c0 // 2 + %d\n", read_gene(writer, GENE_CONSTANTS + 1, 3));
    buffer_format(writer->out, "  items: [=c0, %d]\n", read_gene(writer, GENE_CONSTANTS + 2, 4));
}

/* Their order changes, since what formulas gave is kept by index. No body has the component D. */
static void write_declarations(Writer *writer, const char *ballast)
{
    static const char *const components[] = {
        "  $Ca: {_was: @Ca, $fn: {type: int, was: @fn, default: #}, x: {type: float, reload: "
        "always}, mode: Mode,\n"
        "    text: string, link: entity}\n",
        "  B: {list: {type: list, of: int, default: [#]}, stock: {type: map, keys: prefab, of: "
        "int},\n"
        "    modes: {type: map, keys: Mode, of: int}, effect: Effect, makes: prefab,\n"
        "    pair: {type: record, fields: {a: int, b: int}}}\n",
        "  D: {n: {type: int, default: #}}\n",
    };
    expand(writer, "types:\n"
                   "  Mode: {type: enum, values: [$m0, $m1, $m2],\n"
                   "    was_values: {$m0: @m0, $m1: @m1, $m2: @m2}}\n"
                   "  Effect: {type: variant, of: {$K0: {_was: @K0, a: int, b: int, mode: Mode},\n"
                   "    $K1: {_was: @K1, a: int}}}\n"
                   "components:\n");
    writer->sight = SEES_COPY;
    int first = read_gene(writer, GENE_ORDER, COUNT_OF(components));
    for (int i = 0; i < (int)COUNT_OF(components); i++) {
        int index = (first + i) % (int)COUNT_OF(components);
        read_gene(writer, GENE_DEFAULTS + index, 1);
        expand(writer, components[index]);
    }
    writer->sight = 0;
    read_gene(writer, GENE_DEFAULTS + COUNT_OF(components), 1);
    expand(writer, "resources:\n  R: {n: {type: int, default: #}, effect: Effect,\n"
                   "    stock: {type: map, keys: prefab, of: Mode, default: {&: ^}}}\n");
    buffer_format(writer->out, "  Ballast: {n: %s}\n", ballast);
}

void genome_write_scene(Genome *genome, const char *ballast, Buffer *out)
{
    Writer writer = {.genome = genome, .out = out};
    memset(genome->is_used, 0, sizeof genome->is_used);
    genome->is_used[GENE_HAS_P2] = true;
    buffer_add(out, "format: 2\nuse: [transform]\nsettings: {seed: 1}\n");
    write_constants(&writer);
    write_declarations(&writer, ballast);
    for (int i = 0; i < (int)COUNT_OF(OWNERS); i++) {
        write_owner(&writer, i);
    }
    if (read_gene(&writer, GENE_CONSTANTS + 3, 3) == 0) {
        buffer_format(out, "  c0: %d\n", roll(&writer.random, 4));
    }
}

void genome_write_names(const Genome *genome, Buffer *out)
{
    buffer_add(out, "{");
    for (int i = 0; i < RENAMED_NAMES; i++) {
        buffer_format(out, "%s = '%s_%d', ", STEMS[i], STEMS[i], genome->renames[i]);
    }
    buffer_add(out, "}");
}

void genome_init(Genome *genome, Random *random, bool draws)
{
    *genome = (Genome){.draws = draws};
    for (int i = 0; i < GENES; i++) {
        genome->genes[i] = random_next(random);
    }
}

/* Most edits are small, since those are what a reload's short cuts could overlook. */
void genome_edit(Genome *genome, Random *random)
{
    if (roll(random, 6) == 0) {
        genome->genes[first_gene(OWNER_P4, 0) + BODY_EXISTS] = random_next(random);
    }
    for (int left = 1 << roll(random, 6); left > 0;) {
        int gene = roll(random, roll(random, 40) == 0 ? GENE_BODIES : GENES);
        if (genome->is_used[gene]) {
            genome->genes[gene] = random_next(random);
            left--;
        }
    }
}

void genome_edit_constants(Genome *genome, Random *random)
{
    for (int i = 0; i < CONSTANT_GENES; i++) {
        genome->genes[GENE_CONSTANTS + i] = random_next(random);
    }
}

void genome_rename(Genome *genome, Random *random)
{
    for (int left = 1 << roll(random, 4); left > 0; left--) {
        genome->renames[roll(random, RENAMED_NAMES)]++;
    }
}
