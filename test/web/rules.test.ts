import { beforeAll, expect, test } from 'vitest';
import { succeeds } from '../api/access/household.js';
import { useWebApp } from './owner.js';

const web = useWebApp();

const VIN = '5YJ3E1EA7KF000001';
const MARKUP = '<img src=x>';
const HOME = { latitude: 52.5, longitude: 13.4 };
const SHOP = { latitude: 52.526, longitude: 13.4 };
let vehicle_id: number;

const at = (hour: number, minute: number, values: object) =>
  Object.entries(values).map(([field, value]) => ({
    vin: VIN,
    field,
    value,
    ts: new Date(Date.UTC(2026, 2, 2, hour, minute)).toISOString(),
  }));
const drive = (hour: number, from: object, to: object) => [
  ...at(hour, 0, { Gear: 'ShiftStateP', Location: from, Odometer: hour, VehicleSpeed: 0 }),
  ...at(hour, 1, { Gear: 'ShiftStateD', Location: from, Odometer: hour, VehicleSpeed: 40 }),
  ...at(hour, 10, { Gear: 'ShiftStateP', Location: to, Odometer: hour + 2, VehicleSpeed: 0 }),
];
const charge = (minute: number, state: string, BatteryLevel: number) =>
  at(13, minute, { DetailedChargeState: `DetailedChargeState${state}`, BatteryLevel });
const make = (path: string, body: object) => succeeds(web.api.post(path, body));
const read = (path: string) => succeeds(web.api.get(path));

beforeAll(async () => {
  vehicle_id = await web.addCar([
    ...drive(8, SHOP, HOME),
    ...drive(10, HOME, SHOP),
    ...drive(12, SHOP, HOME),
    ...charge(0, 'Charging', 50),
    ...charge(30, 'Complete', 60),
    ...drive(14, HOME, SHOP),
    ...drive(16, SHOP, HOME),
    ...drive(18, HOME, { ...SHOP, latitude: 52.54 }),
  ]);
  await succeeds(web.api.put('/settings', { units: 'imperial' }));
});

test('a geofence starts on its stops, counts its charges as it is dragged, and takes no rule with it', async () => {
  const { page, expectSound } = await web.open('/places?tab=visited', { screen: 'desktop' });
  await page.getByRole('button', { name: 'Make geofence' }).first().click();
  await page.getByText('Holds 1 charge and 3 arrivals.').waitFor();
  await page.getByLabel('Name').fill(MARKUP);
  await expectSound();
  await page.getByRole('button', { name: 'Save geofence' }).click();
  await page.getByRole('tab', { name: 'Geofences' }).click();
  await page.getByRole('heading', { name: MARKUP }).waitFor();
  expect(await page.locator('img[src=x]').count()).toBe(0);
  const [home] = await read('/geofences');
  expect(home).toMatchObject({ latitude: expect.closeTo(HOME.latitude, 4), radius: 50 });

  await page.getByRole('button', { name: 'Edit', exact: true }).click();
  await page
    .locator('.maplibregl-marker-draggable')
    .dragTo(page.locator('canvas'), { targetPosition: { x: 40, y: 200 } });
  await page.getByText('Holds 0 charges and 0 arrivals.').waitFor();
  await page.getByRole('button', { name: 'Cancel' }).click();

  const rule = await make('/alerts/rules', {
    name: 'Back home',
    type: 'geofence_enter',
    vehicle_id,
    geofence_id: home.id,
  });
  await page.getByRole('button', { name: 'Delete' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByText('The rule Back home will be switched off.').waitFor();
  await dialog.getByRole('button', { name: 'Delete' }).click();
  await page.getByText('No geofences yet.').waitFor();
  expect(await read(`/alerts/rules/${rule.id}`)).toMatchObject({
    enabled: false,
    missing: [{ name: MARKUP }],
  });
});

test("a rule says why it is off and can be saved, a channel hands on its rules, and a new rule takes the user's units", async () => {
  const channel = (name: string) =>
    make('/notifications', { name, type: 'webhook', config: { url: 'http://127.0.0.1:9/' } });
  const [old, heir] = [await channel('Old'), await channel('Heir')];
  const gym = await make('/geofences', { name: 'Gym', ...SHOP, radius: 80 });
  const { id } = await make('/alerts/rules', {
    name: 'Trained',
    type: 'geofence_exit',
    vehicle_id,
    geofence_id: gym.id,
    channel_ids: [old.id],
  });
  await succeeds(web.api.delete(`/geofences/${gym.id}`));
  const { page, expectSound } = await web.open('/alerts?tab=channels');
  const dialog = page.getByRole('dialog');
  const submit = async () => {
    await dialog.locator('button[type=submit]').click();
    await dialog.waitFor({ state: 'hidden' });
  };
  await page.getByRole('article', { name: 'Old' }).getByRole('button', { name: 'Delete' }).click();
  await dialog.getByLabel('Move them to').selectOption({ label: 'Heir' });
  await dialog.getByRole('button', { name: 'Delete' }).click();
  await dialog.waitFor({ state: 'hidden' });

  await page.getByRole('tab', { name: 'Rules' }).click();
  const card = page.getByRole('article', { name: 'Trained' });
  await card.getByText('Switched off because the place “Gym” was deleted.').waitFor();
  await card.getByRole('button', { name: 'Edit' }).click();
  await succeeds(web.api.put(`/alerts/rules/${id}`, { severity: 'critical' }));
  await dialog.getByLabel('Must hold for (min)').fill('2');
  await submit();
  expect(await read(`/alerts/rules/${id}`)).toMatchObject({
    enabled: false,
    severity: 'critical',
    channel_ids: [heir.id],
    params: { duration_s: 120 },
  });
  await succeeds(web.api.delete(`/notifications/${heir.id}`));

  await page.getByRole('button', { name: 'New rule' }).click();
  await dialog.getByLabel('Name').fill('Too hot');
  await dialog.getByLabel('Type').selectOption('cabin_hot');
  await dialog.getByLabel('Threshold (°F)').fill('95');
  await submit();
  await page.getByText('Cabin hot · Above 95 °F').waitFor();
  expect((await read('/alerts/rules')).at(-1)).toMatchObject({ threshold: 35, vehicle_id });
  await expectSound();
});

test('an automation is written as days and a time, reads as a sentence, and shows that it failed', async () => {
  await make('/geofences', { name: 'Office', ...SHOP, radius: 80 });
  const { page, expectSound } = await web.open('/automations');
  const dialog = page.getByRole('dialog');
  await page.getByRole('button', { name: 'New automation' }).click();
  await dialog.getByLabel('Name').fill('Warm up');
  await dialog.getByLabel('Repeat').selectOption('weekends');
  await dialog.locator('input[name=at]').fill('09:05');
  await dialog.getByLabel('Action 1').selectOption('command');
  await dialog.locator('select[name=action0_command]').selectOption('set_temps');
  await dialog.locator('input[name$=driver_temp]').fill('68');
  await dialog.getByLabel('Action 2').selectOption('command');
  await dialog.locator('select[name=action1_command]').selectOption('trigger_homelink');
  await dialog.getByLabel('Place', { exact: true }).selectOption({ label: 'Office' });
  await dialog.locator('button[type=submit]').click();
  const card = page.getByRole('article', { name: 'Warm up' });
  await card.getByText(/On weekends at 0?9:05.*68 °F.*\(Office\)/s).waitFor();
  const [saved] = await read('/automations');
  expect(saved).toMatchObject({
    cron: '5 9 * * 6,0',
    actions: [{ params: { driver_temp: 20 } }, { params: { lat: SHOP.latitude, lon: SHOP.longitude } }],
  });

  await card.getByRole('switch').press('Space');
  await expect.poll(async () => (await read(`/automations/${saved.id}`)).enabled).toBe(false);
  await card.getByRole('button', { name: 'Dry run' }).click();
  await dialog.getByText('It is switched off.').waitFor();
  await dialog.getByRole('button', { name: 'Close' }).click();
  await dialog.waitFor({ state: 'hidden' });

  await succeeds(web.api.post('/settings/suspend-api', { suspended: true }));
  await card.getByRole('button', { name: 'Run now' }).click();
  await dialog.getByRole('button', { name: 'Run now' }).click();
  await card.getByText('failed', { exact: true }).waitFor();
  await dialog.waitFor({ state: 'hidden' });
  await expectSound();
});

test('a viewer sees where the car stops, and nothing to change', async () => {
  const { page, expectSound } = await web.open('/places?tab=visited', { as: 'viewer' });
  await page.getByRole('columnheader', { name: 'Visits' }).waitFor();
  expect(await page.getByRole('button', { name: /geofence/ }).count()).toBe(0);
  await expectSound();
});
