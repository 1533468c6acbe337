// The conversation that Tesla's own proxy and verifier had, in test/fixtures/tesla/session.json.
import { createECDH } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Domain, Envelope } from '../../src/tesla/signing/index.js';

const recorded = JSON.parse(readFileSync(new URL('../fixtures/tesla/session.json', import.meta.url), 'utf8'));

export const hex = (text: string) => Buffer.from(text, 'hex');

export function identityFrom(privateKey: string) {
  const identity = createECDH('prime256v1');
  identity.setPrivateKey(hex(privateKey));
  return identity;
}

export const { steps: STEPS, vin: VIN } = recorded;
export const CLIENT = identityFrom(recorded.clientPrivateKey);
export const CAR = identityFrom(recorded.vehiclePrivateKey);

export function envelopeOf(exchange: { domain: number; routingAddress: string; uuid: string }): Envelope {
  const { domain, routingAddress, uuid } = exchange;
  return { vin: VIN, domain: domain as Domain, address: hex(routingAddress), uuid: hex(uuid) };
}
