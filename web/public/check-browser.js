// A plain script in old syntax, so that it runs in a browser that cannot read the page's modules.
// Popovers are the last of what the page needs: each came with the oldest release that is built for.
if (!(
  "popover" in HTMLElement.prototype &&
  "showPopover" in HTMLElement.prototype &&
  window.WebAssembly
)) {
  document.getElementById("app").style.display = "none";
  document.getElementById("unsupported").removeAttribute("hidden");
}
