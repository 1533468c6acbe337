import type { Sample } from '../../../../../domain/signals/index.js';
import { emptyBatch, type SourceBatch, type SourceOptions } from '../../source.js';
import { Changes, type Follower } from './changes.js';
import { Charging } from './charging.js';
import { findColumn } from './columns.js';
import { Driving } from './driving.js';
import type { Table } from './files.js';
import type { Found } from './found.js';
import { rowsOf } from './rows.js';

const BATCH_ROWS = 5000;

function followerFor(header: string[]): Follower {
  const has = (name: string): boolean => findColumn(header, name) !== undefined;
  if (has('shift_state') || has('odometer') || has('speed')) return new Driving();
  return has('charging_state') || has('charger_power') ? new Charging() : new Changes();
}

/** Reads one of the files of the full export. */
export async function* readStates(
  table: Table,
  vin: string,
  options: SourceOptions,
): AsyncGenerator<SourceBatch, Found> {
  const follower = followerFor(table.header);
  const firstUnreadable = new Map<string, number>();
  const leaveOut = (column: string, line: number): void =>
    void firstUnreadable.set(column, firstUnreadable.get(column) ?? line);
  let batch = emptyBatch();
  const add = (samples: Sample[]): void => {
    for (const sample of samples) batch.signals.push({ ...sample, vin });
  };
  for await (const row of rowsOf(table, options, leaveOut)) {
    if ('reason' in row) batch.refusals.push({ where: `line ${row.line}`, reason: row.reason });
    else {
      add(follower.take(row.ts, row.readings));
      batch.rowsTaken++;
    }
    if (batch.rowsTaken + batch.refusals.length < BATCH_ROWS) continue;
    yield { ...batch, progress: row.progress };
    batch = emptyBatch();
  }
  add(follower.end());
  yield { ...batch, progress: 1 };
  return {
    odometerM: follower instanceof Driving ? follower.distanceM : null,
    warnings: [...firstUnreadable].map(
      ([column, line]) => `Unreadable values of the ${column} were left out, the first on line ${line}.`,
    ),
  };
}
