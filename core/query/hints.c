/* The StructInfo of each binding, to be shown after its statement. */
#include "ir/build.h"
#include "query/label.h"
#include "query/place.h"
#include "query/walk.h"
#include "query/words.h"
#include "support/sort.h"

/* A tuple that keeps doubling would take long to sum at each of its uses. */
enum { SIZE_DIGITS = 80, LARGEST_SUMMED = 1 << 13 };

/* A size may pass 2^64, so it is counted in decimal. */
typedef struct {
    uint8_t digits[SIZE_DIGITS]; /* the least significant first */
} decimal;

/* Adds `number` times `factor` to `sum`. False if that does not fit. */
static bool add_product(decimal *sum, const decimal *number, uint64_t factor) {
    uint32_t sums[SIZE_DIGITS + 20] = {0};
    for (int shift = 0; factor; shift++, factor /= 10) {
        for (int i = 0; i < SIZE_DIGITS; i++) sums[i + shift] += number->digits[i] * (factor % 10);
    }
    uint32_t carry = 0;
    for (size_t i = 0; i < RX_COUNT(sums); i++, carry /= 10) {
        carry += sums[i];
        if (i >= SIZE_DIGITS && carry) return false;
        if (i >= SIZE_DIGITS) continue;
        carry += sum->digits[i];
        sum->digits[i] = carry % 10;
    }
    return true;
}

/* The decimal part takes only what overflows, which is seldom. */
typedef struct {
    decimal large;
    uint64_t small;
} total;

static const decimal ONE = {{1}};

/* Adds the bytes of a tensor, or of a tuple of them. False if they are not all known. */
static bool add_size(total *sum, const rx_sinfo *sinfo) {
    if (sinfo->kind == RX_S_TUPLE) {
        for (uint32_t i = 0; i < sinfo->count; i++) {
            if (!add_size(sum, sinfo->fields[i])) return false;
        }
        return true;
    }
    if ((sinfo->kind != RX_S_TENSOR && sinfo->kind != RX_S_DTENSOR) || sinfo->dtype == RX_VOID)
        return false;
    const rx_dim *const *dims = rx_known_dims(sinfo);
    if (!dims) return false;
    decimal size = ONE;
    bool is_large = false;
    uint64_t pending = rx_dtype_bytes(sinfo->dtype), product;
    for (int32_t i = 0; i < sinfo->rank; i++) {
        if (!rx_dim_is_int(dims[i]) || dims[i]->integer < 0) return false;
        uint64_t extent = (uint64_t)dims[i]->integer;
        if (__builtin_mul_overflow(pending, extent, &product)) {
            decimal so_far = size;
            size = (decimal){{0}};
            if (!add_product(&size, &so_far, pending)) return false;
            product = extent;
            is_large = true;
        }
        pending = product;
    }
    if (is_large || pending > UINT64_MAX - sum->small)
        return add_product(&sum->large, &size, pending);
    sum->small += pending;
    return true;
}

static void write_size(rx_json *json, const rx_sinfo *sinfo) {
    total sum = {0};
    if (sinfo->kind == RX_S_TUPLE && sinfo->size > LARGEST_SUMMED) return;
    if (!add_size(&sum, sinfo) || !add_product(&sum.large, &ONE, sum.small)) return;
    const uint8_t *digits = sum.large.digits;
    char text[SIZE_DIGITS];
    size_t length = SIZE_DIGITS;
    while (length > 1 && !digits[length - 1]) length--;
    for (size_t i = 0; i < length; i++) text[i] = (char)('0' + digits[length - 1 - i]);
    rx_json_bytes(json, "bytes", text, length);
}

typedef struct {
    uint32_t offset;
    rx_span name;
    const rx_sinfo *sinfo;
    rx_span stated; /* the text that already spells it, if there is any */
} hint;

typedef struct {
    const rx_query *q;
    rx_span within;
    RX_VEC(const hint *) hints;
} request;

static void add_hint(request *r, hint added) {
    if (rx_span_touches(r->within, added.offset) && !rx_sinfo_is_poison(added.sinfo) &&
        !rx_sinfo_is_void(added.sinfo))
        RX_PUSH(r->q->scratch, r->hints, RX_COPY(r->q->scratch, &added, 1));
}

/* A branch that ends by binding a leaf has no binding for that statement. */
static void add_branch(request *r, const rx_body *branch, const rx_var *var) {
    const rx_expr *result = branch->result;
    const rx_binding *bound = result->kind == RX_X_VAR ? result->var->binding : NULL;
    if (!bound || bound->statement.end != branch->result_statement.end)
        add_hint(r, (hint){branch->result_statement.end, var->span, result->sinfo, {0}});
}

/* Several declared results make a tuple. */
static bool declares(const rx_call *call, const rx_sinfo *sinfo) {
    uint32_t count = call->sinfo_arg_count;
    if (count <= 1) return count && call->sinfo_args[0] == sinfo;
    if (sinfo->kind != RX_S_TUPLE || sinfo->count != count) return false;
    for (uint32_t i = 0; i < count; i++) {
        if (sinfo->fields[i] != call->sinfo_args[i]) return false;
    }
    return true;
}

/* An annotation, the pattern of a cast, or the `out_sinfo` of a call. */
static rx_span stating_text(const rx_binding *binding) {
    const rx_expr *value = binding->value;
    if (binding->is_match_cast) return binding->statement;
    if (binding->is_as_annotated) return binding->annotation;
    bool is_given = value->kind == RX_X_CALL && declares(&value->call, binding->var->sinfo);
    return is_given ? value->span : (rx_span){0};
}

static void add_binding(void *state, const rx_binding *binding) {
    request *r = state;
    const rx_var *var = binding->var;
    const rx_expr *value = binding->value;
    if (rx_is_nameless(var) || value->kind == RX_X_FUNCTION) return;
    uint32_t offset = binding->statement.end;
    if (value->kind == RX_X_IF) {
        /* The end of an `if` is that of its last branch, so its own hint goes after its colon. */
        rx_span header = {value->branch.condition->span.end, value->branch.then->span.start};
        if (header.start < header.end) offset = rx_find_byte(r->q->program->text, header, ':') + 1;
        add_branch(r, value->branch.then, var);
        add_branch(r, value->branch.otherwise, var);
    }
    add_hint(r, (hint){offset, var->span, var->sinfo, stating_text(binding)});
}

static bool precedes(const void *a, const void *b) {
    return ((const hint *)a)->offset < ((const hint *)b)->offset;
}

void rx_query_hints(const rx_query *q, rx_span within) {
    request r = {.q = q, .within = within};
    rx_visit_program(&(rx_visitor){&r, .binding = add_binding}, q->program, within);
    rx_sort(q->scratch, r.hints.items, r.hints.count, precedes);
    rx_json_open(q->json, NULL, '[');
    for (uint32_t i = 0; i < r.hints.count; i++) {
        const hint *shown = r.hints.items[i];
        rx_json_open(q->json, NULL, '{');
        rx_json_offset(q->json, "offset", shown->offset);
        rx_json_bytes(q->json, "name", q->program->text + shown->name.start,
                      rx_span_length(shown->name));
        rx_json_label(q, shown->sinfo);
        write_size(q->json, shown->sinfo);
        if (!rx_span_is_empty(shown->stated)) rx_json_span(q->json, "stated", shown->stated);
        rx_json_close(q->json, '}');
    }
    rx_json_close(q->json, ']');
}
