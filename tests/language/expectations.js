/**
 * Programs that carry their own expectations, as comments at the ends of lines:
 *
 *     y = R.exp(x)  # is R.Tensor((4,), dtype="float32")     the StructInfo of the first name
 *     z = w         # error undefined-name                   a diagnostic that starts here
 *     return y      # beyond return-mismatch                 one that TVM 0.25 does not give
 *
 * A program has no errors but those that it names.
 */
import { load } from "relax-playground";

export const relax = await load();

const EXPECTATION = /# (is|error|beyond|warning) (.*)$/;

const TESTED_APART = ["unused-binding", "rejected-spelling"];

export function applyFix(source, { edits }) {
  const lastFirst = edits.toReversed().sort((a, b) => b.from - a.from);
  return lastFirst.reduce(
    (text, edit) => text.slice(0, edit.from) + edit.insert + text.slice(edit.to),
    source,
  );
}

export const errorsOf = (source) =>
  relax.analyze(source).diagnostics.filter(({ severity }) => severity === "error");

/** The fix takes its own error away and brings no other. */
export function expectFixToWork(source, diagnostic) {
  const others = errorsOf(source).filter(
    ({ range }) => range.start.offset !== diagnostic.range.start.offset,
  );
  const fixed = relax.analyze(applyFix(source, diagnostic.fix)).diagnostics;
  const left = fixed.filter(
    ({ severity, code }) => severity === "error" || code === diagnostic.code,
  );
  expect(left.map(({ code }) => code)).toEqual(others.map(({ code }) => code));
}

/** `printed`, if given, is the canonical form without its import comments and without marks. */
export function expectAsMarked(source, printed) {
  const analysis = relax.open(source);
  const marked = [];
  let offset = 0;
  for (const [index, line] of source.split("\n").entries()) {
    const [, kind, text] = EXPECTATION.exec(line) ?? [];
    if (kind === "is") {
      const found = analysis.hover(offset + line.search(/\S/))?.structInfo;
      expect(`${line.trim()} -> ${found}`).toBe(`${line.trim()} -> ${text}`);
    } else if (kind) marked.push(`${index + 1}: ${kind} ${text}`);
    offset += line.length + 1;
  }
  const shown = analysis.diagnostics.filter(({ code }) => !TESTED_APART.includes(code));
  const kindOf = ({ severity, beyondTvm }) => (beyondTvm ? "beyond" : severity);
  expect(shown.map((d) => `${d.range.start.line}: ${kindOf(d)} ${d.code}`)).toEqual(marked);
  for (const diagnostic of shown.filter(({ fix }) => fix)) expectFixToWork(source, diagnostic);

  const { text } = analysis.print();
  if (printed) expect(text.replace(/^# from .*\n| {2}# is .*/gm, "").trimStart()).toBe(printed);
  if (analysis.ok) expect(relax.analyze(text)).toMatchObject({ ok: true, text });
  analysis.close();
}
