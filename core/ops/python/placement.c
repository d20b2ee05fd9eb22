/* The strings that say where a tensor lives: a virtual device, a mesh, a placement on it. */
#include <stdlib.h>

#include "ops/python/convert.h"

static const char *string_of(rx_context *cx, const rx_value *value, const char *wanted) {
    if (value->kind == RX_V_STRING) return value->string->text;
    rx_reject_value(cx, value, wanted);
    return NULL;
}

const rx_vdevice *rx_value_to_vdevice(rx_context *cx, const rx_module *module,
                                      const rx_value *value) {
    const char *text = string_of(cx, value, "a device such as \"cuda:0\"");
    if (!text) return NULL;
    size_t length = strcspn(text, ":");
    const rx_name *kind = rx_intern_bytes(cx, text, length);
    long long wanted = text[length] ? strtoll(text + length + 1, NULL, 10) : 0, seen = 0;
    bool by_position = rx_name_is(kind, "vdevice");
    for (uint32_t i = 0; i < module->vdevices.count; i++) {
        const rx_vdevice *device = module->vdevices.items[i];
        if ((by_position || device->kind == kind) && seen++ == wanted) return device;
    }
    if (module->has_unread_infos) return NULL;
    rx_diag *diag = rx_report(cx, RX_E_UNKNOWN_DEVICE, value->span,
                              "the module declares no device `%.60s`", text);
    diag->basis = wanted >= 0 && wanted < module->vdevices.count ? RX_BEYOND_TVM : RX_TVM_RULE;
    rx_diag_help(cx, diag,
                 "declare it in the module, as in `I.module_global_infos({\"vdevice\": "
                 "[I.vdevice(\"llvm\")]})`");
    return NULL;
}

const rx_mesh *rx_value_to_mesh(rx_context *cx, const rx_module *module, const rx_value *value) {
    if (!string_of(cx, value, "a mesh such as \"mesh[0]\"")) return NULL;
    for (uint32_t i = 0; i < module->meshes.count; i++) {
        if (module->meshes.items[i]->label == value->string) return module->meshes.items[i];
    }
    if (module->has_unread_infos) return NULL;
    rx_diag *diag = rx_report(cx, RX_E_UNKNOWN_DEVICE, value->span,
                              "the module declares no mesh `%.60s`", value->string->text);
    rx_diag_help(cx, diag,
                 "declare it in the module, as in `I.module_global_infos({\"mesh\": "
                 "[R.device_mesh((2,), I.Range(0, 2))]})`");
    return NULL;
}

const rx_name *rx_value_to_placement(rx_context *cx, const rx_value *value) {
    const char *text = string_of(cx, value, "a placement such as \"S[0], R\"");
    if (!text) return NULL;
    rx_buffer out = {.arena = &cx->arena};
    while (*(text += strspn(text, ", "))) {
        size_t digits = text[0] == 'S' && text[1] == '[' ? strspn(text + 2, "0123456789") : 0;
        size_t length = *text == 'R'                                      ? 1
                        : digits && digits < 6 && text[2 + digits] == ']' ? digits + 3
                                                                          : 0;
        if (!length) {
            rx_report(
                cx, RX_E_WRONG_VALUE, value->span,
                "a placement lists `R` or `S[axis]` for each axis of the mesh, but this is `%.60s`",
                value->string->text);
            return NULL;
        }
        if (out.length) rx_write(&out, ", ");
        rx_write_bytes(&out, text, length);
        text += length;
    }
    return rx_intern(cx, rx_buffer_text(&out));
}
