import pLimit from 'p-limit';
import type { Certificate } from '../../platform/certificates.js';
import type { HealthCheck, Platform } from '../../platform/platform.js';
import type { RecurringJob } from '../../platform/scheduler.js';
import type { Intake } from '../intake.js';
import type { VehicleRegistry } from '../registry.js';
import type { Listener } from './listener.js';
import { type StreamMetrics, streamMetrics } from './metrics.js';
import { RENEWAL } from './presence.js';
import { Refusals, SAVING } from './refusals.js';

/** Takes the cars' own stream, on FLEET_TELEMETRY_LISTEN. Its certificate comes from whoever calls `listen`. */
export class CarStream {
  readonly jobs: RecurringJob[] = [
    { name: 'stream-presence', every: RENEWAL, run: async () => this.listener?.review() },
    { name: 'stream-refusals', every: SAVING, run: () => this.refusals.save() },
  ];
  readonly healthChecks: HealthCheck[] = [
    {
      name: 'stream',
      // A port that set-up could not open must not take the server out of service: its page says why.
      applies: () =>
        this.listener !== null || this.platform.storedConfig.isFromEnvironment('FLEET_TELEMETRY_LISTEN'),
      check: async () => this.check(),
    },
  ];
  private readonly metrics: StreamMetrics;
  private readonly refusals: Refusals;
  private listener: Listener | null = null;
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly platform: Platform,
    private readonly intake: Intake,
    private readonly registry: VehicleRegistry,
  ) {
    this.metrics = streamMetrics(platform.metrics);
    this.refusals = new Refusals(platform, this.metrics.refusals);
  }

  /** Null while it does not listen. */
  get port(): number | null {
    return this.listener?.port ?? null;
  }

  /** Opens the port, or swaps the certificate if it is open. Cars that are connected stay so. */
  listen(certificate: Certificate): Promise<void> {
    return this.inTurn(async () => {
      if (this.listener) return this.listener.present(certificate);
      const { Listener } = await import('./listener.js');
      const { platform, intake, registry, metrics, refusals } = this;
      this.listener = await new Listener(platform, { intake, registry, metrics, refusals }).open(certificate);
    });
  }

  /** Commits and acknowledges what it holds, and closes the port. No car goes offline by that. */
  stop(): Promise<void> {
    return this.inTurn(async () => {
      const { listener } = this;
      this.listener = null;
      await listener?.close();
    });
  }

  private check(): void {
    if (!this.listener) throw new Error('The port for the cars is not open.');
    this.listener.check();
  }
}
