import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { SECOND } from '../../../src/domain/time.js';
import { actionIn } from '../../../src/simulator/tesla/signed/actions.js';
import { COMMANDS, type CommandSpec, parseCommand } from '../../../src/tesla/commands/index.js';
import {
  encodeHandshake,
  isSpent,
  payloadOf,
  readAnswer,
  readCorrection,
  readGreeting,
  type Session,
  sign,
} from '../../../src/tesla/signing/index.js';
import { decrypt, sharedKey, subkey, tagOf } from '../../../src/tesla/signing/keys.js';
import { decodeSessionInfo } from '../../../src/tesla/signing/messages.js';
import { metadata } from '../../../src/tesla/signing/metadata.js';
import { updated } from '../../../src/tesla/signing/session.js';
import { int, join, nested } from '../../../src/tesla/signing/wire.js';
import vectors from '../../fixtures/tesla/commands.json' with { type: 'json' };
import { CAR, CLIENT, envelopeOf, hex, identityFrom, STEPS, VIN } from '../../fuzz/signed-session.js';

const toHex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');
const specs: CommandSpec[] = Object.values(COMMANDS);

describe("the payloads of Tesla's proxy", () => {
  it.each(vectors.signed)('$command $params', ({ command, params, domain, payload }) => {
    const made = payloadOf(command, params, 0);
    expect([made?.domain, toHex(made?.bytes)]).toEqual([domain, payload]);
    expect(actionIn(domain, hex(payload))[0], "the simulator's reading").toBe(command);
  });

  it('are those of the 68 commands that the catalogue sends signed', () => {
    const signed = new Set(specs.filter(({ direct }) => !direct).map(({ upstream }) => upstream));
    expect(signed).toEqual(new Set(vectors.signed.map(({ command }) => command)));
    expect(signed.size).toBe(68);
  });

  it('give a schedule without an id the present second', () => {
    const { domain, bytes } = payloadOf(
      'add_charge_schedule',
      { days_of_week: 'All' },
      1_750_000_000.5 * SECOND,
    );
    expect(actionIn(domain, bytes)[1]).toMatchObject({ id: 1_750_000_000 });
  });
});

describe("what Tesla's proxy does not sign", () => {
  /** Our name for the command, and the body that is signed in place of the bad one. Without a body it is refused. */
  const BAD_PARAMETERS = {
    adjust_volume: ['adjust_volume', { volume: 10 }],
    actuate_trunk: ['actuate_trunk', { which_trunk: 'rear' }],
    remote_seat_heater_request: ['seat_heater', { seat_position: 0, level: 1 }],
    remote_seat_cooler_request: ['seat_cooler'],
    set_valet_mode: ['set_valet_mode'],
    add_precondition_schedule: ['add_precondition_schedule'],
  };

  it.each(vectors.notSigned)('is not signed here either: $command $params', ({ command, params }) => {
    const [name, mended] = BAD_PARAMETERS[command] ?? [];
    if (!name) return expect(payloadOf(command, params, 0)).toBeNull();
    if (!mended) return expect(() => parseCommand(name, params)).toThrow(/params\./);
    const { spec, body } = parseCommand(name, params);
    expect({ ...body, ...spec.whenSigned?.(body) }).toMatchObject(mended);
  });
});

it("holds the conversation that Tesla's proxy had with Tesla's verifier", () => {
  const sessions = new Map<number, Session>();
  for (const { command, params, exchanges, proxyAnswer, what } of STEPS) {
    for (const exchange of exchanges) {
      const { domain, sessionInfo } = exchange;
      const [envelope, response] = [envelopeOf(exchange), hex(exchange.response)];
      if (exchange.kind === 'handshake') {
        expect(toHex(encodeHandshake(envelope, CLIENT.getPublicKey())), what).toBe(exchange.request);
        const { session } = readGreeting(CLIENT, envelope, response, 0);
        expect(session, what).toMatchObject({ ...sessionInfo, epoch: hex(sessionInfo.epoch) });
        sessions.set(domain, session);
        continue;
      }
      // The recording has no times, so each command is dated to expire when the proxy's did.
      const known = sessions.get(domain);
      const dated = { ...known, clockTime: exchange.expiresAt - 10 };
      const signed = sign(dated, envelope, payloadOf(command, params, 0).bytes, 0);
      expect([toHex(signed.tag), toHex(signed.bytes)], what).toEqual([exchange.tag, exchange.request]);
      signed.session.clockTime = known.clockTime;

      const corrected = readCorrection(CLIENT, signed, response, 0);
      expect(corrected?.clockTime, what).toBe(sessionInfo?.clockTime);
      sessions.set(domain, corrected ?? signed.session);
      expect(readAnswer(signed, response), what).toMatchObject(
        exchange.fault
          ? { kind: 'fault', fault: { code: exchange.fault, remedy: 'resync' } }
          : { kind: 'result', response: JSON.parse(proxyAnswer.body).response },
      );
    }
  }
});

describe("Tesla's published vectors", () => {
  const key = sharedKey(CLIENT, CAR.getPublicKey());
  const epoch = hex('4c463f9cc0d3d26906e982ed224adde6');

  it('keys', () => {
    expect(toHex(key)).toBe('1b2fce19967b79db696f909cff89ea9a');
    expect(toHex(subkey(key, 'session info'))).toBe(
      'fceb679ee7bca756fcd441bf238bf2f338629b41d9eb9c67be1b32c9672ce300',
    );
  });

  it('a shared secret with a leading zero', () => {
    const identity = identityFrom('5260f8d6113875d86f8ee8fea340df1ffb40c658b5455e8c33d797c53a41afd3');
    const peer = hex(
      '0407fb60b65b94e0de4a954c53be10003d9e69918dedfda5f4e9efb9ebd8c5bd672a53991c4068865d5fb44f97f6cecf8398f261dd1d7bc69be676afdc8ffacbcc',
    );
    const x = hex('0072d5b815207a04f0c795fba0ba9e8add3f1f57148c51fface22ca15e6fd845');
    expect(sharedKey(identity, peer)).toEqual(createHash('sha1').update(x).digest().subarray(0, 16));
    expect(() => sharedKey(identity, peer.fill(1, 64))).toThrow('not on the curve');
  });

  it('session info', () => {
    const covered = metadata({ type: 6, vin: VIN, challenge: hex('1588d5a30eabc6f8fc9a951b11f6fd11') });
    expect(toHex(covered)).toBe(
      '000106021135594a333031323334353637383941424306101588d5a30eabc6f8fc9a951b11f6fd11ff',
    );
    const info = hex(`08061241${CAR.getPublicKey('hex')}1a10${toHex(epoch)}255a0a0000`);
    expect(decodeSessionInfo(info)).toMatchObject({ counter: 6, clockTime: 2650, epoch, keyPaired: true });
    expect(toHex(tagOf(subkey(key, 'session info'), covered, info))).toBe(
      '996c1fe38331be138f8039c194b14db2198846ed7d8251e6749284d7b32ea002',
    );
  });

  it('AES-GCM, without flags and with', () => {
    const items = { type: 5, domain: 3, vin: VIN, epoch, expiresAt: 2655, counter: 7 };
    expect(toHex(metadata(items))).toBe(
      '000105010103021135594a333031323334353637383941424303104c463f9cc0d3d26906e982ed224adde6040400000a5f050400000007ff',
    );
    const nonce = hex('dbf79447fa156674dae1caed');
    const open = (flags: number | undefined, tag: string) =>
      toHex(decrypt(key, metadata({ ...items, flags }), hex('38038e8c0f2e'), { nonce, tag: hex(tag) }));
    expect(open(undefined, '8e128da165f162f4d7d2c8da866cf82a')).toBe('120452020801');
    expect(open(2, 'c228e0ff64991481db3a7bbc133696c5')).toBe('120452020801');
    expect(() => open(2, '8e128da165f162f4d7d2c8da866cf82a')).toThrow('cannot be decrypted');
  });
});

describe('a session', () => {
  const [handshake] = STEPS[0].exchanges;
  const envelope = envelopeOf(handshake);
  const { session } = readGreeting(CLIENT, envelope, hex(handshake.response), 0);
  const command = sign(session, envelope, hex('1001'), 0);

  it.each([
    { uuid: Buffer.alloc(16) },
    { vin: '5YJ30123456789ABD' },
    { address: Buffer.alloc(16) },
    { domain: 3 },
  ])('is not taken from the reply to another request (%#)', (other) => {
    expect(readGreeting(CLIENT, { ...envelope, ...other }, hex(handshake.response), 0).kind).toBe(
      'unreadable',
    );
  });

  it("dates a command by the car's clock and the whole seconds since", () => {
    const later = sign(session, envelope, hex('1001'), 61.9 * SECOND);
    expect(later.tag).toEqual(sign({ ...session, clockTime: 90_061 }, envelope, hex('1001'), 0).tag);
  });

  it('ignores older news of its epoch, and never lowers its counter', () => {
    expect(updated(session, { ...session, clockTime: 5, counter: 999 })).toBe(session);
    expect(updated(session, { ...session, clockTime: 90_001, counter: 2 })).toMatchObject({
      clockTime: 90_001,
      counter: 300,
    });
  });

  it('is spent at the last counter', () => {
    expect([2, 1].map((left) => isSpent({ ...session, counter: 2 ** 32 - left }, 0))).toEqual([false, true]);
  });

  it.each([
    ['busy', nested(12, int(1, 1)), { fault: { remedy: 'wait' } }],
    ['a busy lock', nested(10, nested(4, int(1, 1))), { fault: { remedy: 'wait' } }],
    ['a fault of a later release', nested(12, int(2, 99)), { fault: { remedy: 'stop' } }],
    ['an error without a fault', nested(12, int(1, 2)), { kind: 'unreadable' }],
    ['a status that is not final', nested(10, nested(4)), { kind: 'unreadable' }],
  ])('reads %s', (_what, content, expected) => {
    const reply = join(nested(6, nested(2, envelope.address)), nested(7, int(1, 2)), content);
    expect(readAnswer(command, reply)).toMatchObject(expected);
  });
});
