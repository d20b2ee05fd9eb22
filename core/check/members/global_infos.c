/* `I.module_global_infos`: the virtual devices and device meshes that annotations name. */
#include "check/members/attributes.h"
#include "check/names/path.h"
#include "check/values/builtin.h"
#include "check/values/evaluate.h"
#include "check/values/object.h"
#include "paste/scan.h"

/* They are found by a linear search. */
enum { MOST_INFOS = 1024 };

static const rx_name *target_kind(rx_checker *ck, const rx_value *target) {
    if (target->kind == RX_V_STRING) {
        static const char *const vendors[][2] = {{"nvidia/", "cuda"},
                                                 {"apple/", "metal"},
                                                 {"qcom/hexagon", "hexagon"},
                                                 {"qcom/adreno-vulkan", "vulkan"},
                                                 {"qcom/", "opencl"}};
        const char *text = target->string->text;
        for (size_t i = 0; i < RX_COUNT(vendors); i++) {
            if (rx_starts_with(text, vendors[i][0])) return rx_intern(ck->cx, vendors[i][1]);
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
    if (value->kind == RX_V_STRING)
        rx_write_format(out, "%u:%s", value->string->length, value->string->text);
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

static bool has_room(rx_checker *ck, rx_span span) {
    if (ck->module->meshes.count + ck->module->vdevices.count < MOST_INFOS) return true;
    rx_report(ck->cx, RX_E_LIMIT, span, "a module has more devices and meshes than the limit of %d",
              MOST_INFOS);
    return false;
}

static bool add_mesh(rx_checker *ck, const rx_value *args, const rx_name *label, bool is_inline) {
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
    rx_mesh mesh = {label, (uint32_t)shape->rank, extents, is_inline};
    RX_PUSH(&cx->arena, ck->module->meshes, RX_COPY(&cx->arena, &mesh, 1));
    return true;
}

static bool write_integers(rx_checker *ck, rx_buffer *out, const rx_value *list,
                           const char *brackets) {
    if (!rx_value_is_sequence(list)) {
        rx_reject_value(ck->cx, list, "a list of integers");
        return false;
    }
    rx_write_char(out, brackets[0]);
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->items[i].kind != RX_V_INT) {
            rx_reject_value(ck->cx, &list->items[i], "an integer");
            return false;
        }
        if (i) rx_write(out, ", ");
        rx_write_int(out, list->items[i].integer);
    }
    if (list->count == 1 && brackets[0] == '(') rx_write_char(out, ',');
    rx_write_char(out, brackets[1]);
    return true;
}

/* A list of devices, or `I.Range(first, end)`. */
static bool write_device_ids(rx_checker *ck, rx_buffer *out, const rx_value *ids) {
    const rx_path *range = ids->kind == RX_V_SYNTAX && ids->syntax->kind == RX_N_CALL
                               ? rx_path_of(ck, ids->syntax->first)
                               : NULL;
    if (!rx_path_is(range, "I.Range")) return write_integers(ck, out, ids, "[]");
    rx_builtin_call call;
    rx_write(out, range->text);
    return rx_bind_builtin(ck, range->builtin, ids->syntax, ids->syntax->first->next, &call) &&
           write_integers(ck, out, &(rx_value){RX_V_TUPLE, ids->span, 2, .items = call.args}, "()");
}

rx_value rx_apply_inline_mesh(const rx_builtin_call *call) {
    rx_checker *ck = call->ck;
    rx_buffer text = {.arena = &call->cx->arena};
    rx_write(&text, "R.device_mesh(");
    if (!write_integers(ck, &text, &call->args[0], "()")) return rx_poison(call->span);
    rx_write(&text, ", ");
    if (!write_device_ids(ck, &text, &call->args[1])) return rx_poison(call->span);
    rx_write_char(&text, ')');
    rx_value label = {RX_V_STRING, call->span,
                      .string = rx_intern(call->cx, rx_buffer_text(&text))};
    for (uint32_t i = 0; i < ck->module->meshes.count; i++) {
        if (ck->module->meshes.items[i]->label == label.string) return label;
    }
    return has_room(ck, call->span) && add_mesh(ck, call->args, label.string, true)
               ? label
               : rx_poison(call->span);
}

static bool read_info(rx_checker *ck, const rx_name *key, uint32_t index, const rx_value *info,
                      rx_map *counts) {
    if (info->kind == RX_V_EXPR && rx_expr_is_omitted(info->expr)) {
        ck->module->has_unread_infos = true;
        return true;
    }
    if (info->kind != RX_V_SYNTAX || info->syntax->kind != RX_N_CALL) {
        rx_reject_value(ck->cx, info, "`I.vdevice(...)` or `R.device_mesh(...)`");
        return false;
    }
    const rx_path *path = rx_path_of(ck, info->syntax->first);
    bool is_mesh = rx_path_is(path, "R.device_mesh");
    if (!is_mesh && !(rx_path_is(path, "I.vdevice") && rx_name_is(key, "vdevice"))) return true;
    if (!has_room(ck, info->span)) return false;
    rx_arena_mark mark = rx_arena_save(&ck->cx->scratch);
    rx_builtin_call call;
    bool is_read =
        rx_bind_builtin(ck, path->builtin, info->syntax, info->syntax->first->next, &call) &&
        (is_mesh
             ? add_mesh(ck, call.args,
                        rx_intern(ck->cx, rx_format(&ck->cx->arena, "%s[%u]", key->text, index)),
                        false)
             : add_vdevice(ck, call.args, counts));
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
    rx_value objects = infos;
    bool is_read = infos.kind == RX_V_DICT && rx_read_objects(ck, &objects);
    if (is_read) module->global_infos = rx_value_to_attr(ck->cx, &objects);
    for (uint32_t i = 0; is_read && i < infos.count; i += 2) {
        const rx_value *list = &infos.items[i + 1];
        if (!(is_read = list->kind == RX_V_LIST)) rx_reject_value(ck->cx, list, "a list");
        for (uint32_t k = 0; is_read && k < list->count; k++)
            is_read = read_info(ck, infos.items[i].string, k, &list->items[k], &counts);
    }
    module->has_unread_infos |= !is_read;
}
