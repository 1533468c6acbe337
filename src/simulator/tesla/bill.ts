export type CallKind = 'data' | 'command' | 'wake';
export type Usage = Record<CallKind | 'signals', number>;
export type Bill = Usage & { usd: number };

const PER_DOLLAR: Usage = { data: 500, command: 1_000, wake: 50, signals: 150_000 };

export function billedAs(path: string): CallKind | null {
  if (path.includes('/command/') || path.endsWith('/signed_command')) return 'command';
  if (path.endsWith('/wake_up')) return 'wake';
  return path.endsWith('/vehicle_data') ? 'data' : null;
}

export function priced(usage: Usage): Bill {
  const kinds = Object.keys(PER_DOLLAR) as (keyof Usage)[];
  return { ...usage, usd: kinds.reduce((usd, kind) => usd + usage[kind] / PER_DOLLAR[kind], 0) };
}
