#include "check/check.h"

#include "check/comments.h"
#include "check/fixes.h"
#include "check/members/module.h"
#include "check/names/definitions.h"
#include "check/names/path.h"
#include "check/names/scope.h"
#include "check/names/sizes.h"
#include "check/release/release.h"
#include "check/statements/emit.h"
#include "check/values/evaluate.h"
#include "syntax/parser.h"

/* Aliases may expand to this many nodes, and 4 more for each byte of the text. */
enum { FREE_EXPANSION = 1000000 };

/* A module as one release reads it. Its diagnostics and references are not yet the program's. */
typedef struct {
    rx_module *module;
    rx_diag_log log;
    rx_dated_parts dated;
    uint32_t first_reference, reference_count;
} reading;

static reading read_as(rx_checker *ck, const rx_node *node, const rx_survey *survey,
                       rx_releases releases) {
    reading result = {.first_reference = ck->program->references.count};
    rx_diag_log outer = rx_divert_diags(ck->cx);
    ck->eval->overspent = (rx_span){0};
    result.module = rx_check_module(ck, node, rx_oldest_release(releases), survey, &result.dated);
    result.log = rx_end_diversion(ck->cx, outer);
    result.reference_count = ck->program->references.count - result.first_reference;
    return result;
}

/* Some programs are valid only in a later release, although no spelling says so. */
static reading prefer_fitting(rx_checker *ck, const rx_node *node, const rx_survey *survey,
                              reading first, rx_releases others) {
    if (!first.log.error_count || !others || first.log.error_count > RX_MAX_DIAGNOSTICS)
        return first;
    ck->most_errors = ck->cx->error_count + first.log.error_count - 1;
    reading second = read_as(ck, node, survey, others);
    ck->most_errors = RX_MAX_DIAGNOSTICS;
    if (second.log.error_count >= first.log.error_count) return first;
    second.module->release_reason = RX_RELEASE_FITS;
    return second;
}

static rx_module *check_module(rx_checker *ck, const rx_node *node, rx_releases chosen) {
    rx_context *cx = ck->cx;
    uint32_t error_count = cx->error_count, reference_count = ck->program->references.count;
    rx_survey survey = rx_survey_module(ck, node);
    rx_candidates candidates = chosen ? (rx_candidates){chosen, RX_NO_TVM, RX_RELEASE_CHOSEN}
                                      : rx_weigh_spellings(&survey);
    reading kept = read_as(ck, node, &survey, candidates.likeliest);
    kept.module->release_reason = candidates.reason;
    kept = prefer_fitting(ck, node, &survey, kept, candidates.others);

    rx_reference *references = ck->program->references.items;
    for (uint32_t i = 0; i < kept.reference_count; i++)
        references[reference_count + i] = references[kept.first_reference + i];
    ck->program->references.count = reference_count + kept.reference_count;
    rx_publish_diags(cx, kept.log);
    kept.module->release_evidence = rx_find_evidence(&survey, kept.module->dialect);
    rx_report_spellings(cx, &survey, &kept.dated, kept.module);
    kept.module->has_errors = cx->error_count > error_count;
    return kept.module;
}

static void read_program(rx_checker *ck, rx_span span, rx_releases chosen) {
    rx_context *cx = ck->cx;
    rx_program *program = ck->program;
    uint32_t error_count = cx->error_count;
    const rx_node *block = rx_parse(cx, program->text, span, &program->comments);
    bool is_broken = cx->error_count > error_count;
    program->has_syntax_errors |= is_broken;
    for (const rx_node *node = block->first; node && cx->error_count <= RX_MAX_DIAGNOSTICS;
         node = node->next) {
        if (node->kind == RX_N_CLASS || node->kind == RX_N_DEF) {
            rx_module *module = check_module(ck, node, chosen);
            module->has_errors |= is_broken;
            RX_PUSH(&cx->arena, program->modules, module);
            const rx_global *lone = node->kind == RX_N_DEF ? module->globals.items[0] : NULL;
            if (lone)
                rx_map_put(&cx->arena, &ck->scopes->lone_functions, lone->name,
                           lone->function ? lone : NULL);
        } else if (cx->error_count == error_count) {
            rx_diag *diag = rx_report(cx, RX_E_NOT_RELAX, rx_first_line(ck, node->span),
                                      "this stands outside any function");
            rx_diag_help(cx, diag, "if it belongs to the function above, indent it");
        }
    }
}

const rx_program *rx_check(rx_context *cx, const rx_paste *paste, const rx_check_options *options) {
    rx_program *program = RX_NEW(&cx->arena, rx_program);
    program->text = paste->text;
    program->length = paste->length;
    rx_builder builder = rx_builder_new(cx, &cx->arena);
    rx_sizing sizing = {0};
    rx_normalizer normalizer = {0};
    rx_module_state members = {0};
    rx_checker ck = {.cx = cx,
                     .builder = &builder,
                     .most_errors = RX_MAX_DIAGNOSTICS,
                     .program = program,
                     .scopes = &(rx_scopes){.cx = cx},
                     .paths = &(rx_paths){0},
                     .sizing = &sizing,
                     .eval =
                         &(rx_evaluator){.values = &cx->arena,
                                         .budget = FREE_EXPANSION + 4 * (uint64_t)paste->length},
                     .normalizer = &normalizer,
                     .members = &members};
    for (uint32_t i = 0; i < options->size_count; i++)
        rx_map_put(&cx->arena, &ck.sizing->sizes, options->sizes[i].name,
                   rx_dim_int(cx, options->sizes[i].value));
    for (uint32_t i = 0; i < paste->pieces.count; i++) {
        const rx_piece *piece = &paste->pieces.items[i];
        if (piece->kind == RX_PIECE_PROGRAM) {
            read_program(&ck, piece->span, options->release);
        } else {
            rx_read_surrounding(&ck, piece);
        }
    }
    rx_attach_comments(cx, program);
    rx_withdraw_unsafe_fixes(cx, program);
    return program;
}
