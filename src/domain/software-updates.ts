import type { FieldName } from './signals/types.js';
import type { Micros } from './time.js';

export const INSTALLED: FieldName = 'Version';
export const OFFERED: FieldName = 'SoftwareUpdateVersion';

export interface VersionChange {
  ts: Micros;
  field: string;
  version: string | null;
}

export interface Update {
  version: string;
  previous: string | null;
  status: 'available' | 'installed' | 'skipped';
  startedAt: Micros;
  completedAt: Micros | null;
}

/** A poll appends a build hash, and "no update" is blank. */
export function versionOf(text: string | null): string | null {
  return text?.trim().split(/\s/)[0] || null;
}

/** Oldest first, from changes in time order. */
export function updatesFrom(changes: readonly VersionChange[]): Update[] {
  const updates: Update[] = [];
  let installed: string | null = null;
  for (const { ts, field, version } of changes) {
    const last = updates.at(-1);
    const waiting = last?.status === 'installed' ? undefined : last;
    if (version === null) {
      // An offer often ends just before the new version is reported, which then revives it.
      if (waiting) waiting.status = 'skipped';
    } else if (version !== installed) {
      let update = waiting?.version === version ? waiting : undefined;
      // The first version seen is what the car ran already, even when an offer was seen before it.
      const baseline = field === INSTALLED && installed === null && !update;
      if (!update) {
        if (waiting && !baseline) waiting.status = 'skipped';
        update = { version, previous: installed, status: 'available', startedAt: ts, completedAt: null };
        updates.splice(updates.length - (baseline && waiting ? 1 : 0), 0, update);
        if (baseline && waiting) waiting.previous = version;
      }
      update.status = field === INSTALLED ? 'installed' : 'available';
      if (field === INSTALLED) {
        update.completedAt = baseline ? null : ts;
        installed = version;
      }
    }
  }
  return updates;
}
