/** The bars around the views hold what is in them, whatever room there is. */
import { useBrowser } from "./support/page.js";
import { example } from "./support/programs.js";

const browser = useBrowser();

/** Runs in the page: what is cut off in a bar, or lies over its neighbour. */
function misfits() {
  const bars =
    ".bar, .pane-head, .passes > .pane-foot, :is(.printed, .diff, .program) > .pane-foot";
  const others = ".list-tools, .graph-bar, .summary, .inspector:has(> .idle)";
  const parts = "button, select, input, label:not(:has(*)), .width > span, .idle";
  const found = [];
  for (const bar of document.querySelectorAll(`${bars}, ${others}`)) {
    const shown = [...bar.querySelectorAll(parts)].filter((part) => part.checkVisibility());
    for (const [index, part] of shown.entries()) {
      const box = part.getBoundingClientRect();
      const name = part.ariaLabel ?? part.textContent;
      for (let around = part.parentElement; around; around = around.parentElement) {
        const { left, right, top, bottom } = around.getBoundingClientRect();
        const outside = Math.max(
          left - box.left,
          box.right - right,
          top - box.top,
          box.bottom - bottom,
        );
        const clips = around === bar || getComputedStyle(around).overflow !== "visible";
        if (clips && outside > 1) found.push(`${name} is outside ${around.className}`);
      }
      for (const other of shown.slice(index + 1)) {
        const { left, right, top, bottom } = other.getBoundingClientRect();
        const across = Math.min(right, box.right) - Math.max(left, box.left);
        const down = Math.min(bottom, box.bottom) - Math.max(top, box.top);
        if (Math.min(across, down) > 1) found.push(`${name} is under ${other.textContent}`);
      }
    }
  }
  return found;
}

const VIEWS = {
  Compact: ".printed .symbol, .printed .token-call",
  Passes: ".memory",
  Run: ".run-value",
  Graph: ".drawing",
  Diff: ".value-verdict [role=status]",
};

test.each([
  { width: 320, height: 640 },
  { width: 380, height: 740 },
  { width: 700, height: 600 },
  { width: 860, height: 600 },
  { width: 1024, height: 768, lessons: true },
  { width: 1280, height: 720, lessons: true },
])(
  "at $width by $height, nothing in a bar is cut off or covered",
  async ({ width, height, lessons }) => {
    const link = { source: example("lowering"), view: "compact", passes: ["cpu"] };
    const app = await browser.open({ link, viewport: { width, height } });
    if (lessons) await app.button("Lessons").click();
    for (const [view, sign] of Object.entries(VIEWS)) {
      await app.showView(view);
      await app.page.locator(sign).first().waitFor();
      expect([view, await app.page.evaluate(misfits)]).toEqual([view, []]);
    }
  },
);

test("the chosen step stays in sight when the strip takes room from the list", async () => {
  const link = { source: example("lowering"), view: "passes", passes: ["cpu"] };
  const app = await browser.open({ link });
  const list = app.page.getByLabel("Passes");
  await app.shows(list.locator("[aria-current]"), "KillAfterLastUse");
  await app.cursorAt("first = ");
  await app.shows(app.inspector, "Explain");
  const bottomOf = async (part) => part.evaluate((node) => node.getBoundingClientRect().bottom);
  await app.until(
    async () => (await bottomOf(list.locator("[aria-current]"))) - (await bottomOf(list)),
    (past) => past <= 1,
  );
});
