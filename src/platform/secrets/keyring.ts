import { defineError } from '../../domain/errors.js';
import type { LiveInstall } from '../backup/index.js';
import type { Config } from '../config/index.js';
import type { RowOf, Sql } from '../database/index.js';
import { KeyringEntity } from '../entities.js';
import { ensureSealingKey, readSealingKey, sealingKeyFile } from './sealing-key.js';
import { Secrets } from './secrets.js';

const keyLocked = defineError(
  'KEY_LOCKED',
  409,
  'A private key in the database is sealed under a key that this server does not have.',
);

/** Both in PEM. The public part may be a certificate. */
export interface KeyPair {
  publicPart: string;
  privatePart: string;
}

/** Without its private part it is locked: sealed under a key that this server does not have. */
export type KeptKey = Omit<KeyPair, 'privatePart'> & { privatePart: string | null };

type Row = RowOf<typeof KeyringEntity>;

/**
 * The install's private keys, by name. They differ from other secrets in two ways. They are sealed even without
 * ENCRYPTION_KEY. And a locked one stops no start and outlives a restore, since its key may yet be brought.
 */
export class Keyring {
  constructor(
    private readonly config: Config,
    private readonly sql: Sql,
  ) {}

  /** How to open what is locked. */
  get remedy(): string {
    return `Put the saved sealing.key at ${sealingKeyFile(this.config)}, or set the key that sealed it as ENCRYPTION_KEY or ENCRYPTION_KEY_PREVIOUS. Replicas must all have the same ENCRYPTION_KEY.`;
  }

  async read(name: string): Promise<KeptKey | null> {
    const row = await this.sql.em().findOne(KeyringEntity, { name });
    if (!row) return null;
    const secrets = await this.opener();
    const privatePart = secrets.canOpen(row.private_part) ? secrets.open(row.private_part) : null;
    return { publicPart: row.public_part, privatePart };
  }

  /** False when the name is taken. Of replicas that add at once, one succeeds. */
  async add(name: string, pair: KeyPair): Promise<boolean> {
    return (await this.sql.insertIfNew(KeyringEntity, await this.rowOf(name, pair))) !== null;
  }

  async replace(name: string, pair: KeyPair): Promise<void> {
    await this.sql.em().upsert(KeyringEntity, await this.rowOf(name, pair));
  }

  async remove(name: string): Promise<void> {
    await this.sql.em().nativeDelete(KeyringEntity, { name });
  }

  /** The names of the locked keys. */
  async locked(): Promise<string[]> {
    const [rows, secrets] = [await this.rows(), await this.opener()];
    return rows.filter((row) => !secrets.canOpen(row.private_part)).map(({ name }) => name);
  }

  async forgetLocked(): Promise<void> {
    await this.sql.em().nativeDelete(KeyringEntity, { name: { $in: await this.locked() } });
  }

  /** The file without which a backup's keys stay locked. Null when no key depends on it. */
  async fileToSave(): Promise<string | null> {
    const key = await readSealingKey(this.config);
    if (!key || this.config.ENCRYPTION_KEY) return null;
    const secrets = new Secrets(key);
    const needed = (await this.rows()).some((row) => secrets.canOpen(row.private_part));
    return needed ? sealingKeyFile(this.config) : null;
  }

  /** Brings what it can open under ENCRYPTION_KEY, and returns how many keys it changed. */
  async reseal(): Promise<number> {
    const secrets = await this.opener();
    let changed = 0;
    for (const { name, private_part } of await this.rows()) {
      if (!secrets.isOutdated(private_part) || !secrets.canOpen(private_part)) continue;
      const resealed = { private_part: secrets.seal(secrets.open(private_part)) };
      changed += (await this.sql.update(KeyringEntity, { name, private_part }, resealed)).length;
    }
    return changed;
  }

  /** The keys that this server can open, as they are stored: for `putBack`. */
  async setAside(): Promise<Row[]> {
    const secrets = await this.opener();
    return (await this.rows()).filter((row) => secrets.canOpen(row.private_part));
  }

  /** After a restore, for the keys that the backup lacks or holds under another seal. Its other keys stand. */
  async putBack(rows: readonly Row[]): Promise<void> {
    for (const { name, public_part, private_part } of rows) {
      await this.sql.insertIfNew(KeyringEntity, { name, public_part, private_part });
      await this.sql.update(KeyringEntity, { name, public_part }, { private_part });
    }
  }

  /** In a restore, the keys of one kind stay as the install has them, unless they are locked. Gives their number. */
  async keepLive(live: LiveInstall, prefix: string, takenAway: (name: string) => boolean): Promise<number> {
    const secrets = await this.opener();
    return live.keep<Row>({
      table: 'keyring',
      key: ['name'],
      adapt: (row) => (row.name.startsWith(prefix) && secrets.canOpen(row.private_part) ? row : null),
      takenAway: ({ name }) => name.startsWith(prefix) && takenAway(name.slice(prefix.length)),
    });
  }

  private rows(): Promise<Row[]> {
    return this.sql.em().findAll(KeyringEntity, { orderBy: { name: 'asc' } });
  }

  private async opener(): Promise<Secrets> {
    const { ENCRYPTION_KEY, ENCRYPTION_KEY_PREVIOUS } = this.config;
    const own = await readSealingKey(this.config);
    return new Secrets(ENCRYPTION_KEY, [...ENCRYPTION_KEY_PREVIOUS, ...(own ? [own] : [])]);
  }

  private async rowOf(name: string, { publicPart, privatePart }: KeyPair): Promise<Row> {
    // A second sealing key would leave no replica that opens everything.
    if (!this.config.ENCRYPTION_KEY && (await this.locked()).length > 0)
      throw keyLocked(
        `${keyLocked().message} ${this.remedy} If that key is lost, run "voltrail forget-secrets".`,
      );
    const secrets = new Secrets(this.config.ENCRYPTION_KEY ?? (await ensureSealingKey(this.config)));
    return { name, public_part: publicPart, private_part: secrets.seal(privatePart) };
  }
}
