// The ways a program gets wrapped on its way to the clipboard. Each shape keeps the program's lines
// on lines of their own, unless it is listed in `oneLineShapes`.

const eachLine = (text, change) => text.trimEnd().split("\n").map(change).join("\n") + "\n";
const margin = (prefix) => (text) => eachLine(text, (line, i) => prefix(i, line) + line);
const indent = (text, blanks) => margin(() => blanks)(text);
const reindent = (text, unit) => text.replace(/^( {4})+/gm, (run) => unit.repeat(run.length / 4));
const colour = (escape) => (text) =>
  text.replace(/@\w+|\b(?:def|class|return|with)\b/g, `${escape}[32;01m$&${escape}[39;00m`);
const isTopLevel = (line) => /^[@\w]/.test(line) && !/^(class|def) /.test(line);

export const shapes = {
  "CR LF": (text) => text.replaceAll("\n", "\r\n"),
  "CR alone": (text) => text.replaceAll("\n", "\r"),
  "a byte order mark": (text) => "\uFEFF" + text,
  "no last line end": (text) => text.trimEnd(),
  "blank lines between all lines": (text) => text.replaceAll("\n", "\n\n"),
  "trailing blanks": (text) => text.replaceAll("\n", " \t\n"),
  tabs: (text) => reindent(text, "\t"),
  "tabs of eight columns among spaces": (text) => text.replace(/^ {8}/gm, "\t"),
  "tabs of four columns on some lines": (text) =>
    eachLine(text, (line, i) => (i % 2 ? reindent(line, "\t") : line)),
  "two-space indentation": (text) => reindent(text, "  "),
  "eight-space indentation": (text) => reindent(text, "        "),
  "non-breaking spaces": (text) => text.replaceAll("  ", "\u00A0 ").replaceAll(" = ", "\u00A0= "),
  "zero-width characters": (text) => text.replaceAll("R.", "\u200BR.\u2060"),
  "HTML entities": (text) => text.replaceAll(">", "&gt;").replaceAll('"', "&quot;"),
  "NUL characters": (text) => [...text].join("\0"),
  "terminal colours": colour("\x1B"),
  "colours whose escape is shown": (text) => "^[[0m" + colour("^[")(text),
  "colours whose escape is lost": (text) => "[0m" + colour("")(text),
  "extra indentation": (text) => indent(text, "     "),
  "extra indentation by a tab": (text) => indent(text, "\t"),
  "a first line that lost its indentation": (text) => indent(text, "        ").trimStart(),
  "a fence with prose": (text) =>
    `It's broken :( see (below\n\n\`\`\`python\n${text}\`\`\`\n\nAny "ideas?\n    Thanks!\n`,
  "a fence in a list": (text) => `1. Run:\n\n${indent("~~~\n" + text + "~~~", "   ")}2. Wait\n`,
  "a fence that clings to the code": (text) => "```" + text.trimEnd() + "```\nThanks\n",
  "prose without a fence": (text) => `With @R.function I wrote:\n${text}and it fails. Why?\n`,
  "a quoted reply": margin(() => "> "),
  "a reply quoted twice": (text) => margin(() => "> > ")(text).replace(/ +$/gm, ""),
  "interpreter prompts": (text) =>
    margin((i, line) => (isTopLevel(line) ? ">>> " : "... "))(text) + ">>> print(1)\n1\n",
  "IPython prompts": (text) =>
    margin((i) => (i ? "    ...: " : "In [12]: "))(text) + "\nOut[12]: 3\n",
  "right-aligned line numbers": margin((i) => `${String(i + 95).padStart(6)}\t`),
  "line numbers that grow wider": margin((i) => `${i + 4} `),
  "left-aligned line numbers": margin((i) => String(i + 4).padEnd(4)),
  "line numbers with a bar": margin((i) => `${String(i + 4).padStart(3)} │ `),
  "line numbers that touch the code": margin((i) => String(i + 4).padStart(2)),
  "grep's file names": margin((i) => (i % 3 ? `a/b.py-${i + 7}-` : `a/b.py:${i + 7}:`)),
  "added lines of a diff": (text) => `+++ b/m.py\n@@ -0,0 +1,9 @@\n${margin(() => "+")(text)}`,
  "a diff with context": (text) =>
    "@@ -1,9 +1,9 @@\n" +
    margin((i, line) => (line.includes("R.output") ? "+" : " "))(text) +
    "-    gone = (\n",
  "pytest's margin": (text) => `E   ValueError: bad\n${margin(() => "E   ")(text)}Exit 1\n`,
  timestamps: (text) =>
    margin((i) => `2031-05-06T07:08:${String(i).padStart(2, "0")}.${i * 7}Z `)(text + "done (1"),
  "a logger's prefix on every line": margin(
    (i) => `[12:00:${10 + i}] ${i % 2 ? "INFO" : "DEBUG"} pass.cc:${i}: `,
  ),
  "a logger's prefix on the first line": (text) => `INFO:root:it's here: ${text}INFO:root:done\n`,
  "log levels": margin((i) => (i % 2 ? "INFO:root:" : "WARNING:root:")),
  "git blame": margin((i) => `${i % 2 ? "a1b2c3d4" : "9f8e7d6c"} (Ann 2031-01-01 ${i + 1}) `),
  "a box with spaces after it": (text) => eachLine(text, (line) => `│ ${line.padEnd(120)} │  `),
  "a box": (text) => eachLine(text, (line) => `│ ${line.padEnd(120)} │`),
  "pytest's pointer": (text) =>
    "    def test():\n" +
    margin((i, line) => (line.includes("R.output") ? ">" : " ").padEnd(8))(text),
  "a container's name": margin(() => "worker_1  | "),
  "a process's rank": margin(() => "[rank0]: "),
  "a worker's pid": margin(() => "(Trainer pid=4242) "),
  "Docker's step numbers": margin((i) => `#12 ${i}.25 `),
  "a Python string": (text) => `source = """\n${text}"""\nmod = from_source(source)\n`,
  "a string whose quotes cling to the code": (text) => `check('''${text.trimEnd()}''', 1)\n`,
  "an indented string": (text) => `def f():\n    s = r"""\n${indent(text, "    ")}        """\n`,
  "a test function": (text) =>
    `@mark.parametrize("k", [1])\ndef test(k, *more):\n${indent(text, "    ")}\n    assert k\n`,
  "a method of a test class": (text) =>
    `class TestIt:\n    def test(self):\n${indent(text, "        ")}        run(\n            1)\n`,
  "driver code": (text) =>
    `import tvm\n!ls\n${text}\nif __name__ == "__main__":\n    try:\n        y = R.f()\n    finally: pass\n`,
  "a traceback that quotes a decorator": (text) =>
    `Traceback:\n  File "a.py", line 4, in <module>\n    @I.ir_module\n  File "b.py", line 9\n    raise E\nE: no\n\n${text}`,
  "a traceback that quotes several lines": (text) =>
    `Cell In[3], line 1\n----> 1 @I.ir_module\n      2 class A:\n      3     @R.function\n\nError: no\n${text}`,
  "an older version that is commented out": (text) => margin(() => "# ")(text) + "pass\n" + text,
  "a notebook's JSON": (text) =>
    JSON.stringify({ cells: [{ source: text.trimEnd().split(/(?<=\n)/) }] }, null, 1),
  "a list of strings": (text) =>
    `s = (\n${eachLine(text, (line) => "    " + JSON.stringify(line + "\n"))})\n`,
};

export const oneLineShapes = {
  "a string at a prompt": (text) => `Out[2]: '${text.replaceAll("\n", "\\n")}'\n`,
  "a JSON log record": (text) => JSON.stringify({ level: "info", message: text, id: 1 }),
  "JSON inside JSON": (text) => JSON.stringify({ body: JSON.stringify({ source: text }) }),
  "JSON with colours and CR LF": (text) =>
    JSON.stringify(shapes["terminal colours"](shapes["CR LF"](text))),
  "a notebook on one line": (text) => JSON.stringify({ source: text.split(/(?<=\n)/) }),
  "escapes without quotes": (text) => text.replaceAll("\n", "\\n"),
};
