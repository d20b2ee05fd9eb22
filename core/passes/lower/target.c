#include "passes/lower/target.h"

#include "kernel/build.h"

static const rx_kexpr *word(rx_kbuilder *kb, const char *text) {
    return rx_k_node(kb, (rx_kexpr){RX_K_WORD, .name = rx_intern(kb->cx, text)}, NULL, 0);
}

static const rx_kexpr *as_python(rx_kbuilder *kb, const rx_attr *attr) {
    switch (attr->kind) {
    case RX_A_BOOL: return rx_k_bare_bool(kb, attr->integer);
    case RX_A_INT: return rx_k_bare_int(kb, attr->integer);
    case RX_A_FLOAT: return rx_k_bare_float(kb, attr->real);
    case RX_A_STRING: return rx_k_string(kb, attr->string);
    case RX_A_LIST:
    case RX_A_TUPLE:
    case RX_A_DICT: break;
    default: return word(kb, "None");
    }
    const rx_kexpr **items = RX_NEW_ARRAY(&kb->cx->arena, const rx_kexpr *, attr->count);
    for (uint32_t i = 0; i < attr->count; i++) items[i] = as_python(kb, &attr->items[i]);
    rx_kexpr draft = {.kind = attr->kind == RX_A_DICT ? RX_K_DICT : RX_K_LIST};
    return rx_k_node(kb, draft, items, attr->count);
}

/* The first argument of its `I.vdevice(...)`. */
static rx_attr target_of(const rx_module *module, const rx_vdevice *device) {
    const rx_attr *infos = rx_dict_get(&module->global_infos, "vdevice");
    for (uint32_t i = 0; infos && i < infos->count && i < module->vdevices.count; i++) {
        const rx_attr *info = &infos->items[i];
        if (module->vdevices.items[i]->target == device->target && info->kind == RX_A_OBJECT &&
            info->object->count)
            return info->object->arguments[0].value;
    }
    return rx_attr_string(device->kind);
}

const rx_kernel *rx_kernel_for_device(rx_context *cx, const rx_module *module,
                                      const rx_kernel *kernel, const rx_vdevice *device) {
    rx_kbuilder kb = {.cx = cx};
    rx_attr target = target_of(module, device);
    const rx_kexpr *parts[] = {word(&kb, "T.target"), as_python(&kb, &target)};
    const rx_kexpr *call = rx_k_node(&kb, (rx_kexpr){.kind = RX_K_CALL}, parts, RX_COUNT(parts));
    rx_kernel *copy = RX_COPY(&cx->arena, kernel, 1);
    copy->attrs = rx_k_with_attr(&kb, kernel->attrs, "target", call);
    return copy;
}
