/** Share links: `#v1=` and the base64url of the deflated (zlib format) JSON of a `Shared`. */
import { SETTINGS, type SettingValues } from "./settings.js";

export { SETTINGS, type SettingValues };

export interface Settings extends Partial<SettingValues> {
  /** The second program of a comparison. */
  other?: string;
}

/** A program, or the name of a lesson that stands for its program, or both. */
export type Shared = Settings &
  ({ source: string; lesson?: string } | { source?: undefined; lesson: string });

export type Opened = Shared & {
  /** The names of the fields that were not understood and so left out, if there are any. */
  ignored?: string[];
};

/** The most JSON that a link may hold. */
export const MAX_LINK_BYTES = 64 << 20;

const MESSAGES = {
  damaged: "This link is damaged; it may have been cut short when it was copied.",
  "unknown-version": "This link was made by a newer version of Relax Playground.",
  "too-large": `A link can hold at most ${MAX_LINK_BYTES >> 20} MiB of text.`,
};

export class LinkError extends Error {
  override name = "LinkError";
  readonly reason: keyof typeof MESSAGES;

  constructor(reason: LinkError["reason"], options?: ErrorOptions) {
    super(MESSAGES[reason], options);
    this.reason = reason;
  }
}

/** Returns the fragment, with its `#`. */
export async function encodeLink(shared: Shared): Promise<string> {
  const json = new Blob([JSON.stringify(shared)]);
  if (json.size > MAX_LINK_BYTES) throw new LinkError("too-large");
  const deflated = new Response(json.stream().pipeThrough(new CompressionStream("deflate")));
  const bytes = new Uint8Array(await deflated.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#v1=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Takes a URL or its fragment. Returns null if it is no share link; rejects with a LinkError. */
export async function decodeLink(link: string): Promise<Opened | null> {
  const [, version, payload = ""] = /^[^#]*#v(\d+)(?:=|%3D|$)(.*)/is.exec(link) ?? [];
  if (version === undefined) return null;
  if (version !== "1") throw new LinkError("unknown-version");
  try {
    // The punctuation of a sentence may follow. The checksum tells if the link itself was cut.
    const [base64 = ""] = decodeURIComponent(payload).split(/[^\w\s+/=-]/, 1);
    const binary = atob(base64.replaceAll("-", "+").replaceAll("_", "/"));
    return readFields(JSON.parse(await inflate(binary)) as Record<string, unknown>);
  } catch (cause) {
    throw cause instanceof LinkError ? cause : new LinkError("damaged", { cause });
  }
}

/** A browser inflates each chunk whole, to as much as 1,032 times its size, so chunks are small. */
const CHUNK_BYTES = 4096;

async function inflate(binary: string): Promise<string> {
  let fed = 0;
  const deflated = new ReadableStream<BufferSource>({
    pull(controller) {
      const chunk = binary.slice(fed, (fed += CHUNK_BYTES));
      if (chunk) controller.enqueue(Uint8Array.from(chunk, (byte) => byte.charCodeAt(0)));
      else controller.close();
    },
  });
  const reader = deflated.pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks: BlobPart[] = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MAX_LINK_BYTES) {
      await reader.cancel();
      throw new LinkError("too-large");
    }
    chunks.push(next.value);
  }
  return new Blob(chunks).text();
}

const isText = (value: unknown) => typeof value === "string";

const FIELDS = new Map<string, (value: unknown) => boolean>([
  ["source", isText],
  ["other", isText],
  ...Object.entries(SETTINGS).map(([name, { accepts }]) => [name, accepts] as const),
]);

/** A setting that is not understood is left out, so that the program still opens. */
function readFields(fields: Record<string, unknown>): Opened {
  const opened: Record<string, unknown> = {};
  const ignored = [];
  for (const [name, value] of Object.entries(fields)) {
    if (FIELDS.get(name)?.(value)) opened[name] = value;
    else ignored.push(name);
  }
  if (!("source" in opened || "lesson" in opened)) throw new LinkError("damaged");
  if (ignored.length) opened.ignored = ignored;
  return opened as unknown as Opened;
}
