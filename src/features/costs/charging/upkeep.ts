import { HOUR, MINUTE } from '../../../domain/time.js';
import { forEachSettled, nameVehicle } from '../../../platform/for-each-settled.js';
import type { Services } from '../../../platform/services.js';
import { accessChanged, settingsChanged } from '../../accounts/index.js';
import { assignBills, fetchDueBills } from './bills.js';
import { reprice } from './reprice.js';

async function refreshCosts(services: Services, stopping: AbortSignal): Promise<void> {
  const vehicles = await services.db.query<{ id: number; billed: boolean }>(
    `select id, exists (select from billed_charges where vehicle_id = v.id) as billed
     from vehicles v where exists (select from charges where vehicle_id = v.id)`,
  );
  await forEachSettled(vehicles, { nameOf: nameVehicle, stopping }, async ({ id, billed }) => {
    await reprice(services, id);
    if (billed) await assignBills(services, id);
  });
}

export function startCostUpkeep(services: Services): void {
  const { scheduler, bus } = services;
  const { wake } = scheduler.start({
    name: 'charging-costs',
    every: 10 * MINUTE,
    exclusive: true,
    run: (stopping) => refreshCosts(services, stopping),
  });
  bus.subscribe(settingsChanged, wake);
  bus.subscribe(accessChanged, wake);
  scheduler.start({
    name: 'charging-history',
    every: 6 * HOUR,
    exclusive: true,
    run: (stopping) => fetchDueBills(services, stopping),
  });
}
