/* A bump allocator. Nothing in the core is freed alone. */
#ifndef RX_SUPPORT_ARENA_H
#define RX_SUPPORT_ARENA_H
#include <stddef.h>
#include <string.h>

typedef struct rx_arena_block rx_arena_block;

/* Zero-initialize it. Allocation never returns NULL: when memory runs out, the arena jumps to
 * `escape` (a `jmp_buf *`), or traps if there is none. In WebAssembly it calls the host. */
typedef struct {
    char *next, *end;
    rx_arena_block *block, *spare;
    void *escape;
} rx_arena;

typedef struct {
    rx_arena_block *block;
    char *next;
} rx_arena_mark;

enum { RX_ARENA_ALIGN = 8 };

void *rx_arena_alloc_block(rx_arena *arena, size_t size);
_Noreturn void rx_arena_exhausted(rx_arena *arena);

static inline size_t rx_arena_round(size_t size) {
    return (size + RX_ARENA_ALIGN - 1) & ~(size_t)(RX_ARENA_ALIGN - 1);
}

/* Uninitialized memory. */
static inline void *rx_alloc(rx_arena *arena, size_t size) {
    size_t rounded = rx_arena_round(size);
    if (size >= (size_t)(arena->end - arena->next)) return rx_arena_alloc_block(arena, size);
    void *memory = arena->next;
    arena->next += rounded;
    return memory;
}

static inline void *rx_alloc_array(rx_arena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes)) rx_arena_exhausted(arena);
    return rx_alloc(arena, bytes);
}

static inline void *rx_alloc_zeroed(rx_arena *arena, size_t count, size_t size) {
    return memset(rx_alloc_array(arena, count, size), 0, count * size);
}

static inline void *rx_alloc_copy(rx_arena *arena, const void *items, size_t count, size_t size) {
    void *copy = rx_alloc_array(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

#define RX_NEW(arena, type) ((type *)rx_alloc_zeroed(arena, 1, sizeof(type)))
#define RX_NEW_ARRAY(arena, type, count) ((type *)rx_alloc_zeroed(arena, count, sizeof(type)))
#define RX_COPY(arena, items, count) rx_alloc_copy(arena, items, count, sizeof *(items))
#define RX_COUNT(array) (sizeof(array) / sizeof *(array))

/* Gives `memory` another size, in place if it was the last allocation. */
void *rx_realloc(rx_arena *arena, void *memory, size_t old_size, size_t new_size);

static inline rx_arena_mark rx_arena_save(const rx_arena *arena) {
    return (rx_arena_mark){arena->block, arena->next};
}

/* Takes back all that was allocated since `mark`. A zeroed mark takes back everything. */
void rx_arena_restore(rx_arena *arena, rx_arena_mark mark);
void rx_arena_free(rx_arena *arena);
/* Of the blocks that it has in use. */
size_t rx_arena_bytes(const rx_arena *arena);

#endif
