export function using<T extends { close(): void }, R>(opened: T, use: (opened: T) => R): R {
  try {
    return use(opened);
  } finally {
    opened.close();
  }
}
