import { signal } from "@preact/signals";

export interface Notice {
  /** A notice replaces the last one of its topic. */
  topic?: string;
  /** Code stands in `backticks`. */
  text: string;
  /** Something went wrong. It stays until it is dismissed or another document is opened. */
  urgent?: boolean;
  /** It stays although it is not urgent. Others go away by themselves. */
  lasting?: boolean;
  /** It is about the page. Others are about the open document, and go when another is opened. */
  aboutPage?: boolean;
  action?: { title: string; run: () => void };
}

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

export function dismissAboutDocument(): void {
  notices.value = notices.peek().filter(({ aboutPage }) => aboutPage);
}

export function notify(notice: Notice): void {
  dismissTopic(notice.topic);
  notices.value = [...notices.peek(), notice];
}
