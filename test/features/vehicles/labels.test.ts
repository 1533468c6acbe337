import { afterAll, beforeAll, expect, it } from 'vitest';
import { Redactor } from '../../../src/domain/redaction.js';
import { addLabels } from '../../../src/features/vehicles/index.js';
import { startApp, type TestApp } from '../../support/app.js';

const VINS = ['5YJ3E1EA7KF000001', '5YJ3E1EA7KF000002'];
const labels = { plate: 'B-EV 12', driver: 'Doe, Jane', 'cost centre': '4711' };
let app: TestApp;
let id: number;
const set = (given: object) => app.request('PATCH', `/vehicles/${id}`, { labels: given });

beforeAll(async () => {
  app = await startApp();
  await app.services.registry.resolve(VINS);
  id = await app.vehicleId(VINS[0]);
});
afterAll(() => app.stop());

it('replaces the labels, and filters by them', async () => {
  await set({ old: 'one' });
  expect((await set(labels)).body.labels).toEqual(labels);
  const found = async (query: string) => (await app.get(`/vehicles?${query}`)).body.map((car) => car.id);
  expect(await found('label=driver:doe, jane')).toEqual([id]);
  expect(await found('label=plate&label=cost centre:4711')).toEqual([id]);
  expect(await found('label=plate&label=old')).toEqual([]);
});

it('bounds them', async () => {
  const many = Object.fromEntries(Array.from({ length: 21 }, (_, n) => [`n${n}`, 'x']));
  for (const bad of [many, { 'a:b': 'x' }, { '=sum': 'x' }, { a: 'x'.repeat(201) }, { a: 'x\ny' }, { a: 1 }])
    expect((await set(bad)).status).toBe(400);
});

it('keeps its own over imported ones', async () => {
  await set({ plate: 'here' });
  await addLabels(app.services.db, id, labels);
  expect((await app.get(`/vehicles/${id}`)).body.labels).toEqual({ ...labels, plate: 'here' });
});

it('hides every value from a model', () => {
  expect(new Redactor().json({ labels: { name: 'Jane', plate: '12' } })).toEqual({
    labels: { name: '[LABEL_1]', plate: '[LABEL_2]' },
  });
});
