/* Python values as Relax values, converted as TVM converts them. Each function reports a value that
 * does not convert, and is silent on poison. */
#ifndef RX_OPS_PYTHON_CONVERT_H
#define RX_OPS_PYTHON_CONVERT_H
#include "ir/module.h"
#include "ops/extent.h"
#include "ops/python/value.h"
#include "support/diag.h"

/* TVM's convert_to_expr: a number or a dimension becomes a PrimValue, a string a StringImm, a tuple
 * or a list a Tuple. Poison on failure. */
rx_expr *rx_value_to_expr(rx_context *cx, const rx_value *value);

/* An integer or an integer expression, as an int64. NULL on failure. */
const rx_dim *rx_value_to_dim(rx_context *cx, const rx_value *value);

/* A tuple or list of dimensions as a ShapeExpr, whose numbers may be negative. */
rx_expr *rx_value_to_shape(rx_context *cx, const rx_value *value);

/* A string that names a dtype. None is RX_VOID. */
bool rx_value_to_dtype(rx_context *cx, const rx_value *value, rx_dtype *dtype);

/* `R.const(value, dtype)`; RX_VOID picks int32, float32 or bool. */
rx_expr *rx_value_to_constant(rx_context *cx, rx_span span, const rx_value *value, rx_dtype dtype);

/* "inf", "-inf" or "nan", as Python's `float` reads them. It reports nothing. */
bool rx_parse_non_finite(const rx_name *text, double *value);

/* A string such as "cuda:0" or "mesh[0]", looked up in the module. NULL on failure. */
const rx_vdevice *rx_value_to_vdevice(rx_context *cx, const rx_module *module,
                                      const rx_value *value);
const rx_mesh *rx_value_to_mesh(rx_context *cx, const rx_module *module, const rx_value *value);

/* A string such as "S[0], R", in TVM's spelling. NULL on failure. */
const rx_name *rx_value_to_placement(rx_context *cx, const rx_value *value);

/* A value that holds no poison, syntax or path as an attribute, whose items last. */
rx_attr rx_value_to_attr(rx_context *cx, const rx_value *value);
/* The way back. The items are in the scratch arena, and `attr` must last. */
rx_value rx_attr_to_value(rx_context *cx, const rx_attr *attr);

/* The scalar expression that a value stands for, if it is one. It reports nothing. */
const rx_dim *rx_value_as_scalar(rx_context *cx, const rx_value *value);

bool rx_value_is_poison(const rx_value *value);
/* Reports that `wanted` ("a string") is needed in place of the value. NULL if that is poison. */
rx_diag *rx_reject_value(rx_context *cx, const rx_value *value, const char *wanted);

/* For messages: "a string", "a list", "a Tensor". */
const char *rx_value_kind_text(const rx_value *value);

#endif
