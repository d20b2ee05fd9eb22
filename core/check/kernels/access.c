/* Attributes and subscripts: the parts of a buffer, its elements and its regions. */
#include "check/kernels/reader.h"
#include "check/values/evaluate.h"
#include "check/values/metadata.h"
#include "kernel/analysis/same.h"

static const rx_kexpr *tuple_of(rx_kreader *r, rx_span span, rx_kexprs items) {
    return rx_kr_repeat(r, rx_kr_python(r, RX_K_TUPLE, span, NULL, items), span);
}

static const rx_kexpr *dtype_string(rx_kreader *r, rx_span span, rx_dtype dtype) {
    return rx_k_string(RX_KB(r, span), rx_intern(r->cx, rx_kr_dtype_text(r, dtype)));
}

/* NULL for a method, or a part that is not kept. */
static const rx_kexpr *buffer_part(rx_kreader *r, const rx_node *node, const rx_kbuffer *buffer) {
    rx_span span = node->span;
    if (rx_name_is(node->name, "data")) return rx_k_var(RX_KB(r, span), buffer->data);
    if (rx_name_is(node->name, "shape")) return tuple_of(r, span, buffer->shape);
    if (rx_name_is(node->name, "strides")) return tuple_of(r, span, buffer->strides);
    if (rx_name_is(node->name, "dtype")) return dtype_string(r, span, buffer->dtype);
    if (!rx_name_is(node->name, "elem_offset")) return NULL;
    if (buffer->elem_offset) return rx_kr_repeat(r, buffer->elem_offset, span);
    rx_dtype dtype = buffer->shape.count ? buffer->shape.items[0]->dtype : RX_VOID;
    return rx_k_int(RX_KB(r, span), 0, dtype ? dtype : RX_INT32);
}

const rx_kexpr *rx_kr_member(rx_kreader *r, const rx_node *node, const rx_kexpr *owner) {
    if (rx_kr_is_poison(owner)) return owner;
    const rx_kexpr *part = owner->kind == RX_K_BUFFER ? buffer_part(r, node, owner->buffer) : NULL;
    if (part) return part;
    /* The buffer of a scalar, under its name until 0.26 and its name since. */
    if (owner->kind == RX_K_LOAD &&
        (rx_name_is(node->name, "buffer") || rx_name_is(node->name, "source")))
        return rx_k_node(RX_KB(r, node->span), (rx_kexpr){RX_K_BUFFER, .buffer = owner->buffer},
                         NULL, 0);
    if (owner->dtype && rx_name_is(node->name, "dtype"))
        return dtype_string(r, node->span, owner->dtype);
    if (!rx_kr_is_opaque(owner))
        rx_kr_note_unchecked(r, node->span, rx_format(&r->cx->arena, ".%s", node->name->text),
                             false);
    return rx_kr_python(r, RX_K_MEMBER, node->span, node->name, (rx_kexprs){&owner, 1});
}

const rx_kexpr *rx_kr_attribute(rx_kreader *r, const rx_node *node) {
    const rx_kword *word = rx_kr_word(r, node);
    if (word) return rx_kr_word_value(r, word, node);
    const rx_kexpr *global = rx_kr_global(r, node);
    return global ? global : rx_kr_member(r, node, rx_kr_expr(r, node->first));
}

static const rx_kexpr *opaque_index(rx_kreader *r, rx_span span, const rx_kexpr *owner,
                                    rx_kexprs indices) {
    const rx_kexpr **parts = RX_NEW_ARRAY(&r->cx->arena, const rx_kexpr *, indices.count + 1);
    parts[0] = owner;
    for (uint32_t i = 0; i < indices.count; i++) parts[i + 1] = indices.items[i];
    return rx_kr_python(r, RX_K_INDEX, span, NULL, (rx_kexprs){parts, indices.count + 1});
}

static const rx_kexpr *reject_count(rx_kreader *r, rx_span span, const rx_kbuffer *buffer,
                                    uint32_t count) {
    uint32_t rank = buffer->shape.count;
    rx_diag *diag = rx_report(
        r->cx, RX_E_INDEX_COUNT, span, "`%.60s` has %u dimension%s, but is given %u ind%s",
        buffer->name->text, rank, rank == 1 ? "" : "s", count, count == 1 ? "ex" : "ices");
    rx_diag_related(r->cx, diag, buffer->span, "it is defined here");
    if (!rank) rx_diag_help(r->cx, diag, "its one element is `%.60s[()]`", buffer->name->text);
    return rx_kr_poison(r, span);
}

static const rx_kexpr *read_index(rx_kreader *r, const rx_kexpr *index) {
    return rx_kr_integer(r, index, RX_E_INDEX_TYPE, "an index");
}

/* `indices` are read, and there is one for each dimension. */
static const rx_kexpr *load(rx_kreader *r, rx_span span, const rx_kbuffer *buffer,
                            const rx_kexpr *const *indices) {
    for (uint32_t i = 0; i < buffer->shape.count; i++) {
        uint32_t lanes = rx_dtype_lanes(indices[i]->dtype);
        if (lanes <= 1 ||
            (i + 1 == buffer->shape.count && lanes * rx_dtype_lanes(buffer->dtype) <= INT16_MAX))
            continue;
        rx_report(r->cx, RX_E_INDEX_TYPE, indices[i]->span,
                  "only the last index may be a vector, of up to %d lanes in all", INT16_MAX);
        return rx_kr_poison(r, span);
    }
    return rx_k_load(RX_KB(r, span), buffer, indices);
}

const rx_kexpr *rx_kr_index_buffer(rx_kreader *r, rx_span span, const rx_kexpr *buffer,
                                   rx_kexprs indices) {
    uint32_t rank = buffer->buffer->shape.count;
    bool is_element = indices.count == rank, has_poison = false;
    for (uint32_t i = 0; i < indices.count; i++) {
        is_element &= indices.items[i]->kind != RX_K_SLICE;
        has_poison |= rx_kr_is_poison(indices.items[i]);
    }
    if (has_poison && !is_element) return rx_kr_poison(r, span);
    /* A lone opaque index may be a tuple of any length. */
    if (indices.count > rank && !(indices.count == 1 && rx_kr_is_opaque(indices.items[0])))
        return reject_count(r, span, buffer->buffer, indices.count);
    if (!is_element) return opaque_index(r, span, buffer, indices);
    uint32_t first = r->values.count;
    for (uint32_t i = 0; i < rank; i++) {
        const rx_kexpr *index = read_index(r, indices.items[i]);
        RX_PUSH(&r->cx->arena, r->values, index);
    }
    r->values.count = first;
    return load(r, span, buffer->buffer, rank ? r->values.items + first : NULL);
}

static const rx_kexpr *index_sequence(rx_kreader *r, rx_span span, const rx_kexpr *sequence,
                                      const rx_kexpr *index) {
    int64_t count = sequence->operands.count;
    if (index->integer >= -count && index->integer < count) {
        int64_t place = index->integer < 0 ? index->integer + count : index->integer;
        return rx_kr_repeat(r, rx_k_operand(sequence, (uint32_t)place), span);
    }
    rx_report(r->cx, RX_E_TUPLE_INDEX, span, "`%s` has %u item%s, so there is none at %s",
              rx_quote(r->ck, sequence->span), sequence->operands.count, count == 1 ? "" : "s",
              rx_quote(r->ck, index->span));
    return rx_kr_poison(r, span);
}

const rx_kexpr *rx_kr_subscript(rx_kreader *r, const rx_node *node) {
    if (rx_is_metadata_reference(r->ck, node) &&
        !rx_kr_slot(r, node->first->first->name)->binding.kind) {
        rx_evaluate(r->ck, node); /* notes that the module has such a table */
        return rx_kr_text(r, node);
    }
    const rx_kexpr *owner = rx_kr_expr(r, node->first);
    const rx_node *index = node->first->next;
    bool is_unknown = false;
    rx_kexprs indices =
        rx_kr_items(r, index->kind == RX_N_TUPLE ? index->first : index, &is_unknown);
    if (rx_kr_is_poison(owner)) return rx_kr_poison(r, node->span);
    if (is_unknown) return rx_kr_text(r, node);
    const rx_kexpr *only = indices.count == 1 ? indices.items[0] : NULL;
    if (owner->kind == RX_K_BUFFER)
        return rx_kr_index_buffer(r, node->span, owner,
                                  only && rx_kr_is_sequence(only) ? only->operands : indices);
    if (rx_kr_is_sequence(owner) && only && only->kind == RX_K_INT)
        return index_sequence(r, node->span, owner, only);
    if (owner->dtype && !rx_k_is_python(owner)) {
        rx_diag *diag = rx_report(r->cx, RX_E_WRONG_VALUE, owner->span, "`%s` is %s, not a buffer",
                                  rx_quote(r->ck, owner->span),
                                  owner->dtype == RX_HANDLE ? "a handle" : "a scalar");
        if (owner->dtype == RX_HANDLE)
            rx_diag_help(r->cx, diag, "`T.match_buffer` makes a buffer of a handle");
        if (owner->kind == RX_K_LOAD && node->first->kind == RX_N_SUBSCRIPT)
            rx_diag_help(r->cx, diag, "all the indices go in one pair of brackets");
        return rx_kr_poison(r, node->span);
    }
    if (!rx_kr_is_opaque(owner)) rx_kr_note_unchecked(r, node->span, "[...]", false);
    if (owner->kind == RX_K_INDEX && node->first->kind == RX_N_SUBSCRIPT &&
        rx_kr_is_poison(rx_kr_scalar(r, owner)))
        return rx_kr_poison(r, node->span);
    return opaque_index(r, node->span, owner, indices);
}

static rx_krange slice_range(rx_kreader *r, const rx_kexpr *slice, const rx_kexpr *extent) {
    const rx_kexpr *start = rx_k_operand(slice, 0), *stop = rx_k_operand(slice, 1);
    start =
        rx_kr_is_none(start) ? rx_k_int(RX_KB(r, slice->span), 0, RX_INT32) : read_index(r, start);
    stop = rx_kr_is_none(stop) ? rx_kr_repeat(r, extent, slice->span) : read_index(r, stop);
    return rx_kr_range(r, slice->span, start, stop);
}

/* NULL if the number of lanes is not a literal. */
static const rx_kexpr *slice_ramp(rx_kreader *r, const rx_kexpr *slice, const rx_kexpr *extent) {
    rx_krange range = slice_range(r, slice, extent);
    const rx_kexpr *step = rx_k_operand(slice, 2);
    if (rx_kr_is_poison(range.extent)) return range.extent;
    int64_t stride = rx_kr_is_none(step) ? 1 : step->kind == RX_K_INT ? step->integer : 0;
    if (range.extent->kind != RX_K_INT || range.extent->integer < 1 || stride < 1) return NULL;
    int64_t lanes = (range.extent->integer - 1) / stride + 1;
    if (lanes == 1) return range.min;
    if (lanes > INT16_MAX || rx_dtype_lanes(range.min->dtype) != 1) return NULL;
    rx_kbuilder *kb = RX_KB(r, slice->span);
    return rx_k_ramp(kb, range.min, rx_k_int(kb, stride, range.min->dtype), (uint32_t)lanes);
}

static bool has_unknown_rank(const rx_kexpr *access) {
    return access->operands.count == 2 && rx_kr_is_opaque(rx_k_operand(access, 1));
}

const rx_kexpr *rx_kr_vector_load(rx_kreader *r, const rx_kexpr *access) {
    const rx_kbuffer *buffer = rx_k_operand(access, 0)->buffer;
    uint32_t count = access->operands.count - 1;
    if (has_unknown_rank(access)) return access;
    if (count != buffer->shape.count) return reject_count(r, access->span, buffer, count);
    const rx_kexpr **indices = RX_NEW_ARRAY(&r->cx->arena, const rx_kexpr *, count);
    for (uint32_t i = 0; i < count; i++) {
        const rx_kexpr *index = rx_k_operand(access, i + 1);
        indices[i] = index->kind == RX_K_SLICE ? slice_ramp(r, index, buffer->shape.items[i])
                                               : read_index(r, index);
        if (!indices[i]) {
            rx_kr_note_unchecked(r, access->span, "[...]", false);
            return access;
        }
        if (rx_kr_is_poison(indices[i])) return indices[i];
    }
    return load(r, access->span, buffer, indices);
}

rx_koutcome rx_kr_region(rx_kreader *r, const rx_kexpr *value, rx_kregion *region) {
    rx_kexprs indices = value->operands;
    bool is_part = value->kind == RX_K_INDEX && rx_k_operand(value, 0)->kind == RX_K_BUFFER;
    if (is_part ? has_unknown_rank(value) : rx_kr_is_opaque(value)) return RX_KR_UNKNOWN;
    if (!is_part && value->kind != RX_K_LOAD) {
        rx_kr_reject(r, value, "a region of a buffer, such as `A[i, 0:4]`");
        return RX_KR_FAULT;
    }
    const rx_kbuffer *buffer = is_part ? rx_k_operand(value, 0)->buffer : value->buffer;
    if (is_part) indices = (rx_kexprs){indices.items + 1, indices.count - 1};
    rx_krange *ranges = rx_alloc_array(&r->cx->arena, buffer->shape.count, sizeof *ranges);
    for (uint32_t i = 0; i < buffer->shape.count; i++) {
        const rx_kexpr *extent = buffer->shape.items[i],
                       *index = i < indices.count ? indices.items[i] : NULL;
        if (!index) {
            ranges[i] = (rx_krange){rx_k_int(RX_KB(r, value->span), 0, RX_INT32),
                                    rx_kr_repeat(r, extent, value->span)};
        } else if (index->kind == RX_K_SLICE) {
            const rx_kexpr *step = rx_k_operand(index, 2);
            if (!rx_kr_is_none(step) && !rx_k_is_int(step, 1)) return RX_KR_UNKNOWN;
            ranges[i] = slice_range(r, index, extent);
        } else {
            if (is_part) index = read_index(r, index);
            if (rx_dtype_lanes(index->dtype) > 1) return RX_KR_UNKNOWN;
            ranges[i] = (rx_krange){
                index, rx_k_int(RX_KB(r, index->span), 1, index->dtype ? index->dtype : RX_INT32)};
        }
    }
    *region = (rx_kregion){buffer, ranges, value->span};
    return RX_KR_DONE;
}
