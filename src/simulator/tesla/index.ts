import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SIGNALS } from '../../domain/signals/index.js';
import { formatTimestamp } from '../../domain/time.js';
import type { Environment } from '../../platform/config/index.js';
import { Teslemetry } from '../relay/teslemetry.js';
import { Tessie } from '../relay/tessie.js';
import { answerAuth } from './auth-host.js';
import { type Bill, priced } from './bill.js';
import type { CarSocket, Dialling } from './car-socket.js';
import { type Certificate, selfSignedCertificate } from './certificate.js';
import type { BilledCharge } from './charging-history.js';
import { carAuthority, dialIn } from './dial-in.js';
import { answerFleetApi } from './fleet-api.js';
import { type Host, serve } from './http.js';
import { answerProxy } from './proxy.js';
import type { Receiver } from './signed/receiver.js';
import type { TelemetryConfig } from './stream.js';
import { type Fault, type RecordedRequest, type SignalSink, Traffic } from './traffic.js';
import type { Vehicle } from './vehicle.js';
import { CLIENT_ID, CLIENT_SECRET, type Region, World, type WorldOptions } from './world.js';

export interface TeslaSimulatorOptions extends WorldOptions {
  /** The proxy's certificate. By default a self-signed one is made. */
  tls?: Certificate;
}

export interface TeslaSimulator {
  /** The settings that point Voltrail here. */
  env: Environment;
  apiUrls: Record<Region, string>;
  certificate: Certificate;
  requests: RecordedRequest[];
  /** The hosted relays, which reach the same cars. */
  teslemetry: Teslemetry;
  tessie: Tessie;
  bill(): Bill;
  pair(vin: string): void;
  /** The owner removes the key in the car. */
  unpair(vin: string): void;
  /** The car's end of signed commands: to restart it, to make it fail, or to see what ran. */
  receiverOf(vin: string): Receiver;
  /** Registers the application in every region, without a key. Until it is registered, user calls get 412. */
  registerPartner(): void;
  /** Where a registration of this domain fetches the public key, and whose certificates it trusts there. */
  resolveDomain(domain: string, url: string, ca?: string): void;
  /** Stores a telemetry config without the proxy. By default it has every field, at up to once a second. */
  configureStreaming(vin: string, fields?: TelemetryConfig['fields']): void;
  dropTelemetryConfigs(): void;
  addTelemetryError(vin: string, name: string, error: string): void;
  addBilledCharge(charge: BilledCharge): void;
  /** Access tokens expire now; refresh tokens still work. */
  expireTokens(): void;
  /** The owners withdraw their consent, which also removes the telemetry configs. */
  revokeTokens(): void;
  /** The scopes that later logins agree to. */
  grantScopes(scopes: readonly string[]): void;
  /** Later logins are this account, which owns these cars (by default, all). */
  signInAs(subject: string, vins?: readonly string[]): void;
  /** Breaks the next request whose path contains or matches the pattern. */
  failNext(pattern: string | RegExp, fault: Fault): void;
  /** The patterns of `failNext` that no request has matched yet. */
  unusedFaults(): (string | RegExp)[];
  streamTo(sink: SignalSink): void;
  /** In place of a sink: each car dials the server of its telemetry config, with a client certificate. */
  dialIn(dialling: Dialling): Promise<Map<string, CarSocket>>;
  /** Brings every car to the clock's time, and hands the sink what was streamed since the last call. */
  advance(): Promise<void>;
  close(): Promise<void>;
}

export async function startTeslaSimulator(options: TeslaSimulatorOptions): Promise<TeslaSimulator> {
  const world = new World(options);
  const { clock, vehicles, tokens } = world;
  const traffic = new Traffic(world);
  const certificate = options.tls ?? (await selfSignedCertificate());
  const folder = await mkdtemp(join(tmpdir(), 'voltrail-simulator-'));
  const caFile = join(folder, 'proxy.pem');
  await writeFile(caFile, certificate.cert);
  const authority = await carAuthority();
  const authorityFile = join(folder, 'cars.pem');
  await writeFile(authorityFile, authority.cert);
  const dialled: CarSocket[] = [];

  const serveApi = (region: Region): Promise<Host> =>
    serve((call) => traffic.handle('api', call, () => answerFleetApi(world, region, call)));
  const [teslemetry, tessie] = [new Teslemetry(world), new Tessie(world)];
  const hosts = await Promise.all([
    serve((call) => traffic.handle('auth', call, () => answerAuth(world, call))),
    serveApi('na'),
    serveApi('eu'),
    serve((call) => traffic.handle('proxy', call, () => answerProxy(world, call)), certificate),
    serve((call) => traffic.handle('relay', call, () => teslemetry.answer(call))),
    serve((call) => traffic.handle('relay', call, () => tessie.answer(call))),
  ]);
  const [auth, na, eu, proxy, teslemetryHost, tessieHost] = hosts;
  world.apiUrls = { na: na.url, eu: eu.url };

  const vehicleOf = (vin: string): Vehicle => {
    const vehicle = vehicles.get(vin);
    if (!vehicle) throw new RangeError(`The simulator has no car with the VIN ${vin}.`);
    return vehicle;
  };
  const dropTelemetryConfigs = (): void => {
    traffic.catchUp(vehicles.values());
    for (const { stream } of vehicles.values()) stream.configure(null, clock.now());
  };

  return {
    env: {
      VENDOR_AUTH_URL: auth.url,
      VENDOR_PARTNER_AUTH_URL: auth.url,
      VENDOR_API_BASE_URL: na.url,
      VENDOR_CLIENT_ID: CLIENT_ID,
      VENDOR_CLIENT_SECRET: CLIENT_SECRET,
      VEHICLE_COMMAND_PROXY_URL: proxy.url,
      VEHICLE_COMMAND_PROXY_CA_FILE: caFile,
      FLEET_TELEMETRY_CLIENT_CA_FILE: authorityFile,
      TESLEMETRY_API_URL: teslemetryHost.url,
      TESSIE_API_URL: tessieHost.url,
    },
    apiUrls: world.apiUrls,
    certificate,
    requests: traffic.requests,
    teslemetry,
    tessie,
    bill: () => priced(traffic.usage),
    pair(vin) {
      vehicleOf(vin).paired = true;
    },
    unpair(vin) {
      vehicleOf(vin).paired = false;
    },
    receiverOf: (vin) => vehicleOf(vin).receiver,
    registerPartner: () => void world.registeredRegions.add('na').add('eu'),
    resolveDomain: (domain, url, ca) => void world.domains.set(domain, { url, ca }),
    configureStreaming(vin, fields = everyField()) {
      const vehicle = vehicleOf(vin);
      traffic.catchUp([vehicle]);
      const server = { hostname: 'telemetry.example.com', port: 4443, ca: certificate.cert };
      vehicle.stream.configure({ ...server, fields, alert_types: ['service'] }, clock.now());
    },
    dropTelemetryConfigs,
    addTelemetryError(vin, name, error) {
      const createdAt = formatTimestamp(clock.now());
      world.telemetryErrors.push({ vin, name: CLIENT_ID, error, error_name: name, created_at: createdAt });
    },
    addBilledCharge: (charge) => void world.billedCharges.push(charge),
    expireTokens: () => tokens.expireAccess(),
    revokeTokens() {
      tokens.revokeUsers();
      dropTelemetryConfigs();
    },
    grantScopes(scopes) {
      world.visitor.scopes = scopes;
    },
    signInAs(subject, vins) {
      world.visitor.subject = subject;
      if (vins) world.garages.set(subject, vins);
    },
    failNext: (pattern, fault) => void traffic.faults.push({ pattern, fault }),
    unusedFaults: () => traffic.faults.map(({ pattern }) => pattern),
    streamTo(sink) {
      traffic.sink = sink;
    },
    async dialIn(dialling) {
      const { sockets, sink } = await dialIn(vehicles.values(), authority, dialling);
      dialled.push(...sockets.values());
      traffic.sink = sink;
      return sockets;
    },
    advance() {
      traffic.catchUp(vehicles.values());
      return traffic.deliver();
    },
    async close() {
      for (const socket of dialled) socket.close();
      await Promise.all(hosts.map((host) => host.close()));
      await rm(folder, { recursive: true, force: true });
    },
  };
}

function everyField(): TelemetryConfig['fields'] {
  return Object.fromEntries([...SIGNALS.keys()].map((field) => [field, { interval_seconds: 1 }]));
}
