/* How a function crosses the boundary to JavaScript. */
#ifndef RELAX_WASM_EXPORT_H
#define RELAX_WASM_EXPORT_H
#include "relax.h"

#define EXPORT(name) __attribute__((used, export_name(#name)))
/* imports.js lists them. */
#define IMPORT(name) __attribute__((import_module("env"), import_name(#name)))

/* A text is returned as the address of its pointer and length. */
const relax_text *js_hold(relax_text text);

/* Exports relax_<name>, given its parameters and then the arguments to pass on. */
#define QUERY(name, parameters, ...)                                                               \
    EXPORT(name) const relax_text *js_##name parameters {                                          \
        return js_hold(relax_##name(__VA_ARGS__));                                                 \
    }
#define ANALYSIS relax_analysis *a

#endif
