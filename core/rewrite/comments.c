/* Keeping comments with the bindings that their statements have become. */
#include "rewrite/steps.h"

/* The comments above a statement stay above all that it has become. */
void rx_move_comments(rx_ir_rewriter *rw, rx_binding *draft, rx_binding *first) {
    if (!first || first == draft) return;
    rx_node_comments rest = *draft->comments;
    if (draft->block && !rest.above) return;
    first->comments =
        rx_comments_under(&rw->cx->arena, first->comments,
                          draft->block ? &(rx_node_comments){.above = rest.above} : &rest);
    rest.above = NULL;
    draft->comments = RX_COPY(&rw->cx->arena, &rest, 1);
}

/* Those of `with` and `R.output` go to the bindings if the block is no longer dataflow. */
void rx_move_block_comments(rx_ir_rewriter *rw, const rx_block *input, rx_binding *first) {
    rx_arena *arena = &rw->cx->arena;
    rx_block *block = first->block;
    rx_binding *last = rw->builder.at.last;
    if (block->is_dataflow && block->first == first)
        block->comments = input->comments;
    else
        first->comments = rx_comments_under(arena, first->comments, input->comments);
    if (last->block->is_dataflow && !last->block->output_comments) {
        last->block->output = input->output;
        last->block->output_comments = input->output_comments;
    } else {
        last->comments = rx_comments_over(arena, last->comments, input->output_comments);
    }
}
