/* The texts of random kernels. Buffers grow to fit the indices that they meet, so most kernels run
 * to their end, and a few are then made one too short. The forms are those that have fast paths,
 * with dependences and guards mixed in that must keep a loop off them. */
#ifndef TESTS_RANDOM_KERNEL_H
#define TESTS_RANDOM_KERNEL_H
#include "support/buffer.h"

enum {
    MOST_BUFFERS = 48,
    MOST_LOOPS = 7,
    MOST_AXES = 4,
    MOST_ITERATIONS = 5000,
    MOST_EXTENT = 1400
};

typedef struct {
    const char *text;
    int most; /* it is at least 0 */
} random_index;

typedef struct {
    const char *dtype;
    int rank, extents[MOST_AXES];
} random_buffer;

typedef struct {
    rx_arena *arena;
    uint64_t seed;
    rx_buffer text;
    int indent, name_count, iterations;
    random_buffer buffers[MOST_BUFFERS];
    int buffer_count;
    bool shares_buffers;
    random_index loops[MOST_LOOPS];
    int depth;
    const char *dtype; /* of most values in this kernel */
    const char *let;   /* the last one in scope, or NULL */
} kernel_maker;

static inline int below(kernel_maker *m, int count) {
    m->seed = m->seed * 6364136223846793005U + 1442695040888963407U;
    return (int)((m->seed >> 33) % (uint64_t)count);
}

static inline bool one_in(kernel_maker *m, int count) { return below(m, count) == 0; }

#define ONE_OF(m, ...)                                                                             \
    ((const char *[]){                                                                             \
        __VA_ARGS__}[below(m, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))])
#define TEXT(m, ...) rx_format((m)->arena, __VA_ARGS__)
#define LINE(m, ...) write_line(m, TEXT(m, __VA_ARGS__))

static inline void write_line(kernel_maker *m, const char *line) {
    rx_write_format(&m->text, "%*s%s\n", 4 * m->indent, "", line);
}

static inline const char *random_dtype(kernel_maker *m) {
    return ONE_OF(m, "float32", "float32", "float32", "float32", "float64", "float16", "int32",
                  "int32", "int64", "int8", "uint8", "int16", "uint32", "uint64");
}

static inline bool is_float_name(const char *dtype) { return dtype[0] == 'f'; }

static inline random_index random_loop(kernel_maker *m) {
    return m->depth ? m->loops[below(m, m->depth)] : (random_index){"0", 0};
}

static inline random_index tiled(kernel_maker *m, random_index outer, random_index inner, int gap) {
    int stride = inner.most + 1 + gap;
    return (random_index){TEXT(m, "(%s * %d + %s)", outer.text, stride, inner.text),
                          outer.most * stride + inner.most};
}

static inline random_index varied(kernel_maker *m, random_index a) {
    int by = 2 + below(m, 7);
    random_index b = random_loop(m);
    switch (below(m, 12)) {
    case 0: return (random_index){TEXT(m, "(%s + %d)", a.text, by / 4), a.most + by / 4};
    case 1: return (random_index){TEXT(m, "(%d - %s)", a.most, a.text), a.most};
    case 2: return (random_index){TEXT(m, "(%s + %s)", a.text, b.text), a.most + b.most};
    case 3: return (random_index){TEXT(m, "(%s * 2)", a.text), 2 * a.most};
    case 4: return (random_index){TEXT(m, "(%s // %d)", a.text, by), a.most / by};
    case 5: return (random_index){TEXT(m, "(%s %% %d)", a.text, by), by - 1};
    case 6: return (random_index){TEXT(m, "((%s + %d) %% %d)", a.text, by, a.most + 1), a.most};
    case 7: return (random_index){TEXT(m, "T.min(%s, %d)", a.text, by), by};
    case 8: return (random_index){TEXT(m, "T.max(%s - %d, 0)", a.text, by), a.most};
    case 9: return (random_index){TEXT(m, "(%s * %s %% %d)", a.text, b.text, by), by - 1};
    default: return tiled(m, a, b, b.most ? below(m, 3) - 1 : 0);
    }
}

static inline const char *random_load(kernel_maker *m, const char *dtype, bool is_plain);

/* An index for each of a few loops. Now and then two are tiled into one, or one is split in two. */
static inline int random_indices(kernel_maker *m, uint32_t loops, bool is_plain,
                                 random_index *out) {
    int rank = 0, first = m->depth && one_in(m, 3) ? below(m, m->depth) : 0;
    for (int step = 0; step < m->depth; step++) {
        int level = (first + step) % m->depth, by = 2 + below(m, 4);
        if (!(loops >> level & 1)) continue;
        random_index index = m->loops[level];
        if (rank == MOST_AXES || (rank && one_in(m, 4))) index = tiled(m, out[--rank], index, 0);
        if (one_in(m, is_plain ? 12 : 4) && index.most < MOST_EXTENT / 8) {
            random_index other = varied(m, index);
            if (other.most < MOST_EXTENT) index = other;
        } else if (!is_plain && one_in(m, 30)) {
            index =
                (random_index){TEXT(m, "(%s %% %d)", random_load(m, "int32", true), by), by - 1};
        } else if (rank + 1 < MOST_AXES && one_in(m, 10)) {
            out[rank++] = (random_index){TEXT(m, "%s // %d", index.text, by), index.most / by};
            index = (random_index){TEXT(m, "(%s %% %d)", index.text, by), by - 1};
            out[rank - 1].text = TEXT(m, "(%s)", out[rank - 1].text);
        }
        out[rank++] = index;
    }
    if (!rank) out[rank++] = (random_index){"0", 0};
    return rank;
}

static inline int64_t grown_size(const random_buffer *buffer, const random_index *indices) {
    int64_t size = 1;
    for (int i = 0; i < buffer->rank; i++)
        size *= indices[i].most < buffer->extents[i] ? buffer->extents[i] : indices[i].most + 1;
    return size;
}

/* Often one that is in use already, which makes dependences. */
static inline int buffer_for(kernel_maker *m, const char *dtype, int rank, random_index *indices) {
    int chosen = m->buffer_count;
    for (int i = 0; i < m->buffer_count; i++)
        if (m->buffers[i].rank == rank && strcmp(m->buffers[i].dtype, dtype) == 0 &&
            grown_size(&m->buffers[i], indices) < 4 * MOST_ITERATIONS &&
            ((m->shares_buffers && one_in(m, 3)) || m->buffer_count == MOST_BUFFERS))
            chosen = i;
    const random_buffer empty = {.rank = rank};
    if (chosen == MOST_BUFFERS || (rank > 1 && grown_size(&empty, indices) > 20 * MOST_ITERATIONS))
        return -1;
    random_buffer *buffer = &m->buffers[chosen];
    if (chosen == m->buffer_count)
        m->buffers[m->buffer_count++] = (random_buffer){dtype, .rank = rank};
    for (int i = 0; i < rank; i++)
        if (buffer->extents[i] <= indices[i].most) buffer->extents[i] = indices[i].most + 1;
    return chosen;
}

/* `spare` stands in for a buffer that would be one too many, or too large. */
static inline const char *element_text(kernel_maker *m, const char *dtype, int rank,
                                       random_index *indices) {
    int buffer = buffer_for(m, dtype, rank, indices);
    if (buffer < 0) return "spare[0]";
    const char *text = TEXT(m, "b%d[%s", buffer, indices[0].text);
    for (int i = 1; i < rank; i++) text = TEXT(m, "%s, %s", text, indices[i].text);
    return TEXT(m, "%s]", text);
}

static inline uint32_t some_loops(kernel_maker *m) {
    uint32_t loops = (uint32_t)below(m, 1 << MOST_LOOPS);
    return loops | (uint32_t)below(m, 1 << MOST_LOOPS);
}

static inline const char *random_element(kernel_maker *m, const char *dtype, uint32_t loops,
                                         bool is_plain) {
    random_index indices[MOST_AXES];
    int rank = random_indices(m, loops, is_plain, indices);
    return element_text(m, dtype, rank, indices);
}

static inline const char *random_load(kernel_maker *m, const char *dtype, bool is_plain) {
    const char *element = random_element(m, dtype, some_loops(m), is_plain);
    return element[0] == 's' ? TEXT(m, "T.%s(1)", dtype) : element;
}

/* A load with a border of zeros around its last axis. */
static inline const char *padded_load(kernel_maker *m, const char *dtype, uint32_t loops) {
    random_index indices[MOST_AXES];
    int rank = random_indices(m, loops, true, indices), border = 1 + below(m, 2);
    random_index *last = &indices[rank - 1], whole = *last;
    if (whole.most < 2 * border) return random_load(m, dtype, true);
    *last = (random_index){TEXT(m, "%s - %d", whole.text, border), whole.most - 2 * border};
    const char *element = element_text(m, dtype, rank, indices);
    if (element[0] == 's') return TEXT(m, "T.%s(1)", dtype);
    return TEXT(m, "T.if_then_else(%d <= %s and %s <= %d, %s, T.%s(0))", border, whole.text,
                whole.text, whole.most - border, element, dtype);
}

static inline const char *random_value(kernel_maker *m, const char *dtype, int height);

static inline const char *random_test(kernel_maker *m, int height) {
    const char *relation = ONE_OF(m, "<", "<=", ">", ">=", "==", "!=");
    if (height && one_in(m, 4)) {
        const char *a = random_test(m, height - 1), *b = random_test(m, height - 1);
        return TEXT(m, "(%s %s %s)", a, ONE_OF(m, "and", "and", "or", "and not"), b);
    }
    if (!m->depth || one_in(m, 3)) {
        const char *a = random_load(m, m->dtype, false);
        return TEXT(m, "%s %s %s", a, relation, random_value(m, m->dtype, 0));
    }
    random_index a = random_loop(m);
    if (one_in(m, 2)) a = varied(m, a);
    return TEXT(m, "%s %s %s", a.text, relation,
                one_in(m, 4) ? random_loop(m).text : TEXT(m, "%d", below(m, a.most + 1)));
}

/* Arithmetic on loop variables that goes below 0 or wraps. */
static inline const char *wild_integer(kernel_maker *m) {
    const char *a = varied(m, random_loop(m)).text, *b = random_loop(m).text;
    const char *factor = ONE_OF(m, "1", "-3", "12", "1103515245", "T.int64(3000000000000000000)");
    const char *step =
        ONE_OF(m, "// 4", "// 6", "% 8", "% 5", "// -3", "% -3", ">> 1", "& 7", "<< 20");
    if (a[0] == '0' || b[0] == '0') return "2";
    return TEXT(m, "(((%s - 5) * %s + %s // 2) %s)", a, factor, b, step);
}

static inline const char *random_leaf(kernel_maker *m, const char *dtype) {
    if (m->let && dtype == m->dtype && one_in(m, 2)) return m->let;
    switch (below(m, 10)) {
    case 0: return TEXT(m, "T.%s(%d)", dtype, 1 + below(m, 5));
    case 1: return TEXT(m, "T.Cast(\"%s\", %s)", dtype, varied(m, random_loop(m)).text);
    case 3: return TEXT(m, "T.Cast(\"%s\", %s)", dtype, wild_integer(m));
    case 2: return padded_load(m, dtype, some_loops(m));
    default: return random_load(m, dtype, false);
    }
}

/* Its first operand is never a literal, so the reader has nothing to fold or refuse. */
static inline const char *random_value(kernel_maker *m, const char *dtype, int height) {
    if (!height || one_in(m, 4)) return random_leaf(m, dtype);
    int form = below(m, 10);
    if (form == 0)
        return TEXT(m, "T.Cast(\"%s\", %s)", dtype, random_value(m, random_dtype(m), height - 1));
    const char *a = one_in(m, 2)
                        ? random_load(m, dtype, false)
                        : TEXT(m, "(%s * %s)", random_load(m, dtype, true), random_leaf(m, dtype));
    if (form == 1 && is_float_name(dtype))
        return TEXT(m, "T.%s(%s)", ONE_OF(m, "sqrt", "fabs", "floor", "round"), a);
    if (form == 1) return TEXT(m, "(%s %s T.%s(%d))", a, ONE_OF(m, "<<", ">>"), dtype, below(m, 8));
    const char *b = random_value(m, dtype, height - 1);
    switch (form) {
    case 2: return TEXT(m, "T.%s(%s, %s)", ONE_OF(m, "min", "max"), a, b);
    case 3: {
        const char *test = random_test(m, 1);
        return TEXT(m, "T.%s(%s, %s, %s)", ONE_OF(m, "Select", "if_then_else"), test, a, b);
    }
    case 4:
        if (is_float_name(dtype)) return TEXT(m, "(%s / %s)", a, random_load(m, dtype, true));
        if (one_in(m, 2))
            return TEXT(m, "(%s %s T.%s(%d))", a, ONE_OF(m, "//", "%"), dtype, 1 + below(m, 8));
        return TEXT(m, "(%s %s (%s | T.%s(%d)))", b, ONE_OF(m, "//", "%"), a, dtype, !one_in(m, 8));
    case 5:
        if (!is_float_name(dtype)) return TEXT(m, "(%s %s %s)", a, ONE_OF(m, "&", "|", "^"), b);
        return TEXT(m, "(%s + %s)", b, a);
    default: return TEXT(m, "(%s %s %s)", a, ONE_OF(m, "+", "-", "*"), b);
    }
}

static inline const char *random_target(kernel_maker *m, uint32_t loops) {
    return random_element(m, m->dtype, loops, !one_in(m, 4));
}

static inline const char *random_factor(kernel_maker *m, uint32_t loops) {
    if (one_in(m, 6)) return padded_load(m, m->dtype, loops);
    const char *dtype = one_in(m, 6) ? "int8" : m->dtype;
    return TEXT(m, "T.Cast(\"%s\", %s)", m->dtype, random_element(m, dtype, loops, true));
}

/* `total`, with one more term of a reduction over `reduced`. */
static inline const char *accumulated(kernel_maker *m, const char *total, uint32_t reduced) {
    if (one_in(m, 6)) {
        const char *weight = random_value(m, m->dtype, 0), *term = random_value(m, m->dtype, 1);
        return one_in(m, 2) ? TEXT(m, "%s * %s + %s", total, weight, term)
                            : TEXT(m, "%s + %s * %s", term, weight, total);
    }
    if (one_in(m, 3)) {
        const char *term = random_value(m, m->dtype, 1), *extreme = ONE_OF(m, "min", "max");
        return one_in(m, 2) ? TEXT(m, "%s + %s", total, term)
                            : TEXT(m, "T.%s(%s, %s)", extreme, total, term);
    }
    uint32_t rows = (uint32_t)below(m, 1 << MOST_LOOPS), batch = one_in(m, 4);
    const char *left = random_factor(m, reduced | rows | batch);
    return TEXT(m, "%s + %s * %s", total, left, random_factor(m, reduced | ~rows | batch));
}

/* Its axes take the place of the loops' variables, which the caller restores. */
static inline void open_block(kernel_maker *m, uint32_t reduced) {
    LINE(m, "with T.sblock(\"block%d\"):", m->name_count++);
    m->indent++;
    random_index outer = random_loop(m), limited = tiled(m, outer, random_loop(m), 0);
    for (int level = 0; level < m->depth; level++) {
        random_index *loop = &m->loops[level];
        const char *axis = TEXT(m, "v%d", m->name_count++);
        LINE(m, "%s = T.axis.%s(%d, %s)", axis, reduced >> level & 1 ? "reduce" : "spatial",
             loop->most + 1, loop->text);
        loop->text = axis;
    }
    if (one_in(m, 5)) LINE(m, "T.where(%s < %d)", limited.text, limited.most + 1 - below(m, 3));
}

static inline void write_reduction(kernel_maker *m) {
    uint32_t reduced = 1U << below(m, m->depth);
    if (one_in(m, 2)) reduced |= 1U << below(m, m->depth);
    open_block(m, reduced);
    const char *total = random_target(m, ~reduced);
    if (!one_in(m, 4)) {
        LINE(m, "with T.init():");
        LINE(m, "    %s = T.%s(%d)", total, m->dtype, below(m, 2));
    }
    LINE(m, "%s = %s", total, accumulated(m, total, reduced));
}

static inline void write_statements(kernel_maker *m, int most);

static inline void write_nested(kernel_maker *m, int most) {
    m->indent++;
    write_statements(m, most);
    m->indent--;
}

static inline void open_loop(kernel_maker *m, int most_iterations, bool is_plain) {
    static const int extents[] = {1, 2, 3, 3, 4, 4, 5, 7, 8, 8, 9, 12, 16, 17, 33, 64, 130, 600};
    int extent = extents[below(m, sizeof extents / sizeof *extents)];
    while (extent > 1 && m->iterations * extent > most_iterations) extent /= 2;
    random_index loop = {TEXT(m, "i%d", m->name_count++), extent - 1}, outer = random_loop(m);
    switch (is_plain ? -1 : below(m, 24)) {
    case 0: LINE(m, "for %s in range(1, %d):", loop.text, ++loop.most + 1); break;
    case 1: LINE(m, "for %s in range(T.min(%s, %d)):", loop.text, outer.text, extent); break;
    case 2: LINE(m, "for %s in range(%s %% %d, %d):", loop.text, outer.text, extent, extent); break;
    case 3: LINE(m, "for %s in range(0, %d, 3):", loop.text, extent); break;
    case 4:
        LINE(m, "for %s in range(%s %% %d):", loop.text, random_load(m, "int32", true), extent + 1);
        break;
    default: LINE(m, "for %s in range(%d):", loop.text, extent);
    }
    m->loops[m->depth++] = loop;
    m->iterations *= extent;
    m->indent++;
}

static inline void write_loops(kernel_maker *m) {
    int depth = m->depth, indent = m->indent, iterations = m->iterations;
    do open_loop(m, MOST_ITERATIONS, false);
    while (m->depth < MOST_LOOPS && !one_in(m, depth ? 2 : 4));
    if (one_in(m, 40)) {
        LINE(m, "if %s:", random_test(m, 0));
        LINE(m, "    %s", ONE_OF(m, "break", "continue"));
    }
    write_statements(m, one_in(m, 2) ? 1 : 3);
    m->depth = depth, m->indent = indent, m->iterations = iterations;
}

/* A sum in a scalar, which is its own or one that the whole kernel shares. */
static inline void write_private_sum(kernel_maker *m) {
    const char *total = one_in(m, 2) ? "shared" : TEXT(m, "t%d", m->name_count++);
    int iterations = m->iterations;
    if (total[0] == 't') LINE(m, "%s = T.alloc_buffer((1,), \"%s\")", total, m->dtype);
    if (!one_in(m, 12)) LINE(m, "%s[0] = T.%s(0)", total, m->dtype);
    open_loop(m, MOST_ITERATIONS, false);
    LINE(m, "%s[0] = %s", total, accumulated(m, TEXT(m, "%s[0]", total), 1U << (m->depth - 1)));
    m->depth--, m->indent--, m->iterations = iterations;
    LINE(m, "%s = %s[0]", random_target(m, UINT32_MAX), total);
}

static inline void write_while(kernel_maker *m) {
    int name = m->name_count++;
    LINE(m, "n%d = T.alloc_buffer((1,), \"int32\")", name);
    LINE(m, "n%d[0] = %s %% 4", name, random_load(m, "int32", true));
    LINE(m, "while n%d[0] > 0:", name);
    LINE(m, "    n%d[0] = n%d[0] - 1", name, name);
    write_nested(m, 1);
}

static inline const char *random_ramp(kernel_maker *m) {
    random_index base = varied(m, random_loop(m));
    int stride = 1 + below(m, 2);
    random_index ramp = {TEXT(m, "T.Ramp(%s, %d, 4)", base.text, stride), base.most + 3 * stride};
    return element_text(m, m->dtype, 1, &ramp);
}

static inline void write_window(kernel_maker *m) {
    open_block(m, 0);
    random_index start = varied(m, random_loop(m));
    random_index region = {TEXT(m, "%s:%s + 3", start.text, start.text), start.most + 2};
    int name = m->name_count++;
    LINE(m, "w%d = T.match_buffer(%s, (3,), \"%s\", offset_factor=1)", name,
         element_text(m, m->dtype, 1, &region), m->dtype);
    const char *index = random_loop(m).text;
    LINE(m, "w%d[%s %% 3] = w%d[1] + %s", name, index, name, random_value(m, m->dtype, 1));
}

static inline void write_store(kernel_maker *m) {
    const char *target = random_target(m, one_in(m, 6) ? some_loops(m) : UINT32_MAX);
    LINE(m, "%s = %s", target, random_value(m, m->dtype, 2));
}

/* Each element takes in the one before it along some loop. */
static inline void write_scan(kernel_maker *m) {
    random_index indices[MOST_AXES];
    int rank = random_indices(m, UINT32_MAX, true, indices), axis = below(m, rank);
    random_index before = indices[axis];
    indices[axis] = (random_index){TEXT(m, "%s + 1", before.text), before.most + 1};
    const char *target = element_text(m, m->dtype, rank, indices),
               *total = TEXT(m, "%.*s", (int)strcspn(target, "["), target);
    indices[axis] = before;
    for (int i = 0; i < rank; i++)
        total = TEXT(m, "%s%s%s", total, i ? ", " : "[", indices[i].text);
    LINE(m, "%s = %s", target,
         accumulated(m, target[0] == 's' ? target : TEXT(m, "%s]", total), 0));
}

/* The element that takes in a value is chosen by data, and maybe whether it does. */
static inline void write_histogram(kernel_maker *m) {
    int bins = 1 + below(m, 9);
    random_index indices[] = {
        {TEXT(m, "%s %% %d", random_load(m, "int32", true), bins + one_in(m, 20)), bins - 1},
        random_loop(m)};
    const char *total = element_text(m, m->dtype, 1 + one_in(m, 3), indices);
    bool is_conditional = one_in(m, 2);
    if (is_conditional && one_in(m, 2)) total = random_target(m, some_loops(m) & some_loops(m));
    if (is_conditional) LINE(m, "if %s:", random_test(m, 1));
    m->indent += is_conditional;
    LINE(m, "%s = %s", total, accumulated(m, total, 0));
}

/* The arms load nothing but what the condition does. */
static inline void write_selection(kernel_maker *m) {
    const char *x = random_load(m, m->dtype, false), *target = random_target(m, UINT32_MAX);
    LINE(m, "%s = T.if_then_else(%s > T.%s(1), %s, %s * %s)", target, x, m->dtype, x, x,
         random_leaf(m, m->dtype));
}

/* The index is an element as it stands, so only its check keeps it in range. */
static inline void write_gather(kernel_maker *m) {
    const char *index = random_element(m, "int32", UINT32_MAX, true);
    if (index[0] == 's') index = "0";
    random_index place = {one_in(m, 4) ? index : TEXT(m, "%s + 10", index), 19 + !one_in(m, 4)};
    const char *source = element_text(m, m->dtype, 1, &place);
    LINE(m, "%s = %s", random_target(m, UINT32_MAX), source);
}

static inline void write_both_arms(kernel_maker *m) {
    const char *target = random_target(m, UINT32_MAX);
    LINE(m, "if %s:", random_test(m, 1));
    LINE(m, "    %s = %s", target, random_value(m, m->dtype, 1));
    LINE(m, "else:");
    LINE(m, "    %s = %s", target, random_value(m, m->dtype, 1));
}

static inline void write_statement(kernel_maker *m) {
    bool has_room = m->buffer_count < MOST_BUFFERS / 2,
         may_nest = has_room && m->depth < MOST_LOOPS;
    int form = m->depth ? below(m, 29) : 0;
    if (form < 3 && may_nest) {
        write_loops(m);
    } else if (form >= 3 && form < 10) {
        write_reduction(m);
    } else if (form >= 10 && form < 13 && has_room) {
        LINE(m, "if %s:", random_test(m, 1));
        write_nested(m, 2);
        if (one_in(m, 2)) return;
        LINE(m, "else:");
        write_nested(m, 1);
    } else if (form == 13 && may_nest) {
        write_private_sum(m);
    } else if (form == 14) {
        const char *name = TEXT(m, "x%d", m->name_count++);
        const char *value = random_value(m, m->dtype, 1);
        bool is_scalar = one_in(m, 2);
        LINE(m, is_scalar ? "%s: T.%s = %s" : "%s: T.let[T.%s] = %s", name, m->dtype, value);
        m->let = name;
        if (one_in(m, 3)) write_store(m);
        if (is_scalar && one_in(m, 4)) LINE(m, "%s = %s", name, random_value(m, m->dtype, 1));
        write_store(m);
    } else if (form == 15 && has_room) {
        const char *target = random_ramp(m), *source = random_ramp(m);
        LINE(m, "%s = %s + %s", target, source, one_in(m, 2) ? target : random_ramp(m));
    } else if (form == 16 && has_room) {
        one_in(m, 2) ? write_while(m) : write_window(m);
    } else if (form == 17 || form == 18) {
        write_scan(m);
    } else if (form == 19) {
        write_both_arms(m);
    } else if (form == 20 || form == 21) {
        write_histogram(m);
    } else if (form == 22) {
        write_selection(m);
    } else if (form == 23) {
        write_gather(m);
    } else {
        if (one_in(m, 60)) LINE(m, "assert %s, \"unlucky\"", random_test(m, 0));
        write_store(m);
    }
}

static inline void write_statements(kernel_maker *m, int most) {
    const char *let = m->let;
    int indent = m->indent;
    random_index *loops = RX_COPY(m->arena, m->loops, MOST_LOOPS);
    for (int count = 1 + below(m, most); count--; m->indent = indent) {
        write_statement(m);
        memcpy(m->loops, loops, sizeof m->loops);
    }
    m->let = let;
}

/* Loops in any order, each of which belongs to the rows, the columns, the depth or the batch. */
static inline void write_product(kernel_maker *m) {
    enum { ROWS, COLUMNS, DEPTH, BATCH };
    uint32_t groups[4] = {0};
    int depth = 3 + below(m, 4), first = below(m, depth);
    while (m->depth < depth) open_loop(m, 3 * MOST_ITERATIONS >> (depth - 1 - m->depth), true);
    for (int i = 0; i < depth; i++)
        groups[i < BATCH ? i : below(m, 4)] |= 1U << (first + i) % depth;
    open_block(m, groups[DEPTH]);
    m->shares_buffers = one_in(m, 4);
    const char *total = random_element(m, m->dtype, ~groups[DEPTH], true);
    const char *left = random_factor(m, ~groups[COLUMNS]), *right = random_factor(m, ~groups[ROWS]);
    if (!one_in(m, 4)) {
        LINE(m, "with T.init():");
        LINE(m, "    %s = T.%s(0)", total, m->dtype);
    }
    LINE(m, "%s = %s + %s * %s", total, total, left, right);
}

/* A pool, a depthwise convolution or a reduction along an axis, of float32. */
static inline void write_window_reduction(kernel_maker *m) {
    int kept = 1 + below(m, 2), depth = kept + 1 + below(m, 2);
    while (m->depth < depth) open_loop(m, 3 * MOST_ITERATIONS >> (depth - 1 - m->depth), true);
    uint32_t reduced = (1U << depth) - (1U << kept);
    open_block(m, reduced);
    m->shares_buffers = one_in(m, 8);
    const char *total = random_element(m, "float32", ~reduced, true);
    random_index column = m->loops[kept - 1], step = m->loops[depth - 1];
    int stride = 1 + below(m, 3);
    random_index window[] = {m->loops[0],
                             m->loops[kept],
                             {TEXT(m, "%s * %d + %s", column.text, stride, step.text),
                              column.most * stride + step.most}};
    const char *value = one_in(m, 2) ? element_text(m, "float32", 3, window)
                                     : random_element(m, "float32", UINT32_MAX, true);
    if (one_in(m, 3))
        LINE(m, "%s = T.max(%s, %s)", total, total, value);
    else if (one_in(m, 2))
        LINE(m, "%s = %s + %s", total, total, value);
    else if (one_in(m, 2))
        LINE(m, "%s = %s + %s * %s", total, total, value,
             one_in(m, 2) ? "T.float32(0.3)" : random_factor(m, reduced));
    else
        LINE(m, "%s = %s + %s * %s", total, total,
             random_element(m, "float32", one_in(m, 2) ? reduced : UINT32_MAX, true), value);
}

/* A large nest with a costly term that its outermost loop does not change. */
static inline void write_repeated_term(kernel_maker *m) {
    const int extents[] = {5 + below(m, 8), 40 + below(m, 3), 41 + below(m, 8)};
    for (; m->depth < 3; m->indent++) {
        m->loops[m->depth] = (random_index){TEXT(m, "i%d", m->name_count++), extents[m->depth] - 1};
        LINE(m, "for %s in range(%d):", m->loops[m->depth].text, extents[m->depth]);
        m->depth++;
    }
    m->shares_buffers = one_in(m, 3);
    const char *x = random_element(m, m->dtype, 6, true), *y = random_factor(m, UINT32_MAX);
    const char *target = random_element(m, m->dtype, one_in(m, 2) ? 3 : UINT32_MAX, true);
    if (one_in(m, 3))
        x = TEXT(m, "(%s * %s + %s)", x, x, random_factor(m, 2));
    else if (one_in(m, 2))
        x = TEXT(m, "(%s * %s - %s)", x, x, padded_load(m, m->dtype, 4));
    LINE(m, "%s = %s + T.max(%s, %s)", target, target, y, x);
}

static inline const char *random_kernel(rx_arena *arena, uint64_t seed) {
    kernel_maker *m = RX_NEW(arena, kernel_maker);
    *m = (kernel_maker){arena, seed * 0x9E3779B97F4A7C15U, {.arena = arena}, 1, .iterations = 1};
    int form = below(m, 5);
    m->dtype = form == 1 ? "float32" : random_dtype(m);
    LINE(m, "shared = T.alloc_buffer((1,), \"%s\")", m->dtype);
    m->shares_buffers = true;
    if (form == 0)
        write_product(m);
    else if (form == 1)
        write_window_reduction(m);
    else if (one_in(m, 16))
        write_repeated_term(m);
    else
        write_statements(m, 2);
    random_buffer *cut =
        one_in(m, 8) && m->buffer_count ? &m->buffers[below(m, m->buffer_count)] : NULL;
    if (cut && cut->extents[0] > 3) cut->extents[0]--;
    const char *header = TEXT(m, "def kernel(spare: T.Buffer((1,), \"%s\")", m->dtype);
    for (int i = 0; i < m->buffer_count; i++) {
        header = TEXT(m, "%s, b%d: T.Buffer((", header, i);
        for (int j = 0; j < m->buffers[i].rank; j++)
            header = TEXT(m, "%s%d,", header, m->buffers[i].extents[j]);
        header = TEXT(m, "%s), \"%s\")", header, m->buffers[i].dtype);
    }
    return TEXT(m, "%s):\n%s", header, rx_buffer_text(&m->text));
}

#endif
