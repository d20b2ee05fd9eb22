/* `I.module_global_infos`: the virtual devices and device meshes that annotations name. */
#include "check/attributes.h"
#include "check/builtin.h"
#include "check/evaluate.h"
#include "check/path.h"

static const rx_name *target_kind(rx_checker *ck, const rx_value *target) {
    if (target->kind == RX_V_STRING) {
        static const char *const vendors[][2] = {{"nvidia/", "cuda"},
                                                 {"apple/", "metal"},
                                                 {"qcom/hexagon", "hexagon"},
                                                 {"qcom/adreno-vulkan", "vulkan"},
                                                 {"qcom/", "opencl"}};
        const char *text = target->string->text;
        for (size_t i = 0; i < RX_COUNT(vendors); i++) {
            if (strncmp(text, vendors[i][0], strlen(vendors[i][0])) == 0)
                return rx_intern(ck->cx, vendors[i][1]);
        }
        size_t length = strcspn(text, " /");
        return text[length] == '/' ? rx_intern(ck->cx, "llvm")
                                   : rx_intern_bytes(ck->cx, text, length);
    }
    for (uint32_t i = 0; target->kind == RX_V_DICT && i < target->count; i += 2) {
        const rx_value *key = &target->items[i];
        if (key->kind == RX_V_STRING && rx_name_is(key->string, "kind") &&
            key[1].kind == RX_V_STRING)
            return key[1].string;
    }
    rx_reject_value(ck->cx, target, "a target such as \"llvm\", or a dictionary with a \"kind\",");
    return NULL;
}

/* The same for equal targets, however they are laid out. */
static void write_fingerprint(rx_buffer *out, const rx_value *value) {
    rx_write_char(out, (char)('a' + (value->kind == RX_V_TUPLE ? RX_V_LIST : value->kind)));
    if (value->kind == RX_V_STRING) rx_write_int(out, value->string->id);
    if (value->kind == RX_V_INT || value->kind == RX_V_BOOL) rx_write_int(out, value->integer);
    if (!rx_value_is_sequence(value) && value->kind != RX_V_DICT) return;
    for (uint32_t i = 0; i < value->count; i++) write_fingerprint(out, &value->items[i]);
    rx_write_char(out, ';');
}

static bool add_vdevice(rx_checker *ck, const rx_value *args, rx_map *counts) {
    rx_context *cx = ck->cx;
    const rx_name *kind = target_kind(ck, &args[0]);
    if (!kind) return false;
    const rx_name *scope = args[2].kind == RX_V_STRING ? args[2].string : rx_intern(cx, "global");
    uint32_t *count = rx_map_get(counts, kind);
    if (!count) rx_map_put(&cx->arena, counts, kind, count = RX_NEW(&cx->arena, uint32_t));
    rx_buffer target = {.arena = &cx->arena};
    write_fingerprint(&target, &args[0]);
    rx_vdevice device = {.kind = kind,
                         .target = rx_intern(cx, rx_buffer_text(&target)),
                         .memory_scope = scope,
                         .id = args[1].kind == RX_V_INT ? args[1].integer : 0};
    device.label =
        rx_intern(cx, rx_format(&cx->arena, "%s:%u:%s", kind->text, (*count)++, scope->text));
    RX_PUSH(&cx->arena, ck->module->vdevices, RX_COPY(&cx->arena, &device, 1));
    return true;
}

static bool add_mesh(rx_checker *ck, const rx_value *args, const rx_name *key, uint32_t index) {
    rx_context *cx = ck->cx;
    const rx_sinfo *shape = rx_value_to_shape(cx, &args[0])->sinfo;
    if (rx_sinfo_is_poison(shape)) return false;
    int64_t *extents = RX_NEW_ARRAY(&cx->arena, int64_t, (size_t)shape->rank);
    for (int32_t i = 0; i < shape->rank; i++) {
        if (!rx_dim_is_int(shape->dims[i]) || shape->dims[i]->integer == 0) {
            rx_reject_value(cx, &args[0].items[i], "a positive integer");
            return false;
        }
        extents[i] = shape->dims[i]->integer;
    }
    rx_mesh mesh = {rx_intern(cx, rx_format(&cx->arena, "%s[%u]", key->text, index)),
                    (uint32_t)shape->rank, extents};
    RX_PUSH(&cx->arena, ck->module->meshes, RX_COPY(&cx->arena, &mesh, 1));
    return true;
}

static bool read_info(rx_checker *ck, const rx_name *key, uint32_t index, const rx_value *info,
                      rx_map *counts) {
    if (info->kind != RX_V_SYNTAX || info->syntax->kind != RX_N_CALL) {
        rx_reject_value(ck->cx, info, "`I.vdevice(...)` or `R.device_mesh(...)`");
        return false;
    }
    const rx_path *path = rx_path_of(ck, info->syntax->first);
    bool is_mesh = rx_path_is(path, "R.device_mesh");
    if (!is_mesh && !(rx_path_is(path, "I.vdevice") && rx_name_is(key, "vdevice"))) return true;
    if (ck->module->meshes.count + ck->module->vdevices.count >= RX_MAX_RANK) {
        rx_report(ck->cx, RX_E_LIMIT, info->span,
                  "a module has more devices and meshes than the limit of %d", RX_MAX_RANK);
        return false;
    }
    rx_arena_mark mark = rx_arena_save(&ck->cx->scratch);
    rx_builtin_call call;
    bool is_read =
        rx_bind_builtin(ck, path->builtin, info->syntax, info->syntax->first->next, &call) &&
        (is_mesh ? add_mesh(ck, call.args, key, index) : add_vdevice(ck, call.args, counts));
    rx_arena_restore(&ck->cx->scratch, mark);
    return is_read;
}

void rx_check_global_infos(rx_checker *ck, const rx_node *call) {
    rx_module *module = ck->module;
    if (module->global_infos.count) {
        rx_diag *diag = rx_report(ck->cx, RX_E_DUPLICATE_NAME, call->first->span,
                                  "a module has only one `I.module_global_infos`");
        rx_diag_related(ck->cx, diag, rx_first_line(ck, module->global_infos.span),
                        "put all its global infos here");
        module->has_unread_infos = true;
        return;
    }
    rx_value infos = rx_read_attrs(ck, call);
    rx_map counts = {0};
    bool is_read = infos.kind == RX_V_DICT;
    if (is_read) module->global_infos = infos;
    for (uint32_t i = 0; is_read && i < infos.count; i += 2) {
        const rx_value *list = &infos.items[i + 1];
        if (!(is_read = list->kind == RX_V_LIST)) rx_reject_value(ck->cx, list, "a list");
        for (uint32_t k = 0; is_read && k < list->count; k++)
            is_read = read_info(ck, infos.items[i].string, k, &list->items[k], &counts);
    }
    module->has_unread_infos |= !is_read;
}
