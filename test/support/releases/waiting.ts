import { formatTimestamp, MILLISECOND, MINUTE, type Micros, SECOND } from '../../../src/domain/time.js';
import { scenario } from '../scenarios.js';
import { type Filled, LINKED_VINS, TIMEZONE } from './fill.js';
import type { Release } from './release.js';

const UPLOADED_VIN = '5YJ3E1EA7KF000108';
const MERGED_VIN = '5YJ3E1EA7KF000109';

/** Three miles north in three minutes. Each leg starts where the last one ended. */
function drive(vin: string, leg: number, start: Micros) {
  return [0, 1, 2, 3].flatMap((minute) => {
    const miles = 3 * leg + minute;
    const values = {
      Gear: minute < 3 ? 'ShiftStateD' : 'ShiftStateP',
      VehicleSpeed: minute < 3 ? 60 : 0,
      Odometer: 1000 + miles,
      Location: { latitude: 40 + miles * 0.01447, longitude: 9 },
    };
    const ts = formatTimestamp(start + minute * MINUTE);
    return Object.entries(values).map(([field, value]) => ({ vin, field, value, ts }));
  });
}

async function addSchedules({ as }: Release, { cars, channels }: Filled, due: Micros) {
  const alice = as('alice');
  const time = new Date(due / MILLISECOND).toLocaleTimeString('en-GB', { timeZone: TIMEZONE });
  const [hour, minute] = time.split(':').map(Number);
  const cron = `${minute} ${hour} * * *`;
  const add = async (path: string, input: object) => (await alice.post(path, input)).id;
  return {
    digest: await add('/notifications/schedules', {
      name: 'Due digest',
      cron,
      channel_ids: [channels.pushover],
    }),
    scheduledExport: await add('/scheduled-exports', {
      name: 'Due export',
      cron,
      type: 'drives',
      format: 'csv',
      vehicle_id: cars.tourer,
    }),
    backupConfig: await add('/backup/configs', { name: 'Due backup', schedule: cron, retention_days: 7 }),
    cronAutomation: await add('/automations', {
      name: 'Due automation',
      vehicle_id: cars.busy,
      trigger: 'cron',
      cron,
      actions: [{ type: 'command', command: 'set_charge_limit', params: { percent: 90 } }],
    }),
  };
}

async function addChat({ as, model }: Release, { cars }: Filled) {
  const args = { vehicle_id: cars.tourer, command: 'set_charge_limit', params: { percent: 55 } };
  model.script({ calls: [{ name: 'commands_send', args }] }, { text: 'Confirm it.' }, { text: 'Hello.' });
  const chat = await as('alice').post('/chatbot', { message: `Charge ${LINKED_VINS.tourer} to 55 %` });
  await as('alice').get('/chatbot/stream?message=Hello');
  return { chatSession: chat.session_id, proposal: chat.proposals[0].id };
}

/** Leaves one piece of each kind of work waiting, and the clock a second after `due`. */
export async function leaveWorkWaiting(release: Release, filled: Filled, due: Micros) {
  const { clock, tesla } = release;
  const { cars, channels } = filled;
  const alice = release.as('alice');
  const ingest = (signals: object[]) => alice.post('/telemetry/ingest', { signals });
  const addWebhook = (name: string, action: object) =>
    alice.post('/automations', {
      name,
      vehicle_id: cars.busy,
      trigger: 'webhook',
      actions: [action],
      channel_ids: [channels.telegram],
    });

  // Commands and automation runs expire after two minutes, so the car is woken first and they are queued late.
  clock.advance(due - 2 * MINUTE - clock.now());
  await alice.post(`/vehicles/${cars.busy}/wake`);
  clock.advance(due - 20 * SECOND - clock.now());
  const schedules = await addSchedules(release, filled, due);
  const chat = await addChat(release, filled);
  await alice.get('/auth/login');

  const retried = await addWebhook('Retried', {
    type: 'command',
    command: 'set_charge_limit',
    params: { percent: 70 },
  });
  tesla.failNext('/command/', { status: 429, headers: { 'retry-after': '5' } });
  await alice.post(`/automations/webhook/${retried.webhook_token}`);
  await release.until(
    "exists (select from command_queue where status = 'pending' and attempts = 1)",
    SECOND / 10,
  );
  await release.stopBackgroundWork();

  // Drives between new addresses. A pass, or another NOMINATIM_URL, asks again for those of a car's drives. So
  // two are merged, in a car with no other work: only the waiting request knows the stop between them.
  await ingest(drive(LINKED_VINS.busy, 0, due - 20 * MINUTE));
  await ingest([...drive(MERGED_VIN, 8, due - 15 * MINUTE), ...drive(MERGED_VIN, 9, due - 10 * MINUTE)]);
  await release.computeHistory();
  const [second, first] = await alice.get('/drives?limit=2');
  await alice.post(`/data-repair/drive/${first.id}/merge`, { with_id: second.id });
  // An alert, whose message and command wait.
  await alice.post('/alerts/rules', {
    name: 'Low battery',
    type: 'battery_low',
    threshold: 20,
    vehicle_id: cars.busy,
    channel_ids: [channels.telegram],
    command: { command: 'set_charge_limit', params: { percent: 80 } },
  });
  for (const value of [25, 15]) {
    clock.advance(SECOND);
    await ingest([{ vin: LINKED_VINS.busy, field: 'BatteryLevel', value, ts: formatTimestamp(clock.now()) }]);
    await release.computeHistory();
  }
  // A drive that is in the log and not yet in the history.
  await ingest(drive(LINKED_VINS.busy, 1, due - 10 * MINUTE));

  const waiting = await addWebhook('Waiting', { type: 'notification', message: 'The waiting run ran.' });
  await alice.post(`/automations/webhook/${waiting.webhook_token}`);
  const job = await alice.post('/export/jobs', { type: 'drives', format: 'csv', vehicle_id: cars.commuter });
  const lines = scenario('tunnel', UPLOADED_VIN).map((signal) => `${JSON.stringify(signal)}\n`);
  const upload = await alice.upload('tunnel.jsonl', lines.join(''));
  const backup = await alice.post('/backup/quick');

  if (clock.now() >= due) throw new Error('The schedules fell due while background work still ran.');
  clock.advance(due + SECOND - clock.now());
  tesla.failNext('fleet_telemetry_config', { status: 503 });
  await alice.delete(`/vehicles/${cars.sold}`);

  return {
    ...schedules,
    ...chat,
    retriedAutomation: retried.id,
    waitingAutomation: waiting.id,
    webhookToken: waiting.webhook_token,
    waitingExport: job.id,
    waitingImport: upload.id,
    waitingBackup: backup.id,
    uploadedVin: UPLOADED_VIN,
    waitingLatitude: Number(second.start_latitude.toFixed(4)),
    soldVin: LINKED_VINS.sold,
  };
}

/** Each must find a row, or the fixture would not test that kind of work. */
export const WAITING = [
  "deliveries where status = 'pending'",
  "command_queue where status = 'pending' and attempts = 0",
  "command_queue where status = 'pending' and attempts = 1",
  "automation_runs where status = 'pending'",
  "export_jobs where status = 'pending'",
  "imports where status = 'pending' and stored_file is not null",
  "backup_runs where status = 'pending'",
  'address_requests',
  'stream_removals',
  'vehicle_work where dirty_from is not null',
  ...['schedules', 'scheduled_exports', 'backup_configs', 'automations'].map(
    (table) => `${table} where next_run_at <= :now`,
  ),
];
