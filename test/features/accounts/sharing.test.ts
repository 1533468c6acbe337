import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { HEADER, household, refusal, succeeds } from '../../api/access/household.js';
import { SUBSCRIBERS } from '../../api/access/subscribers.js';
import { startApp, type TestApp } from '../../support/app.js';

let app: TestApp;
const { as, carOf, report, seenBy, userId } = household(() => app);

beforeAll(async () => {
  app = await startApp({ env: { FORWARD_AUTH_HEADER: HEADER } });
  await userId('admin');
});
afterAll(() => app.stop());

/** Gives the path that withdraws the share. */
async function share(target: string, subject: string, level = 'viewer'): Promise<string> {
  return `${target}/shares/${(await succeeds(as('owner').post(`${target}/shares`, { subject, level }))).id}`;
}

async function groupOf(name: string, ...vehicle_ids: number[]): Promise<number> {
  return (await succeeds(as('owner').post('/groups', { name, vehicle_ids }))).id;
}

describe('a share', () => {
  test('shows one vehicle, even to a user who has yet to sign in, until it is withdrawn', async () => {
    const [car, other] = [await carOf('owner'), await carOf('owner')];
    const path = await share(`/vehicles/${car.id}`, 'guest');
    expect(await seenBy('guest')).toEqual([car.id]);
    expect(await refusal(as('guest').get(`/vehicles/${other.id}`))).toBe('403 FORBIDDEN');
    await succeeds(as('owner').delete(path));
    expect(await seenBy('guest')).toEqual([]);
    expect(await refusal(as('guest').get(`/vehicles/${car.id}`))).toBe('403 FORBIDDEN');
  });

  test('changes its level when given again', async () => {
    const target = `/vehicles/${(await carOf('owner')).id}`;
    await share(target, 'learner');
    await share(target, 'learner', 'driver');
    expect((await as('owner').get(`${target}/shares`)).body).toMatchObject([
      { subject: 'learner', level: 'driver' },
    ]);
  });

  test('keeps its id and its date when given again, for a vehicle and for a group', async () => {
    for (const target of [`/vehicles/${(await carOf('owner')).id}`, `/groups/${await groupOf('Again')}`]) {
      const give = (level: string) =>
        succeeds(as('owner').post(`${target}/shares`, { subject: 'twice', level }));
      const first = await give('viewer');
      expect(await give('driver')).toEqual({ ...first, level: 'driver' });
      expect((await as('owner').get(`${target}/shares`)).body).toEqual([{ ...first, level: 'driver' }]);
    }
  });

  test('cannot be withdrawn through another vehicle', async () => {
    const [car, theirs] = [await carOf('owner'), await carOf('neighbour')];
    const path = await share(`/vehicles/${car.id}`, 'kept');
    const viaTheirs = path.replace(`/vehicles/${car.id}/`, `/vehicles/${theirs.id}/`);
    expect(await refusal(as('neighbour').delete(viaTheirs))).toBe('404 share_not_found');
    expect(await seenBy('kept')).toEqual([car.id]);
  });

  test.each([{ subject: 'owner' }, { subject: ' ' }, { subject: 'guest', level: 'owner' }])(
    'refuses %j',
    async (body) => {
      const { id } = await carOf('owner');
      expect((await as('owner').post(`/vehicles/${id}/shares`, body)).status).toBe(400);
    },
  );

  test('ends when the vehicle changes hands, also through a group', async () => {
    const car = await carOf('owner');
    await share(`/vehicles/${car.id}`, 'friend');
    await share(`/groups/${await groupOf('For sale', car.id)}`, 'cousin');
    await succeeds(as('admin').put(`/admin/vehicles/${car.id}/owner`, { subject: 'buyer' }));
    expect(await seenBy('buyer')).toEqual([car.id]);
    for (const subject of ['owner', 'friend', 'cousin']) expect(await seenBy(subject)).not.toContain(car.id);
  });
});

describe('a group', () => {
  test('holds the vehicles of one replacement when two come at once', async () => {
    const cars = [await carOf('owner'), await carOf('owner')];
    const id = await groupOf('Contested');
    await Promise.all(
      cars.map((car) => succeeds(as('owner').put(`/groups/${id}`, { vehicle_ids: [car.id, car.id] }))),
    );
    const { body } = await as('owner').get(`/groups/${id}`);
    expect(body).toMatchObject({ name: 'Contested', owner: 'owner', vehicle_ids: [expect.any(Number)] });
  });

  test('shares whichever vehicles are in it, and filters lists', async () => {
    const [first, second] = [await carOf('owner'), await carOf('owner')];
    const id = await groupOf('Vans', first.id);
    await share(`/groups/${id}`, 'dispatcher');
    expect(await seenBy('dispatcher')).toEqual([first.id]);
    await succeeds(as('owner').post(`/groups/${id}/vehicles`, { vehicle_ids: [second.id] }));
    expect(await seenBy('dispatcher')).toEqual([first.id, second.id]);
    await succeeds(as('owner').delete(`/groups/${id}/vehicles/${first.id}`));
    expect(await seenBy('dispatcher')).toEqual([second.id]);
    expect(await seenBy('owner', `?group_id=${id}`)).toEqual([second.id]);
    expect(await refusal(as('dispatcher').put(`/groups/${id}`, { name: 'Mine' }))).toBe('403 FORBIDDEN');
    await succeeds(as('owner').delete(`/groups/${id}`));
    expect(await seenBy('dispatcher')).toEqual([]);
    expect(await seenBy('owner')).toContain(second.id);
  });

  test('cannot pass on a borrowed vehicle', async () => {
    const [car, own] = [await carOf('owner'), await carOf('borrower')];
    await share(`/vehicles/${car.id}`, 'borrower', 'driver');
    const call = as('borrower').post('/groups', { name: 'Mine', vehicle_ids: [own.id, car.id] });
    expect(await refusal(call)).toBe('403 FORBIDDEN');
  });

  test("has a name that is unique among its owner's", async () => {
    await groupOf('Pool');
    expect(await refusal(as('owner').post('/groups', { name: 'Pool' }))).toBe('409 GROUP_NAME_TAKEN');
    await succeeds(as('neighbour').post('/groups', { name: 'Pool' }));
  });
});

describe.each(Object.entries(SUBSCRIBERS))('a subscription over %s', (transport, subscribe) => {
  test('carries only what is shared, gains new shares, and ends when one is withdrawn', async () => {
    const [car, later] = [await carOf('owner'), await carOf('owner')];
    const path = await share(`/vehicles/${car.id}`, transport);
    const until = await subscribe(app.url, { [HEADER]: transport });
    await report(later.vin, 'private');
    await report(car.vin, 'shared');
    await until(/shared/);
    await share(`/vehicles/${later.id}`, transport);
    await seenBy(transport);
    await report(later.vin, 'gained');
    await until(/gained/);
    await succeeds(as('owner').delete(path));
    await report(car.vin, 'private');
    expect(await until(/ACCESS_WITHDRAWN/)).not.toContain('private');
  });
});

test('a sharer finds a user by their whole name in any case, and each caller is told their level', async () => {
  const car = await carOf('host');
  await userId('Lodger');
  const find = (name: string) => succeeds(as('host').get(`/shares/recipients?subject=${name}`));
  expect(await find('lODGER')).toEqual([{ subject: 'Lodger', has_signed_in: true }]);
  expect([await find('Lodge'), await find('%25')]).toEqual([[], []]);
  const share = (subject: string) =>
    succeeds(as('host').post(`/vehicles/${car.id}/shares`, { subject, level: 'driver' }));
  expect([(await share('Lodger')).has_signed_in, (await share('LODGER')).has_signed_in]).toEqual([
    true,
    false,
  ]);
  expect(await succeeds(as('Lodger').get('/vehicles'))).toMatchObject([{ level: 'driver' }]);
  expect(await succeeds(as('host').get(`/vehicles/${car.id}`))).toMatchObject({ level: 'owner' });
});
