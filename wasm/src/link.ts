/** Share links: `#v1=` and the base64url of the deflated (zlib format) JSON of a `Shared`. */
import { DIALECTS, VIEWS } from "./options.js";
import type { PrintOptions } from "./types.js";

export interface Shared extends PrintOptions {
  source: string;
  /** Values for symbolic dimensions, by name. */
  sizes?: Record<string, number>;
  /** The second program of a comparison. */
  other?: string;
}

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
export async function decodeLink(link: string): Promise<Shared | null> {
  const [, version, payload = ""] = /^[^#]*#v(\d+)(?:=|%3D|$)(.*)/is.exec(link) ?? [];
  if (version === undefined) return null;
  if (version !== "1") throw new LinkError("unknown-version");
  try {
    const binary = atob(decodeURIComponent(payload).replaceAll("-", "+").replaceAll("_", "/"));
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

function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

/** A setting that is not understood is left out, so that the program still opens. */
function readFields(fields: Record<string, unknown>): Shared {
  const { source, width, sizes, other } = fields;
  if (typeof source !== "string") throw new LinkError("damaged");
  const shared: Shared = { source };
  const dialect = DIALECTS.find((known) => known === fields.dialect);
  const view = VIEWS.find((known) => known === fields.view);
  if (isCount(width) && width > 0) shared.width = width;
  if (dialect) shared.dialect = dialect;
  if (view) shared.view = view;
  if (typeof other === "string") shared.other = other;
  if (typeof sizes === "object" && sizes !== null) {
    const usable = Object.entries(sizes).filter(
      ([name, size]) => /^\p{ID_Continue}+$/u.test(name) && isCount(size),
    );
    shared.sizes = Object.fromEntries(usable);
  }
  return shared;
}
