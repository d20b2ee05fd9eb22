/* Blocks: their axes, predicate, regions, attributes, buffers and `T.init`, in that order. */
#include "kernel/analysis/regions.h"
#include "print/kernel/printer.h"

/* Whether `T.axis.remap` can say it: its value is a loop's variable, and its domain that loop's. */
static bool is_remappable(const rx_kprinter *k, const rx_kaxis *axis) {
    if (axis->kind > RX_AXIS_REDUCE || axis->value->kind != RX_K_VAR) return false;
    const rx_kspelling *value = rx_map_get(&k->names, axis->value->var);
    return value && value->loop && rx_k_same_range(value->loop->range, axis->domain);
}

static void print_axis_name(rx_kprinter *k, const rx_kaxis *axis) {
    rx_kdefine_var(k, axis->var);
    rx_kprint_var(k, axis->var);
}

static void print_remap(rx_kprinter *k, const rx_kaxis *axes, uint32_t count) {
    rx_kline line = rx_kline_begin(k, rx_span_join(axes[0].span, axes[count - 1].span));
    rx_list names = rx_list_open(k->doc, 0, RX_LIST_ARGUMENTS);
    for (uint32_t i = 0; i < count; i++) {
        rx_list_item(&names);
        print_axis_name(k, &axes[i]);
    }
    rx_list_close(&names);
    rx_list arguments = rx_list_call(k->doc, " = T.axis.remap");
    rx_list_item(&arguments);
    rx_doc_char(k->doc, '"');
    for (uint32_t i = 0; i < count; i++) rx_doc_char(k->doc, "SR"[axes[i].kind]);
    rx_doc_char(k->doc, '"');
    rx_list_item(&arguments);
    rx_list values = rx_list_open(k->doc, '[', RX_LIST_LITERAL);
    for (uint32_t i = 0; i < count; i++) rx_kprint_item(k, &values, axes[i].value);
    rx_list_close(&values);
    rx_list_close(&arguments);
    rx_kline_end(k, line);
}

static void print_axis(rx_kprinter *k, const rx_kaxis *axis) {
    rx_kline line = rx_kline_begin(k, axis->span);
    print_axis_name(k, axis);
    rx_doc_ascii(k->doc, " = T.axis.");
    rx_list arguments = rx_list_call(k->doc, rx_k_axis_kind_name(axis->kind));
    rx_list_item(&arguments);
    if (rx_k_is_int(axis->domain.min, 0)) {
        rx_kprint_expr(k, axis->domain.extent);
    } else {
        rx_list ends = rx_list_open(k->doc, '(', RX_LIST_TUPLE);
        rx_kprint_item(k, &ends, axis->domain.min);
        rx_list_item(&ends);
        rx_kprint_end(k, axis->domain);
        rx_list_close(&ends);
    }
    rx_kprint_item(k, &arguments, axis->value);
    rx_list_close(&arguments);
    rx_kline_end(k, line);
}

static void print_axes(rx_kprinter *k, const rx_kblock *block) {
    for (uint32_t i = 0; i < block->axis_count;) {
        uint32_t run = 0;
        while (i + run < block->axis_count && is_remappable(k, &block->axes[i + run])) run++;
        if (run > 1)
            print_remap(k, &block->axes[i], run);
        else
            print_axis(k, &block->axes[i]);
        i += run ? run : 1;
    }
}

static void print_where(rx_kprinter *k, const rx_kexpr *where) {
    if (!where || rx_k_is_int(where, 1)) return;
    rx_kline line = rx_kline_begin(k, where->span);
    rx_list arguments = rx_list_call(k->doc, "T.where");
    rx_kprint_item(k, &arguments, where);
    rx_list_close(&arguments);
    rx_kline_end(k, line);
}

static void print_regions(rx_kprinter *k, const char *callee, const rx_kregions *regions) {
    if (!regions) return;
    rx_kline line = rx_kline_begin(k, regions->span);
    rx_list arguments = rx_list_call(k->doc, callee);
    for (uint32_t i = 0; i < regions->count; i++) {
        rx_list_item(&arguments);
        rx_kprint_region(k, &regions->items[i]);
    }
    rx_list_close(&arguments);
    rx_kline_end(k, line);
}

/* TVM infers no regions for a block without axes that is all of its kernel. */
static bool is_root(const rx_kernel *kernel, const rx_kstmt *statement) {
    return kernel->body.count == 1 && kernel->body.items[0] == statement &&
           !statement->block->axis_count && !kernel->allocations.count;
}

/* The Compact view keeps only regions that say something else than would be inferred. */
static void print_given_regions(rx_kprinter *k, const rx_kstmt *statement) {
    static const rx_kfootprint nothing;
    const rx_kblock *block = statement->block;
    if (!block->reads.is_given && !block->writes.is_given) return;
    const rx_kfootprint *inferred =
        is_root(k->kernel, statement) ? &nothing : rx_k_infer_regions(k->p->cx, statement);
    if (block->reads.is_given && !(inferred && rx_k_same_regions(block->reads, inferred->reads)))
        print_regions(k, "T.reads", &block->reads);
    if (block->writes.is_given && !(inferred && rx_k_same_regions(block->writes, inferred->writes)))
        print_regions(k, "T.writes", &block->writes);
}

static void print_own_buffers(rx_kprinter *k, const rx_kblock *block) {
    rx_kprint_block_allocations(k, block->allocations);
    for (uint32_t i = 0; i < block->match_count; i++) rx_kprint_block_match(k, &block->matches[i]);
}

static bool has_region_of(const rx_kregions *regions, const rx_map *buffers) {
    for (uint32_t i = 0; i < regions->count; i++) {
        if (rx_map_get(buffers, regions->items[i].buffer)) return true;
    }
    return false;
}

/* TVM prints the regions first even then, and cannot read that back. */
static bool has_regions_of_own_buffers(rx_arena *scratch, const rx_kblock *block) {
    rx_map own = {0};
    for (uint32_t i = 0; i < block->allocations.count; i++)
        rx_map_put(scratch, &own, block->allocations.items[i], block);
    for (uint32_t i = 0; i < block->match_count; i++)
        rx_map_put(scratch, &own, block->matches[i].buffer, block);
    return own.count && (has_region_of(&block->reads, &own) || has_region_of(&block->writes, &own));
}

void rx_kprint_block(rx_kprinter *k, const rx_kstmt *statement) {
    const rx_kblock *block = statement->block;
    rx_kline suite = rx_ksuite_begin(k, statement->span, statement->header.end);
    rx_doc_ascii(k->doc, "with T.sblock(");
    rx_print_string(k->p, rx_wished_name(k->p, block, block->name));
    rx_doc_char(k->doc, ')');
    rx_ksuite_open(k, &suite);
    print_axes(k, block);
    print_where(k, block->where);
    bool defines_first = has_regions_of_own_buffers(&k->p->cx->scratch, block);
    if (defines_first) print_own_buffers(k, block);
    if (rx_kprint_is_compact(k)) {
        print_given_regions(k, statement);
    } else {
        print_regions(k, "T.reads", rx_k_reads(k->p->cx, statement));
        print_regions(k, "T.writes", rx_k_writes(k->p->cx, statement));
    }
    rx_kprint_attrs_line(k, "T.sblock_attr", block->attrs);
    if (!defines_first) print_own_buffers(k, block);
    if (block->init) {
        rx_kline init = rx_ksuite_begin(k, block->init->span, block->init->header.end);
        rx_doc_ascii(k->doc, "with T.init()");
        rx_kprint_scoped(k, init, block->init->body, false);
    }
    rx_kprint_body(k, statement->body);
    rx_ksuite_close(k, suite);
}
