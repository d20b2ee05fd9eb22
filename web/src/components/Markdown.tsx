/** Markdown as elements. No HTML passes: what is not known here shows as the text that it is. */
import { Lexer, type MarkedToken, type Token } from "marked";
import { type ComponentChild, h } from "preact";
import { Code } from "./Code";

interface Props {
  text: string;
  /** Added to the level of each heading. */
  headingOffset?: number;
}

export function Markdown({ text, headingOffset = 0 }: Props) {
  const all = (tokens: Token[]): ComponentChild[] => (tokens as MarkedToken[]).map(one);

  function one(token: MarkedToken): ComponentChild {
    switch (token.type) {
      case "space":
      case "def":
        return null;
      case "heading":
        return h(`h${Math.min(token.depth + headingOffset, 6)}`, null, all(token.tokens));
      case "paragraph":
        return <p>{all(token.tokens)}</p>;
      case "blockquote":
      case "strong":
      case "em":
        return h(token.type, null, all(token.tokens));
      case "list":
        return h(token.ordered ? "ol" : "ul", null, all(token.items));
      case "list_item":
        return <li>{all(token.tokens)}</li>;
      case "code":
        return <Code text={token.text} />;
      case "codespan":
        return <code>{token.text}</code>;
      case "br":
      case "hr":
        return h(token.type, null);
      case "link":
        if (!/^https?:/.test(token.href)) return all(token.tokens);
        return (
          <a href={token.href} target="_blank" rel="noreferrer">
            {all(token.tokens)}
          </a>
        );
      case "text":
        return token.tokens ? all(token.tokens) : token.text;
      case "escape":
        return token.text;
      default:
        return token.raw;
    }
  }

  return <div class="prose">{all(Lexer.lex(text))}</div>;
}
