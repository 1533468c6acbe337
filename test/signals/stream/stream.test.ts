import { afterAll, expect, test } from 'vitest';
import { HOUR } from '../../../src/domain/time.js';
import { DeadLetterEntity, SignalEntity } from '../../../src/signals/index.js';
import { encodeFrame } from '../../../src/simulator/tesla/frames.js';
import { startApp } from '../../support/app.js';
import { ManualClock } from '../../support/clock.js';
import { range } from '../mqtt/support.js';
import { carCertificate, dial, frame, START, serverCertificate, streamEnv, vectors } from './support.js';

const clock = new ManualClock('2025-06-15T15:10:00Z');
const app = await startApp({ env: streamEnv, clock });
afterAll(() => app.stop());
const { carStream, registry, db } = app.services;
await carStream.listen(await serverCertificate());

let cars = 0;
async function connectCar(vin = `5YJ3E1EA7KF00000${++cars}`) {
  const vehicle_id = (await registry.resolve([vin])).get(vin) as number;
  return {
    ...(await dial(carStream.port, await carCertificate(vin))),
    vin,
    vehicle_id,
    stored: async (field: string) => {
      const rows = await db.em().find(SignalEntity, { vehicle_id, field }, { orderBy: { ts: 'asc' } });
      return rows.map(({ number, data }) => number ?? data);
    },
    letters: () => db.em().find(DeadLetterEntity, { vin }, { orderBy: { id: 'asc' } }),
  };
}

const replay = async (id: number | undefined, fixes = {}) =>
  (await app.post('/data-repair/dead-letters/replay', { ids: [id], ...fixes })).body;

test("Tesla's frames are stored under the certificate's VIN, and acknowledged in Tesla's bytes", async () => {
  const car = await connectCar(vectors.certificateVin);
  for (const { frame, ack } of vectors.cases.filter((one: { ack?: string }) => one.ack))
    expect((await car.exchange(Buffer.from(frame, 'hex'))).toString('hex')).toBe(ack);
  expect(await car.stored('Soc')).toEqual([71.3]);
  expect(await car.stored('Gear')).toEqual(['D']);
  expect(await car.stored('999')).toEqual([1]);
  expect(await car.stored('Alert:TEST_a002_ended')).toMatchObject([{ active: true }, { active: false }]);
  expect(await car.stored('Error:test_error')).toEqual([
    { body: 'text', tags: { a: '1', field_name: 'Soc' } },
  ]);
  expect(await registry.idOf('5YJ30000000000XYZ')).toBeUndefined();
});

test('a car is online from its first socket to its last, and a resent frame is stored once', async () => {
  const first = await connectCar();
  const second = await connectCar(first.vin);
  await first.exchange(frame(first.vin, 1));
  first.socket.close();
  await first.closed;
  await second.exchange(frame(first.vin, 1));
  expect(await first.stored('Soc')).toEqual([1]);
  await expect.poll(() => first.stored('Connectivity')).toEqual(['online']);
  second.socket.terminate();
  await expect.poll(() => first.stored('Connectivity')).toEqual(['online', 'offline']);
});

test('a burst of 5,000 frames is stored whole', async () => {
  const car = await connectCar();
  for (const n of range(0, 5_000)) car.socket.send(frame(car.vin, n));
  await expect.poll(() => car.replies.length, { timeout: 30_000 }).toBe(5_000);
  expect(car.acknowledged()).toEqual(range(0, 5_000));
  const read = await app.services.signalLog.read(car.vehicle_id, ['Soc'], { limitPerField: 10_000 });
  expect(read.get('Soc')).toHaveLength(5_000);
});

test('what cannot be decoded is a dead letter as it came, and the socket stays', async () => {
  const car = await connectCar();
  const noProtobuf = Buffer.from(vectors.cases.at(-1).frame, 'hex');
  await car.exchange(noProtobuf);
  expect(car.acknowledged()).toHaveLength(1);
  expect(`${await car.exchange(Buffer.from('nonsense'))}`).toContain('incorrect message format');
  const letters = await car.letters();
  expect(letters.map(({ payload }) => Buffer.from(payload))).toEqual([noProtobuf, Buffer.from('nonsense')]);
  expect((await replay(letters[0]?.id)).failed[0].reason).toMatch(/not valid protobuf/);
  expect((await replay(letters[1]?.id)).failed[0].reason).toMatch(/not a FlatBuffers envelope/);
  await car.exchange(frame(car.vin, 7));
  expect(await car.stored('Soc')).toEqual([7]);
});

test('bad readings make one letter, and leave the rest of their frame alone', async () => {
  const car = await connectCar();
  const values = { Odometer: -1, Soc: 50, PackVoltage: 'high' };
  const signals = Object.entries(values).map(([field, value]) => ({ field, value }));
  await car.exchange(encodeFrame(car.vin, '1', START, signals));
  expect(await car.stored('Soc')).toEqual([50]);
  expect(await car.letters()).toMatchObject([{ topic: `stream/${car.vin}`, code: 'invalid_value' }]);
});

test('a letter can be replayed with its time corrected, whether it holds JSON or the frame', async () => {
  const car = await connectCar();
  const early = encodeFrame(car.vin, '1', clock.now() + 2 * HOUR, [{ field: 'Soc', value: 60 }]);
  await car.exchange(early);
  const [letter] = await car.letters();
  expect(JSON.parse(`${Buffer.from(letter?.payload ?? [])}`)).toMatchObject({ data: [{ key: 'Soc' }] });
  const { id } = await db.insert(DeadLetterEntity, { ...letter, id: undefined, payload: Buffer.from(early) });
  expect(await replay(letter?.id, { ts: '2025-06-15T15:00:00Z' })).toMatchObject({ accepted: 1, failed: [] });
  expect(await replay(id, { ts: '2025-06-15T15:01:00Z' })).toMatchObject({ accepted: 1, failed: [] });
  expect(await car.stored('Soc')).toEqual([60, 60]);
});

test('text ends the socket, and so does a frame over the limit', async () => {
  const [talker, giant] = [await connectCar(), await connectCar()];
  talker.socket.send('hello');
  giant.socket.send(Buffer.alloc(1_000_001));
  expect([await talker.closed, await giant.closed]).toEqual([1003, 1009]);
  await expect.poll(giant.letters).toMatchObject([{ code: 'too_large' }]);
});

test("a deleted car's socket ends, and the car stays deleted", async () => {
  const car = await connectCar();
  await car.exchange(frame(car.vin, 1));
  await registry.delete(car.vehicle_id);
  expect(await car.closed).toBe(1008);
  await expect(dial(carStream.port, await carCertificate(car.vin))).rejects.toThrow('403');
  expect(await registry.idOf(car.vin)).toBeUndefined();
});

test('the port is among the health checks, and closing it takes no car offline', async () => {
  const health = async () => (await app.get('/system/health')).body.components;
  expect(await health()).toContainEqual({ name: 'stream', healthy: true });
  const car = await connectCar();
  await car.exchange(frame(car.vin, 1));
  await carStream.stop();
  expect(await car.closed).toBe(1001);
  expect(await car.stored('Connectivity')).toEqual(['online']);
  expect(carStream.port).toBeNull();
  expect(await health()).toContainEqual({ name: 'stream', healthy: false });
});
