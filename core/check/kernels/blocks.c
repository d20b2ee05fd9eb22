/* Blocks, and the statements that describe one. */
#include "check/kernels/reader.h"
#include "kernel/analysis/same.h"

void rx_kr_block(rx_kreader *r, const rx_kheader *header, const rx_node *with) {
    rx_kopen_block open = {r->k.block,
                           .suite = r->k.suite + 1,
                           .depth = r->k.block_depth,
                           .first_open = r->open.count,
                           .searched = r->pending.count,
                           .header = header->span};
    open.block.name = rx_intern(r->cx, "");
    rx_kr_string(r, header->call.args[0], &open.block.name);
    uint32_t first = r->pending.count;
    r->k.block = &open;
    r->k.block_count++;
    rx_kr_suite(r, with->first);
    r->k.block = open.outer;
    r->k.block_depth = open.depth;
    rx_kblock *block = &open.block;
    block->axes = open.axes.items;
    block->axis_count = open.axes.count;
    block->matches = open.matches.items;
    block->match_count = open.matches.count;
    block->allocations = (rx_kbuffers){open.allocations.items, open.allocations.count};
    rx_kr_emit(r, (rx_kstmt){RX_KS_BLOCK, with->span, header->span, rx_kr_take_body(r, first),
                             .block = RX_COPY(&r->cx->arena, block, 1)});
}

void rx_kr_note_encloser(rx_kreader *r, rx_span statement) {
    if (r->k.block && r->k.block->suite == r->k.suite) r->k.block->encloser = statement;
}

/* To TVM, what follows such a statement, a `T.attr` or a `T.launch_thread` stands inside that. */
static rx_span enclosing_statement(const rx_kreader *r, const rx_kopen_block *block) {
    return r->open.count > block->first_open ? r->open.items[block->first_open].draft.span
                                             : block->encloser;
}

rx_kopen_block *rx_kr_own_block(rx_kreader *r, const rx_kcall *call) {
    rx_kopen_block *block = r->k.block;
    bool is_direct = block && block->suite == r->k.suite;
    if (is_direct && rx_span_is_empty(enclosing_statement(r, block))) return block;
    if (r->k.is_damaged || r->k.opaque_depth) return NULL;
    const char *what = call->word->name->text;
    if (!block) {
        rx_diag *diag =
            rx_report(r->cx, RX_E_MISPLACED, call->span, "`%s` stands outside any block", what);
        rx_diag_help(r->cx, diag, "it describes a block, so it goes under `with T.sblock(...):`");
        return NULL;
    }
    if (is_direct) {
        rx_span earlier = enclosing_statement(r, block);
        rx_diag *diag = rx_report(r->cx, RX_E_MISPLACED, call->span, "`%s` must stand above `%s`",
                                  what, rx_quote(r->ck, earlier));
        rx_diag_related(r->cx, diag, earlier, "this encloses the rest of the block");
        return NULL;
    }
    rx_diag *diag = rx_report(
        r->cx, RX_E_MISPLACED, call->span,
        "`%s` must stand directly in its block, not under a loop, branch or `with`", what);
    rx_diag_related(r->cx, diag, block->header, "the block begins here");
    return NULL;
}

static rx_koutcome reject_second(rx_kreader *r, const rx_kcall *call, rx_span first) {
    rx_diag *diag =
        rx_report(r->cx, RX_E_MISPLACED, call->span, "a block has one `%s`, but this is its second",
                  call->word->name->text);
    rx_diag_related(r->cx, diag, first, "the first is here");
    return RX_KR_FAULT;
}

void rx_kr_init(rx_kreader *r, const rx_kheader *header, const rx_node *with) {
    rx_kopen_block *open = rx_kr_own_block(r, &header->call);
    if (open && open->block.init) {
        reject_second(r, &header->call, open->block.init->header);
        open = NULL;
    }
    uint32_t first = r->pending.count;
    rx_kr_suite(r, with->first);
    if (!open && !r->k.opaque_depth) {
        r->k.kernel->has_errors = true;
        return;
    }
    rx_kstmt init = {RX_KS_INIT, with->span, header->span, .body = rx_kr_take_body(r, first)};
    if (!open || rx_kr_check_hoisted(r, &header->call, init.body) == RX_KR_UNKNOWN) {
        init.kind = RX_KS_OPAQUE_WITH;
        init.opaque.value = rx_kr_opaque_call(r, &header->call);
        rx_kr_emit(r, init);
    } else {
        open->block.init = rx_k_statement(RX_KB(r, with->span), init);
    }
}

static bool is_own_axis(const rx_kopen_block *open, const rx_symbol *var) {
    for (uint32_t i = 0; var->span.start > open->header.start && i < open->axes.count; i++) {
        if (open->axes.items[i].var == var) return true;
    }
    return false;
}

/* The use, in `value`, of an axis or a buffer of the block. */
static const rx_kexpr *find_own_part(const rx_kopen_block *open, const rx_kexpr *value) {
    if (value->kind == RX_K_VAR && is_own_axis(open, value->var)) return value;
    if (value->kind == RX_K_LOAD && value->buffer->span.start > open->header.start) return value;
    const rx_kexpr *found = NULL;
    for (uint32_t i = 0; i < value->operands.count && !found; i++)
        found = find_own_part(open, rx_k_operand(value, i));
    return found;
}

/* The value of an axis and the predicate are computed outside the block, from the loops. */
static void check_outside(rx_kreader *r, const rx_kopen_block *open, const rx_kcall *call,
                          const rx_kexpr *value) {
    const rx_kexpr *use = r->k.is_verified ? find_own_part(open, value) : NULL;
    if (!use) return;
    bool is_axis = use->kind == RX_K_VAR;
    rx_diag *diag =
        rx_report(r->cx, RX_E_BLOCK_AXES, use->span, "`%s` cannot use `%.60s`, %s of its own block",
                  call->word->name->text, (is_axis ? use->var->name : use->buffer->name)->text,
                  is_axis ? "an axis" : "a buffer");
    rx_diag_related(r->cx, diag, is_axis ? use->var->span : use->buffer->name_span,
                    "it is defined here");
    rx_diag_help(r->cx, diag, "it is computed before the block begins; use the loop variables");
}

static void add_axis(rx_kreader *r, rx_kopen_block *open, rx_kaxis axis, rx_kname name,
                     rx_dtype dtype) {
    axis.var = rx_kr_bind_new_var(r, name, RX_KB_VAR, dtype);
    RX_PUSH(&r->cx->arena, open->axes, axis);
}

static rx_krange read_domain(rx_kreader *r, const rx_kexpr *value) {
    static const char what[] = "the extent of an axis";
    if (!rx_kr_is_sequence(value) || value->operands.count != 2)
        return rx_k_range(RX_KB(r, value->span), rx_kr_integer(r, value, RX_E_SCALAR_DTYPE, what));
    const rx_kexpr *start = rx_kr_integer(r, rx_k_operand(value, 0), RX_E_SCALAR_DTYPE, what);
    return rx_kr_range(r, value->span, start,
                       rx_kr_integer(r, rx_k_operand(value, 1), RX_E_SCALAR_DTYPE, what));
}

static rx_koutcome read_axis(rx_kreader *r, const rx_kheader *header, rx_kopen_block *open) {
    const rx_kcall *call = &header->call;
    rx_dtype dtype = RX_INT32;
    rx_koutcome outcome = rx_kr_dtype(r, call->args[2], &dtype);
    if (outcome) return outcome;
    rx_kaxis axis = {call->word->variant, .domain = read_domain(r, call->args[0]),
                     .span = header->span};
    axis.value = rx_kr_integer(r, call->args[1], RX_E_SCALAR_DTYPE, "the value of an axis");
    check_outside(r, open, call, axis.value);
    if (rx_dtype_bits(axis.domain.extent->dtype) > rx_dtype_bits(dtype))
        dtype = axis.domain.extent->dtype;
    if (!axis.domain.extent->dtype) dtype = RX_VOID;
    rx_kname name = {rx_intern(r->cx, "v"), rx_span_at(header->span.start)};
    if (header->target && !rx_kr_target_names(r, header->target, 1, &name)) {
        rx_diag *diag = rx_report(r->cx, RX_E_BLOCK_AXES, header->span, "`%s` makes one axis",
                                  call->word->name->text);
        rx_diag_help(r->cx, diag, "`T.axis.remap` makes several");
        return RX_KR_FAULT;
    }
    add_axis(r, open, axis, name, dtype);
    return RX_KR_DONE;
}

static rx_koutcome check_remap_kinds(rx_kreader *r, const rx_kcall *call, const rx_name *kinds,
                                     uint32_t count) {
    size_t valid = strspn(kinds->text, "SR");
    if (valid < kinds->length) {
        rx_diag *diag = rx_report(r->cx, RX_E_BLOCK_AXES, call->args[0]->span,
                                  "letter %u of %s is not a kind of axis", (uint32_t)valid + 1,
                                  rx_quote(r->ck, call->args[0]->span));
        rx_diag_help(r->cx, diag, "`S` is a spatial axis, and `R` one that reduces");
        return RX_KR_FAULT;
    }
    if (kinds->length == count) return RX_KR_DONE;
    rx_diag *diag = rx_report(
        r->cx, RX_E_BLOCK_AXES, call->span, "`T.axis.remap` has %u letter%s for %u loop variable%s",
        kinds->length, kinds->length == 1 ? "" : "s", count, count == 1 ? "" : "s");
    rx_diag_help(r->cx, diag, "each variable takes one letter: `S` for spatial, `R` for reducing");
    return RX_KR_FAULT;
}

static rx_koutcome check_remap_values(rx_kreader *r, rx_kexprs values) {
    for (uint32_t i = 0; i < values.count; i++) {
        const rx_kexpr *value = values.items[i];
        if (value->kind == RX_K_VAR && rx_map_get(&r->k.loops, value->var)) continue;
        if (rx_kr_is_poison(value)) return RX_KR_FAULT;
        if (rx_kr_is_opaque(value)) return RX_KR_UNKNOWN;
        rx_diag *diag = rx_report(r->cx, RX_E_BLOCK_AXES, value->span,
                                  "`T.axis.remap` takes loop variables, but `%s` is none",
                                  rx_quote(r->ck, value->span));
        rx_diag_help(r->cx, diag, "for any other value, write `T.axis.spatial(extent, value)`");
        return RX_KR_FAULT;
    }
    return RX_KR_DONE;
}

static rx_koutcome read_remap(rx_kreader *r, const rx_kheader *header, rx_kopen_block *open) {
    const rx_kcall *call = &header->call;
    const rx_name *kinds = NULL;
    rx_koutcome outcome = rx_kr_string(r, call->args[0], &kinds);
    if (outcome) return outcome;
    if (rx_kr_is_opaque(call->args[1]) || !header->target) return RX_KR_UNKNOWN;
    if (!rx_kr_is_sequence(call->args[1])) {
        rx_kr_reject(r, call->args[1], "a list of loop variables");
        return RX_KR_FAULT;
    }
    rx_kexprs values = call->args[1]->operands;
    outcome = check_remap_kinds(r, call, kinds, values.count);
    if (!outcome) outcome = check_remap_values(r, values);
    if (outcome) return outcome;
    rx_kname *names = RX_NEW_ARRAY(&r->cx->scratch, rx_kname, values.count);
    if (!rx_kr_target_names(r, header->target, values.count, names)) {
        rx_report(r->cx, RX_E_BLOCK_AXES, header->span,
                  "`T.axis.remap` makes %u ax%s here, which `%s` cannot name", values.count,
                  values.count == 1 ? "is" : "es", rx_quote(r->ck, header->target->span));
        return RX_KR_FAULT;
    }
    for (uint32_t i = 0; i < values.count; i++) {
        const rx_kexpr *value = values.items[i];
        rx_krange range = ((const rx_kloop *)rx_map_get(&r->k.loops, value->var))->range;
        if (range.extent->height) range.extent = rx_kr_repeat(r, range.extent, range.extent->span);
        rx_kaxis_kind kind = kinds->text[i] == 'S' ? RX_AXIS_SPATIAL : RX_AXIS_REDUCE;
        add_axis(r, open, (rx_kaxis){kind, NULL, range, value, header->span}, names[i],
                 value->dtype);
    }
    rx_kr_bind_group(r, header->target, values.count);
    return RX_KR_DONE;
}

static rx_koutcome read_where(rx_kreader *r, const rx_kheader *header, rx_kblock *block) {
    const rx_kexpr *written = header->call.args[0];
    if (block->where) return reject_second(r, &header->call, block->where->span);
    if (written->is_bare && (rx_k_is_int(written, 0) || rx_k_is_int(written, 1)))
        written = rx_k_int(RX_KB(r, written->span), written->integer, RX_BOOL);
    if (!rx_k_is_int(written, 1)) block->where = rx_kr_boolean(r, written, "T.where");
    return RX_KR_DONE;
}

static rx_koutcome read_regions(rx_kreader *r, const rx_kheader *header, rx_kregions *regions) {
    if (regions->is_given || regions->is_opaque)
        return reject_second(r, &header->call, regions->span);
    rx_kexprs written = header->call.written;
    if (written.count == 1 && rx_kr_is_sequence(written.items[0]))
        written = written.items[0]->operands;
    rx_kregion *items = RX_NEW_ARRAY(&r->cx->arena, rx_kregion, written.count);
    rx_koutcome outcome = RX_KR_DONE;
    for (uint32_t i = 0; i < written.count; i++)
        outcome = rx_kr_worse(outcome, rx_kr_region(r, written.items[i], &items[i]));
    *regions = outcome ? (rx_kregions){.is_opaque = true, .span = header->span}
                       : (rx_kregions){items, written.count, true, .span = header->span};
    return outcome;
}

rx_koutcome rx_kr_block_statement(rx_kreader *r, const rx_kheader *header) {
    const rx_kword *word = header->call.word;
    /* TVM gives an attribute to the nearest block, however far out that is. */
    rx_kopen_block *open = word->role == RX_KW_BLOCK_ATTR && r->k.block
                               ? r->k.block
                               : rx_kr_own_block(r, &header->call);
    if (!open) return r->k.opaque_depth ? RX_KR_UNKNOWN : RX_KR_FAULT;
    rx_kblock *block = &open->block;
    bool had_axes = open->axes.count;
    bool makes_axes = word->role == RX_KW_AXIS || word->role == RX_KW_REMAP;
    rx_koutcome outcome = makes_axes && !had_axes ? rx_kr_check_first_axis(r, open) : RX_KR_DONE;
    if (outcome) return outcome;
    switch (word->role) {
    case RX_KW_AXIS: outcome = read_axis(r, header, open); break;
    case RX_KW_REMAP: outcome = read_remap(r, header, open); break;
    case RX_KW_WHERE:
        check_outside(r, open, &header->call, header->call.args[0]);
        return read_where(r, header, block);
    case RX_KW_REGIONS:
        return read_regions(r, header, word->variant ? &block->writes : &block->reads);
    default:
        if (!block->attrs.count) block->attrs.span = header->span;
        return rx_kr_add_attrs(r, header->call.args[0], &block->attrs);
    }
    if (!had_axes && open->axes.count) r->k.block_depth++;
    return outcome;
}
