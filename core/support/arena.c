#include "support/arena.h"

#include <stdint.h>
#include <stdlib.h>
#ifndef __wasm__
#include <setjmp.h>
#endif

enum { FIRST_BLOCK = 32 << 10, LARGEST_BLOCK = 1 << 20 };

struct rx_arena_block {
    rx_arena_block *previous;
    size_t size, total; /* the second with the blocks before it */
    _Alignas(RX_ARENA_ALIGN) char bytes[];
};

#ifdef __wasm__
/* A standalone module has no longjmp, so the wrapper throws from here, and makes a result of it. */
__attribute__((import_module("env"), import_name("lack_memory"))) void lack_memory(void);
#endif

_Noreturn void rx_arena_exhausted(rx_arena *arena) {
#ifdef __wasm__
    (void)arena;
    lack_memory();
#else
    if (arena->escape) longjmp(*(jmp_buf *)arena->escape, 1);
#endif
    __builtin_trap();
}

static rx_arena_block *take_block(rx_arena *arena, size_t size) {
    rx_arena_block *block = arena->spare;
    if (block && block->size >= size) {
        arena->spare = NULL;
        return block;
    }
    size_t usual = arena->block ? 2 * arena->block->size : FIRST_BLOCK;
    if (usual > LARGEST_BLOCK) usual = LARGEST_BLOCK;
    if (size < usual) size = usual;
    block = malloc(sizeof *block + size);
    if (!block) rx_arena_exhausted(arena);
    block->size = size;
    return block;
}

void *rx_arena_alloc_block(rx_arena *arena, size_t size) {
    if (size > SIZE_MAX / 2) rx_arena_exhausted(arena);
    size = rx_arena_round(size);
    rx_arena_block *block = take_block(arena, size);
    block->previous = arena->block;
    block->total = rx_arena_bytes(arena) + block->size;
    arena->block = block;
    arena->next = block->bytes + size;
    arena->end = block->bytes + block->size;
    return block->bytes;
}

void *rx_realloc(rx_arena *arena, void *memory, size_t old_size, size_t new_size) {
    char *bytes = memory;
    if (bytes && bytes + rx_arena_round(old_size) == arena->next &&
        new_size < (size_t)(arena->end - bytes)) {
        arena->next = bytes + rx_arena_round(new_size);
        return memory;
    }
    if (new_size <= old_size) return memory;
    void *larger = rx_alloc(arena, new_size);
    return bytes ? memcpy(larger, bytes, old_size) : larger;
}

void rx_arena_restore(rx_arena *arena, rx_arena_mark mark) {
    while (arena->block != mark.block) {
        /* One block is kept, so that a loop that saves and restores does not call malloc. */
        free(arena->spare);
        arena->spare = arena->block;
        arena->block = arena->block->previous;
    }
    arena->next = mark.next;
    arena->end = mark.block ? mark.block->bytes + mark.block->size : NULL;
}

size_t rx_arena_bytes(const rx_arena *arena) { return arena->block ? arena->block->total : 0; }

void rx_arena_free(rx_arena *arena) {
    rx_arena_restore(arena, (rx_arena_mark){0});
    free(arena->spare);
    arena->spare = NULL;
}
