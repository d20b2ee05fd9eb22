import type { ComponentChild } from "preact";
import { tokenClass, tokenPattern } from "../editor/python";

export function Code({ text }: { text: string }) {
  const pieces: ComponentChild[] = [];
  let done = 0;
  for (const match of text.matchAll(tokenPattern())) {
    pieces.push(text.slice(done, match.index), <span class={tokenClass(match)}>{match[0]}</span>);
    done = match.index + match[0].length;
  }
  return (
    <pre class="code" tabIndex={0}>
      <code>
        {pieces}
        {text.slice(done)}
      </code>
    </pre>
  );
}
