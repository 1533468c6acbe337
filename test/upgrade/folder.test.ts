import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { TIMELINE_VERSION } from '../../src/domain/timeline/index.js';
import { runVoltrail } from '../support/process.js';
import { listFixtures, SETTINGS, unpackFolder } from '../support/releases/fixture.js';
import { type Rows, readRows } from '../support/releases/rows.js';
import {
  checksumOf,
  type OpenInstall,
  openInstall,
  testStoredData,
  testWorkThatCarriesOn,
} from './install.js';
import { expectSameRows } from './rows.js';

/** Newer rules for the timeline have each car's whole history computed again. */
function underCurrentRules(rows: Rows): Rows {
  const [install] = rows.install;
  const timeline_version = String(install.timeline_version).replace(/^\d+/, String(TIMELINE_VERSION));
  if (timeline_version === install.timeline_version) return rows;
  return {
    ...rows,
    install: [{ ...install, timeline_version }],
    vehicle_work: rows.vehicle_work.map((row) => ({
      ...row,
      dirty_from: 0,
      dirty_to: Number.MAX_SAFE_INTEGER,
    })),
  };
}

describe.each(listFixtures())('the data folder of $name', (fixture) => {
  const { install } = fixture;

  async function unpack() {
    const DATA_DIR = await mkdtemp(join(tmpdir(), 'voltrail-upgrade-'));
    unpackFolder(fixture.path('folder'), DATA_DIR);
    // On the embedded parts, even when the suite runs on servers.
    const env = { DATA_DIR, DATABASE_URL: '', MQTT_URL: '', REDIS_URL: '' };
    return { env, dispose: () => rm(DATA_DIR, { recursive: true, force: true }) };
  }

  test('keeps every row when it is migrated', async () => {
    const { env, dispose } = await unpack();
    onTestFinished(dispose);
    const { code, stderr } = await runVoltrail({ ...env, ...SETTINGS }, ['migrate']);
    expect(code, stderr).toBe(0);
    expectSameRows(await readRows(env), underCurrentRules(fixture.rows));
  });

  describe('under a server', () => {
    let folder: Awaited<ReturnType<typeof unpack>>;
    let opened: OpenInstall;
    beforeAll(async () => {
      folder = await unpack();
      opened = await openInstall(fixture, folder.env);
    });
    afterAll(async () => {
      await opened?.stop();
      await folder?.dispose();
    });

    test('sends the queued commands once each, in their order', async () => {
      const { eventually, chargeLimitsSent, runsOf } = opened;
      // One that Tesla had turned away, one from an alert, and then the due automation's.
      await eventually(chargeLimitsSent).toEqual([70, 80, 90]);
      await eventually(() => runsOf(install.retriedAutomation)).toMatchObject([
        { commands: [{ status: 'succeeded' }] },
      ]);
    });

    test('sends the waiting message, and performs the waiting automation run', async () => {
      const { eventually, telegramsSent, runsOf, read } = opened;
      await eventually(() =>
        read(`/notifications/logs?channel_id=${install.channels.telegram}`),
      ).toMatchObject([
        { title: 'Waiting', status: 'sent' },
        { title: 'Low battery', status: 'sent' },
        { title: 'Finished', status: 'sent' },
      ]);
      expect(telegramsSent()).toEqual([
        expect.stringContaining('Low battery'),
        expect.stringContaining('The waiting run ran.'),
      ]);
      expect(await runsOf(install.waitingAutomation)).toMatchObject([{ status: 'ran' }]);
    });

    test('imports the waiting upload', async () => {
      const { eventually, read } = opened;
      await eventually(() => read(`/imports/${install.waitingImport}`)).toMatchObject({
        status: 'completed',
      });
      const car = (await read('/vehicles')).find(({ vin }) => vin === install.uploadedVin);
      await eventually(() => read(`/drives?vehicle_id=${car.id}`)).toHaveLength(1);
    });

    test('makes the waiting backup', async () => {
      const { eventually, read } = opened;
      await eventually(() => read(`/backup/runs/${install.waitingBackup}`)).toMatchObject({
        status: 'completed',
      });
    });

    testWorkThatCarriesOn(fixture, () => opened);

    test('serves the export and the backup that the release had finished', async () => {
      for (const path of [
        `/export/jobs/${install.finishedExport}`,
        `/backup/runs/${install.finishedBackup}`,
      ]) {
        const { checksum } = await opened.read(path);
        expect(await checksumOf(`${opened.app.url}/api/v1${path}/download`), path).toBe(checksum);
      }
    });

    testStoredData(fixture, () => opened);
  });
});
