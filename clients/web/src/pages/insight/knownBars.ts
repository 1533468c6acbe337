/** Items for `Bars`, without the unknown figures, which would look like zero. */
export function knownBars(figures: Record<string, number | null>, format: (value: number) => string) {
  return Object.entries(figures).flatMap(([label, value]) =>
    value === null ? [] : [{ label, value, text: format(value) }],
  );
}
