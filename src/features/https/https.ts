import { defineError } from '../../domain/errors.js';
import { formatTimestamp, SECOND } from '../../domain/time.js';
import { authMode, type Config, publicOrigin } from '../../platform/config/index.js';
import { Keyring } from '../../platform/secrets/index.js';
import type { Needs } from './needs.js';
import { Orders, type Standing } from './orders.js';
import { Ports } from './ports.js';
import { keyLocked } from './problems.js';
import type { HttpsSettings, HttpsStatus, Problem } from './schema.js';
import { changesFor, SETTING_OF, servedDomain } from './settings.js';

const httpsOff = defineError('HTTPS_OFF', 409, 'Built-in HTTPS is off.');
const tooSoon = defineError(
  'CERTIFICATE_RETRY_TOO_SOON',
  429,
  "Another try now would pass the certificate authority's limits.",
);

type Choice = keyof typeof SETTING_OF;
type Progress = Pick<
  HttpsStatus,
  'state' | 'certificate' | 'step' | 'problem' | 'next_attempt_at' | 'retry_allowed_at'
>;

const IDLE = { certificate: null, step: null, problem: null, next_attempt_at: null, retry_allowed_at: null };

/** Known without asking it, since nothing goes to an authority before the owner has agreed. */
function authorityOf({ ACME_DIRECTORY_URL }: Config): HttpsStatus['authority'] {
  const { hostname } = new URL(ACME_DIRECTORY_URL);
  return hostname.endsWith('.letsencrypt.org')
    ? { name: "Let's Encrypt", terms_url: 'https://letsencrypt.org/repository/' }
    : { name: hostname, terms_url: null };
}

/** The install's domain, and the HTTPS that Voltrail itself can serve there. */
export class Https {
  readonly ports: Ports;
  readonly orders: Orders;

  constructor(private readonly needs: Needs) {
    this.ports = new Ports(needs);
    this.orders = new Orders(needs, this.ports);
  }

  async configure(settings: HttpsSettings): Promise<void> {
    const { config, storedConfig } = this.needs;
    await storedConfig.save(changesFor(config, settings));
    const domain = servedDomain(config);
    if (domain) await this.orders.request(domain);
  }

  async retry(): Promise<void> {
    const domain = servedDomain(this.needs.config);
    if (!domain) throw httpsOff();
    await this.ports.sync();
    const wait = Math.ceil((await this.orders.request(domain)) / SECOND);
    if (wait > 0)
      throw tooSoon(`${tooSoon().message} Wait ${Math.ceil(wait / 60)} min.`, { retryAfterSeconds: wait });
  }

  async status(): Promise<HttpsStatus> {
    const { config, storedConfig } = this.needs;
    const progress = await this.progress();
    return {
      ...progress,
      domain: config.PUBLIC_DOMAIN ?? null,
      url: publicOrigin(config),
      built_in: Boolean(config.HTTPS_ENABLED),
      open_mode: authMode(config) === 'open',
      email: config.ACME_EMAIL ?? null,
      authority: authorityOf(config),
      http: this.ports.statusOf('http'),
      https: this.ports.statusOf('https'),
      stream_port: config.FLEET_TELEMETRY_PORT,
      from_environment: (Object.keys(SETTING_OF) as Choice[]).filter((choice) =>
        storedConfig.isFromEnvironment(SETTING_OF[choice]),
      ),
    };
  }

  private async progress(): Promise<Progress> {
    const { config, clock } = this.needs;
    if (!config.PUBLIC_DOMAIN) return { ...IDLE, state: 'no_domain' };
    if (!config.HTTPS_ENABLED) return { ...IDLE, state: 'own_proxy' };
    const domain = servedDomain(config);
    if (!domain) return { ...IDLE, state: 'needs_sign_in' };

    const standing = await this.orders.standing(domain);
    // Another replica may have just stored the certificate, and `ready` must mean that it is served.
    await this.ports.sync();
    const { certificate, underWay, wanted, dueAt, allowedAt } = standing;
    const now = clock.now();
    const failure = wanted && !underWay ? standing.failure : null;
    const problem = this.localProblem(standing) ?? failure;
    const serves = certificate?.pair && certificate.expiresAt > now && this.ports.statusOf('https').open;
    const unserved = problem ? 'failed' : 'ordering';
    return {
      state: serves ? 'ready' : unserved,
      certificate: certificate && {
        expires_at: formatTimestamp(certificate.expiresAt),
        renews_at: formatTimestamp(certificate.renewsAt),
        expiring: certificate.warnsAt <= now,
      },
      step: underWay?.domain === domain ? underWay.step : null,
      problem,
      next_attempt_at: failure && formatTimestamp(Math.max(dueAt, now)),
      retry_allowed_at: wanted && allowedAt > now ? formatTimestamp(allowedAt) : null,
    };
  }

  private localProblem({ locked }: Standing): Problem | null {
    const { config, db } = this.needs;
    if (locked) return keyLocked(new Keyring(config, db).remedy);
    const message = this.ports.statusOf('http').problem ?? this.ports.statusOf('https').problem;
    return message === null ? null : { cause: 'local_port', message, detail: null };
  }
}
