import { Counter, Gauge, type Registry } from 'prom-client';

export interface StreamMetrics {
  connections: Gauge;
  frames: Counter;
  pauses: Counter;
  refusals: Counter<'reason'>;
}

export function streamMetrics(registry: Registry): StreamMetrics {
  const named = (name: string, help: string) => ({
    name: `voltrail_stream_${name}`,
    help,
    registers: [registry],
  });
  return {
    connections: new Gauge(named('connections', 'Open sockets of cars.')),
    frames: new Counter(named('frames_total', 'Frames of cars that were committed and answered.')),
    pauses: new Counter(named('pauses_total', "Times that a car's socket was left unread, to slow it down.")),
    refusals: new Counter({
      ...named('refusals_total', 'Callers that were turned away.'),
      labelNames: ['reason'],
    }),
  };
}
