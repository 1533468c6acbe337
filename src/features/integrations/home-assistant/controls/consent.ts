import type { KeepLive } from '../../../../platform/backup/index.js';
import type { RowOf, Sql } from '../../../../platform/database/index.js';
import { ControlsEntity } from '../../entities.js';

export type Consent = Pick<RowOf<typeof ControlsEntity>, 'user_id' | 'unlocking'>;

/** What an admin agrees to. */
export const WORDING = {
  controls:
    "Whoever can publish on the MQTT broker can lock the chosen user's cars, run their climate, change their charging, switch Sentry Mode and install updates. Voltrail cannot tell Home Assistant from the broker's other clients, and asks for no second factor. A command wakes a sleeping car, and Tesla bills for both.",
  unlocking:
    'Whoever can publish on the MQTT broker can also unlock these cars and open their charge ports, which releases the cable.',
};

/** Null while controls are off. */
export function readConsent(db: Sql): Promise<Consent | null> {
  return db.em().findOne(ControlsEntity, { singleton: true });
}

export async function storeConsent(db: Sql, consent: Consent | null): Promise<void> {
  if (consent) await db.em().upsert(ControlsEntity, { singleton: true, ...consent });
  else await db.em().nativeDelete(ControlsEntity, {});
}

/** A backup never turns controls on, since it may be restored beside another broker. */
export const keepConsent: KeepLive = {
  tables: ['home_assistant_controls'],
  async keep(_tx, live) {
    const kept = await live.keep<RowOf<typeof ControlsEntity>>({
      table: 'home_assistant_controls',
      key: ['singleton'],
      references: { user_id: 'users' },
      takenAway: () => true,
    });
    return kept > 0 ? ["Kept Home Assistant's controls as they were."] : [];
  },
};
