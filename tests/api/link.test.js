import { deflateSync, inflateSync } from "node:zlib";
import { decodeLink, encodeLink, MAX_LINK_BYTES } from "relax-playground/link";

const linkOf = (json) => `#v1=${deflateSync(json).toString("base64url")}`;
const refusal = (reason) => ({ name: "LinkError", reason });

const EVERYTHING = {
  source: "# naïve 😀\r\n\tx\0\ud800",
  width: 42,
  dialect: "0.26",
  view: "graph",
  sizes: { n: 128, größe: 0 },
  other: "y",
  tolerance: 0,
};

test("a link restores every field exactly", async () => {
  expect(await decodeLink(await encodeLink(EVERYTHING))).toEqual(EVERYTHING);
});

test("a link is the base64url of JSON in zlib's format", async () => {
  const [, payload] = /^#v1=([\w-]+)$/.exec(await encodeLink(EVERYTHING));
  expect(JSON.parse(inflateSync(Buffer.from(payload, "base64url")))).toEqual(EVERYTHING);
});

// People have stored links like these. Never change one.
test.each([
  ["#v1=eJyrVirOLy1KTlWyUqpQsFUwjMlTqgUARbEGPA", { source: "x = 1\n" }],
  ["#v1=eJyrVspJLS7Oz1OyUiopLchJLVbSUSrPTCnJULIyM6gFAKMBChw", { lesson: "tuples", width: 60 }],
  [
    "#v1=eJwdyc0JwkAQBtBWwud1kHERCVPLXpZkSBbCRvYnMQbBMrylBG82kIYsQfBd34o0ltgoBIcquP09afXdXk8bbbD5Zgszsy1tzQzC7NvcQ86G0Ho3aJMh4KO5gDB5nSHoorv2ICR_1wRZESAnUxO6uH_2TSH8IIy51wjBAkIeB40uNP_6AcdlL48",
    EVERYTHING,
  ],
])("the frozen link %# opens", async (link, fields) => {
  expect(await decodeLink(`https://example.org/playground/?embed${link}`)).toEqual(fields);
});

test("a program of many chunks comes back whole", async () => {
  const source = Array.from({ length: 50_000 }, (_, i) => `é${i * 7919}`).join("\n");
  expect(await decodeLink(await encodeLink({ source }))).toEqual({ source });
});

test.each(["", "#", "#section", "https://example.org/v1=x"])(
  "%j is no share link",
  async (link) => {
    expect(await decodeLink(link)).toBeNull();
  },
);

test("a link that is cut anywhere is damaged", async () => {
  const link = await encodeLink(EVERYTHING);
  for (let length = "#v1".length; length < link.length; length++) {
    await expect(decodeLink(link.slice(0, length))).rejects.toMatchObject(refusal("damaged"));
  }
});

test.each(["#v1=%", "#v1=!!!", ...["{", "null", "[]", '{"source":1}', '{"width":9}'].map(linkOf)])(
  "%s is damaged",
  (link) => expect(decodeLink(link)).rejects.toMatchObject(refusal("damaged")),
);

test.each([".", ")", ").", ">,", "%29", "\u3002"])("a link followed by %s opens", async (end) => {
  expect(await decodeLink((await encodeLink(EVERYTHING)) + end)).toEqual(EVERYTHING);
});

test("a later version is told from damage", () =>
  expect(decodeLink("#v2=abc")).rejects.toMatchObject(refusal("unknown-version")));

test("settings that are not understood are named, and the program opens", async () => {
  const json = '{"source":"x","width":-1,"dialect":"9","sizes":{"n":"a"},"__proto__":{}}';
  const ignored = ["width", "dialect", "sizes", "__proto__"];
  expect(await decodeLink(linkOf(json))).toEqual({ source: "x", ignored });
});

test("too much text is refused in both directions", async () => {
  const bomb = linkOf(Buffer.alloc(2 * MAX_LINK_BYTES, " "));
  await expect(decodeLink(bomb)).rejects.toMatchObject(refusal("too-large"));
  const source = " ".repeat(MAX_LINK_BYTES);
  await expect(encodeLink({ source })).rejects.toMatchObject(refusal("too-large"));
});
