/** Drives one tab of the playground, by the names that its users hear. */
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import { deflateSync, inflateSync } from "node:zlib";

export const PATIENCE = Number(process.env.BROWSER_PATIENCE ?? 60_000);
const AXE = createRequire(import.meta.url)("axe-core").source;

export const fragmentOf = (fields) =>
  `#v1=${deflateSync(JSON.stringify(fields)).toString("base64url")}`;

export const fieldsOf = (url) =>
  JSON.parse(inflateSync(Buffer.from(url.split("#v1=")[1], "base64url")));

function matches(value, wanted) {
  if (typeof wanted === "function") return wanted(value);
  return typeof wanted === "string" ? value.includes(wanted) : wanted.test(value);
}

/** Reads until the value matches a RegExp, holds a substring or passes a predicate. */
export async function until(read, wanted) {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    const value = await read();
    if (matches(value, wanted)) return value;
    if (Date.now() > deadline) {
      throw new Error(`Waited for ${wanted}, and saw ${JSON.stringify(value)?.slice(0, 2000)}`);
    }
    await sleep(25);
  }
}

/** The editor draws only what is in sight, so whole texts are read from its state. */
const inEditor = (locator, action, argument) =>
  locator
    .evaluateHandle((content) => content.cmTile.root.view)
    .then((view) => view.evaluate(action, argument));

export class App {
  constructor(page) {
    this.page = page;
    this.source = page.getByLabel("Source");
    this.output = page.getByLabel("Output");
    this.problems = page.getByLabel("Problems");
    this.width = page.getByLabel("Width");
    this.form = page.getByLabel("Form", { exact: true });
    this.status = page.locator(".summary [role=status]");
    this.inspector = page.getByLabel("At the cursor");
    this.notices = page.locator(".notices");
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" });
  }

  until = until;

  shows(locator, wanted) {
    return this.until(async () => (await locator.allInnerTexts()).join("\n"), wanted);
  }

  /** Waits until the problems on show are those of the present text. */
  checked() {
    return this.page.locator(".problems > ul[aria-busy=false]").waitFor({ state: "attached" });
  }

  textOf(editor) {
    return inEditor(editor, (view) => view.state.doc.toString());
  }

  sourceText() {
    return this.textOf(this.source);
  }

  sourceIs(text) {
    return this.until(
      () => this.sourceText(),
      (found) => found === text,
    );
  }

  outputIs(text) {
    return this.until(
      () => this.textOf(this.output),
      (found) => found === text,
    );
  }

  cursor(editor = this.source) {
    return inEditor(editor, (view) => view.state.selection.main.head);
  }

  /** Selects all and pastes. */
  async setSource(text, editor = this.source) {
    await editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await editor.evaluate((content, pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", pasted);
      content.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
    }, text);
  }

  /** Puts the cursor before `needle`, or where a `|` stands in it. With `select`, selects it. */
  async cursorAt(needle, { editor = this.source, select = false } = {}) {
    await editor.focus();
    const plain = needle.replace("|", "");
    const start = (await this.textOf(editor)).indexOf(plain);
    if (start < 0) throw new Error(`The editor does not hold ${plain}`);
    const anchor = start + Math.max(0, needle.indexOf("|"));
    const selection = { anchor, head: select ? start + plain.length : anchor };
    await inEditor(editor, (view, spec) => view.dispatch(spec), {
      selection,
      scrollIntoView: true,
      userEvent: "select",
    });
  }

  /** Types over `needle`, or over its part after a `|`. */
  async replace(needle, text, editor = this.source) {
    await this.cursorAt(needle, { editor, select: true });
    await this.page.keyboard.insertText(text);
  }

  /** Rests the mouse on `needle` until a tooltip shows, and returns the tooltip. */
  async hover(needle) {
    const offset = (await this.sourceText()).indexOf(needle);
    const tooltip = this.page.locator(".cm-tooltip-hover");
    const box = await inEditor(this.source, (view, at) => view.coordsAtPos(at), offset);
    await this.page.mouse.move(0, 0);
    await this.page.mouse.move(box.left + 2, (box.top + box.bottom) / 2);
    await tooltip.waitFor();
    return tooltip;
  }

  async choose(menu, item) {
    await this.button(menu).click();
    await this.page.locator(":popover-open").getByRole("button", { name: item }).first().click();
  }

  /** A tab, or a form of the printed program. */
  async showView(name) {
    const isForm = ["Normalized", "Compact", "Tree", "Layout"].includes(name);
    await this.page.getByRole("tab", { name: isForm ? "Printed" : name }).click();
    if (isForm) await this.form.selectOption(name);
  }

  /** The file that `action` saves. */
  async download(action) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), action()]);
    const bytes = await readFile(await file.path());
    return { name: file.suggestedFilename(), bytes, text: String(bytes) };
  }

  async share() {
    await this.button("Share").click();
    const link = await this.page.getByLabel("Link", { exact: true }).inputValue();
    return this.until(
      () => this.page.url(),
      (url) => url === link,
    );
  }

  async violations() {
    await this.page.evaluate(AXE);
    const { violations } = await this.page.evaluate(() => window.axe.run());
    return violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`),
    );
  }
}
