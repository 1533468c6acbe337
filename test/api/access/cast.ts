import { accessChanged } from '../../../src/features/accounts/access/cache.js';
import { hashToken } from '../../../src/platform/tokens.js';
import { EVERY_AI_FEATURE } from '../../support/ai-features.js';
import { startApp } from '../../support/app.js';
import { newVin, scenario } from '../../support/scenarios.js';
import { HEADER, succeeds } from './household.js';
import { Rows } from './rows.js';
import { Client } from './transports.js';

/** Unlike any other number in a reply. */
const HIDDEN_ID = 7_654_321;

/**
 * The owner has two cars. The first is shared with the viewer, the driver and the user whose role is viewer (as
 * a driver); the keys are the owner's and reach only the second. The stranger has a car too.
 */
export async function assembleCast() {
  const app = await startApp({
    env: {
      ...EVERY_AI_FEATURE,
      FORWARD_AUTH_HEADER: HEADER,
      LOG_LEVEL: 'error',
      RATE_LIMIT_PER_MIN: '0',
      RATE_LIMIT_COMMANDS_PER_MIN: '0',
    },
  });
  const { db, bus, worker } = app.services;
  const as = (subject: string) => app.with({ [HEADER]: subject });
  const userId = async (subject: string): Promise<number> => (await succeeds(as(subject).get('/me'))).id;
  await userId('admin');

  async function addCar(subject: string, vehicleMarker: string) {
    const vin = newVin();
    const signals = [...scenario('commute', vin), ...scenario('road-trip', vin)];
    await succeeds(as('admin').post('/telemetry/ingest', { signals }));
    await worker.drain();
    const holder = { userId: await userId(subject), vehicleId: await app.vehicleId(vin) };
    await db.query('update vehicles set owner_id = $1 where id = $2', [holder.userId, holder.vehicleId]);
    const markers = { vehicleMarker, userMarker: `text-of-${subject}` };
    return { vin, id: holder.vehicleId, ...markers, rows: new Rows(db, { ...holder, ...markers }) };
  }
  const strangersCar = await addCar('stranger', 'text-of-other-car');
  const keysCar = await addCar('owner', 'text-of-second-car');
  await db.query(`alter table vehicles alter id restart with ${HIDDEN_ID}`);
  const car = await addCar('owner', 'text-of-hidden-car');
  await db.query("update users set role = 'viewer' where id = $1", [await userId('viewerRole')]);
  await bus.publish(accessChanged);

  for (const [subject, level] of Object.entries({
    viewer: 'viewer',
    driver: 'driver',
    viewerRole: 'driver',
  })) {
    await userId(subject);
    await succeeds(as('owner').post(`/vehicles/${car.id}/shares`, { subject, level }));
  }
  const withKey = async (grant: object) => {
    const { key } = await succeeds(as('owner').post('/api-keys', { name: 'text-of-owner', ...grant }));
    return { authorization: `Bearer ${key}` };
  };
  const keys = {
    readKey: await withKey({ scopes: ['read'] }),
    narrowKey: await withKey({ scopes: ['read', 'write', 'command'], vehicle_ids: [keysCar.id] }),
  };
  type Headers = Record<string, string>;
  const clientsBy = (nobody: Headers, user: (subject: string) => Headers) => ({
    anonymous: new Client(app.url, nobody),
    stranger: new Client(app.url, user('stranger')),
    viewer: new Client(app.url, user('viewer')),
    driver: new Client(app.url, user('driver')),
    owner: new Client(app.url, user('owner')),
    admin: new Client(app.url, user('admin')),
    viewerRole: new Client(app.url, user('viewerRole')),
    readKey: new Client(app.url, keys.readKey),
    narrowKey: new Client(app.url, keys.narrowKey),
  });

  /** The same people with built-in sign-in. The anonymous one sends the admin's identity header, in vain. */
  async function signIn() {
    await app.restart({ AUTH_MODE: 'login' });
    const tokenOf = (subject: string) => `token-of-${subject}`;
    const users = await app.services.db.query<{ id: number; subject: string }>(
      'select id, subject from users',
    );
    for (const { id, subject } of users)
      await app.services.db.query(
        `insert into sessions (owner_id, token_hash, method, created_at, last_seen_at, expires_at)
         values ($1, $2, 'password', now(), now(), now() + interval '1 day')`,
        [id, hashToken(tokenOf(subject))],
      );
    return clientsBy({ [HEADER]: 'admin' }, (subject) => ({
      cookie: `voltrail_session=${tokenOf(subject)}`,
    }));
  }

  const clients = clientsBy({}, (subject) => ({ [HEADER]: subject }));
  return { app, clients, signIn, car, keysCar, strangersCar };
}

export type Cast = Awaited<ReturnType<typeof assembleCast>>;
export type Who = keyof Cast['clients'];
