const SECRET_FIELD = /^(pin|password|token|secret)$/i;
const MASK = '****';
const SHORTEST_IN_TEXT = 3;

/** A copy without PINs and passwords. What was taken out is added to `found`. */
export function maskArguments(value: unknown, found: Set<string>): unknown {
  if (Array.isArray(value)) return value.map((item) => maskArguments(item, found));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => {
      if (!SECRET_FIELD.test(key) || child === null) return [key, maskArguments(child, found)];
      if (child !== MASK) found.add(String(child));
      return [key, MASK];
    }),
  );
}

/** The user typed the PIN, and the model may repeat it. A longer number that contains it stays. */
export function maskText(text: string, secrets: Iterable<string>): string {
  let masked = text;
  for (const secret of secrets) {
    if (secret.length < SHORTEST_IN_TEXT) continue;
    const literal = secret.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
    masked = masked.replace(new RegExp(`(?<!\\d)${literal}(?!\\d)`, 'g'), MASK);
  }
  return masked;
}
