#include "print/names.h"

rx_name_use *rx_name_use_of(rx_names *names, const rx_name *name) {
    if (name->id >= names->uses.count) {
        uint32_t count = names->cx->names.count + names->uses.count + 16;
        rx_name_use *uses = RX_NEW_ARRAY(names->arena, rx_name_use, count);
        if (names->uses.count) memcpy(uses, names->uses.items, names->uses.count * sizeof *uses);
        names->uses.items = uses;
        names->uses.count = count;
    }
    return &names->uses.items[name->id];
}

static bool is_free(rx_names *names, const rx_name *name, rx_name_role role) {
    const rx_name_use *use = rx_name_use_of(names, name);
    bool was_used = use->function == names->function;
    if (use->is_open || (was_used && use->is_symbol)) return false;
    return role == RX_NAME_VARIABLE ||
           (!was_used && (role == RX_NAME_TYPE_VAR || !use->is_type_var));
}

static rx_name_use *touch(rx_names *names, const rx_name *name) {
    rx_name_use *use = rx_name_use_of(names, name);
    if (use->function != names->function) use->suffix = use->is_symbol = 0;
    use->function = names->function;
    return use;
}

const rx_name *rx_names_take(rx_names *names, const rx_name *wish, rx_name_role role) {
    const rx_name *name = wish;
    while (!is_free(names, name, role)) {
        rx_buffer *draft = &names->draft;
        draft->arena = names->arena;
        draft->length = 0;
        rx_write_bytes(draft, wish->text, wish->length);
        rx_write_char(draft, '_');
        rx_write_int(draft, ++touch(names, wish)->suffix);
        name = rx_intern_bytes(names->cx, draft->bytes, draft->length);
    }
    rx_name_use *use = touch(names, name);
    if (role == RX_NAME_VARIABLE) {
        use->is_open = true;
        RX_PUSH(names->arena, names->open, name);
    } else {
        use->is_symbol = true;
    }
    return name;
}

void rx_names_close(rx_names *names, uint32_t scope) {
    while (names->open.count > scope)
        names->uses.items[names->open.items[--names->open.count]->id].is_open = false;
}
