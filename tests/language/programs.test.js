import { readdirSync, readFileSync } from "node:fs";

import { codeBlocks } from "../support/markdown.js";
import { expectAsMarked } from "./expectations.js";

const FOLDER = new URL("programs/", import.meta.url);

describe.each(readdirSync(FOLDER))("%s", (file) => {
  const sections = readFileSync(new URL(file, FOLDER), "utf8").split(/^## /m).slice(1);
  test.each(sections.map((section) => [section.split("\n")[0], codeBlocks(section)]))(
    "%s",
    (_title, [program, printed]) => {
      expectAsMarked(program.code, printed?.code);
    },
  );
});
