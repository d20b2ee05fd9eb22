/** The page's side of the worker: a queue of requests, and a watchdog over those that were sent. */
import { type ChangeSet, Text } from "@codemirror/state";
import { signal } from "@preact/signals";
import type { Edit } from "relax-playground";
import type { Method, Methods, Reply, Request } from "./service";
import type { ReadSettings } from "./session";

export type Answer<M extends Method> = ReturnType<Methods[M]>;
type Call = <M extends Method>(
  method: M,
  ...args: Parameters<Methods[M]>
) => Promise<Answer<M> | undefined>;

interface Job {
  method: Method;
  args: unknown[];
  /** Its answer is of no use once the text has changed. */
  perishable: boolean;
  settle: (result?: unknown) => void;
}

/** Hundreds of times what the core needs, so that only a true hang is cut short. */
const patience = (length: number) => 10_000 + length / 500;

export class Engine {
  /** Why the worker was stopped. No new one starts until the text changes. */
  readonly failure = signal<string | null>(null);
  /** How far the request in flight has come, if it says. */
  readonly progress = signal(0);
  #worker: Worker | undefined;
  #ready = false;
  #waiting: Job[] = [];
  /** In the order in which the worker answers them. */
  #sent: Job[] = [];
  #watchdog: ReturnType<typeof setTimeout> | undefined;
  #doc = Text.empty;
  #settings: ReadSettings = { sizes: {} };
  /** What the worker has yet to hear: changes, nothing, or the whole text if it is new. */
  #unsent: ChangeSet | null | "all" = "all";

  edit(changes: ChangeSet, doc: Text): void {
    this.#doc = doc;
    if (this.#unsent !== "all") this.#unsent = this.#unsent?.compose(changes) ?? changes;
    this.#drop((job) => job.perishable);
    for (const job of this.#sent) if (job.perishable) job.settle();
    this.failure.value = null;
  }

  readWith(settings: ReadSettings): void {
    this.#settings = settings;
  }

  /** About the editor's text. Gives undefined if that changes, or a newer call replaces this one. */
  readonly ask: Call = (method, ...args) => {
    this.#drop((job) => job.method === method && job.perishable);
    return this.#enqueue(method, args, true);
  };

  /** Gives undefined only if the worker fails. */
  readonly run: Call = (method, ...args) => this.#enqueue(method, args, false);

  /** Ends the worker, in the middle of a request too. */
  close(): void {
    this.#stop("it was closed");
  }

  #enqueue<T>(method: Method, args: unknown[], perishable: boolean): Promise<T | undefined> {
    if (this.failure.peek()) return Promise.resolve(undefined);
    return new Promise((settle) => {
      const job = { method, args, perishable, settle: settle as Job["settle"] };
      // Diagnostics are what the typist is waiting for.
      if (method === "check") this.#waiting.unshift(job);
      else this.#waiting.push(job);
      this.#sendNext();
    });
  }

  #drop(unwanted: (job: Job) => boolean): void {
    for (const job of this.#waiting.filter(unwanted)) job.settle();
    this.#waiting = this.#waiting.filter((job) => !unwanted(job));
  }

  #start(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onerror = (event) => {
      event.preventDefault();
      this.#stop(event.message || "its script did not load");
    };
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("failure" in data) return this.#stop(data.failure);
      if ("progress" in data) {
        this.progress.value = data.progress;
        return this.#watch();
      }
      clearTimeout(this.#watchdog);
      this.#ready = true;
      if ("result" in data) this.#sent.shift()?.settle(data.result);
      if (this.#sent.length > 0) this.#watch();
      this.#sendNext();
    };
    return worker;
  }

  #stop(reason: string): void {
    clearTimeout(this.#watchdog);
    this.#worker?.terminate();
    for (const job of this.#sent.splice(0)) job.settle();
    this.#drop(() => true);
    this.#worker = undefined;
    this.#ready = false;
    this.#unsent = "all";
    this.failure.value = reason;
  }

  #takeEdits(): Edit[] {
    const edits: Edit[] = [];
    if (this.#unsent === "all") edits.push({ from: 0, to: 0, insert: this.#doc.toString() });
    else {
      this.#unsent?.iterChanges((from, to, _fromNew, _toNew, text) => {
        edits.push({ from, to, insert: text.toString() });
      });
    }
    this.#unsent = null;
    return edits;
  }

  /**
   * Requests wait here, where the next edit can still drop them. Only one goes right behind a
   * check, whose answer comes while the page is busy painting the key.
   */
  #maySend({ method }: Job): boolean {
    const [first, second] = this.#sent;
    return this.#ready && (!first || (first.method === "check" && method !== "check" && !second));
  }

  #sendNext(): void {
    this.#worker ??= this.#start();
    const [job] = this.#waiting;
    if (!job || !this.#maySend(job)) return;
    this.#waiting.shift();
    if (this.#sent.push(job) === 1) this.#watch();
    const update = { edits: this.#takeEdits(), ...this.#settings };
    this.#worker.postMessage({ update, method: job.method, args: job.args } satisfies Request);
    this.#sendNext();
  }

  #watch(): void {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.#stop("it gave no answer"), patience(this.#doc.length));
  }
}
