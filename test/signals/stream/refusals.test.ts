import { once } from 'node:events';
import { get } from 'node:https';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { Registry } from 'prom-client';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { DAY, SECOND } from '../../../src/domain/time.js';
import { CLIENT_AUTH, SERVER_AUTH } from '../../../src/platform/certificates.js';
import { systemClock } from '../../../src/platform/clock.js';
import { StreamRefusalEntity } from '../../../src/signals/index.js';
import { streamMetrics } from '../../../src/signals/stream/metrics.js';
import { MOST_KINDS, Refusals } from '../../../src/signals/stream/refusals.js';
import { Trust } from '../../../src/signals/stream/trust.js';
import { startApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { range, VIN } from '../mqtt/support.js';
import {
  CAR,
  carCertificate,
  carsAuthority,
  dial,
  fileWith,
  frame,
  issue,
  metric,
  ourAuthority,
  serverCertificate,
  streamEnv,
} from './support.js';

const OTHER_VIN = '5YJ3E1EA7KF000002';
const ISSUER = 'Tesla Motors Product Issuing CA';

// Like Tesla's authority of that name, it has the extended key usage "any" and no other.
const root = await issue({ name: 'Root', authority: true });
const old = await issue({
  name: 'Tesla Motors Products CA',
  issuer: root,
  authority: true,
  usages: ['2.5.29.37.0'],
});
const TRUSTED_FOR_CLIENTS = Buffer.from('300c300a06082b06010505070302', 'hex');
const derOf = (pem: string) => Buffer.from(pem.replace(/-----[^-]+-----/g, ''), 'base64');
const marked = Buffer.concat([derOf(old.cert), TRUSTED_FOR_CLIENTS])
  .toString('base64')
  .replace(/.{64}(?=.)/g, '$&\n');
const added = await issue({ name: 'A new authority', authority: true });
const authorities = `${carsAuthority.cert}${added.cert}${root.cert}-----BEGIN TRUSTED CERTIFICATE-----\n${marked}\n-----END TRUSTED CERTIFICATE-----\n`;

const clock = new ManualClock(systemClock.now());
const env = { ...streamEnv, FLEET_TELEMETRY_CLIENT_CA_FILE: fileWith('several.pem', authorities) };
const app = await startApp({ env, clock });
afterAll(() => app.stop());
const { carStream, registry, db } = app.services;
await carStream.listen(await serverCertificate());
await registry.resolve([VIN]);
beforeEach(() => db.em().nativeDelete(StreamRefusalEntity, {}));

async function shown() {
  await app.runJob('stream-refusals');
  return (await app.get('/system/stream-refusals')).body;
}

const forger = await issue({ name: ISSUER, authority: true });

test.each([
  ['a forged issuer', { issuer: forger }, { reason: 'untrusted', subject: VIN, issuer: ISSUER }],
  [
    'an expired leaf',
    { now: systemClock.now() - 2 * DAY },
    { reason: 'untrusted', detail: 'CERT_HAS_EXPIRED' },
  ],
  ["a server's leaf", { usages: [SERVER_AUTH, CAR] }, { reason: 'untrusted', detail: 'INVALID_PURPOSE' }],
  ["a car's Wi-Fi certificate", { usages: [CLIENT_AUTH, `${CAR}.1`] }, { reason: 'not_a_car', subject: VIN }],
  [
    'a car that is not known',
    { name: OTHER_VIN },
    { reason: 'unknown_vehicle', subject: OTHER_VIN, issuer: ISSUER },
  ],
])('%s is refused, and shown with the reason', async (_what, changes, expected) => {
  const identity = await carCertificate(VIN, changes);
  for (const _ of range(0, 2)) await expect(dial(carStream.port, identity)).rejects.toThrow();
  await expect.poll(shown).toMatchObject([{ ...expected, count: 2, address: '127.0.0.1' }]);
  expect(await registry.idOf(OTHER_VIN)).toBeUndefined();
});

test("a known car's certificate in the chain does not help another", async () => {
  const [stranger, known] = [await carCertificate(OTHER_VIN), await carCertificate(VIN)];
  await expect(dial(carStream.port, { ...stranger, cert: stranger.cert + known.cert })).rejects.toThrow(
    '403',
  );
  expect(await shown()).toMatchObject([{ subject: OTHER_VIN }]);
});

test.each(['TLSv1.2', 'TLSv1.3'] as const)(
  'cars of an old and of an added authority get in by %s',
  async (maxVersion) => {
    for (const changes of [{ issuer: old, usages: [CLIENT_AUTH] }, { issuer: added }]) {
      const car = await dial(carStream.port, await carCertificate(VIN, changes), { maxVersion });
      await car.exchange(frame(VIN, 1));
      expect(car.acknowledged()).toEqual([1]);
    }
  },
);

test("Tesla's 14 authorities are trusted, the one that OpenSSL would refuse by a mark", () => {
  const [bundle = '', ...others] = new Trust(undefined).ca;
  expect([bundle.match(/-----BEGIN/g)?.length, others]).toEqual([14, []]);
  const der = derOf(/-----BEGIN TRUSTED[^-]+-----[^-]+/.exec(bundle)?.[0] ?? '');
  expect(der.includes('Tesla Motors Products CA') && der.subarray(-14).equals(TRUSTED_FOR_CLIENTS)).toBe(
    true,
  );
});

test('scanners are counted without a line in the log, and a probe that hangs up is not', async () => {
  const [lines, before] = [app.logLines.length, await metric(app.services, 'refusals_total')];
  await once(
    connect(carStream.port ?? 0, '127.0.0.1')
      .end()
      .resume(),
    'close',
  );
  for (const _ of range(0, 3)) await expect(dial(carStream.port, {})).rejects.toThrow();
  await expect(fetch(`http://127.0.0.1:${carStream.port}/`)).rejects.toThrow();
  await expect.poll(shown).toMatchObject([
    { reason: 'handshake_failed', count: 1 },
    { reason: 'no_certificate', count: 3 },
  ]);
  expect(await metric(app.services, 'refusals_total')).toBe(before + 4);
  expect(app.logLines.slice(lines).filter((line) => /refus/i.test(JSON.parse(line).msg))).toEqual([]);
});

test('/status answers a trusted caller', async () => {
  const options = { ...(await carCertificate(VIN)), ca: ourAuthority.cert, agent: false };
  const [response] = await once(get(`https://127.0.0.1:${carStream.port}/status`, options), 'response');
  expect(await text(response)).toBe('mtls ok');
});

test('replicas add to the same counts, and a crowd of names neither grows the list nor hides a car', async () => {
  const replica = () => new Refusals(app.services, streamMetrics(new Registry()).refusals);
  const replicas = [replica(), replica()];
  for (const one of replicas) one.note({ reason: 'unknown_vehicle', subject: OTHER_VIN }, '192.0.2.1');
  await Promise.all(replicas.map((one) => one.save()));
  for (const [index, one] of replicas.entries()) {
    clock.advance(SECOND);
    for (const n of range(0, 500)) one.note({ reason: 'untrusted', subject: `${index}\0${n}` }, undefined);
    await one.save();
  }
  const rows = await shown();
  expect(rows).toHaveLength(MOST_KINDS + 1);
  expect(rows.at(-1)).toMatchObject({ subject: OTHER_VIN, count: 2 });
  expect(rows).toContainEqual(expect.objectContaining({ subject: null, count: 2 * (500 - MOST_KINDS + 1) }));
});

test('a new certificate is shown to new callers, while cars stay connected and trusted', async () => {
  const identity = await carCertificate(VIN);
  const connected = await dial(carStream.port, identity);
  const next = await issue({ name: 'Next', authority: true });
  await carStream.listen(await serverCertificate(next));
  const mismatched = { ...(await serverCertificate()), key: next.key };
  await expect(carStream.listen(mismatched)).rejects.toThrow(
    "The stream's certificate and key cannot be used",
  );
  for (const car of [connected, await dial(carStream.port, identity, { ca: next.cert })]) {
    await car.exchange(frame(VIN, 2));
    expect(car.acknowledged()).toEqual([2]);
  }
});
