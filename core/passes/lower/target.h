/* The target of a kernel whose results live on a virtual device. */
#ifndef RX_PASSES_LOWER_TARGET_H
#define RX_PASSES_LOWER_TARGET_H
#include "ir/module.h"

/* A copy with the attribute "target", as the module's global infos give it for `device`. */
const rx_kernel *rx_kernel_for_device(rx_context *cx, const rx_module *module,
                                      const rx_kernel *kernel, const rx_vdevice *device);

#endif
