/* Gives each comment of the text to the node of its statement. */
#ifndef RX_CHECK_COMMENTS_H
#define RX_CHECK_COMMENTS_H
#include "ir/module.h"

void rx_attach_comments(rx_context *cx, rx_program *program);

#endif
