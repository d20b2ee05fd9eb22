/** The texts of the setting `passes`. One that is switched off is a comment, as in Python. */
export const isOff = (text: string) => text.trimStart().startsWith("#");
export const switchedOn = (text: string) => text.replace(/^[\s#]+/, "");
export const toggled = (text: string) => (isOff(text) ? switchedOn(text) : `# ${text}`);

export const nameOf = (text: string) => switchedOn(text).replace(/\(.*/s, "").trim();
export const argumentsOf = (text: string) => /\((.*)\)/s.exec(text)?.[1] ?? "";

export function withArguments(text: string, given: string): string {
  return text.replace(/\(.*/s, "") + (given.trim() && `(${given.trim()})`);
}
