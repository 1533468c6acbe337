/** The current value is offered even when the browser's list lacks it. That list has no UTC. */
export function intlOptions(kind: 'timeZone' | 'currency', current: string | undefined) {
  const values = new Set([
    ...(current ? [current] : []),
    ...(kind === 'timeZone' ? ['UTC'] : []),
    ...Intl.supportedValuesOf(kind),
  ]);
  return [...values].map((value) => ({ value, label: value.replaceAll('_', ' ') }));
}
