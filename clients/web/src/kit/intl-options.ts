/** The current value is offered even when the browser's list lacks it, as it does UTC. */
export function intlOptions(kind: 'timeZone' | 'currency', current: string | undefined) {
  const values = new Set([...(current ? [current] : []), ...Intl.supportedValuesOf(kind)]);
  return [...values].map((value) => ({ value, label: value }));
}
