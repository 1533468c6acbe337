import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { badRequest } from '../../domain/errors.js';
import { parseJson } from '../../domain/json.js';
import { TESLAMATE_ROOT } from '../../platform/procedure/routes.js';
import { DEFAULT_BODY_LIMIT, readBody } from '../http/body.js';
import type { Needs } from '../needs.js';
import type { Calls } from './calls.js';
import { batteryHealth, getCar, listCars, listUpdates } from './cars.js';
import { currentCharge, getCharge, listCharges } from './charges.js';
import { commandFor, ENABLED_COMMANDS, sendCommand, WAKE } from './commands.js';
import { getDrive, listDrives } from './drives.js';
import { Format } from './format.js';
import { globalSettings } from './settings.js';
import { getStatus } from './status.js';
import { type CarVisit, idIn, NO_ROWS, type Visit, vehicleOf } from './visit.js';

type Request = FastifyRequest<{ Params: Visit['params']; Querystring: Visit['query'] }>;
export type CallsOf = (request: FastifyRequest) => Calls;
type Read = (visit: Visit) => object | Promise<object>;

const V1 = '/api/v1';
const CAR = `${V1}/cars/:car`;

/** TeslaMateApi's first routes had no prefix. */
const MOVED = ['/cars', '/globalsettings'].concat(
  ['', '/status', '/updates', '/drives', '/drives/:id', '/charges', '/charges/:id'].map(
    (path) => `/cars/:car${path}`,
  ),
);

function ofCar(read: (visit: CarVisit) => Promise<object>, unknown = NO_ROWS): Read {
  return async (visit) => {
    const vehicle = await vehicleOf(visit);
    if (!vehicle) throw badRequest(unknown);
    return read({ ...visit, vehicle });
  };
}

export function addReads(scope: FastifyInstance, { clock, config }: Needs, callsOf: CallsOf): void {
  const reads: Record<string, Read> = {
    [`${V1}/cars`]: listCars,
    [CAR]: getCar,
    [`${CAR}/status`]: ofCar(getStatus, 'no info on this car ID'),
    [`${CAR}/drives`]: ofCar(listDrives),
    [`${CAR}/drives/:id`]: ofCar(getDrive),
    [`${CAR}/charges`]: ofCar(listCharges),
    [`${CAR}/charges/current`]: ofCar((visit) => currentCharge(visit, clock.now())),
    [`${CAR}/charges/:id`]: ofCar(getCharge),
    [`${CAR}/battery-health`]: ofCar(batteryHealth),
    [`${CAR}/updates`]: ofCar(listUpdates),
    [`${V1}/globalsettings`]: (visit) => globalSettings(visit, config),
  };
  for (const [path, read] of Object.entries(reads))
    scope.get(path, async (request: Request) => {
      const calls = callsOf(request);
      const format = new Format(await calls.call('settings.get'));
      return { data: await read({ calls, format, params: request.params, query: request.query }) };
    });

  scope.get('/api/ping', async () => ({ message: 'pong' }));
  for (const path of ['/', '/api', V1])
    scope.get(path, async () => ({
      message: "Voltrail serves TeslaMateApi's routes here.",
      path: TESLAMATE_ROOT + (path === '/' ? '' : path),
    }));
  for (const path of MOVED)
    scope.get(path, ({ url }, reply) =>
      reply.redirect(TESLAMATE_ROOT + V1 + url.slice(url.indexOf('/', 1)), 301),
    );
}

export function addCommands(scope: FastifyInstance, callsOf: CallsOf): void {
  // The gate names what is wrong with an id that is no number.
  const carIn = ({ params }: Request): object => ({ vehicle_id: idIn(params.car) ?? params.car });
  const assertMayCommand = (request: Request): Promise<void> =>
    callsOf(request).check('commands.send', carIn(request));

  /** TeslaMateApi's answer to what is not in its list. */
  async function refuse(request: Request, reply: FastifyReply): Promise<FastifyReply> {
    await assertMayCommand(request);
    return reply.code(401).send({ error: 'unauthorized' });
  }

  async function send(request: Request, reply: FastifyReply): Promise<FastifyReply> {
    const params = parseJson((await readBody(request.raw, DEFAULT_BODY_LIMIT)).trim() || '{}');
    if (params === undefined) throw badRequest('The request body is not JSON.');
    const command = commandFor(request.params.name ?? WAKE, params);
    if (!command) return refuse(request, reply);
    const { status, body } = await sendCommand(callsOf(request), { ...carIn(request), command, params });
    return reply.code(status).send(body);
  }

  for (const path of ['command', 'commands', 'logging'])
    scope.get(`${CAR}/${path}`, async (request: Request) => {
      await assertMayCommand(request);
      return { enabled_commands: ENABLED_COMMANDS };
    });
  scope.post(`${CAR}/command/:name`, send);
  scope.post(`${CAR}/${WAKE}`, send);
  // Recording cannot be suspended, so it always goes on.
  scope.put(`${CAR}/logging/:name`, async (request: Request, reply) => {
    if (request.params.name !== 'resume') return refuse(request, reply);
    await assertMayCommand(request);
    return reply.code(204).send();
  });
}
