import { createHash } from 'node:crypto';
import { URI } from 'otpauth';
import { expect, test } from 'vitest';
import { startApp } from '../support/app.js';
import { ManualClock } from '../support/clock.js';
import { Mirror, servedRecords } from '../support/mirror.js';
import { type Fixture, SETTINGS } from '../support/releases/fixture.js';
import { startOutside } from '../support/releases/outside.js';
import { answerTo } from '../support/releases/reads.js';

const STEP_US = 100_000;
const DAY_MS = 86_400_000;

/** Starts today's server on a release's data, at the moment when the release stopped. */
export async function openInstall({ install }: Fixture, env: Record<string, string>) {
  const outside = await startOutside();
  const clock = new ManualClock(install.now);
  const app = await startApp({ clock, env: { ...env, ...SETTINGS, ...outside.env } }).catch(async (error) => {
    await outside.close();
    throw error;
  });
  const alice = app.as('alice');
  const read = async (path: string) => (await alice.get(path)).body;
  const sentTo = (path: string) => outside.calls.filter((call) => call.path.endsWith(path));
  return {
    app,
    clock,
    alice,
    read,
    sentTo,
    /** Polls while time passes, slowly enough that no waiting command expires. */
    eventually: (look: () => unknown) =>
      expect.poll(() => {
        clock.advance(STEP_US);
        return look();
      }),
    runsOf: (automation: number) => read(`/automations/history?automation_id=${automation}`),
    chargeLimitsSent: () => sentTo('/command/set_charge_limit').map(({ body }) => JSON.parse(body).percent),
    telegramsSent: () => sentTo('/bot123456:bot-secret/sendMessage').map(({ body }) => JSON.parse(body).text),
    async stop() {
      await app.stop();
      await outside.close();
    },
  };
}

export type OpenInstall = Awaited<ReturnType<typeof openInstall>>;

/** The waiting work that is done whether the data came as a folder or as a backup. */
export function testWorkThatCarriesOn({ install, reads }: Fixture, opened: () => OpenInstall) {
  const { cars } = install;
  const nextDay = new Date(Date.parse(install.due) + DAY_MS).toISOString();
  const releasedCsv = (car: number) =>
    reads.find(({ path }) => path === `/export/drives?vehicle_id=${car}&format=csv`).body;

  test('runs the due automation once', async () => {
    const { eventually, runsOf, read } = opened();
    await eventually(() => runsOf(install.cronAutomation)).toMatchObject([
      { trigger: 'cron', triggered_at: install.due, status: 'ran', commands: [{ status: 'succeeded' }] },
    ]);
    expect(await read(`/automations/${install.cronAutomation}`)).toMatchObject({ next_run_at: nextDay });
  });

  test('sends the due digest once', async () => {
    const { eventually, read, sentTo } = opened();
    await eventually(() => read(`/notifications/logs?channel_id=${install.channels.pushover}`)).toMatchObject(
      [{ title: 'Due digest', status: 'sent' }],
    );
    expect(sentTo('/1/messages.json').map(({ body }) => body)).toEqual([
      expect.stringContaining('app-secret'),
    ]);
    expect(await read(`/notifications/schedules/${install.digest}`)).toMatchObject({ next_run_at: nextDay });
  });

  test('makes the due export once', async () => {
    const { eventually, read } = opened();
    const jobs = () => read(`/export/jobs?schedule_id=${install.scheduledExport}`);
    await eventually(jobs).toMatchObject([{ status: 'completed' }]);
    expect(await read(`/export/jobs/${(await jobs())[0].id}/download`)).toBe(releasedCsv(cars.tourer));
    expect(await read(`/scheduled-exports/${install.scheduledExport}`)).toMatchObject({
      next_run_at: nextDay,
    });
  });

  test('makes the due backup once', async () => {
    const { eventually, read } = opened();
    await eventually(() => read(`/backup/runs?config_id=${install.backupConfig}`)).toMatchObject([
      { status: 'completed' },
    ]);
    expect(await read(`/backup/configs/${install.backupConfig}`)).toMatchObject({ next_run_at: nextDay });
  });

  test('makes the waiting export', async () => {
    const { eventually, read } = opened();
    const job = `/export/jobs/${install.waitingExport}`;
    await eventually(() => read(job)).toMatchObject({ status: 'completed' });
    expect(await read(`${job}/download`)).toBe(releasedCsv(cars.commuter));
  });

  test('computes the drive that was only in the log', async () => {
    const { eventually, read } = opened();
    const threeMiles = { distance_m: expect.closeTo(4828, 0), duration_s: 180 };
    await eventually(() => read(`/drives?vehicle_id=${cars.busy}`)).toMatchObject([threeMiles, threeMiles]);
  });

  test('looks up the waiting addresses', async () => {
    const { eventually, read, sentTo } = opened();
    const asked = () => sentTo('/reverse').map(({ query }) => Number(query.get('lat')));
    await eventually(asked).toContain(install.waitingLatitude);
    await eventually(async () => (await read(`/drives?vehicle_id=${cars.busy}`)).at(-1)).toMatchObject({
      start_place: 'Street at 40',
    });
  });

  test("removes the deleted car's stream, with its owner's stored token", async () => {
    const { eventually, sentTo } = opened();
    const calls = () => sentTo(`/vehicles/${install.soldVin}/fleet_telemetry_config`);
    await eventually(calls).toMatchObject([{ method: 'DELETE' }]);
    const [, claims] = calls()[0].authorization.split('.');
    expect(JSON.parse(Buffer.from(claims, 'base64url').toString())).toMatchObject({ sub: 'alice' });
  });
}

/** The release took a charger's whole 11 kW for its peak, where 3 × 230 V × 16 A are known. */
function corrected(body: unknown) {
  const refine = (record) =>
    record?.max_power_w === 11_000 && FINELY_READ.has(`${record.vehicle_id}/${record.id}`)
      ? { ...record, max_power_w: 11_040 }
      : record;
  return Array.isArray(body) ? body.map(refine) : body;
}
/** By vehicle and charge. */
const FINELY_READ = new Set(['2/1', '7/3']);

export function testStoredData({ install, reads }: Fixture, opened: () => OpenInstall) {
  test('answers as the release did', async () => {
    // Ids, notes and edits must outlast the recomputing that newer rules ask for.
    await opened().app.services.worker.drain();
    for (const { status, body, ...read } of reads) {
      // A reply may have gained fields.
      expect
        .soft(await answerTo(opened().app.url, read), read.path)
        .toMatchObject({ status, body: corrected(body) });
    }
  });

  test('has every record in the change feed', async () => {
    const [{ alice }, mirror] = [opened(), new Mirror()];
    await mirror.catchUp(alice);
    expect(Object.keys(mirror.records)).toContainEqual(expect.stringMatching(/^drive/));
    expect(mirror.records).toEqual(await servedRecords(alice));
  });

  test('takes a code from the enrolled authenticator', async () => {
    const { app, clock } = opened();
    const code = URI.parse(install.totpUrl).generate({ timestamp: clock.now() / 1000 });
    expect((await app.as('bob').post('/auth/totp/sudo', { code })).status).toBe(200);
  });

  test("sends the chat's open proposal when it is confirmed", async () => {
    const { alice, chargeLimitsSent } = opened();
    expect((await alice.post(`/chatbot/proposals/${install.proposal}/confirm`)).status).toBe(200);
    expect(chargeLimitsSent().at(-1)).toBe(55);
  });

  test("takes an automation's webhook, and numbers its run after the stored ones", async () => {
    const { app, runsOf } = opened();
    expect((await app.post(`/automations/webhook/${install.webhookToken}`)).status).toBe(202);
    const [added, stored] = await runsOf(install.waitingAutomation);
    expect(added.id).toBeGreaterThan(stored.id);
  });
}

export async function checksumOf(url: string): Promise<string> {
  const reply = await fetch(url, { headers: { [SETTINGS.FORWARD_AUTH_HEADER]: 'alice' } });
  return createHash('sha256')
    .update(Buffer.from(await reply.arrayBuffer()))
    .digest('hex');
}
