import { load } from "relax-playground";
import { fieldsOf } from "./support/app.js";
import { useBrowser } from "./support/page.js";

const browser = useBrowser();
const relax = await load();

const MODEL = `@R.function
def main(x: R.Tensor(("n", 8), "float32"), w: R.Tensor((8, 8), "float32")):
    with R.dataflow():
        h = R.nn.relu(R.matmul(x, w))
        g = R.matmul(h, w)
        k = R.matmul(g, w)
        y = R.nn.softmax(k)
        R.output(y)
    return y
`;

/** What PrintAfterAll writes for these passes. */
function logOf(passes) {
  const pipeline = relax.pipeline(MODEL, passes);
  const log = pipeline.steps.slice(1).map(({ name }, index) => {
    const heading = `After Running Pass: transform.PassInfo(opt_level=0, name="${name}")`;
    return `${heading}\n${pipeline.step(index + 1).print().text}`;
  });
  pipeline.close();
  return log.join("");
}

function explorerOf(app) {
  const list = app.page.getByLabel("Passes");
  const diff = app.page.getByLabel("Differences");
  return {
    list,
    current: list.locator("[aria-current]"),
    head: app.page.locator(".step-head"),
    memory: app.page.locator(".memory"),
    diff,
    settled: () => app.page.locator(".step[aria-busy=false]").waitFor(),
    holds: (wanted) => app.until(() => app.textOf(diff), wanted),
    names: (wanted) => app.shows(list.locator(".name"), (names) => names === wanted.join("\n")),
  };
}

test("a teacher fuses and plans a model step by step, and sends that step", async () => {
  const app = await browser.open({ link: { source: MODEL } });
  const { list, current, head, memory, holds } = explorerOf(app);
  await app.button("Present").click();
  await app.showView("Passes");
  await app.button(/^cpu/).click();
  await app.shows(head, /LegalizeOps[^]*0 → 5 kernel calls[^]*The values are the same/);
  await app.shows(list, /FoldConstant\s+no change/);

  await list.getByRole("button", { name: /^FuseOps/ }).click();
  await app.shows(app.page.locator(".remark.declined"), /\w/);
  await app.page.keyboard.press("ArrowDown");
  await app.shows(head, /FuseOps\s+FuseTIR[^]*5 → 4 kernel calls[^]*The values are the same/);
  await holds("cls.fused_matmul_relu");

  await list.getByRole("button", { name: /^CallTIRRewrite/ }).click();
  await app.shows(memory, "Peak 512 bytes. 4 tensors in 4 storages");
  await app.page.keyboard.press("ArrowDown");
  await app.shows(memory, "Peak 384 bytes. 4 tensors in 3 storages");
  await app.shows(head, "The values are the same");
  expect(await app.violations()).toEqual([]);

  await app.page.getByLabel("Function", { exact: true }).selectOption("main");
  await app.page.getByLabel("Show", { exact: true }).selectOption("Whole text");
  await explorerOf(app).settled();
  await holds((text) => !text.includes("prim_func"));
  const sent = await app.textOf(explorerOf(app).diff);
  const student = await browser.open({ link: fieldsOf(await app.share()) });
  await student.shows(explorerOf(student).current, await current.innerText());
  await explorerOf(student).holds((text) => text === sent);
});

test("an engineer pastes a log, finds the pass that did it, and sends that step", async () => {
  const app = await browser.open({ colorScheme: "dark" });
  const { list, head, names, holds } = explorerOf(app);
  await app.setSource(logOf(["zero", "FuseTIR", "ToNonDataflow", "ToNonDataflow"]));
  await app.shows(app.page.getByLabel("Module"), /1. LegalizeOps\s+2. Annotate\w+\s+4. FuseOps/);
  await app.button("Step through").click();
  const changing = ["2. AnnotateTIROpPattern", "4. FuseOps", "5. FuseTIR", "7. ToNonDataflow"];
  await names(["1. LegalizeOps", ...changing]);
  await app.shows(head, "ToNonDataflow");

  await app.page.getByLabel("Find a step").fill('"Primitive"');
  await names(changing.slice(1));
  await app.page.keyboard.press("Enter");
  await app.shows(head, /FoldConstant\s+FuseOps/);
  await holds("def fused_matmul_relu");
  await app.shows(app.page.getByLabel("Module").locator(":checked"), "4. FuseOps");
  expect(await app.violations()).toEqual([]);

  const colleague = await browser.open({ link: fieldsOf(await app.share()) });
  await colleague.shows(explorerOf(colleague).current, "4. FuseOps");
  await colleague.page.getByLabel("Module").selectOption("5. FuseTIR");
  await colleague.shows(explorerOf(colleague).current, "5. FuseTIR");
  await colleague.page.getByLabel("Hide 3 unchanged").uncheck();
  expect(await explorerOf(colleague).list.getByRole("listitem").count()).toBe(8);
  expect(await list.getByRole("checkbox").count()).toBe(0);
});

test("keys add, move, switch off and remove passes, and the draft keeps them", async () => {
  const link = { source: MODEL, view: "passes", passes: ["LegalizeOps, FuseOps"] };
  const app = await browser.open({ link, permissions: ["clipboard-read", "clipboard-write"] });
  const { list, current, head, names, settled } = explorerOf(app);
  const { keyboard } = app.page;
  await app.shows(head, /FuseOps[^]*AnnotateTIROpPattern/);
  await app.button("Add").press("Enter");
  await app.page.locator(".search:focus").waitFor();
  await keyboard.type("annot\n");
  await names(["Input", "LegalizeOps", "FuseOps", "AnnotateTIROpPattern"]);
  await current.press("Alt+ArrowUp");
  await app.shows(list, /FuseOps\s+1 → 2 functions/);
  await keyboard.press("Space");
  await app.shows(list, /AnnotateTIROpPattern\s+off\s+FuseOps\s+no change/);
  await settled();
  await app.button("Copy as Python").click();
  await app.shows(app.notices, "Copied");
  expect(await app.page.evaluate(() => navigator.clipboard.readText())).toContain(
    "relax.transform.LegalizeOps(),\n    relax.transform.FuseOps(),\n]",
  );

  await current.press("End");
  await app.page.getByLabel("Arguments of FuseOps").fill("level=1");
  await keyboard.press("Enter");
  await app.shows(head.locator(".bad"), "level");
  await current.press("Delete");
  await names(["Input", "LegalizeOps", "AnnotateTIROpPattern"]);
  await app.page.reload();
  await app.shows(current, /AnnotateTIROpPattern\s+off/);
});

test("a step follows the text and its cursor, and stays while the text has errors", async () => {
  const link = { source: MODEL, view: "passes", passes: ["LegalizeOps"] };
  const app = await browser.open({ link });
  const { diff, holds, settled } = explorerOf(app);
  await settled();
  await app.cursorAt("y = ");
  await app.shows(diff.locator(".linked"), "cls.softmax");
  await app.replace("relu", "gelu");
  await holds("cls.gelu");
  await app.replace("gelu", "oops");
  await app.shows(app.page.locator(".step .banner"), "Out of date");
  await app.replace("oops", "silu");
  await holds("cls.silu");
  await settled();
  await app.button("Open step").click();
  await app.until(() => app.sourceText(), "def silu");
});

test("at 360 px an embed opens on its last step, and a large program is not run", async () => {
  const source = MODEL.replaceAll(/\b8\b/g, "8192");
  const link = { source, view: "passes", passes: ["cpu"] };
  const app = await browser.open({
    suffix: "?embed",
    link,
    viewport: { width: 360, height: 640 },
    wait: false,
  });
  await app.shows(explorerOf(app).head, /KillAfterLastUse[^]*Too large to run/);
  await explorerOf(app).memory.waitFor();
  const overflow = await app.page.evaluate(() => document.documentElement.scrollWidth - 360);
  expect([overflow, await app.violations()]).toEqual([0, []]);
});

test("what is pasted over a program is not hidden by its passes or its chosen member", async () => {
  const source = MODEL.replace("R.nn.relu", "R.exp");
  const link = { source, view: "passes", passes: ["LegalizeOps"], member: "tir_exp", step: 0 };
  const app = await browser.open({ link });
  const { list, holds } = explorerOf(app);
  await app.shows(app.page.locator(".step"), "not in this step");
  await app.setSource(MODEL);
  await app.shows(list, /LegalizeOps\s+0 → 5 kernel calls/);
  await holds("R.nn.relu");

  await app.setSource(logOf(["zero"]));
  await app.shows(list, "4. FuseOps");
  await app.page.getByLabel("Module").selectOption("2. AnnotateTIROpPattern");
  const menu = await app.page.getByLabel("Module").boundingBox();
  const members = await app.button(/^\d+ members$/).boundingBox();
  expect(menu.x + menu.width).toBeLessThanOrEqual(members.x);
});

/** Runs in the page: types a space as soon as the first step is run, and logs what is asked after. */
function typeDuringFirstRun() {
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (request) {
    postMessage.call(this, request);
    window.asked?.push(request.method);
    if (window.asked || request.method !== "stepValues") return;
    window.asked = [];
    const { view } = document.querySelector("[aria-label=Source]").cmTile.root;
    queueMicrotask(() => view.dispatch({ changes: { from: view.state.doc.length, insert: " " } }));
  };
}

test("a key ends the runs of the steps before it, so the new steps wait for none", async () => {
  const link = { source: MODEL, view: "passes", passes: ["LegalizeOps", "ToNonDataflow"] };
  const app = await browser.open({ link, before: typeDuringFirstRun, wait: false });
  await app.shows(explorerOf(app).head, "The values are the same");
  const asked = await app.page.evaluate(() => window.asked);
  expect(asked.find((method) => method.startsWith("step"))).toBe("steps");
});
