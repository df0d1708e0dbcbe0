/** Undefined for text that is not JSON. The parser's own message is dropped, since it could quote a secret. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
