import type { Duplex } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import type { WebSocket } from 'ws';
import { codeOf, messageOf } from '../../domain/errors.js';
import { resync } from '../../platform/bus/index.js';
import type { Certificate } from '../../platform/certificates.js';
import type { Platform } from '../../platform/platform.js';
import type { BatchLimits } from '../batching/batcher.js';
import { VehicleEntity } from '../entities.js';
import type { Intake } from '../intake.js';
import type { VehicleRegistry } from '../registry.js';
import { vehicleDeleted } from '../topics.js';
import { CarConnection, CLOSE } from './car-connection.js';
import { FrameBatcher } from './frame-batcher.js';
import { Gate } from './gate.js';
import type { StreamMetrics } from './metrics.js';
import { Presence } from './presence.js';
import type { Refusals } from './refusals.js';

/**
 * A car does not wait for one reply before its next frame, so commits can be fewer and larger. In a backlog
 * each then holds several frames of a car, whose replies share a write.
 */
export const BATCH_LIMITS: BatchLimits = {
  batch: 25_000,
  held: 50_000,
  // Above 25 messages a millisecond each pause is longer than the last, and below that shorter.
  spacingMs: (messages) => Math.min(Math.max(messages / 25, 10), 250),
};
/** A car that changes networks leaves sockets behind. Beyond this many, its oldest is cut. */
export const MOST_SOCKETS = 4;
/** How long the cars get to read their last replies at shutdown. */
const FAREWELL_MS = 1_000;

interface Parts {
  intake: Intake;
  registry: VehicleRegistry;
  metrics: StreamMetrics;
  refusals: Refusals;
}

/** The open port and the cars that are connected to it, from `open` until `close`. */
export class Listener {
  private readonly gate: Gate;
  private readonly batcher: FrameBatcher;
  private readonly presence: Presence;
  /** By VIN, oldest first. */
  private readonly cars = new Map<string, Set<CarConnection>>();
  private subscriptions: (() => void)[] = [];
  private closing = false;

  constructor(
    private readonly platform: Platform,
    private readonly parts: Parts,
  ) {
    this.batcher = new FrameBatcher(platform, parts.intake, {}, BATCH_LIMITS);
    this.presence = new Presence(platform, (signal) => this.batcher.report(signal));
    this.gate = new Gate(platform, {
      refusals: parts.refusals,
      knows: async (vin) => (await parts.registry.idOf(vin)) !== undefined,
      admit: (vin, webSocket, socket) => this.admit(vin, webSocket, socket),
    });
  }

  get port(): number | null {
    return this.gate.port;
  }

  async open(certificate: Certificate): Promise<this> {
    const { bus } = this.platform;
    this.present(certificate);
    await this.gate.open();
    this.subscriptions = [
      bus.subscribe(vehicleDeleted, ({ vin }) => this.dismiss(vin)),
      // If this fails, the next review makes up for it.
      bus.subscribe(resync, () => void this.dismissUnknown().catch(() => {})),
    ];
    return this;
  }

  present(certificate: Certificate): void {
    this.gate.present(certificate);
  }

  check(): void {
    this.batcher.check();
  }

  async review(): Promise<void> {
    await this.dismissUnknown();
    if (!this.closing) await this.presence.review([...this.cars.keys()]);
  }

  async close(): Promise<void> {
    this.closing = true;
    for (const unsubscribe of this.subscriptions) unsubscribe();
    await this.gate.close(async () => {
      await this.presence.stop();
      await this.batcher.stop();
      const connections = [...this.cars.values()].flatMap((sockets) => [...sockets]);
      for (const connection of connections) connection.close(CLOSE.goingAway);
      const gone = Promise.all(connections.map(({ closed }) => closed));
      await Promise.race([gone, delay(FAREWELL_MS, null, { ref: false })]);
    });
    await this.parts.refusals
      .save()
      .catch((error) => this.platform.log.warn(`The last refusals were not saved: ${messageOf(error)}`));
  }

  private admit(vin: string, webSocket: WebSocket, socket: Duplex): void {
    const { metrics } = this.parts;
    const connection = new CarConnection(vin, webSocket, socket, { batcher: this.batcher, metrics });
    webSocket.on('error', (error) => {
      if (codeOf(error) === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH') this.batcher.reportOversize(vin);
      else this.platform.log.warn({ vin }, `A car's socket failed: ${error.message}`);
    });
    const sockets = this.cars.get(vin) ?? new Set();
    if (sockets.size === 0) this.presence.arrive(vin);
    this.cars.set(vin, sockets.add(connection));
    for (const oldest of [...sockets].slice(0, -MOST_SOCKETS)) oldest.cut();
    metrics.connections.inc();
    void connection.closed.then(() => {
      metrics.connections.dec();
      sockets.delete(connection);
      if (sockets.size > 0) return;
      this.cars.delete(vin);
      if (!this.closing) this.presence.leave(vin);
    });
  }

  private dismiss(vin: string): void {
    for (const connection of this.cars.get(vin) ?? []) connection.close(CLOSE.policy);
  }

  /** For a deletion that this replica did not hear of, and a restore. */
  private async dismissUnknown(): Promise<void> {
    const vins = [...this.cars.keys()];
    if (vins.length === 0) return;
    const rows = await this.platform.db.em().find(VehicleEntity, { vin: vins }, { fields: ['vin'] });
    const known = new Set(rows.map(({ vin }) => vin));
    for (const vin of vins) if (!known.has(vin)) this.dismiss(vin);
  }
}
