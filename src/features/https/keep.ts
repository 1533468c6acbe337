import type { KeepLive } from '../../platform/backup/index.js';
import type { Config } from '../../platform/config/index.js';
import { Keyring } from '../../platform/secrets/index.js';

/** The certificate in use, and the orders that count against the authority's limits. */
export const keepCertificate = (config: Config): KeepLive => ({
  tables: ['keyring', 'certificate_orders'],
  async keep(tx, live) {
    const keys = await new Keyring(config, tx).keepLive(live, 'https-', () => false);
    const hasOrdered = Boolean((await live.rows('certificate_orders'))?.length);
    await live.keep<{ id: number }>({
      table: 'certificate_orders',
      key: ['id'],
      takenAway: () => hasOrdered || live.isSame,
    });
    return keys > 0 ? ['Kept the HTTPS certificate.'] : [];
  },
});
