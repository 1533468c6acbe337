import { PassThrough } from 'node:stream';
import { z } from 'zod';
import { groupBy } from '../../domain/group-by.js';
import { type RawSignal, SIGNALS } from '../../domain/signals/index.js';
import { type Answer, type Call, failure } from '../tesla/http.js';
import type { Vehicle } from '../tesla/vehicle.js';
import type { World } from '../tesla/world.js';
import { type Account, Relay, vehicleOf } from './relay.js';

const SERVER = { hostname: 'teslemetry.example.com', port: 443, ca: '' };

const Patch = z.object({
  fields: z.record(
    z.string().refine((field) => SIGNALS.has(field)),
    z.object({ interval_seconds: z.int().positive() }),
  ),
});

export class Teslemetry extends Relay {
  private readonly listeners = new Map<PassThrough, Account>();

  constructor(world: World) {
    super(world, 'invalid_token');
  }

  /** How many streams are open. */
  get connections(): number {
    return this.listeners.size;
  }

  /** A sink for what the cars stream: each account hears its own cars, if it is listening. */
  readonly passOn = async (signals: RawSignal[]): Promise<void> => {
    for (const event of eventsOf(signals))
      for (const [listener, { vehicles }] of this.listeners)
        if (vehicles.some(({ car }) => car.vin === event.vin))
          listener.write(`data: ${JSON.stringify(event)}\n\n`);
  };

  /** Sends an event of the caller's making to every listener. */
  send(event: object | string): void {
    const data = typeof event === 'string' ? event : JSON.stringify(event);
    for (const listener of this.listeners.keys()) listener.write(`data: ${data}\n\n`);
  }

  endStreams(): void {
    for (const listener of this.listeners.keys()) listener.end();
    this.listeners.clear();
  }

  protected answerOwn(account: Account, route: string, call: Call): Answer {
    if (route === 'GET /api/metadata') return { status: 200, body: { region: 'NA', scopes: account.scopes } };
    if (route === 'GET /sse') return this.listen(account);
    const [, method, vin] = /^(GET|PATCH) \/api\/config\/(\w+)$/.exec(route) ?? [];
    if (!vin) throw failure(404, 'not_found');
    const vehicle = vehicleOf(account, vin);
    if (method === 'PATCH') return this.addFields(vehicle, call);
    if (!vehicle.stream.config) throw failure(404, 'not_found');
    return { status: 200, body: { fields: vehicle.stream.config.fields } };
  }

  private listen(account: Account): Answer {
    const listener = new PassThrough().on('close', () => this.listeners.delete(listener));
    this.listeners.set(listener, account);
    listener.write(': keepalive\n\n');
    return { status: 200, headers: { 'content-type': 'text/event-stream' }, body: listener };
  }

  private addFields({ stream }: Vehicle, call: Call): Answer {
    const { data } = Patch.safeParse(call.body);
    if (!data) throw failure(400, 'fst_err_validation');
    const fields = { ...stream.config?.fields, ...data.fields };
    stream.configure({ ...SERVER, fields }, this.world.clock.now());
    return { status: 200, body: { updated_vehicles: 1 } };
  }
}

/** One event for all that a car sent in an instant. */
function* eventsOf(signals: RawSignal[]): Generator<{ vin: unknown } & Record<string, unknown>> {
  for (const instant of groupBy(signals, ({ vin, ts }) => `${vin} ${ts}`).values()) {
    const head = { vin: instant[0]?.vin, createdAt: instant[0]?.ts };
    const { Connectivity, ...data } = Object.fromEntries(instant.map(({ field, value }) => [field, value]));
    const status = Connectivity === 'online' ? 'CONNECTED' : 'DISCONNECTED';
    if (Connectivity) yield { ...head, status, networkInterface: 'cellular' };
    if (Object.keys(data).length > 0) yield { ...head, data };
  }
}
