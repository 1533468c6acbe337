import { AppError, badRequest, defineError } from '../../../domain/errors.js';
import { badFields, type Caller } from '../../../platform/procedure/index.js';
import { markDirty } from '../../../signals/index.js';
import { mergeSettings, settingsChanged } from '../../accounts/index.js';
import { storeQuietHours } from '../../notify/index.js';
import { AlertRuleEntity, alertRulesChanged } from '../../rules/index.js';
import type { SettingsNeeds } from '../needs.js';
import { Dangling, loadNames, NOUNS, ownedRows } from './names.js';
import { DRAFTS, type Draft, type Target } from './settings-rows.js';
import {
  bySection,
  type Entry,
  SECTIONS,
  SETTINGS_FORMAT,
  type Section,
  SettingsDocument,
  type SettingsImport,
} from './settings-schema.js';
import { newerVersion } from './versions.js';

const tooNew = defineError('EXPORT_TOO_NEW', 400, 'The document was written by a newer Voltrail.');

export function parseSettings(document: Record<string, unknown>): SettingsDocument {
  if (document.format !== SETTINGS_FORMAT)
    throw badRequest(`format: Expected "${SETTINGS_FORMAT}". Send what GET /settings/export gave.`);
  const newer = newerVersion('settings', document.version);
  if (newer) throw tooNew(`Cannot read the document: ${newer}.`);
  const result = SettingsDocument.safeParse(document);
  if (result.success) return result.data;
  const shown = result.error.issues.slice(0, 10);
  throw badFields(shown.map(({ path, message }) => ({ field: path.join('.'), message })));
}

function draftOf<Of extends Section>(section: Of, entry: Entry<Of>, target: Target): Draft {
  return DRAFTS[section](entry, target);
}

interface Plan {
  report: Omit<SettingsImport, 'dry_run'>;
  additions: { section: Section; entry: Entry<Section> }[];
}

/** Checks every new entry as its feature would. Ids below zero stand for the rows to come. */
async function plan(document: SettingsDocument, target: Target, skipRefused: boolean): Promise<Plan> {
  const report: Plan['report'] = { ...bySection(() => ({ added: 0, kept: 0 })), notices: [] };
  const additions: Plan['additions'] = [];
  for (const section of SECTIONS) {
    for (const [index, entry] of document[section].entries()) {
      const subject = `The ${NOUNS[section]} "${entry.name}"`;
      if (target.names[section].has(entry.name)) {
        report[section].kept++;
        continue;
      }
      try {
        const { vehicleId, check, notice } = draftOf(section, entry, target);
        await check?.();
        const id = -additions.push({ section, entry });
        target.names[section].set(entry.name, id);
        if (vehicleId !== undefined) target.ruleVehicles.set(id, vehicleId);
        report[section].added++;
        if (notice) report.notices.push(`${subject} is switched off. ${notice}`);
      } catch (thrown) {
        const error = thrown instanceof Dangling ? badRequest(`${thrown.message}.`) : thrown;
        if (!(error instanceof AppError) || error.status >= 500) throw error;
        if (skipRefused) report.notices.push(`${subject} was left out. ${error.message}`);
        else
          throw Object.assign(error, { message: `${section}.${index} ("${entry.name}"): ${error.message}` });
      }
    }
  }
  return { report, additions };
}

class RolledBack extends Error {}

/** All or nothing. With `skipRefused`, an entry that does not fit this install becomes a notice. */
export async function importSettings(
  needs: SettingsNeeds,
  caller: Caller,
  document: SettingsDocument,
  { dryRun = false, skipRefused = false } = {},
): Promise<SettingsImport> {
  const { db, bus, clock } = needs;
  const rules = await ownedRows(db, AlertRuleEntity, caller.userId);
  const target: Target = {
    needs,
    caller,
    names: await loadNames(db, caller),
    timezone: document.settings.timezone ?? (await needs.settings.timezoneOf(caller.userId)),
    ruleVehicles: new Map(rules.map(({ id, vehicle_id }) => [id, vehicle_id])),
  };
  const { report, additions } = await plan(document, target, skipRefused);
  try {
    await db.transaction(async (tx) => {
      // This locks the user's settings, so that of two imports at once the second sees the first one's names.
      await mergeSettings(tx, caller.userId, document.settings);
      const names = await loadNames(tx, caller);
      for (const { section, entry } of additions) {
        if (names[section].has(entry.name)) continue;
        const { id } = await draftOf(section, entry, { ...target, names }).add(tx);
        names[section].set(entry.name, id);
      }
      if (document.quiet_hours) await storeQuietHours(tx, caller.userId, document.quiet_hours);
      if (dryRun) throw new RolledBack();
    });
  } catch (error) {
    if (error instanceof RolledBack) return { dry_run: true, ...report };
    throw error;
  }
  bus.publish(settingsChanged, { userId: caller.userId });
  if (report.alert_rules.added > 0) {
    bus.publish(alertRulesChanged);
    await markDirty(db, [...target.names.vehicles.values()], clock.now());
  }
  if (report.geofences.added > 0) await needs.geofences.changed(caller.userId);
  return { dry_run: false, ...report };
}
