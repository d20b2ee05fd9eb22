/* The attributes of functions and modules, and a module's global infos. */
#ifndef RX_CHECK_ATTRIBUTES_H
#define RX_CHECK_ATTRIBUTES_H
#include "check/values/builtin.h"

/* `R.func_attr({...})`, and the older `R.force_pure()`. */
void rx_check_function_attrs(rx_checker *ck, const rx_node *call);
void rx_force_pure(rx_checker *ck, rx_span span);
/* Merges those of the current function, and checks `global_symbol`. */
void rx_finish_function_attrs(rx_checker *ck);

void rx_check_module_attrs(rx_checker *ck, const rx_node *call);
void rx_check_global_infos(rx_checker *ck, const rx_node *call);

/* `R.device_mesh(...)` in place of a mesh's name: it declares the mesh, and gives its label. */
rx_value rx_apply_inline_mesh(const rx_builtin_call *call);

/* The dictionary that such a call is given, as TVM stores it. Poison after a fault. */
rx_value rx_read_attrs(rx_checker *ck, const rx_node *call);

#endif
