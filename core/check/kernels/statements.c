/* Statements, by their kind. */
#include "check/kernels/reader.h"
#include "check/recovery.h"

static void read_statement(rx_kreader *r, const rx_node *node);

static void emit_value(rx_kreader *r, rx_kstmt_kind kind, rx_span span, const rx_kexpr *value) {
    rx_kr_emit(r, (rx_kstmt){kind, span, .value = value});
}

void rx_kr_text_statement(rx_kreader *r, const rx_node *node) {
    emit_value(r, RX_KS_OPAQUE_TEXT, node->span, rx_kr_text(r, node));
}

void rx_kr_suite(rx_kreader *r, const rx_node *suite) {
    uint32_t position = r->shadowed.count, open = r->open.count;
    r->k.suite++;
    for (const rx_node *node = suite->first; node && !rx_should_stop(r->ck); node = node->next)
        read_statement(r, node);
    r->k.suite--;
    r->k.is_damaged |= (suite->flags & RX_F_INCOMPLETE) != 0;
    rx_kr_close(r, open, suite->span.end);
    rx_kr_end_names(r, position);
}

static rx_kbody read_body(rx_kreader *r, const rx_node *suite) {
    uint32_t first = r->pending.count;
    if (suite->kind == RX_N_BLOCK)
        rx_kr_suite(r, suite);
    else
        read_statement(r, suite); /* an `elif` */
    return rx_kr_take_body(r, first);
}

/* A string stays one, as a `StringImm` does. */
static const rx_kexpr *scalar_or_string(rx_kreader *r, const rx_kexpr *value) {
    return value->kind == RX_K_STRING ? value : rx_kr_scalar(r, value);
}

static void open_attr(rx_kreader *r, rx_span span, const rx_kexpr *node, const rx_name *key,
                      const rx_kexpr *value) {
    rx_kr_open(r, (rx_kstmt){RX_KS_ATTR, span,
                             .attr = {node->is_bare ? rx_kr_scalar(r, node) : node, key,
                                      scalar_or_string(r, value)}});
}

static rx_koutcome read_attr(rx_kreader *r, const rx_kheader *header) {
    const rx_kexpr *const *args = header->call.args;
    bool is_dict = args[0]->kind == RX_K_DICT;
    if (!is_dict && (!args[1] || !args[2])) return RX_KR_UNKNOWN;
    rx_kexprs pairs = is_dict ? args[0]->operands : (rx_kexprs){args + 1, 2};
    for (uint32_t i = 0; i < pairs.count; i += 2) {
        const rx_name *key;
        rx_koutcome outcome = rx_kr_string(r, pairs.items[i], &key);
        if (outcome) return outcome;
    }
    const rx_kexpr *node = is_dict ? rx_k_int(RX_KB(r, args[0]->span), 0, RX_INT32) : args[0];
    for (uint32_t i = 0; i < pairs.count; i += 2)
        open_attr(r, header->span, node, pairs.items[i]->name, pairs.items[i + 1]);
    return RX_KR_DONE;
}

static rx_koutcome read_func_attr(rx_kreader *r, const rx_kheader *header) {
    rx_kattrs *attrs = &r->k.kernel->attrs;
    if (r->k.suite > 1) {
        rx_report(
            r->cx, RX_E_MISPLACED, header->call.span,
            "`T.func_attr` stands at the top of the kernel, outside any loop, block or branch");
        return RX_KR_FAULT;
    }
    if (!attrs->count) attrs->span = header->span;
    return rx_kr_add_attrs(r, header->call.args[0], attrs);
}

static rx_koutcome read_jump(rx_kreader *r, rx_kstmt_kind kind, rx_span span) {
    if (r->k.loop_depth) {
        emit_value(r, kind, span, NULL);
        return RX_KR_DONE;
    }
    rx_report(r->cx, RX_E_MISPLACED, span, "`%s` stands outside any loop",
              kind == RX_KS_BREAK ? "break" : "continue");
    return RX_KR_FAULT;
}

static rx_koutcome read_simple_call(rx_kreader *r, const rx_kheader *header) {
    rx_kstmt_kind kind = header->call.word->variant;
    if (kind == RX_KS_BREAK || kind == RX_KS_CONTINUE) return read_jump(r, kind, header->span);
    emit_value(r, kind, header->span, scalar_or_string(r, header->call.args[0]));
    return RX_KR_DONE;
}

static rx_koutcome reject_form(rx_kreader *r, const rx_kcall *call, const char *form) {
    const char *name = call->word->name->text;
    rx_report(r->cx, RX_E_MISPLACED, call->span, "`%s` stands only in `%s %s(...):`", name, form,
              name);
    return RX_KR_FAULT;
}

/* A call that needs no body of its own. */
static rx_koutcome read_flat(rx_kreader *r, const rx_kheader *header) {
    rx_kword_role role = header->call.word->role;
    bool unpacks = role == RX_KW_REMAP || role == RX_KW_AXIS || role == RX_KW_META_VAR;
    if (header->target && header->target->kind != RX_N_NAME && !unpacks) return RX_KR_UNKNOWN;
    switch (role) {
    case RX_KW_MATCH_BUFFER: return rx_kr_match_buffer(r, header);
    case RX_KW_BUFFER:
    case RX_KW_BLOCK_ALLOCATE:
    case RX_KW_ALLOCATE:
    case RX_KW_DECLARE: return rx_kr_allocate(r, header);
    case RX_KW_META_VAR:
    case RX_KW_LOCAL_SCALAR:
    case RX_KW_BIND:
    case RX_KW_STORE: return rx_kr_binding_call(r, header);
    case RX_KW_ENV_THREAD: return rx_kr_env_thread(r, header);
    case RX_KW_LAUNCH_THREAD: return rx_kr_launch_thread(r, header);
    case RX_KW_AXIS:
    case RX_KW_REMAP:
    case RX_KW_WHERE:
    case RX_KW_REGIONS:
    case RX_KW_BLOCK_ATTR: return rx_kr_block_statement(r, header);
    case RX_KW_FUNC_ATTR: return read_func_attr(r, header);
    case RX_KW_ATTR: return read_attr(r, header);
    case RX_KW_STATEMENT: return read_simple_call(r, header);
    case RX_KW_BLOCK:
    case RX_KW_INIT: return reject_form(r, &header->call, "with");
    case RX_KW_LOOP:
    case RX_KW_GRID: return reject_form(r, &header->call, "for ... in");
    default: return RX_KR_UNKNOWN;
    }
}

/* Whether its arguments stand outside the block at hand, and so may name the loops around it. */
static bool sees_outer_loops(const rx_kreader *r, const rx_kword *word) {
    return word->role == RX_KW_AXIS || word->role == RX_KW_REMAP || word->role == RX_KW_WHERE ||
           word->role == RX_KW_BLOCK_ALLOCATE || word->role == RX_KW_BLOCK_ATTR ||
           (word->role == RX_KW_ALLOCATE && r->k.is_old);
}

static bool is_hoisted(const rx_kreader *r, const rx_kword *word) {
    return sees_outer_loops(r, word) || word->role == RX_KW_REGIONS ||
           word->role == RX_KW_MATCH_BUFFER || word->role == RX_KW_FUNC_ATTR;
}

static void read_header(rx_kreader *r, const rx_kword *word, const rx_node *value,
                        rx_kheader *header) {
    uint32_t block_depth = r->k.block_depth;
    if (sees_outer_loops(r, word) && r->k.block && r->k.block->axes.count) r->k.block_depth--;
    /* An alias is checked where it is used. */
    if (word->role == RX_KW_META_VAR && header->target && header->target->kind != RX_N_SUBSCRIPT)
        r->k.block_depth = 0;
    r->k.in_signature = word->role == RX_KW_MATCH_BUFFER && r->k.suite == 1;
    uint32_t uses = r->k.declared_uses.count;
    rx_kr_read_call(r, word, value, &header->call);
    /* After TVM's passes, these may outlive the definition of a variable in them. */
    if (word->role == RX_KW_ATTR || word->role == RX_KW_DECLARE) r->k.declared_uses.count = uses;
    r->k.in_signature = false;
    r->k.block_depth = block_depth;
}

bool rx_kr_call_statement(rx_kreader *r, const rx_node *statement, const rx_node *target,
                          const rx_node *value) {
    const rx_kword *word = rx_kr_callee(r, value);
    if (!word || word->role < RX_KW_META_VAR || word->role == RX_KW_RANGE) return false;
    rx_kheader header = {.target = target, .span = statement->span};
    read_header(r, word, value, &header);
    rx_koutcome outcome = rx_kr_outcome_of(&header.call);
    if (!outcome && is_hoisted(r, word))
        outcome = rx_kr_check_hoisted(r, &header.call, (rx_kbody){0});
    if (!outcome) outcome = read_flat(r, &header);
    if (word->role == RX_KW_DECLARE) rx_kr_note_encloser(r, header.span);
    if (outcome && word->role == RX_KW_MATCH_BUFFER && r->k.suite == 1)
        r->k.has_unknown_signature = true;
    if (outcome == RX_KR_UNKNOWN && word->role == RX_KW_REGIONS && r->k.block)
        (word->variant ? &r->k.block->block.writes : &r->k.block->block.reads)->is_opaque = true;
    if (outcome == RX_KR_FAULT) {
        if (target) rx_kr_bind_poison(r, target);
        emit_value(r, RX_KS_EVALUATE, header.span, rx_kr_poison(r, header.span));
    } else if (outcome == RX_KR_UNKNOWN) {
        const rx_kexpr *call = rx_kr_opaque_call(r, &header.call);
        if (target)
            rx_kr_emit(r, (rx_kstmt){RX_KS_OPAQUE_ASSIGN, header.span,
                                     .opaque = {rx_kr_opaque_target(r, target), call}});
        else
            emit_value(r, RX_KS_EVALUATE, header.span, call);
    }
    return true;
}

/* Opens a `for` or a `with` that is opaque, or whose header has a fault. */
static void open_opaque(rx_kreader *r, rx_kstmt_kind kind, const rx_kheader *header,
                        const rx_kexpr *value) {
    const rx_kexpr *target = header->target ? rx_kr_opaque_target(r, header->target) : NULL;
    if (target && rx_kr_is_poison(value)) rx_kr_bind_poison(r, header->target);
    rx_kr_open(r, (rx_kstmt){kind, header->span, .opaque = {target, value}});
}

/* What a header's value is, once it is no statement of the core. */
static const rx_kexpr *header_value(rx_kreader *r, const rx_kheader *header, rx_koutcome outcome) {
    return outcome == RX_KR_FAULT ? rx_kr_poison(r, header->call.span)
                                  : rx_kr_opaque_call(r, &header->call);
}

static void open_for(rx_kreader *r, const rx_node *node) {
    const rx_node *iterable = node->first->next;
    rx_kheader header = {.target = node->first, .span = {node->span.start, iterable->span.end}};
    const rx_kword *word = rx_kr_callee(r, iterable);
    if (!word || word->role < RX_KW_RANGE || word->role > RX_KW_GRID) {
        const rx_kexpr *value = rx_kr_expr(r, iterable);
        if (!rx_kr_is_opaque(value))
            value = rx_kr_reject(r, value, "`range`, `T.grid` or another loop of `T`");
        open_opaque(r, RX_KS_OPAQUE_FOR, &header, value);
        return;
    }
    read_header(r, word, iterable, &header);
    rx_koutcome outcome = rx_kr_outcome_of(&header.call);
    if (!outcome)
        outcome = word->role == RX_KW_GRID ? rx_kr_grid(r, &header) : rx_kr_loop(r, &header);
    if (outcome) open_opaque(r, RX_KS_OPAQUE_FOR, &header, header_value(r, &header, outcome));
}

/* The header of a statement with a syntax error is a guess, but its body is not. */
static void read_for(rx_kreader *r, const rx_node *node) {
    uint32_t position = r->shadowed.count, open = r->open.count;
    rx_guess guess = rx_begin_guess(r->cx, node);
    open_for(r, node);
    rx_end_guess(r->cx, guess);
    r->k.loop_depth++;
    rx_kr_suite(r, rx_child(node, 2));
    r->k.loop_depth--;
    rx_kr_close(r, open, node->span.end);
    rx_kr_end_names(r, position);
}

static bool is_plain_block(const rx_kcall *call) {
    return !call->args[1] && !call->args[2] &&
           (!call->args[0] || call->args[0]->kind == RX_K_STRING);
}

/* Opens what an item of a `with` makes. Gives true for a block or an init, which has no such form.
 */
static bool open_with_item(rx_kreader *r, const rx_node *item, rx_kheader *header) {
    const rx_kword *word = rx_kr_callee(r, item->first);
    if (!word || word->role < RX_KW_META_VAR) {
        const rx_kexpr *value = rx_kr_expr(r, item->first);
        if (!rx_kr_is_opaque(value)) value = rx_kr_reject(r, value, "`T.sblock(...)` or the like");
        open_opaque(r, RX_KS_OPAQUE_WITH, header, value);
        r->k.opaque_depth++;
        return false;
    }
    read_header(r, word, item->first, header);
    rx_koutcome outcome = rx_kr_outcome_of(&header->call);
    bool has_own_body = word->role == RX_KW_BLOCK || word->role == RX_KW_INIT;
    const rx_kexpr *name = has_own_body && !outcome ? header->call.args[0] : NULL;
    bool has_bad_name =
        name && name->kind != RX_K_STRING && name->kind != RX_K_LIST && !rx_kr_is_opaque(name);
    if (!outcome && has_own_body && !item->next && (has_bad_name || is_plain_block(&header->call)))
        return true;
    if (!outcome) outcome = has_own_body ? RX_KR_UNKNOWN : read_flat(r, header);
    if (outcome) {
        open_opaque(r, RX_KS_OPAQUE_WITH, header, header_value(r, header, outcome));
        r->k.opaque_depth++;
    }
    return false;
}

static void read_with(rx_kreader *r, const rx_node *node) {
    uint32_t position = r->shadowed.count, open = r->open.count, opaque_depth = r->k.opaque_depth;
    rx_kheader header = {0};
    bool has_own_body = false;
    rx_guess guess = rx_begin_guess(r->cx, node);
    for (const rx_node *item = node->first->next; item; item = item->next) {
        if (item->kind != RX_N_WITH_ITEM) continue;
        header = (rx_kheader){.target = rx_optional_child(item, 1),
                              .span = {node->span.start, item->span.end}};
        has_own_body = open_with_item(r, item, &header);
    }
    rx_end_guess(r->cx, guess);
    if (!has_own_body)
        rx_kr_suite(r, node->first);
    else if (header.call.word->role == RX_KW_BLOCK)
        rx_kr_block(r, &header, node);
    else
        rx_kr_init(r, &header, node);
    r->k.opaque_depth = opaque_depth;
    rx_kr_close(r, open, node->span.end);
    rx_kr_end_names(r, position);
}

static const rx_kexpr *read_condition(rx_kreader *r, const rx_node *node) {
    rx_guess guess = rx_begin_guess(r->cx, node);
    const rx_kexpr *condition = rx_kr_expr(r, node->first);
    if (!condition->is_bare || node->kind != RX_N_IF) condition = rx_kr_scalar(r, condition);
    rx_end_guess(r->cx, guess);
    return condition;
}

/* On a Python value, only the branch that it picks is read. */
static void read_if(rx_kreader *r, const rx_node *node) {
    const rx_kexpr *condition = read_condition(r, node);
    const rx_node *then = node->first->next, *otherwise = rx_optional_child(node, 2);
    if (condition->is_bare) {
        const rx_node *taken =
            (condition->kind == RX_K_INT ? condition->integer != 0 : condition->real != 0)
                ? then
                : otherwise;
        r->k.suite--;
        if (taken && taken->kind == RX_N_BLOCK) rx_kr_suite(r, taken);
        r->k.suite++;
        if (taken && taken->kind != RX_N_BLOCK) read_statement(r, taken);
        return;
    }
    rx_kstmt draft = {RX_KS_IF,
                      node->span,
                      {node->span.start, node->first->span.end},
                      read_body(r, then),
                      .branch = {.condition = condition}};
    if (otherwise) draft.branch.otherwise = read_body(r, otherwise);
    rx_kr_emit(r, draft);
}

static void read_while(rx_kreader *r, const rx_node *node) {
    const rx_kexpr *condition = read_condition(r, node);
    r->k.loop_depth++;
    rx_kbody body = read_body(r, node->first->next);
    r->k.loop_depth--;
    rx_kr_emit(r, (rx_kstmt){RX_KS_WHILE,
                             node->span,
                             {node->span.start, node->first->span.end},
                             body,
                             .value = condition});
}

/* `"text"`, or `("ValueError", ["text", ...])`. False for any other message. */
static bool read_message(rx_kreader *r, const rx_kexpr *message, rx_kstmt *draft) {
    draft->assertion.error = rx_intern(r->cx, "RuntimeError");
    if (rx_kr_is_none(message)) return true;
    if (message->kind == RX_K_TUPLE && message->operands.count == 2 &&
        rx_k_operand(message, 0)->kind == RX_K_STRING) {
        draft->assertion.error = rx_k_operand(message, 0)->name;
        message = rx_k_operand(message, 1);
    }
    rx_kexprs parts = rx_kr_is_sequence(message) ? message->operands
                                                 : rx_k_exprs(RX_KB(r, message->span), &message, 1);
    draft->assertion.message = parts;
    for (uint32_t i = 0; i < parts.count; i++) {
        if (parts.items[i]->kind != RX_K_STRING) return false;
    }
    return true;
}

static void read_assert(rx_kreader *r, const rx_node *node) {
    rx_kstmt draft = {RX_KS_ASSERT, .span = node->span};
    rx_kr_note_encloser(r, node->span);
    draft.assertion.condition = rx_kr_boolean(r, rx_kr_expr(r, node->first), "assert");
    if (read_message(r, rx_kr_expr(r, node->first->next), &draft))
        rx_kr_emit(r, draft);
    else
        rx_kr_text_statement(r, node);
}

static void read_keyword_statement(rx_kreader *r, const rx_node *node) {
    bool breaks = rx_name_is(node->name, "break");
    if (breaks || rx_name_is(node->name, "continue"))
        read_jump(r, breaks ? RX_KS_BREAK : RX_KS_CONTINUE, node->span);
    else if (!rx_name_is(node->name, "pass"))
        rx_kr_text_statement(r, node);
}

static void read_return(rx_kreader *r, const rx_node *node) {
    if (!rx_optional_child(node, 0)) {
        rx_diag *diag =
            rx_report(r->cx, RX_E_WRONG_VALUE, node->span, "`return` in a kernel needs a value");
        rx_diag_help(r->cx, diag, "a kernel gives its results by writing to buffers");
        return;
    }
    emit_value(r, RX_KS_RETURN, node->span, scalar_or_string(r, rx_kr_expr(r, node->first)));
}

/* `T.evaluate(T.ret(x))` is `T.ret(x)`. */
static const rx_node *without_evaluate(rx_kreader *r, const rx_node *node) {
    const rx_kword *word = rx_kr_callee(r, node);
    const rx_node *argument =
        word && word->role == RX_KW_STATEMENT && word->variant == RX_KS_EVALUATE ? node->first->next
                                                                                 : NULL;
    const rx_kword *inner = argument && !argument->next ? rx_kr_callee(r, argument) : NULL;
    return inner && inner->role >= RX_KW_META_VAR ? argument : node;
}

/* A docstring or a lone name does nothing. */
static void read_expression(rx_kreader *r, const rx_node *node) {
    if (rx_kr_call_statement(r, node, NULL, without_evaluate(r, node))) return;
    const rx_kexpr *value = rx_kr_expr(r, node);
    r->k.is_damaged |= node->kind == RX_N_ELLIPSIS;
    if (value->kind != RX_K_STRING && value->kind != RX_K_VAR && value->kind != RX_K_BUFFER &&
        !rx_kr_is_none(value))
        emit_value(r, RX_KS_EVALUATE, node->span, rx_kr_scalar(r, value));
}

static void read_definition(rx_kreader *r, const rx_node *node) {
    rx_kr_text_statement(r, node);
    rx_kr_bind_in_text(r, rx_child(node, RX_DEF_NAME));
}

static void read_line(rx_kreader *r, const rx_node *node) {
    switch (node->kind) {
    case RX_N_ASSIGN: rx_kr_assign(r, node); break;
    case RX_N_ANNOTATED: rx_kr_annotated(r, node); break;
    case RX_N_AUGMENTED: rx_kr_augmented(r, node); break;
    case RX_N_ASSERT: read_assert(r, node); break;
    case RX_N_RETURN: read_return(r, node); break;
    case RX_N_SIMPLE: read_keyword_statement(r, node); break;
    case RX_N_DEF:
    case RX_N_CLASS: read_definition(r, node); break;
    case RX_N_IMPORT:
        rx_kr_text_statement(r, node);
        r->k.is_damaged = true;
        break;
    case RX_N_ERROR:
        rx_kr_bind_poison(r, node);
        emit_value(r, RX_KS_EVALUATE, node->span, rx_kr_poison(r, node->span));
        r->k.is_damaged = true;
        break;
    default: read_expression(r, node);
    }
}

static void read_statement(rx_kreader *r, const rx_node *node) {
    r->ck->builder->statement = node->span;
    r->k.is_damaged |= (node->flags & (RX_F_RECOVERED | RX_F_INCOMPLETE)) != 0;
    switch (node->kind) {
    case RX_N_FOR: read_for(r, node); break;
    case RX_N_WITH: read_with(r, node); break;
    case RX_N_IF: read_if(r, node); break;
    case RX_N_WHILE: read_while(r, node); break;
    default: {
        rx_guess guess = rx_begin_guess(r->cx, node);
        read_line(r, node);
        rx_end_guess(r->cx, guess);
    }
    }
}
