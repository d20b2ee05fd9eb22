#include "check/check.h"

#include "check/comments.h"
#include "check/members/module.h"
#include "check/names/definitions.h"
#include "check/names/path.h"
#include "check/names/scope.h"
#include "check/names/sizes.h"
#include "check/statements/emit.h"
#include "check/values/evaluate.h"
#include "syntax/parser.h"

/* Aliases may expand to this many nodes, and 4 more for each byte of the text. */
enum { FREE_EXPANSION = 1000000 };

static void read_program(rx_checker *ck, rx_span span) {
    rx_context *cx = ck->cx;
    rx_program *program = ck->program;
    uint32_t error_count = cx->error_count;
    const rx_node *block = rx_parse(cx, program->text, span, &program->comments);
    bool is_broken = cx->error_count > error_count;
    program->has_syntax_errors |= is_broken;
    for (const rx_node *node = block->first; node && cx->error_count <= RX_MAX_DIAGNOSTICS;
         node = node->next) {
        if (node->kind == RX_N_CLASS || node->kind == RX_N_DEF) {
            rx_module *module = rx_check_module(ck, node);
            module->has_errors |= is_broken;
            RX_PUSH(&cx->arena, program->modules, module);
        } else if (cx->error_count == error_count) {
            rx_diag *diag = rx_report(cx, RX_E_NOT_RELAX, rx_first_line(ck, node->span),
                                      "this stands outside any function");
            rx_diag_help(cx, diag, "if it belongs to the function above, indent it");
        }
    }
}

const rx_program *rx_check(rx_context *cx, const rx_paste *paste, const rx_size *sizes,
                           uint32_t size_count) {
    rx_program *program = RX_NEW(&cx->arena, rx_program);
    program->text = paste->text;
    program->length = paste->length;
    rx_builder builder = rx_builder_new(cx, &cx->arena);
    rx_sizing sizing = {0};
    rx_normalizer normalizer = {0};
    rx_module_state members = {0};
    rx_checker ck = {.cx = cx,
                     .builder = &builder,
                     .program = program,
                     .scopes = &(rx_scopes){.cx = cx},
                     .paths = &(rx_paths){.cx = cx},
                     .sizing = &sizing,
                     .eval =
                         &(rx_evaluator){.values = &cx->arena,
                                         .budget = FREE_EXPANSION + 4 * (uint64_t)paste->length},
                     .normalizer = &normalizer,
                     .members = &members};
    for (uint32_t i = 0; i < size_count; i++)
        rx_map_put(&cx->arena, &ck.sizing->sizes, sizes[i].name, rx_dim_int(cx, sizes[i].value));
    for (uint32_t i = 0; i < paste->pieces.count; i++) {
        const rx_piece *piece = &paste->pieces.items[i];
        if (piece->kind == RX_PIECE_PROGRAM) {
            read_program(&ck, piece->span);
        } else {
            rx_read_surrounding(&ck, piece);
        }
    }
    rx_attach_comments(cx, program);
    return program;
}
