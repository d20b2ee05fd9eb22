/* Makes the next version of a module, and leaves the input as it is.
 *
 * The rewriter copies each function binding by binding, and shows a pass each copy before placing
 * it. Every variable of a copy is new, with the input's as its `origin`; spans and comments come
 * along, and a call is inferred again if the StructInfo of an operand changed. A member in which
 * nothing changed stays the same pointer, and so does a module.
 *
 * "How to add" in docs/architecture.md works through a small pass.
 *
 * Analyses describe the input, so ask them about `rw->input` or a variable's `origin`. What a pass
 * builds belongs to the output: it takes expressions of the input through rx_rewritten. */
#ifndef RX_REWRITE_REWRITER_H
#define RX_REWRITE_REWRITER_H
#include "ir/builder.h"

typedef struct rx_ir_rewriter rx_ir_rewriter;

/* Any may be NULL. They also run in local functions and branches. */
typedef struct {
    /* Before the parameters are copied, so that it may replace symbols. */
    void (*enter_function)(rx_ir_rewriter *rw, const rx_function *input);
    /* It may set the attributes, flags, name and result of `output`. */
    void (*leave_function)(rx_ir_rewriter *rw, rx_function *output);
    void (*enter_body)(rx_ir_rewriter *rw, const rx_body *input);
    void (*leave_body)(rx_ir_rewriter *rw);
    /* `builder.at.in_dataflow` is that of `input`. Set it here or before any binding to regroup. */
    void (*enter_block)(rx_ir_rewriter *rw, const rx_block *input);
    /* True if it has dealt with the binding, which is then not copied: it has dropped it, built
     * something in its place, or will call rx_copy_binding later. */
    bool (*intercept)(rx_ir_rewriter *rw, const rx_binding *input);
    /* With the copy, after any bodies in it. Unless it is placed or removed here, it is kept. */
    void (*visit_binding)(rx_ir_rewriter *rw, const rx_binding *binding);
    /* Each gives its argument, or what takes its place: a leaf for a use of a variable. */
    rx_expr *(*visit_use)(rx_ir_rewriter *rw, rx_expr *use);
    rx_expr *(*visit_result)(rx_ir_rewriter *rw, rx_expr *result);
} rx_rewrite_hooks;

typedef struct rx_member rx_member;

typedef struct {
    const void *key, *hidden;
} rx_replacement;

struct rx_ir_rewriter {
    rx_context *cx;
    rx_arena *work; /* lasts until the rewrite is finished; a pass may use it too */
    void *state;    /* the pass's */
    /* Build with it to add bindings: before the one at hand, or after it once that is placed. It
     * also builds new functions, at any time. */
    rx_builder builder;
    const rx_rewrite_hooks *hooks;

    /* The input: the module, and the member, innermost function and binding at hand. */
    const rx_module *module;
    const rx_global *global;
    const rx_function *function;
    const rx_binding *input;

    /* The rest is private. */
    rx_binding *draft; /* the copy of `input`, until it is placed or removed */
    rx_member *member;
    bool has_new_values; /* in the member at hand */
    bool keeps_results;
    rx_map copies;       /* a variable to its latest copy */
    rx_map leaves, dims; /* what replaces a variable, and a symbol */
    RX_VEC(rx_replacement) leaf_log, dim_log;
    rx_map substituted; /* StructInfo, under the present `dims` */
    RX_VEC(rx_member *) members;
    rx_map members_by_name, suffixes;
    uint32_t error_count;
};

/* Modules. The output is in the context's arena; `work` is another, and not its scratch arena. If a
 * call no longer infers, that is reported and the output `has_errors`. The input must have none. */

/* Runs the hooks on every function. */
const rx_module *rx_rewrite_module(rx_context *cx, rx_arena *work, const rx_module *module,
                                   const rx_rewrite_hooks *hooks, void *state);

/* The same in steps, for a pass that picks members or their order. */
rx_ir_rewriter *rx_start_rewrite(rx_context *cx, rx_arena *work, const rx_module *module,
                                 void *state);
/* Rewrites the latest version of a Relax function and gives the next. It may be called in a hook.
 */
const rx_global *rx_rewrite_member(rx_ir_rewriter *rw, const rx_global *global,
                                   const rx_rewrite_hooks *hooks);
/* The same, with another state for the hooks than the rewriter's own. */
const rx_global *rx_rewrite_member_with(rx_ir_rewriter *rw, const rx_global *global,
                                        const rx_rewrite_hooks *hooks, void *state);
/* Points every call at the last version of its callee. A lone function that has gained company
 * becomes a class. */
const rx_module *rx_finish_rewrite(rx_ir_rewriter *rw);

/* Members are known by name, so any version of one stands for it. */

/* The latest version, or NULL. */
const rx_global *rx_find_member(const rx_ir_rewriter *rw, const rx_name *name);
/* Adds a copy of `global`, as `add1` or `add2` if its name is taken. The StructInfo and the name of
 * a function are filled in. No hooks run on it. */
const rx_global *rx_add_member(rx_ir_rewriter *rw, const rx_global *global);
/* The same in place of the member of that name. Callers are inferred again if they need to be. */
const rx_global *rx_replace_member(rx_ir_rewriter *rw, const rx_global *global);
void rx_remove_member(rx_ir_rewriter *rw, const rx_global *global);
/* The way to name a member in the output: the reference follows it to its last version. */
rx_expr *rx_use_member(rx_ir_rewriter *rw, rx_span span, const rx_global *global);

/* The binding at hand, in `visit_binding`. It may also rename `binding->var`. */

/* Places it now. Afterwards, setting `is_dataflow` on an output keeps it one only if it must be. */
void rx_keep_binding(rx_ir_rewriter *rw);
/* Places it with `value`, which may hold nested calls. A cast, which may hold a call too, stays a
 * cast. Any other variable takes the StructInfo of the value, or keeps its annotation if the old
 * value had the same. */
void rx_replace_value(rx_ir_rewriter *rw, rx_expr *value);
/* Makes a cast a plain binding. It is not placed yet. */
void rx_drop_cast(rx_ir_rewriter *rw);
/* Whatever still uses the variable needs rx_replace_uses. */
void rx_remove_binding(rx_ir_rewriter *rw);

/* Replacements hold for all that is copied from now to the end of the branch or function at hand.
 * They are not applied to one another. */

/* `var` belongs to the input or is a copy; `leaf` belongs to the output. */
void rx_replace_uses(rx_ir_rewriter *rw, const rx_var *var, rx_expr *leaf);
void rx_replace_symbol(rx_ir_rewriter *rw, const rx_symbol *symbol, const rx_dim *value);
/* Replaces it by a new one like it, so that a copied definition defines a symbol of its own. */
rx_symbol *rx_renew_symbol(rx_ir_rewriter *rw, const rx_symbol *symbol);

/* For replacements that end sooner, as those of an inlined or a lifted function do. */
typedef struct {
    uint32_t leaves, dims;
} rx_replacement_mark;
rx_replacement_mark rx_save_replacements(const rx_ir_rewriter *rw);
void rx_restore_replacements(rx_ir_rewriter *rw, rx_replacement_mark mark);

/* Copying by hand: to reorder bindings, to inline a function, or to lift or extract one. The source
 * may be any IR of this context, an earlier copy too, and may be copied many times. To lift or
 * extract: save the replacements, replace what is captured by new parameters, begin a function with
 * the builder, copy into it, end it, restore, and add the member. */

/* With copies and replacements in place of its variables and symbols. */
rx_expr *rx_rewritten(rx_ir_rewriter *rw, const rx_expr *expr);
const rx_sinfo *rx_substitute_sinfo(rx_ir_rewriter *rw, const rx_sinfo *sinfo);
static inline const rx_sinfo *rx_rewritten_sinfo(rx_ir_rewriter *rw, const rx_sinfo *sinfo) {
    return sinfo->has_shape_var || rw->dim_log.count ? rx_substitute_sinfo(rw, sinfo) : sinfo;
}
/* Places a copy where the builder stands, and gives its variable. Only bodies in it see hooks. */
rx_var *rx_copy_binding(rx_ir_rewriter *rw, const rx_binding *input);
/* The same with another value, of the output, where the old one would no longer infer. */
rx_var *rx_bind_in_place_of(rx_ir_rewriter *rw, const rx_binding *input, rx_expr *value);
/* Places the blocks of `input` where the builder stands, under `hooks_or_null`, and gives the
 * result. Inside a dataflow block, all of them join it. */
rx_expr *rx_copy_body(rx_ir_rewriter *rw, const rx_body *input,
                      const rx_rewrite_hooks *hooks_or_null);

#endif
