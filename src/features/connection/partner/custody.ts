import { messageOf } from '../../../domain/errors.js';
import { defineTopic } from '../../../platform/bus/index.js';
import { changeInstall } from '../../../platform/install.js';
import { Keyring } from '../../../platform/secrets/index.js';
import { VehicleEntity } from '../../../signals/index.js';
import { SyncedVehicleEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { privateKeyFile, readKeyFile, wantsKeyFile, writeKeyFile } from './key-file.js';
import { type KeyNeeds, PAIR_AGAIN, PARTNER_KEY, pairOf, parsePrivateKey, signingKey } from './keys.js';

// Keeps the private keys where they belong, and tells the owner what only the owner can do for them.

type CustodyNeeds = KeyNeeds & Needs<'log'>;

export const keysChanged = defineTopic('keys-changed');

const MOST_CARS_NAMED = 20;

/** The database takes over the key in a file, and a proxy that lacks its file gets one. */
async function matchKeyFile({ config, db, log }: CustodyNeeds): Promise<void> {
  const keyring = new Keyring(config, db);
  const [text, kept] = [await readKeyFile(config), await keyring.read(PARTNER_KEY)];
  const file = privateKeyFile(config);
  if (text === null && kept?.privatePart && wantsKeyFile(config)) {
    await writeKeyFile(config, kept.privatePart, false);
    log.info({ file }, 'Wrote the partner key to a file, for the command proxy');
  }
  const key = parsePrivateKey(text);
  const pair = key && pairOf(key);
  if (!pair || pair.publicPart === kept?.publicPart) return;
  await keyring.replace(PARTNER_KEY, pair);
  await changeInstall(db, { partner_public_key: pair.publicPart });
  if (kept) log.warn({ file }, 'The key in this file has replaced another partner key in the database');
  else log.info({ file }, 'Sealed a copy of the partner key in the database');
}

async function syncedVins({ db }: KeyNeeds): Promise<string> {
  const ids = (await db.em().findAll(SyncedVehicleEntity)).map(({ vehicle_id }) => vehicle_id);
  const vins = (await db.em().find(VehicleEntity, ids, { orderBy: { id: 'asc' } })).map(({ vin }) => vin);
  const more = vins.length > MOST_CARS_NAMED ? ` and ${vins.length - MOST_CARS_NAMED} more` : '';
  return vins.slice(0, MOST_CARS_NAMED).join(', ') + more;
}

/** What forgetting them costs, beside the partner key, by how their names begin. */
const LOSSES = [
  [
    'setting:VENDOR_',
    "The Tesla application's client ID and secret must then be entered again, on the Set-up page.",
  ],
  ['setting:OIDC_', "The OpenID provider's secret must then be entered again."],
  ['https-', 'A new HTTPS certificate is then ordered.'],
] as const;

/** What the keys that this server cannot open mean for the owner. */
async function lockedKeyWarnings(needs: KeyNeeds): Promise<string[]> {
  const keyring = new Keyring(needs.config, needs.db);
  const locked = await keyring.locked();
  if (locked.length === 0) return [];
  const cause = `Private keys or settings in the database are sealed under a key that this server does not have (${locked.join(', ')}). They are kept. ${keyring.remedy}`;
  const losses = LOSSES.filter(([start]) => locked.some((name) => name.startsWith(start)));
  const also = losses.map(([, loss]) => ` ${loss}`).join('');
  const [inUse, kept] = [await signingKey(needs).catch(() => null), await keyring.read(PARTNER_KEY)];
  if (!locked.includes(PARTNER_KEY) || (inUse && pairOf(inUse).publicPart === kept?.publicPart))
    return [`${cause} If it is lost, run "voltrail forget-secrets". No car needs pairing again.${also}`];
  const vins = await syncedVins(needs);
  return [`${cause} If it is lost, ${PAIR_AGAIN}${vins && `: ${vins}`}.${also}`];
}

/** What the owner must know of the keys after a restore. */
export async function reviewRestoredKeys(needs: KeyNeeds): Promise<string[]> {
  const { config, db } = needs;
  const warnings = await lockedKeyWarnings(needs);
  const inFile = parsePrivateKey(await readKeyFile(config).catch(() => null));
  const restored = await new Keyring(config, db).read(PARTNER_KEY);
  if (inFile && restored && pairOf(inFile).publicPart !== restored.publicPart)
    warnings.push(
      `The backup has another partner key than ${privateKeyFile(config)}, which stays in use. If the cars are paired with the backup's, move that file away before the next start.`,
    );
  return warnings;
}

export async function adviseOnKeys(needs: CustodyNeeds): Promise<void> {
  const { config, db, log } = needs;
  for (const warning of await lockedKeyWarnings(needs)) log.warn(warning);
  const file = await new Keyring(config, db).fileToSave();
  if (file)
    log.warn(
      { file },
      'Save a copy of this file somewhere safe. The Set-up page offers it. No backup holds it, and without it the keys and settings that it seals are lost, so that every paired car must be paired again. Replicas need ENCRYPTION_KEY instead',
    );
}

/** No fault of a key file stops a start: the history does not depend on one. */
export async function prepareKeys(needs: CustodyNeeds, serving: boolean): Promise<void> {
  const { config, db, log } = needs;
  const count = await new Keyring(config, db).reseal();
  if (count > 0) log.info({ count }, 'Sealed the private keys under ENCRYPTION_KEY');
  if (!serving) return;
  await matchKeyFile(needs).catch((error: unknown) =>
    log.warn({ reason: messageOf(error) }, 'The partner key is not both in its file and in the database'),
  );
  await adviseOnKeys(needs);
}
