/* What each program can know of the names around it. The rule: a name has a known value only if no
 * code that is not followed could have changed it. */
#include "paste/python.h"

static const char runs[] = "only running this gives it a value";
static const char maybe[] = "whether this assignment happens is known only by running it";
static const char later[] = "this assignment may happen before the program is read";
static const char anywhere[] = "this lets a function assign it at any time";
static const char by_string[] = "this may assign any name";
static const char changes[] = "this code may change it";

typedef RX_VEC(const rx_outer_use *) uses;

/* Where each list stood when a suite was entered. */
typedef struct {
    uint32_t definitions, mentions, unsettled;
    rx_map captured; /* of a scope: the names that the functions in it mention */
} open_suite;

typedef struct {
    rx_surroundings *around;
    rx_arena *arena;
    rx_regions pieces;
    RX_VEC(open_suite) suites;
    uses definitions; /* that still have their values */
    uses mentions;    /* in the open functions and classes */
    /* Names whose values have not been held against what comes after a function or a loop. */
    RX_VEC(const rx_name *) unsettled;
    rx_map defined; /* a set of names */
} lister;

static void add(lister *l, rx_region region) { RX_PUSH(l->arena, l->pieces, region); }

static void forget(lister *l, const rx_name *name, rx_span span, const char *cause) {
    add(l, (rx_region){.kind = RX_PIECE_RUNTIME_NAME, .span = span, .name = name, .cause = cause});
}

static void expose(lister *l, const rx_name *name, rx_span span) {
    if (!rx_map_get(&l->defined, name)) return;
    add(l, (rx_region){RX_PIECE_EXPOSED_NAME, .span = span, .name = name, .cause = changes});
}

/* The name may still hold its value, so a list in that can be reached in ways that are not seen. */
static void lose_track(lister *l, const rx_name *name, rx_span span, const char *cause) {
    expose(l, name, span);
    forget(l, name, span, cause);
}

static open_suite *state_of(lister *l, const rx_suite *suite) {
    return &l->suites.items[suite->depth];
}

/* A function or a loop may read its program after any later statement has run. */
static void settle(lister *l, const rx_suite *entered, uint32_t position) {
    const rx_surroundings *around = l->around;
    const rx_suite *scope = entered->parent->scope;
    /* A class's names are not its methods'. */
    bool hides_all = scope->kind == RX_OPENS_CLASS && entered->scope == entered;
    while (l->unsettled.count > state_of(l, scope)->unsettled) {
        const rx_name *name = l->unsettled.items[--l->unsettled.count];
        const rx_outer_binding *last = rx_map_get(&scope->last_bindings, name);
        const rx_outer_binding *mention = rx_map_get(&around->last_mentions, name);
        if (last->position > position || hides_all) {
            lose_track(l, name, last->span, later);
        } else if (!scope->parent && around->last_dynamic.position > position &&
                   rx_map_get(&l->defined, name)) {
            lose_track(l, name, around->last_dynamic.span, by_string);
        } else if (mention && mention->position > entered->first_program) {
            expose(l, name, mention->span);
        }
    }
}

static void enter(lister *l, const rx_suite *suite, uint32_t position) {
    bool runs_later = suite->kind == RX_OPENS_LOOP || suite->kind == RX_OPENS_FUNCTION ||
                      suite->kind == RX_OPENS_CLASS;
    if (runs_later && suite->first_program) settle(l, suite, position);
    RX_PUSH(l->arena, l->suites,
            (open_suite){l->definitions.count, l->mentions.count, .unsettled = l->unsettled.count});
    if (suite->scope != suite || !suite->first_program) return;
    if (suite->parent) add(l, (rx_region){.kind = RX_PIECE_SCOPE_START});
    for (uint32_t i = 0; i < suite->bindings.count; i++) {
        const rx_outer_binding *binding = suite->bindings.items[i];
        if (suite->kind == RX_OPENS_FUNCTION) {
            forget(l, binding->name, binding->span, runs);
        } else {
            RX_PUSH(l->arena, l->unsettled, binding->name);
        }
    }
}

/* Code that may run at any time mentions the name. */
static void capture(lister *l, const rx_suite *scope, const rx_outer_use *use) {
    rx_map_put(l->arena, &state_of(l, scope)->captured, use->name, use);
    if (scope->first_program) expose(l, use->name, use->span);
}

static void leave_scope(lister *l, const rx_suite *scope, const open_suite *start) {
    if (scope->first_program) add(l, (rx_region){.kind = RX_PIECE_SCOPE_END});
    l->unsettled.count = start->unsettled;
    uint32_t kept = start->mentions;
    for (uint32_t i = kept; i < l->mentions.count && scope->kind != RX_OPENS_ASIDE; i++) {
        const rx_outer_use *use = l->mentions.items[i];
        if (scope->kind == RX_OPENS_FUNCTION && rx_map_get(&scope->last_bindings, use->name))
            continue;
        capture(l, scope->parent->scope, use);
        l->mentions.items[kept++] = use;
    }
    l->mentions.count = kept;
}

static void leave(lister *l, const rx_suite *suite) {
    open_suite start = l->suites.items[--l->suites.count];
    if (suite->scope == suite) leave_scope(l, suite, &start);
    for (uint32_t i = start.definitions; i < l->definitions.count && suite->scope != suite; i++)
        lose_track(l, l->definitions.items[i]->name, l->definitions.items[i]->span, maybe);
    if (l->definitions.count > start.definitions) l->definitions.count = start.definitions;
}

static void define(lister *l, const rx_suite *scope, const rx_outer_use *use) {
    const rx_surroundings *around = l->around;
    rx_map_put(l->arena, &l->defined, use->name, use);
    RX_PUSH(l->arena, l->definitions, use);
    RX_PUSH(l->arena, l->unsettled, use->name);
    const rx_outer_binding *shared = rx_map_get(&around->shared, use->name);
    const rx_outer_use *captured = rx_map_get(&state_of(l, scope)->captured, use->name);
    if (shared) {
        lose_track(l, use->name, shared->span, anywhere);
    } else if (around->dynamic_inside.position && !scope->parent) {
        lose_track(l, use->name, around->dynamic_inside.span, by_string);
    } else if (captured) {
        expose(l, use->name, captured->span);
    }
}

static void forget_all(lister *l, rx_span span) {
    for (uint32_t i = 0; i < l->definitions.count; i++)
        forget(l, l->definitions.items[i]->name, span, by_string);
    l->definitions.count = 0;
    for (uint32_t i = 0; i < l->suites.count; i++) l->suites.items[i].definitions = 0;
}

static void apply_unfollowed(lister *l, const rx_outer_statement *statement, bool is_followed) {
    for (uint32_t i = 0; i < statement->effects.uses.count; i++) {
        const rx_outer_use *use = &statement->effects.uses.items[i];
        if (use->kind == RX_USE_EXPOSE || (use->kind == RX_USE_READ && !is_followed))
            expose(l, use->name, use->span);
        if (use->kind == RX_USE_REBIND) lose_track(l, use->name, use->span, runs);
        if (use->kind == RX_USE_DEFINE && !is_followed) lose_track(l, use->name, use->span, maybe);
    }
}

/* A lambda reads its names when it is called. The later assignment of one, or NULL. */
static const rx_outer_binding *later_binding(const lister *l, const rx_outer_statement *statement,
                                             uint32_t position) {
    const rx_python_effects *effects = &statement->effects;
    for (uint32_t i = 0; i < effects->uses.count && effects->is_deferred; i++) {
        const rx_outer_use *use = &effects->uses.items[i];
        if (use->kind != RX_USE_READ || !rx_map_get(&l->defined, use->name)) continue;
        const rx_outer_binding *last =
            rx_map_get(&statement->suite->scope->last_bindings, use->name);
        if (last && last->position >= position) return last;
    }
    return NULL;
}

static void read_statement(lister *l, const rx_outer_statement *statement, uint32_t position) {
    const rx_python_effects *effects = &statement->effects;
    const rx_suite *scope = statement->suite->scope;
    for (uint32_t i = 0; i < effects->uses.count; i++) {
        const rx_outer_use *use = &effects->uses.items[i];
        if (use->kind != RX_USE_READ && use->kind != RX_USE_EXPOSE) continue;
        if (scope->parent) RX_PUSH(l->arena, l->mentions, use);
        if (effects->is_deferred) capture(l, scope, use);
    }
    if (!scope->first_program) return;
    /* An import is taken to succeed, even in a branch. */
    bool is_followed = effects->imports || (effects->defines && statement->suite->first_program);
    apply_unfollowed(l, statement, is_followed);
    if (is_followed) {
        add(l, statement->region);
        const rx_outer_binding *rebound = later_binding(l, statement, position);
        for (uint32_t i = 0; i < effects->uses.count; i++) {
            const rx_outer_use *use = &effects->uses.items[i];
            if (use->kind != RX_USE_DEFINE) continue;
            define(l, scope, use);
            if (rebound) lose_track(l, use->name, rebound->span, later);
        }
        apply_unfollowed(l, statement, true); /* as in `N = 1; N += 1` */
    }
    if (effects->is_dynamic && !scope->parent) forget_all(l, statement->region.span);
}

rx_regions rx_list_pieces(rx_surroundings *around) {
    lister l = {.around = around, .arena = &around->cx->arena};
    enter(&l, &around->top, 0);
    for (uint32_t position = 1; position <= around->last_program; position++) {
        const rx_outer_statement *statement = &around->statements.items[position - 1];
        if (statement->closed) {
            leave(&l, statement->closed);
        } else if (statement->region.layout && statement->region.kind == RX_PIECE_PROGRAM) {
            add(&l, statement->region);
        } else {
            read_statement(&l, statement, position);
            if (statement->opened) enter(&l, statement->opened, position);
        }
    }
    return l.pieces;
}
