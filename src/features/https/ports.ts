import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { OperatorError } from '../../domain/errors.js';
import type { Certificate } from '../../platform/certificates.js';
import { authMode } from '../../platform/config/index.js';
import { Keyring } from '../../platform/secrets/index.js';
import { readCertificate } from './certificate.js';
import type { Needs } from './needs.js';
import { explainPort } from './problems.js';
import type { LocalPort } from './schema.js';
import { type Address, addressOf, PORT_NAMES, PORTS, type PortName, servedDomain } from './settings.js';

export interface OpenPort {
  port: number;
  /** From the next handshake on. With null, none succeeds. */
  present?(certificate: Certificate | null): void;
  /** Frees the port at once, and waits a while for the requests in flight and for `goodbyes`. */
  close(goodbyes?: Promise<unknown>): Promise<void>;
  /** Ends every connection now. */
  cut(): void;
}

/** The transports' part. Rejects with the system's error. */
export type PortOpener = (name: PortName, address: Address) => Promise<OpenPort>;

/** Keeps this replica's two public ports, and the certificate on one of them, in line with what is stored. */
export class Ports {
  private opener: PortOpener | null = null;
  private readonly open = new Map<PortName, OpenPort & { address: Address }>();
  private readonly problems = new Map<PortName, string>();
  private readonly draining = new Set<OpenPort & { closed: Promise<unknown> }>();
  private presented: Certificate | null = null;
  private readonly inTurn = pLimit(1);

  constructor(private readonly needs: Needs) {}

  /** Only a port that the environment alone asks for stops the start: any other can be mended on the page. */
  async start(opener: PortOpener): Promise<void> {
    const { config, storedConfig } = this.needs;
    this.opener = opener;
    await this.sync();
    if (!storedConfig.isFromEnvironment('HTTPS_ENABLED') || !storedConfig.isFromEnvironment('PUBLIC_DOMAIN'))
      return;
    for (const [name, problem] of this.problems) {
      const { setting } = PORTS[name];
      if (!config[setting] || storedConfig.isFromEnvironment(setting))
        throw new OperatorError(`${problem} ${setting} sets the port.`);
    }
  }

  statusOf(name: PortName): LocalPort {
    const open = this.open.get(name);
    const { port } = open ?? addressOf(this.needs.config, name);
    return { port, open: open !== undefined, problem: this.problems.get(name) ?? null };
  }

  sync(): Promise<void> {
    return this.inTurn(async () => {
      const { config, db } = this.needs;
      const { opener } = this;
      if (!opener) return;
      const domain = servedDomain(config);
      // The request that asked for the change may be on the port that closes, so nothing waits for that.
      for (const [name, { address }] of this.open)
        if (!domain || !isDeepStrictEqual(address, addressOf(config, name))) this.close(name);
      if (authMode(config) === 'open') for (const port of this.draining) port.cut();
      if (!domain) return this.problems.clear();

      for (const name of PORT_NAMES) if (!this.open.has(name)) await this.tryToOpen(name, opener);
      const pair = (await readCertificate(new Keyring(config, db), domain))?.pair ?? null;
      if (pair?.cert !== this.presented?.cert) this.open.get('https')?.present?.(pair);
      this.presented = pair;
    });
  }

  async stop(goodbyes: Promise<unknown>): Promise<void> {
    this.opener = null;
    await this.inTurn(() => {
      for (const name of PORT_NAMES) this.close(name, goodbyes);
    });
    await Promise.all([...this.draining].map(({ closed }) => closed));
  }

  private async tryToOpen(name: PortName, opener: PortOpener): Promise<void> {
    const { config, log } = this.needs;
    const address = addressOf(config, name);
    try {
      const opened = await opener(name, address);
      this.open.set(name, { ...opened, address });
      this.problems.delete(name);
      if (name === 'https') this.presented = null;
      log.info({ port: opened.port }, `Listening for ${name.toUpperCase()}`);
    } catch (error) {
      const problem = explainPort(error, name, address);
      if (problem !== this.problems.get(name)) log.warn(problem);
      this.problems.set(name, problem);
    }
  }

  private close(name: PortName, goodbyes?: Promise<unknown>): void {
    const port = this.open.get(name);
    if (!port) return;
    this.open.delete(name);
    const closing = { ...port, closed: port.close(goodbyes) };
    this.draining.add(closing);
    void closing.closed.then(() => this.draining.delete(closing));
  }
}
