import pLimit from 'p-limit';
import { AppError, codeOf, messageOf, OperatorError } from '../../../domain/errors.js';
import { DAY, type Micros } from '../../../domain/time.js';
import { defineTopic } from '../../../platform/bus/index.js';
import type { Certificate } from '../../../platform/certificates.js';
import type { Needs } from '../needs.js';
import { adviseOnKeys } from '../partner/custody.js';
import { ensureAuthority, issueLeaf, LEAF_LIFETIME, readAuthority } from './authority.js';
import { hasOwnCertificate, readOwnCertificate } from './certificate-files.js';
import { expiryWarnings } from './server.js';

/** The cars may need a new `ca`. */
export const certificateChanged = defineTopic('stream-certificate-changed');

/** Set-up has changed where the cars dial. */
export const streamAddressChanged = defineTopic('stream-address-changed');

export const PORT_PROBLEMS = ['taken', 'not_allowed', 'other'] as const;
type PortProblem = (typeof PORT_PROBLEMS)[number];
const PROBLEM_OF: Record<string, PortProblem> = { EADDRINUSE: 'taken', EACCES: 'not_allowed' };

const RENEW_AFTER: Micros = LEAF_LIFETIME / 3;

type Served = Certificate & { ca: string; host: string };

/** Keeps a good certificate in the port that the cars dial. */
export class Listener {
  /** Why this replica's port is shut, though it should be open. */
  problem: PortProblem | null = null;
  private served: Served | null = null;
  private issuedAt: Micros = 0;
  private warnedAt: Micros | null = null;
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly needs: Needs<'config' | 'storedConfig' | 'db' | 'log' | 'clock' | 'bus' | 'carStream'>,
  ) {}

  /** A wrong environment stops the start. What set-up stored, or a locked authority, only keeps the port shut. */
  async start(): Promise<void> {
    const { config, storedConfig, log } = this.needs;
    if (!config.FLEET_TELEMETRY_LISTEN) return;
    if (!storedConfig.isFromEnvironment('FLEET_TELEMETRY_LISTEN')) return this.tryToOpen();
    if (!config.FLEET_TELEMETRY_HOST)
      throw new OperatorError(
        'FLEET_TELEMETRY_LISTEN needs FLEET_TELEMETRY_HOST: the public name that the cars dial, for the certificate.',
      );
    await this.serve(config.FLEET_TELEMETRY_HOST).catch((error: unknown) => {
      if (!(error instanceof AppError)) throw error;
      if (hasOwnCertificate(config)) throw new OperatorError(error.message);
      log.error({ reason: error.message }, "The cars' port stays shut");
    });
  }

  /** A failure is left in `problem`. */
  tryToOpen(): Promise<void> {
    return this.refresh().catch((error: unknown) =>
      this.needs.log.error({ reason: messageOf(error) }, "The cars' port stays shut"),
    );
  }

  /** When it fails, as between the two files of a renewal, the certificate in use stays. */
  refresh(): Promise<void> {
    const { FLEET_TELEMETRY_LISTEN: listening, FLEET_TELEMETRY_HOST: host } = this.needs.config;
    return this.inTurn(async () => {
      if (listening && host) await this.serve(host);
      else await this.shut();
      if (host) await this.warnDaily();
    });
  }

  /** A restore can take the stored address away. */
  private async shut(): Promise<void> {
    if (this.served) await this.needs.carStream.stop();
    this.served = null;
    this.problem = null;
  }

  private async serve(host: string): Promise<void> {
    try {
      await this.present(host);
      this.problem = null;
    } catch (error) {
      const code = error instanceof Error ? codeOf(error.cause) : undefined;
      if (!this.served) this.problem = PROBLEM_OF[code ?? ''] ?? 'other';
      throw error;
    }
  }

  private async present(host: string): Promise<void> {
    const { config, carStream, bus, log } = this.needs;
    const before = this.served;
    const next = await (hasOwnCertificate(config) ? readOwnCertificate(config, host) : this.leafFor(host));
    if (next.cert !== before?.cert) await carStream.listen({ key: next.key, cert: next.cert });
    this.served = { ...next, host };
    if (before && next.cert !== before.cert) log.info("Renewed the certificate of the cars' port");
    if (next.ca !== before?.ca || host !== before.host) bus.publish(certificateChanged);
  }

  private async leafFor(host: string): Promise<Omit<Served, 'host'>> {
    const now = this.needs.clock.now();
    const isFirst = (await readAuthority(this.needs)) === null;
    const authority = await ensureAuthority(this.needs);
    if (isFirst) await adviseOnKeys(this.needs);
    const { served } = this;
    if (served?.ca === authority.cert && served.host === host && now < this.issuedAt + RENEW_AFTER)
      return served;
    const leaf = await issueLeaf(authority, host);
    this.issuedAt = now;
    return { ...leaf, ca: authority.cert };
  }

  private async warnDaily(): Promise<void> {
    const now = this.needs.clock.now();
    if (this.warnedAt !== null && now < this.warnedAt + DAY) return;
    for (const warning of await expiryWarnings(this.needs, now)) {
      this.needs.log.warn(warning);
      this.warnedAt = now;
    }
  }
}
