/* Each row was tried in TVM 0.25, 0.26 and 0.27. A release that takes a spelling for something
 * else, as 0.26 takes `sinfo_args=` for an attribute of `R.call_packed`, does not read it. */
#include "check/release/spelling.h"

#include <stddef.h>

#define UNTIL_25 RX_UP_TO_TVM_0_25, RX_UP_TO_TVM_0_25
#define FROM_26 RX_FROM_TVM_0_26, RX_FROM_TVM_0_26
#define FROM_27 RX_FROM_TVM_0_27, RX_FROM_TVM_0_27
#define GONE RX_NO_TVM, RX_NO_TVM
#define UNRELEASED RX_NO_TVM, RX_FROM_TVM_0_27
#define OLD RX_MARKS_OLD_TEXT
#define KERNELS RX_COUNTS_IN_KERNELS

/* clang-format off */
#define MEMBER(owner, text, ...) text, RX_AS_MEMBER, owner, {"`" owner "." text "`", __VA_ARGS__}
#define PROPERTY(text, ...) text, RX_AS_MEMBER, NULL, {"`." text "`", __VA_ARGS__}
#define KEYWORD(callee, text, ...) text, RX_AS_KEYWORD, callee, {"`" text "=`", __VA_ARGS__}
#define ANNOTATION(text) text, RX_AS_NAME, NULL, {"`" text "` without `R.`", GONE, OLD, NULL}, {"R." text, "R." text}
/* clang-format on */

const rx_release_word rx_release_words[] = {
    {MEMBER("R", "Any", FROM_26, 0, NULL), {"Object"}},
    {KEYWORD(NULL, "out_sinfo", UNTIL_25, 0, NULL), {NULL, "out_ty"}},
    {KEYWORD(NULL, "out_ty", FROM_26, 0, NULL), {"out_sinfo"}},
    {KEYWORD(NULL, "sinfo_args", UNTIL_25, 0, NULL), {NULL, "ty_args"}},
    {KEYWORD(NULL, "ty_args", FROM_26, 0, NULL), {"sinfo_args"}},
    /* No keyword serves every release here, so it stands for its heir in 0.25. */
    {KEYWORD(NULL, "type_args", RX_NO_TVM, RX_UP_TO_TVM_0_25, OLD, NULL),
     {"sinfo_args", "ty_args"}},
    {KEYWORD("R.match_cast", "struct_info", UNTIL_25, 0, NULL), {NULL, "ty"}},
    {PROPERTY("struct_info", UNTIL_25, 0, NULL), {NULL, "ty"}},
    {KEYWORD("R.match_cast", "ty", FROM_26, 0, NULL), {"struct_info"}},
    {PROPERTY("ty", FROM_26, 0, NULL), {"struct_info"}},
    {KEYWORD("R.Prim", "value", UNTIL_25, 0,
             "a scalar parameter `n: T.int64` is itself a dimension there"),
     {0}},
    {KEYWORD(NULL, "is_size_var", UNTIL_25, KERNELS, "leave it out"), {0}},
    {MEMBER("T", "SizeVar", UNTIL_25, KERNELS, "write `T.int64()`"), {0}},
    {MEMBER("T", "Var", UNTIL_25, 0, "write `T.int64()`"), {0}},
    {MEMBER("T", "var", RX_UP_TO_TVM_0_25, RX_NO_TVM, OLD, "write `T.int64()`"), {0}},
    {MEMBER("I", "meta_var", FROM_26, KERNELS, "assign the value itself"), {0}},
    {MEMBER("T", "meta_var", FROM_26, 0, "assign the value itself"), {0}},
    {MEMBER("I", "dynamic", UNRELEASED, KERNELS, "write `T.int64()`"), {0}},
    {MEMBER("T", "dynamic", UNRELEASED, KERNELS, "write `T.int64()`"), {0}},
    {MEMBER("Ts", "prim_func", UNRELEASED, 0, "write `T.` for `Ts.`, and `s_tir=True`"), {0}},

    {MEMBER("T", "block", GONE, KERNELS | RX_DATES_BY_BLOCK, NULL), {"sblock", "sblock"}},
    {MEMBER("T", "block_attr", GONE, KERNELS, NULL), {"sblock_attr", "sblock_attr"}},
    {MEMBER("R", "gpu", GONE, 0, NULL), {"cuda", "cuda"}},
    {KEYWORD("R.device", "dev_type", GONE, 0, NULL), {"device_type", "device_type"}},
    {KEYWORD("R.device", "dev_id", GONE, 0, NULL), {"index", "index"}},
    {MEMBER("R", "extern", GONE, 0, NULL), {"ExternFunc", "ExternFunc"}},
    {MEMBER("R", "is_impure", GONE, 0, "declare the function `@R.function(pure=False)`"), {0}},
    {MEMBER("R", "force_pure", GONE, RX_STATES_PURITY,
            "write `R.func_attr({\"relax.force_pure\": True})`"),
     {0}},
    {MEMBER("R", "match_shape", GONE, OLD, "write `R.match_cast(value, R.Tensor(shape, dtype))`"),
     {0}},
    {MEMBER("R.nn", "dense", GONE, 0, "write `R.linear`"), {0}},
    {ANNOTATION("Tensor")},
    {ANNOTATION("Object")},
    {ANNOTATION("Shape")},
    {ANNOTATION("Tuple")},
    {ANNOTATION("Callable")},
    {"meta",
     RX_AS_NAME,
     NULL,
     {"`meta[...]`", GONE, OLD, "write `metadata[\"relax.expr.Constant\"]`"},
     {0}},
    {0},
};

const rx_spelling rx_release_constructs[] = {
    [RX_SCALAR_ANNOTATION] = {"a dtype as an annotation", FROM_26, 0, "write `R.Prim(dtype)`"},
    [RX_NESTED_SCALAR_ANNOTATION] = {"a dtype as part of a StructInfo", RX_NO_TVM, RX_FROM_TVM_0_26,
                                     RX_IS_TOLERATED, "write `R.Prim(dtype)`"},
    [RX_BARE_NUMBER] = {"a bare number as this operand", FROM_26, 0,
                        "write `R.prim_value(number)`"},
    [RX_TYPE_PARAMETERS] = {"type parameters, as in `def f[n]`", FROM_27, 0,
                            "quote the dimensions of the signature"},
    [RX_TYPE_VARIABLE] = {"a dimension that is a `TypeVar`", FROM_27, 0,
                          "quote the dimensions of the signature"},
    [RX_DYNAMIC_VARIABLE] = {"a dimension from `I.dynamic`", UNRELEASED, 0,
                             "quote the dimensions of the signature"},
    [RX_QUOTED_BUFFER_EXTENT] = {"a quoted extent of a buffer", FROM_26, 0,
                                 "take a `T.handle`, and match it with `T.match_buffer`"},
    [RX_REDECLARED_BUFFER_EXTENT] = {"an int64 declaration of an extent that a buffer quotes", GONE,
                                     RX_IS_TOLERATED,
                                     "take a `T.handle`, and match it with `T.match_buffer`"},
    [RX_PARAMETER_AS_BUFFER_EXTENT] = {"a parameter as an extent of another", FROM_26, 0,
                                       "take a `T.handle`, and match it with `T.match_buffer`"},
    [RX_BLOCKS_WITHOUT_S_TIR] = {"a kernel with blocks that lacks `s_tir=True`", GONE,
                                 RX_DATES_BY_DECORATOR, "add `s_tir=True`"},
    [RX_VOID_DTYPE] = {"`\"void\"` as a dtype that is left open", UNTIL_25, 0, "write `None`"},
    [RX_GENERIC_CONSTANT] = {"the metadata table `ir.GenericConst`", UNRELEASED, RX_IS_TOLERATED,
                             NULL},
    [RX_SUBSCRIPTED_ANNOTATION] = {"an annotation in square brackets", GONE, OLD,
                                   "write round brackets"},
    [RX_BARE_MEMBER] = {"a function of the module by its bare name", GONE, OLD,
                        "name it through the module"},
    [RX_KERNEL_BY_STRING] = {"`R.call_tir` of a string", GONE, 0, "write `R.call_dps_packed`"},
    [RX_SHAPE_AND_DTYPE] = {"a shape and `dtype=` for the result of a kernel", GONE, OLD,
                            "write `R.Tensor(shape, dtype)`"},
    [RX_REPEATED_RESULT] = {"the result that it prints among this operator's arguments", GONE,
                            RX_IS_TOLERATED, "leave it out"},
    [RX_UNCALLED_RESULT] = {"a StructInfo without brackets as the result of this call", GONE,
                            RX_IS_TOLERATED, "add `()`"},
    [RX_DOCSTRING] = {"a docstring in a Relax function", GONE, RX_IS_TOLERATED,
                      "make it a comment"},
    [RX_UNPACKED_CALL] = {"unpacking the result of a call", GONE, RX_IS_TOLERATED,
                          "bind the result to a name, and unpack that"},
};
