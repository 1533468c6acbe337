import { AppError } from '../../../domain/errors.js';
import { ChannelEntity, type ChannelRow } from '../entities.js';
import type { Needs } from '../needs.js';
import { openConfig } from './config.js';
import { ChannelGone, DeliveryFailure, type Outgoing, oneLine, shorten } from './message.js';
import { SENDERS } from './senders/index.js';

export type SendNeeds = Needs<'db' | 'config' | 'clock' | 'secrets' | 'directory'>;

/** One attempt, with the owner's rights of this moment. Not for use inside a transaction. */
export async function send(needs: SendNeeds, row: ChannelRow, message: Outgoing): Promise<void> {
  const config = openConfig(needs, row);
  if (!config)
    throw new DeliveryFailure(
      "The channel's config is missing or cannot be decrypted. Enter it again.",
      true,
    );
  const owner = await needs.directory.callerFor(row.owner_id);
  const sender = SENDERS[row.type];
  // An imported channel comes without its secrets.
  const missing = sender.schema.safeParse(config).success
    ? []
    : sender.secrets.filter((key) => !(key in config));
  if (missing.length > 0) throw new DeliveryFailure(`The channel lacks its ${missing.join(' and ')}.`, true);
  try {
    await sender.send(config, message, { ...needs, allowPrivate: owner?.role === 'admin' });
  } catch (error) {
    if (error instanceof AppError)
      throw new DeliveryFailure(error.message, error.code === 'OUTBOUND_REFUSED');
    if (!(error instanceof DeliveryFailure)) throw error;
    if (error instanceof ChannelGone)
      await needs.db.em().nativeUpdate(ChannelEntity, { id: row.id, config: row.config }, { enabled: false });
    // A service may quote what it was sent.
    const secrets = sender.secrets.flatMap((key) => (key in config ? [String(config[key])] : []));
    const reason = secrets.reduce((text, secret) => text.replaceAll(secret, '***'), error.message);
    throw new DeliveryFailure(shorten(oneLine(reason), 300), error.permanent, error.retryAfterS);
  }
}
