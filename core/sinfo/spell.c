#include "sinfo/spell.h"

#include <math.h>

#include "doc/literal.h"

typedef enum { ANY, OR, AND, NOT, COMPARISON, SUM, PRODUCT, ATOM } precedence;

/* `call` is the name after `T.`, for where the operator cannot stand. */
static const struct {
    char sign[5], call[13];
    uint8_t level;
} forms[RX_DIM_FAULT + 1] = {
    [RX_DIM_ADD] = {"+ ", "", SUM},           [RX_DIM_SUB] = {"- ", "", SUM},
    [RX_DIM_MUL] = {"* ", "", PRODUCT},       [RX_DIM_DIV] = {"/ ", "Div", PRODUCT},
    [RX_DIM_FLOORDIV] = {"// ", "", PRODUCT}, [RX_DIM_FLOORMOD] = {"% ", "", PRODUCT},
    [RX_DIM_MIN] = {"", "min", ATOM},         [RX_DIM_MAX] = {"", "max", ATOM},
    [RX_DIM_EQ] = {"== ", "", COMPARISON},    [RX_DIM_NE] = {"!= ", "", COMPARISON},
    [RX_DIM_LT] = {"< ", "", COMPARISON},     [RX_DIM_LE] = {"<= ", "", COMPARISON},
    [RX_DIM_GT] = {"> ", "", COMPARISON},     [RX_DIM_GE] = {">= ", "", COMPARISON},
    [RX_DIM_AND] = {"and ", "And", AND},      [RX_DIM_OR] = {"or ", "Or", OR},
    [RX_DIM_NOT] = {"not ", "Not", NOT},      [RX_DIM_CAST] = {"", "Cast", ATOM},
    [RX_DIM_SELECT] = {"", "Select", ATOM},   [RX_DIM_IF_THEN_ELSE] = {"", "if_then_else", ATOM},
};

static precedence level_of(const rx_speller *speller, const rx_dim *dim) {
    precedence level = (precedence)forms[dim->kind].level;
    if (dim->kind == RX_DIM_DIV && rx_dtype_is_integer(dim->dtype)) return ATOM;
    /* TVM gives a string to Python's own `eval`, where `and`, `or` and `not` need a truth value. */
    return level == ANY || (level <= NOT && speller->in_string) ? ATOM : level;
}

static void write_name(rx_speller *speller, const rx_name *name) {
    rx_doc_text(speller->doc, name->text, name->length);
}

static void write_tir(rx_speller *speller) {
    speller->uses_tir = true;
    rx_doc_ascii(speller->doc, "T.");
}

static void write_quote(rx_speller *speller) {
    rx_doc_char(speller->doc, speller->in_string ? '\'' : '"');
}

void rx_spell_dtype(rx_speller *speller, rx_dtype dtype) {
    write_quote(speller);
    rx_write_dtype(&speller->doc->text, dtype);
    write_quote(speller);
}

static void write_number(rx_speller *speller, const rx_dim *dim) {
    rx_buffer *text = &speller->doc->text;
    if (dim->kind == RX_DIM_FLOAT) {
        if (!isfinite(dim->real)) write_quote(speller);
        rx_write_float(text, dim->real);
        if (!isfinite(dim->real)) write_quote(speller);
    } else if (dim->dtype == RX_BOOL) {
        rx_write(text, dim->integer ? "True" : "False");
    } else {
        rx_write_int(text, dim->integer);
    }
}

static void spell_at(rx_speller *speller, const rx_dim *dim, precedence least);

void rx_spell_typed(rx_speller *speller, const rx_dim *dim) {
    if (dim->kind > RX_DIM_FLOAT) {
        spell_at(speller, dim, ANY);
        return;
    }
    write_tir(speller);
    rx_write_dtype(&speller->doc->text, dim->dtype);
    rx_doc_char(speller->doc, '(');
    write_number(speller, dim);
    rx_doc_char(speller->doc, ')');
}

static void spell_call(rx_speller *speller, const rx_dim *dim) {
    rx_doc *doc = speller->doc;
    write_tir(speller);
    rx_list arguments = rx_list_call(doc, dim->kind == RX_DIM_INTRINSIC ? dim->intrinsic->text
                                                                        : forms[dim->kind].call);
    if (dim->kind == RX_DIM_CAST) {
        rx_list_item(&arguments);
        rx_spell_dtype(speller, dim->dtype);
    }
    /* These do not give a bare number the dtype of the operand beside it. */
    bool needs_dtypes = dim->kind == RX_DIM_SELECT || dim->kind == RX_DIM_DIV ||
                        (dim->kind == RX_DIM_IF_THEN_ELSE && rx_dim_is_int(dim->operands[1]) &&
                         rx_dim_is_int(dim->operands[2]));
    for (size_t i = 0; i < RX_COUNT(dim->operands) && dim->operands[i]; i++) {
        rx_list_item(&arguments);
        if (needs_dtypes)
            rx_spell_typed(speller, dim->operands[i]);
        else
            spell_at(speller, dim->operands[i], ANY);
    }
    rx_list_close(&arguments);
}

/* Operators of one level share a group: `a + b - c` breaks before both or before neither. */
static void spell_chain(rx_speller *speller, const rx_dim *dim, precedence level) {
    const rx_dim *left = dim->operands[0];
    if (level != COMPARISON && level_of(speller, left) == level)
        spell_chain(speller, left, level);
    else
        spell_at(speller, left, level + 1);
    rx_doc_line(speller->doc);
    rx_doc_ascii(speller->doc, forms[dim->kind].sign);
    spell_at(speller, dim->operands[1], level + 1);
}

static void spell_at(rx_speller *speller, const rx_dim *dim, precedence least) {
    rx_doc *doc = speller->doc;
    precedence level = level_of(speller, dim);
    bool is_plain = speller->omits_dtypes && rx_dtype_is_integer(dim->dtype);
    if (dim->kind == RX_DIM_INT && (is_plain || dim->dtype == RX_INT64 || dim->dtype == RX_BOOL)) {
        write_number(speller, dim);
    } else if (dim->kind == RX_DIM_CAST && is_plain) {
        spell_at(speller, dim->operands[0], least);
    } else if (dim->kind <= RX_DIM_FLOAT) {
        rx_spell_typed(speller, dim);
    } else if (dim->kind == RX_DIM_SYMBOL) {
        if (speller->write_symbol)
            speller->write_symbol(speller, dim->symbol);
        else
            write_name(speller, dim->symbol->name);
    } else if (dim->kind == RX_DIM_FAULT) {
        rx_doc_ascii(doc, "...");
    } else if (level == ATOM) {
        spell_call(speller, dim);
    } else if (level < least) {
        rx_list parentheses = rx_list_wrap(doc, '(');
        spell_at(speller, dim, ANY);
        rx_list_close(&parentheses);
    } else if (level == NOT) {
        rx_doc_ascii(doc, forms[dim->kind].sign);
        spell_at(speller, dim->operands[0], NOT);
    } else {
        uint32_t group = rx_doc_group(doc);
        spell_chain(speller, dim, level);
        rx_doc_group_end(doc, group);
    }
}

static void drop_breaks(rx_doc *doc, uint32_t first) {
    uint32_t kept = first;
    for (uint32_t i = first; i < doc->commands.count; i++) {
        if (doc->commands.items[i].kind >= RX_DOC_MARK)
            doc->commands.items[kept++] = doc->commands.items[i];
    }
    doc->commands.count = kept;
}

void rx_spell_dim(rx_speller *speller, const rx_dim *dim) {
    rx_doc *doc = speller->doc;
    if (rx_doc_is_full(doc)) return;
    if (!dim->has_symbols || !speller->is_quoted || !speller->is_quoted(speller, dim)) {
        spell_at(speller, dim, ANY);
        return;
    }
    uint32_t first = doc->commands.count;
    rx_doc_char(doc, '"');
    speller->in_string = true;
    spell_at(speller, dim, ANY);
    speller->in_string = false;
    rx_doc_char(doc, '"');
    if (!rx_doc_is_full(doc)) drop_breaks(doc, first);
}

void rx_spell_dims(rx_speller *speller, char bracket, const rx_dim *const *dims, uint32_t count) {
    rx_list list =
        rx_list_open(speller->doc, bracket, bracket == '(' ? RX_LIST_TUPLE : RX_LIST_LITERAL);
    for (uint32_t i = 0; i < count; i++) {
        rx_list_item(&list);
        rx_spell_dim(speller, dims[i]);
    }
    rx_list_close(&list);
}

static void spell_rank(rx_list *arguments, int32_t rank) {
    rx_list_keyword(arguments, "ndim");
    rx_write_int(&arguments->doc->text, rank);
}

/* Lays out calls and lists of numbers that were written on one line, up to a comma or a closing
 * bracket. Gives the place where it stopped. */
static const char *spell_again(rx_doc *doc, const char *text) {
    size_t length = strcspn(text, "([,)]");
    rx_doc_text(doc, text, length);
    text += length;
    if (*text != '(' && *text != '[') return text;
    rx_list list = rx_list_open(doc, *text,
                                length         ? RX_LIST_ARGUMENTS
                                : *text == '(' ? RX_LIST_TUPLE
                                               : RX_LIST_LITERAL);
    for (text++; *text && *text != ')' && *text != ']'; text += strspn(text, ", ")) {
        rx_list_item(&list);
        text = spell_again(doc, text);
    }
    rx_list_close(&list);
    return text + (*text != '\0');
}

void rx_spell_mesh(rx_speller *speller, const rx_mesh *mesh) {
    speller->uses_ir |= mesh->is_inline && strchr(mesh->label->text, 'I');
    if (mesh->is_inline)
        spell_again(speller->doc, mesh->label->text);
    else
        rx_doc_quoted(speller->doc, mesh->label->text, mesh->label->length);
}

static void begin_argument(rx_list *arguments, bool is_positional, const char *keyword) {
    if (is_positional)
        rx_list_item(arguments);
    else
        rx_list_keyword(arguments, keyword);
}

static void spell_tensor(rx_speller *speller, const rx_sinfo *tensor) {
    bool is_distributed = tensor->kind == RX_S_DTENSOR;
    bool has_shape = tensor->dims || tensor->shape_var;
    bool is_positional = is_distributed && has_shape && tensor->dtype != RX_VOID;
    rx_list arguments = rx_list_call(speller->doc, is_distributed ? "R.DTensor" : "R.Tensor");
    if (has_shape) rx_list_item(&arguments);
    if (tensor->shape_var && speller->write_var)
        speller->write_var(speller, tensor->shape_var);
    else if (tensor->shape_var) /* A variable is opaque here, but it starts with its name. */
        write_name(speller, *(const rx_name *const *)tensor->shape_var);
    else if (has_shape)
        rx_spell_dims(speller, '(', tensor->dims, (uint32_t)tensor->rank);
    if (tensor->dtype != RX_VOID) {
        begin_argument(&arguments, is_positional, "dtype");
        rx_spell_dtype(speller, tensor->dtype);
    }
    if (tensor->mesh) {
        begin_argument(&arguments, is_positional, "device_mesh");
        rx_spell_mesh(speller, tensor->mesh);
    }
    if (tensor->placement) {
        begin_argument(&arguments, is_positional, "placement");
        rx_doc_quoted(speller->doc, tensor->placement->text, tensor->placement->length);
    }
    if (!has_shape && tensor->rank != RX_UNKNOWN_RANK) spell_rank(&arguments, tensor->rank);
    if (tensor->vdevice && tensor->vdevice->kind) {
        rx_list_keyword(&arguments, "vdevice");
        rx_doc_quoted(speller->doc, tensor->vdevice->label->text, tensor->vdevice->label->length);
    }
    if (arguments.count) rx_list_close(&arguments);
}

static void spell_prim(rx_speller *speller, const rx_sinfo *prim, bool is_nested) {
    bool has_values = speller->dialect < RX_TVM_0_26;
    /* Later releases print `T.int64` inside a Tuple or a Callable too, but cannot read it there. */
    if (!has_values && !is_nested) {
        write_tir(speller);
        rx_write_dtype(&speller->doc->text, prim->dtype);
        return;
    }
    rx_list arguments = rx_list_call(speller->doc, "R.Prim");
    if (prim->value && has_values && !speller->is_for_all) {
        rx_list_keyword(&arguments, "value");
        if (prim->dtype == RX_BOOL && !prim->has_symbols)
            rx_spell_typed(speller, prim->value);
        else
            rx_spell_dim(speller, prim->value);
    } else {
        rx_list_item(&arguments);
        rx_spell_dtype(speller, prim->dtype);
    }
    rx_list_close(&arguments);
}

static void spell_shape(rx_speller *speller, const rx_sinfo *shape) {
    rx_list arguments = rx_list_call(speller->doc, "R.Shape");
    if (shape->dims) {
        rx_list_item(&arguments);
        rx_spell_dims(speller, '[', shape->dims, (uint32_t)shape->rank);
    } else {
        spell_rank(&arguments, shape->rank);
    }
    rx_list_close(&arguments);
}

void rx_spell_part(rx_speller *speller, const rx_sinfo *part) {
    if (part->kind == RX_S_PRIM)
        spell_prim(speller, part, true);
    else
        rx_spell_sinfo(speller, part);
}

static void spell_fields(rx_speller *speller, const rx_sinfo *sinfo, rx_list_style style) {
    rx_list list = rx_list_open(speller->doc, '(', style);
    for (uint32_t i = 0; i < sinfo->count && !rx_doc_is_full(speller->doc); i++) {
        rx_list_item(&list);
        rx_spell_part(speller, sinfo->fields[i]);
    }
    rx_list_close(&list);
}

static void spell_callable(rx_speller *speller, const rx_sinfo *callable) {
    rx_list arguments = rx_list_call(speller->doc, "R.Callable");
    if (!callable->opaque) {
        rx_list_item(&arguments);
        spell_fields(speller, callable, RX_LIST_TUPLE);
        rx_list_item(&arguments);
        rx_spell_part(speller, callable->result);
        rx_list_item(&arguments);
        rx_doc_ascii(speller->doc, callable->pure ? "True" : "False");
    } else {
        if (callable->result && callable->result->kind > RX_S_OBJECT) {
            rx_list_keyword(&arguments, "ret");
            rx_spell_part(speller, callable->result);
        }
        if (callable->pure) {
            rx_list_keyword(&arguments, "purity");
            rx_doc_ascii(speller->doc, "True");
        }
    }
    if (arguments.count) rx_list_close(&arguments);
}

void rx_spell_sinfo(rx_speller *speller, const rx_sinfo *sinfo) {
    if (rx_doc_is_full(speller->doc)) return;
    switch ((rx_sinfo_kind)sinfo->kind) {
    case RX_S_POISON:
    case RX_S_OBJECT:
        rx_doc_ascii(speller->doc, speller->dialect >= RX_TVM_0_26 ? "R.Any" : "R.Object");
        break;
    case RX_S_PRIM: spell_prim(speller, sinfo, false); break;
    case RX_S_SHAPE: spell_shape(speller, sinfo); break;
    case RX_S_TENSOR:
    case RX_S_DTENSOR: spell_tensor(speller, sinfo); break;
    case RX_S_TUPLE:
        rx_doc_ascii(speller->doc, "R.Tuple");
        if (sinfo->count) spell_fields(speller, sinfo, RX_LIST_ARGUMENTS);
        break;
    case RX_S_CALLABLE: spell_callable(speller, sinfo); break;
    }
}
