import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createEnvironment, type TestEnvironment } from '../support/environment.js';
import { runVoltrail } from '../support/process.js';
import { listFixtures, SETTINGS } from '../support/releases/fixture.js';
import { type Rows, readRows } from '../support/releases/rows.js';
import { type OpenInstall, openInstall, testStoredData, testWorkThatCarriesOn } from './install.js';
import { expectSameRows } from './rows.js';

const REASON = 'It was still waiting when the backup was made.';

function afterRestore(rows: Rows): Rows {
  const callOff = (table: string, changes: object) =>
    rows[table].map((row) => (row.status === 'pending' ? { ...row, ...changes } : row));
  return {
    ...rows,
    // A copy has an id of its own, and the runs describe files that stayed behind.
    install: rows.install.map(({ id, ...rest }) => rest),
    backup_runs: [],
    vehicle_work: rows.vehicle_work.map((row) => ({ ...row, not_before: 0 })),
    command_queue: callOff('command_queue', { status: 'cancelled', params: null, error: REASON }),
    automation_runs: callOff('automation_runs', { status: 'skipped', reason: REASON }),
    deliveries: callOff('deliveries', { status: 'cancelled', error: REASON }),
  };
}

describe.each(listFixtures())('the backup of $name', (fixture) => {
  const { install } = fixture;
  let environment: TestEnvironment;
  let restored: Rows;
  let opened: OpenInstall;

  beforeAll(async () => {
    environment = await createEnvironment();
    const { env } = environment;
    const { code, stderr } = await runVoltrail({ ...env, ...SETTINGS }, ['restore', fixture.path('backup')]);
    expect(code, stderr).toBe(0);
    restored = await readRows(env);
    opened = await openInstall(fixture, env);
  });
  afterAll(async () => {
    await opened?.stop();
    await environment?.dispose();
  });

  test('restores every row', () => {
    expectSameRows(restored, afterRestore(fixture.rows));
  });

  test('calls off the queued commands', async () => {
    const { eventually, chargeLimitsSent, runsOf } = opened;
    // A car's commands go in order, so the due automation's would have come after them.
    await eventually(chargeLimitsSent).toEqual([90]);
    expect(await runsOf(install.retriedAutomation)).toMatchObject([
      { commands: [{ status: 'cancelled', error: REASON }] },
    ]);
  });

  test('fails the waiting import, whose upload is not in a backup', async () => {
    const { eventually, read } = opened;
    await eventually(() => read(`/imports/${install.waitingImport}`)).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('tunnel.jsonl'),
    });
  });

  testWorkThatCarriesOn(fixture, () => opened);

  test('does not make the backup that was waiting', async () => {
    const { eventually, read } = opened;
    await eventually(() => read('/backup/runs')).toMatchObject([{ config_id: install.backupConfig }]);
  });

  test('calls off the waiting message and automation run', async () => {
    const { eventually, read, runsOf, telegramsSent } = opened;
    await eventually(() => read(`/notifications/logs?channel_id=${install.channels.telegram}`)).toMatchObject(
      [
        { title: 'Low battery', status: 'cancelled', error: REASON },
        { title: 'Finished', status: 'sent' },
      ],
    );
    expect(await runsOf(install.waitingAutomation)).toMatchObject([{ status: 'skipped', reason: REASON }]);
    expect(telegramsSent()).toEqual([]);
  });

  testStoredData(fixture, () => opened);
});
