#include "ir/comments.h"

#include "support/buffer.h"

static const char *or_empty(const char *lines) { return lines ? lines : ""; }

static const char *joined(rx_arena *arena, const char *before, const rx_node_comments *all,
                          const char *after) {
    return rx_format(arena, "%s%s%s%s%s", or_empty(before), or_empty(all->above),
                     or_empty(all->beside), or_empty(all->below), or_empty(after));
}

const rx_node_comments *rx_comments_under(rx_arena *arena, const rx_node_comments *own,
                                          const rx_node_comments *earlier) {
    if (!earlier) return own;
    rx_node_comments both = own ? *own : (rx_node_comments){0};
    both.above = joined(arena, NULL, earlier, both.above);
    return RX_COPY(arena, &both, 1);
}

const rx_node_comments *rx_comments_over(rx_arena *arena, const rx_node_comments *own,
                                         const rx_node_comments *later) {
    if (!later) return own;
    rx_node_comments both = own ? *own : (rx_node_comments){0};
    both.below = joined(arena, both.below, later, NULL);
    return RX_COPY(arena, &both, 1);
}
