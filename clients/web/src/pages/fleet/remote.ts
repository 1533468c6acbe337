import { type CommandInfo, type Vehicle, VoltrailError } from '@voltrail/client';
import { useEffect, useRef, useState } from 'react';
import { carName, type FormValues, messageOf, recordOf, useAction } from '../../kit';
import { failureInWords, questionFor } from './command-words';
import type { Live } from './readings';

export interface Order {
  command: string;
  params: FormValues;
  idempotency_key: string;
  /** Where it was asked for, which is where its outcome shows. */
  from: 'control' | 'list';
}

export interface Outcome {
  order: Order;
  failed: boolean;
  text: string | null;
  /** It may have run. Sending the same order again never runs it twice. */
  isUnclear?: boolean;
}

type Confirmed = { field: string; value: unknown; replaces: unknown; at: number };

/** How long the car's yes stands in for a reading: a car that is polled reports late. */
const TRUST_MS = 120_000;
/** Readings from just before a command, as when it woke the car, may arrive after its answer. */
const IN_FLIGHT_MS = 5000;
const UNCLEAR = [
  'NETWORK_ERROR',
  'TIMEOUT',
  'BAD_RESPONSE',
  'COMMAND_IN_PROGRESS',
  'COMMAND_OUTCOME_UNKNOWN',
];

/** `crypto.randomUUID` is missing on plain HTTP, as on a home network. */
export function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

export function reasonFor(error: unknown): string {
  return failureInWords(error instanceof VoltrailError ? error.code : null, messageOf(error));
}

/** For a form, which shows what is thrown. */
export function throwInWords(error: unknown): never {
  throw new Error(reasonFor(error));
}

/** The reading that a command changes, and to what. */
function effectOf({ command, params }: Order): [field: string, value: unknown] | undefined {
  const effects: Record<string, [string, unknown]> = {
    lock: ['Locked', true],
    unlock: ['Locked', false],
    climate_on: ['HvacPower', 'On'],
    climate_off: ['HvacPower', 'Off'],
    charge_start: ['DetailedChargeState', 'Starting'],
    charge_stop: ['DetailedChargeState', 'Stopped'],
    sentry_on: ['SentryMode', 'Armed'],
    sentry_off: ['SentryMode', 'Off'],
    set_charge_limit: ['ChargeLimitSoc', params.percent],
    set_temps: ['HvacLeftTemperatureRequest', params.driver_temp],
  };
  return effects[command];
}

/** Until the car reports a change, or repeats itself well after the command. */
function stands({ field, replaces, at }: Confirmed, reported: Live): boolean {
  const reading = reported[field];
  return !reading || (reading.value === replaces && Date.parse(reading.ts) < at + IN_FLIGHT_MS);
}

export type Remote = ReturnType<typeof useRemote>;

/** Sends one car's commands, waking it if need be, and knows what is under way. */
export function useRemote(vehicle: Vehicle, reported: Live) {
  const action = useAction('commands.send', { quiet: true });
  const [underWay, setUnderWay] = useState<Order[]>([]);
  const [confirmed, setConfirmed] = useState<Confirmed[]>([]);
  const [outcome, setOutcome] = useState<Outcome | null>(null);
  const [asking, setAsking] = useState<{ question: string; order: Order } | null>(null);
  const newest = useRef(reported);
  useEffect(() => {
    newest.current = reported;
    setConfirmed((all) =>
      all.every((one) => stands(one, reported)) ? all : all.filter((one) => stands(one, reported)),
    );
  }, [reported]);

  function trust(field: string, value: unknown): void {
    const entry = { field, value, replaces: newest.current[field]?.value, at: Date.now() };
    setConfirmed((all) => [...all, entry]);
    setTimeout(() => setConfirmed((all) => all.filter((one) => one !== entry)), TRUST_MS);
  }

  async function deliver(order: Order): Promise<void> {
    setAsking(null);
    setOutcome(null);
    setUnderWay((all) => [...all, order]);
    try {
      const { command, params, idempotency_key } = order;
      const reply = await action.mutateAsync({
        command,
        params,
        idempotency_key,
        vehicle_id: vehicle.id,
        wake: true,
      });
      const { reason } = recordOf(reply.result);
      // The API counts this as done, but no charge begins.
      const isFull = typeof reason === 'string' && reason.endsWith('complete');
      const effect = effectOf(order);
      if (effect && !isFull) trust(...effect);
      const text = isFull ? 'The battery is at its limit already.' : (reply.warning ?? null);
      // One command's success must not hide another's failure.
      setOutcome((shown) => (shown?.failed && !isFull ? shown : { order, failed: isFull, text }));
    } catch (error) {
      const code = error instanceof VoltrailError ? error.code : '';
      setOutcome({ order, failed: true, text: reasonFor(error), isUnclear: UNCLEAR.includes(code) });
    } finally {
      setUnderWay((all) => all.filter((one) => one !== order));
    }
  }

  async function send(
    command: Pick<CommandInfo, 'name'> & Partial<CommandInfo>,
    params: FormValues = {},
    from: Order['from'] = 'control',
  ): Promise<void> {
    const order = { command: command.name, params, idempotency_key: newKey(), from };
    const question = questionFor(command, carName(vehicle));
    if (question) setAsking({ question, order });
    else await deliver(order);
  }

  const live = { ...reported };
  for (const { field, value, at } of confirmed) live[field] = { value, ts: new Date(at).toISOString() };
  const pending = new Map(underWay.map(effectOf).filter((effect) => effect !== undefined));

  return {
    /** The car's readings, and what it has confirmed since. */
    live,
    /** What the commands under way would make of a reading, by its field. */
    pending,
    underWay,
    outcome,
    asking,
    mayCommand: vehicle.level !== 'viewer',
    isAsleep: vehicle.state === 'asleep' || vehicle.state === 'offline',
    send,
    deliver,
    dismiss: () => setOutcome(null),
    cancel: () => setAsking(null),
  };
}
