import pLimit from 'p-limit';
import type { RawSignal } from '../../domain/signals/index.js';
import { billedAs, type Usage } from './bill.js';
import { type Answer, type Call, Rejection } from './http.js';
import { ProxyRejection } from './proxy.js';
import type { Vehicle } from './vehicle.js';
import type { World } from './world.js';

type Via = 'auth' | 'api' | 'proxy' | 'relay';
export type SignalSink = (signals: RawSignal[]) => Promise<unknown>;

export interface RecordedRequest {
  via: Via;
  method: string;
  /** Without the query. */
  path: string;
  query: Record<string, string>;
  body: Record<string, unknown> | null;
  /** Null for a request that got no answer. */
  status: number | null;
}

/** An answer to give in place of the real one, or none at all with `hang`. */
export interface Fault extends Partial<Answer> {
  hang?: boolean;
  /** The request takes effect all the same, and only its answer is lost. */
  afterRunning?: boolean;
}

const REMEMBERED_REQUESTS = 100_000;

/** Everything that passes the hosts and the stream: recorded, billed and, on request, broken. */
export class Traffic {
  readonly requests: RecordedRequest[] = [];
  readonly faults: { pattern: string | RegExp; fault: Fault }[] = [];
  sink: SignalSink | null = null;
  readonly usage: Usage = { signals: 0, data: 0, command: 0, wake: 0 };
  private readonly outbox: RawSignal[][] = [];
  private readonly inTurn = pLimit(1);

  constructor(private readonly world: World) {}

  async handle(via: Via, call: Call, respond: () => Answer | Promise<Answer>): Promise<Answer | null> {
    const { pathname: path, searchParams } = call.url;
    const addressed = this.world.vehicles.get(path.split('/')[4] ?? '');
    if (via !== 'auth') this.catchUp(addressed ? [addressed] : this.world.vehicles.values());
    let billing = via === 'relay' ? null : billedAs(path);
    let answer: Answer | null;
    try {
      const fault = this.takeFault(path + call.url.search, path);
      if (fault?.afterRunning) await respond();
      if (fault) answer = fault.hang ? null : { ...fault, status: fault.status ?? 500 };
      else answer = await respond();
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      if (error instanceof ProxyRejection) billing = null;
      answer = error.answer;
    }
    if (billing && answer && answer.status < 500) this.usage[billing] += 1;
    if (this.requests.length >= REMEMBERED_REQUESTS) this.requests.splice(0, REMEMBERED_REQUESTS / 2);
    const query = Object.fromEntries(searchParams);
    this.requests.push({
      via,
      method: call.method,
      path,
      query,
      body: call.body,
      status: answer?.status ?? null,
    });
    return answer;
  }

  /** Brings cars to the present. What they stream on the way waits for `deliver`. */
  catchUp(vehicles: Iterable<Vehicle>): void {
    for (const vehicle of vehicles) {
      const signals = vehicle.advanceTo(this.world.clock.now());
      this.usage.signals += signals.filter(({ field }) => field !== 'Connectivity').length;
      if (this.sink && signals.length > 0) this.outbox.push(signals);
    }
  }

  /** One delivery at a time, so that the sink sees each car's signals in order. */
  deliver(): Promise<void> {
    return this.inTurn(async () => {
      const signals = this.outbox.splice(0).flat();
      if (signals.length > 0) await this.sink?.(signals);
    });
  }

  private takeFault(...targets: string[]): Fault | undefined {
    const index = this.faults.findIndex(({ pattern }) =>
      targets.some((target) =>
        typeof pattern === 'string' ? target.includes(pattern) : pattern.test(target),
      ),
    );
    return index < 0 ? undefined : this.faults.splice(index, 1)[0]?.fault;
  }
}
