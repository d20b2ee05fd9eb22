import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const PAGES = readdirSync("docs")
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

const proseOf = (page) => readFileSync(page, "utf8").replace(/^(`{3,})[^]*?^\1$/gm, "");

/** As GitHub makes them from headings. */
const anchorsOf = (page) =>
  Array.from(proseOf(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

function linksOf(page) {
  const prose = proseOf(page).replace(/`[^`\n]*`/g, "");
  return Array.from(prose.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g), ([, path, anchor]) => ({
    file: path ? join(dirname(page), path) : page,
    anchor,
  }));
}

test.each(["README.md", ...PAGES])("the links of %s lead somewhere", (page) => {
  const isBroken = ({ file, anchor }) =>
    !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
  expect(linksOf(page).filter(isBroken)).toEqual([]);
});

test("the README lists every page", () => {
  const listed = linksOf("README.md").map(({ file }) => file);
  expect(PAGES.filter((page) => !listed.includes(page))).toEqual([]);
});
