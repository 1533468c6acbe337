import type { Micros } from '../../../domain/time.js';
import type { SimulatedCar } from '../../car/index.js';
import { actionIn, INFOTAINMENT, VCSEC } from './actions.js';
import { type Draft, encode, type Message } from './protobuf.js';
import { FAULT, Verifier } from './verifier.js';

const ENCRYPT_REPLY = 2;
const NOT_IN_PARK = 5;
const UNKNOWN_ERROR = 1;

const faulted = (fault: number): Draft => ({ 12: { 1: 2, 2: fault } });

function resultOf(domain: number, refusal: string | null): Draft {
  if (domain === INFOTAINMENT) return { 1: refusal ? { 1: 1, 2: { 1: Buffer.from(refusal) } } : {} };
  return refusal ? { 46: { 1: refusal === 'not allowed' ? NOT_IN_PARK : UNKNOWN_ERROR } } : {};
}

/** A car's end of the signed protocol. */
export class Receiver {
  /** Faults to give the next commands that pass their check, in place of running them. */
  readonly faults: number[] = [];
  /** How many commands have run. */
  ran = 0;
  private readonly verifiers = new Map<number, Verifier>();

  constructor(private readonly car: SimulatedCar) {}

  restart(now: Micros): void {
    for (const verifier of this.verifiers.values()) verifier.restart(now);
  }

  /** Answers a `RoutableMessage` with another. */
  answer(request: Message, pairedKey: Buffer | null, now: Micros): Buffer {
    const domain = request.message(6).varint(1);
    return encode({
      6: request.bytes(7),
      7: { 1: domain },
      ...(domain !== VCSEC && { 50: request.bytes(51) }),
      ...this.content(domain, request, pairedKey, now),
    });
  }

  private content(domain: number, request: Message, pairedKey: Buffer | null, now: Micros): Draft {
    if (domain !== VCSEC && domain !== INFOTAINMENT) return faulted(FAULT.domain);
    const isHandshake = request.has(14);
    const client = (isHandshake ? request.message(14) : request.message(13).message(1)).bytes(1);
    if (!pairedKey?.equals(client)) return isHandshake ? { 15: { 5: 1 } } : faulted(FAULT.unknownKey);
    const verifier = this.verifiers.get(domain) ?? new Verifier(Buffer.from(this.car.vin), domain, now);
    this.verifiers.set(domain, verifier);
    if (isHandshake) return verifier.sessionInfo(client, request.bytes(51), now);

    const fault = verifier.check(client, request, now) || this.faults.shift();
    if (fault) return { ...faulted(fault), ...verifier.sessionInfo(client, request.bytes(51), now) };
    const [name, params] = actionIn(domain, request.bytes(10));
    if (!name) return faulted(FAULT.command);
    const { result, reason } = this.car.command(name, params);
    this.ran++;
    const plaintext = encode(resultOf(domain, result ? null : reason));
    const encrypts = request.varint(52) & ENCRYPT_REPLY && this.canEncrypt;
    return encrypts ? verifier.encrypt(client, request, plaintext) : { 10: plaintext };
  }

  private get canEncrypt(): boolean {
    return this.car.firmware.localeCompare('2024.38', 'en', { numeric: true }) >= 0;
  }
}
