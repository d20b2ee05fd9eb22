/* Opens a Jupyter notebook: its cells and their saved outputs become plain text, each below a mark.
 */
#ifndef RX_PASTE_NOTEBOOK_H
#define RX_PASTE_NOTEBOOK_H
#include "paste/rewrite.h"

/* They are fences, so a program or a statement ends at one. */
#define RX_CELL_MARK "```{notebook cell}"
/* What was not run as Python: Markdown, an output, a cell with a magic such as `%%bash`. */
#define RX_ASIDE_MARK "```{notebook aside}"

/* `version` itself unless it is a JSON object with a list of "cells". One that is cut off or
 * damaged is read as far as it goes. */
const rx_text_version *rx_open_notebook(rx_arena *arena, const rx_text_version *version);

#endif
