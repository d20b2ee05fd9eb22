/* Attributes, as the Python values that give them. */
#include "print/printer.h"

static void print_lambda(rx_printer *p, const rx_index_map *map) {
    rx_name_indices(p, map);
    rx_doc_ascii(&p->doc, "lambda");
    for (uint32_t i = 0; i < map->input_count; i++) {
        rx_doc_ascii(&p->doc, i ? ", " : " ");
        p->speller.write_symbol(&p->speller, map->inputs[i]);
    }
    rx_doc_ascii(&p->doc, ": ");
    rx_spell_dims(&p->speller, '(', map->outputs, map->output_count);
}

static void print_index_map(rx_printer *p, const rx_index_map *map) {
    p->speller.uses_tir = true;
    rx_list arguments = rx_list_call(&p->doc, "T.index_map");
    rx_list_item(&arguments);
    print_lambda(p, map);
    if (map->inverse) {
        rx_list_keyword(&arguments, "inverse_index_map");
        print_lambda(p, map->inverse);
    }
    rx_list_close(&arguments);
}

static void print_object(rx_printer *p, const rx_object *object) {
    p->speller.uses_tir |= object->constructor[0] == 'T';
    p->speller.uses_ir |= object->constructor[0] == 'I';
    p->uses_relax |= object->constructor[0] == 'R';
    rx_list arguments = rx_list_call(&p->doc, object->constructor);
    for (uint32_t i = 0; i < object->count; i++) {
        if (object->arguments[i].name)
            rx_list_keyword(&arguments, object->arguments[i].name);
        else
            rx_list_item(&arguments);
        rx_print_value(p, &object->arguments[i].value);
    }
    rx_list_close(&arguments);
}

static void print_items(rx_printer *p, const rx_attr *value) {
    bool is_dict = value->kind == RX_A_DICT;
    rx_list list = value->kind == RX_A_TUPLE
                       ? rx_list_open(&p->doc, '(', RX_LIST_TUPLE)
                       : rx_list_open(&p->doc, is_dict ? '{' : '[', RX_LIST_LITERAL);
    for (uint32_t i = 0; i < value->count && !rx_doc_is_full(&p->doc); i++) {
        if (is_dict && i % 2)
            rx_doc_ascii(&p->doc, ": ");
        else
            rx_list_item(&list);
        rx_print_value(p, &value->items[i]);
    }
    rx_list_close(&list);
}

void rx_print_value(rx_printer *p, const rx_attr *value) {
    switch (value->kind) {
    case RX_A_NONE: rx_doc_ascii(&p->doc, "None"); break;
    case RX_A_BOOL: rx_doc_ascii(&p->doc, value->integer ? "True" : "False"); break;
    case RX_A_INT: rx_write_int(&p->doc.text, value->integer); break;
    case RX_A_FLOAT: rx_print_float(p, value->real, RX_VOID); break;
    case RX_A_STRING: rx_print_string(p, value->string); break;
    case RX_A_DTYPE: rx_spell_dtype(&p->speller, value->dtype); break;
    case RX_A_TUPLE:
    case RX_A_LIST:
    case RX_A_DICT: print_items(p, value); break;
    case RX_A_DIM:
        /* A bare number in a function's attributes would come back as a Python number. */
        if (p->place == RX_IN_BODY)
            rx_spell_dim(&p->speller, value->dim);
        else
            rx_spell_typed(&p->speller, value->dim);
        break;
    case RX_A_SINFO: rx_print_sinfo(p, value->sinfo); break;
    case RX_A_EXPR:
        rx_print_expr(p, value->expr, p->place == RX_IN_BODY ? RX_AS_OPERAND : RX_AS_RELAX);
        break;
    case RX_A_INDEX_MAP: print_index_map(p, value->index_map); break;
    case RX_A_VDEVICE: rx_print_string(p, value->vdevice->label); break;
    case RX_A_MESH: rx_spell_mesh(&p->speller, value->mesh); break;
    case RX_A_OBJECT: print_object(p, value->object); break;
    }
}

void rx_print_attrs(rx_printer *p, const char *callee, const rx_attr *attrs,
                    const rx_node_comments *comments) {
    if (attrs->kind != RX_A_DICT || !attrs->count) return;
    rx_print_above(p, comments);
    rx_link_open(p, RX_LINK_EXPRESSION, attrs->span, false);
    rx_list arguments = rx_list_call(&p->doc, callee);
    rx_list_item(&arguments);
    rx_print_value(p, attrs);
    rx_list_close(&arguments);
    rx_link_close(p);
    rx_end_line(p, comments);
    rx_print_below(p, comments);
}
