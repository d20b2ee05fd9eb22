import { signal } from "@preact/signals";

export interface Notice {
  /** A notice replaces the last one of its topic. */
  topic?: string;
  /** Code stands in `backticks`. */
  text: string;
  /** Something went wrong. */
  urgent?: boolean;
  /** It goes away by itself. */
  brief?: boolean;
  action?: { title: string; run: () => void };
}

const BRIEF_MILLISECONDS = 8000;

export const notices = signal<Notice[]>([]);

export function dismiss(notice: Notice): void {
  notices.value = notices.peek().filter((other) => other !== notice);
}

export function dismissTopic(topic: string | undefined): void {
  notices
    .peek()
    .filter((notice) => notice.topic === topic)
    .forEach(dismiss);
}

export function notify(notice: Notice): void {
  dismissTopic(notice.topic);
  notices.value = [...notices.peek(), notice];
  if (notice.brief) setTimeout(() => dismiss(notice), BRIEF_MILLISECONDS);
}
