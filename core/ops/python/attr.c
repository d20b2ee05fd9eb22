/* Python values as attributes, and attributes as Python values. */
#include "ops/python/convert.h"

rx_attr rx_value_to_attr(rx_context *cx, const rx_value *value) {
    rx_span span = value->span;
    switch (value->kind) {
    case RX_V_BOOL: return (rx_attr){RX_A_BOOL, span, .integer = value->integer};
    case RX_V_INT: return (rx_attr){RX_A_INT, span, .integer = value->integer};
    case RX_V_FLOAT: return (rx_attr){RX_A_FLOAT, span, .real = value->real};
    case RX_V_STRING: return (rx_attr){RX_A_STRING, span, .string = value->string};
    case RX_V_DTYPE: return (rx_attr){RX_A_DTYPE, span, .dtype = value->dtype};
    case RX_V_DIM: return (rx_attr){RX_A_DIM, span, .dim = value->dim};
    case RX_V_SINFO: return (rx_attr){RX_A_SINFO, span, .sinfo = value->sinfo};
    case RX_V_EXPR: return (rx_attr){RX_A_EXPR, span, .expr = value->expr};
    case RX_V_ATTR: return *value->attr;
    case RX_V_TUPLE:
    case RX_V_LIST:
    case RX_V_DICT: break;
    default: return (rx_attr){.kind = RX_A_NONE, .span = span};
    }
    rx_attr *items = rx_alloc_array(&cx->arena, value->count, sizeof *items);
    for (uint32_t i = 0; i < value->count; i++) items[i] = rx_value_to_attr(cx, &value->items[i]);
    rx_attr_kind kind = value->kind == RX_V_LIST    ? RX_A_LIST
                        : value->kind == RX_V_TUPLE ? RX_A_TUPLE
                                                    : RX_A_DICT;
    return (rx_attr){kind, span, value->count, .items = items};
}

rx_value rx_attr_to_value(rx_context *cx, const rx_attr *attr) {
    rx_span span = attr->span;
    switch (attr->kind) {
    case RX_A_NONE: return (rx_value){.kind = RX_V_NONE, .span = span};
    case RX_A_BOOL: return (rx_value){RX_V_BOOL, span, .integer = attr->integer};
    case RX_A_INT: return (rx_value){RX_V_INT, span, .integer = attr->integer};
    case RX_A_FLOAT: return (rx_value){RX_V_FLOAT, span, .real = attr->real};
    case RX_A_STRING: return (rx_value){RX_V_STRING, span, .string = attr->string};
    case RX_A_DTYPE: return (rx_value){RX_V_DTYPE, span, .dtype = attr->dtype};
    case RX_A_DIM: return (rx_value){RX_V_DIM, span, .dim = attr->dim};
    case RX_A_SINFO: return (rx_value){RX_V_SINFO, span, .sinfo = attr->sinfo};
    case RX_A_EXPR: return (rx_value){RX_V_EXPR, span, .expr = attr->expr};
    case RX_A_TUPLE:
    case RX_A_LIST:
    case RX_A_DICT: break;
    default: return (rx_value){RX_V_ATTR, span, .attr = attr};
    }
    rx_value *items = rx_alloc_array(&cx->scratch, attr->count, sizeof *items);
    for (uint32_t i = 0; i < attr->count; i++) items[i] = rx_attr_to_value(cx, &attr->items[i]);
    rx_value_kind kind = attr->kind == RX_A_LIST    ? RX_V_LIST
                         : attr->kind == RX_A_TUPLE ? RX_V_TUPLE
                                                    : RX_V_DICT;
    return (rx_value){kind, span, attr->count, .items = items};
}
