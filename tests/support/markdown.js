/** The fenced blocks of a Markdown text, in order. */
export function codeBlocks(markdown) {
  return Array.from(markdown.matchAll(/^```(\w*).*\n([^]*?)^```$/gm), ([, language, code]) => ({
    language,
    code,
  }));
}
