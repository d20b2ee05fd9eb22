/** Everything that the command writes passes through here. */

/** Control characters but tab and newline, and the marks that reorder text on the screen. */
const UNSAFE = /[^\P{Cc}\t\n]|[\p{Bidi_Control}\u2028\u2029]/gu;

/** The escapes mean the same in a Python string and in JSON, so output stays what it was. */
export function escapeControls(text: string): string {
  return text.replace(
    UNSAFE,
    (unsafe) => `\\u${unsafe.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** For text that must stay on its line, such as a file's name. */
export function escapeLine(text: string): string {
  return escapeControls(text).replaceAll("\n", "\\n").replaceAll("\t", "    ");
}

const STYLES = {
  error: "1;31",
  warning: "1;33",
  info: "1;36",
  frame: "1;34",
  strong: "1",
  added: "32",
  removed: "31",
};
export type Style = keyof typeof STYLES;
export type Paint = (style: Style, text: string) => string;

export function painterFor(stream: NodeJS.WriteStream): Paint {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const wanted = FORCE_COLOR ? FORCE_COLOR !== "0" : stream.isTTY && TERM !== "dumb";
  return (style, text) => (wanted && !NO_COLOR ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text);
}

export function writeJson(
  value: unknown,
  replacer?: (key: string, part: unknown) => unknown,
): void {
  process.stdout.write(`${escapeControls(JSON.stringify(value, replacer, 2))}\n`);
}

export function complain(message: string): void {
  process.stderr.write(`relax-playground: ${escapeLine(message)}\n`);
}
