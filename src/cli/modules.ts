import { accounts } from '../features/accounts/index.js';
import { care } from '../features/care/index.js';
import { changes } from '../features/changes/index.js';
import { connection } from '../features/connection/index.js';
import { costs } from '../features/costs/index.js';
import { helix } from '../features/helix/index.js';
import { history } from '../features/history/index.js';
import { https } from '../features/https/index.js';
import { insight } from '../features/insight/index.js';
import { integrations } from '../features/integrations/index.js';
import { type Module, Offers } from '../features/module.js';
import { notify } from '../features/notify/index.js';
import { places } from '../features/places/index.js';
import { plans } from '../features/plans/index.js';
import { prices } from '../features/prices/index.js';
import { rules } from '../features/rules/index.js';
import { setup } from '../features/setup/index.js';
import { system } from '../features/system/index.js';
import { transfer } from '../features/transfer/index.js';
import { vehicles } from '../features/vehicles/index.js';
import { webhooks } from '../features/webhooks/index.js';
import { platformModule } from '../platform/module.js';
import type { Platform } from '../platform/platform.js';
import { signals } from '../signals/index.js';

/** Builds modules in turn. One that needs what no earlier one has offered does not compile. */
class Assembly<Services> {
  constructor(
    readonly services: Services,
    readonly modules: Module[],
  ) {}

  add<Offered extends object>(build: (needs: Services) => Module<Offered>): Assembly<Services & Offered> {
    const module = build(this.services);
    this.modules.push(module);
    return new Assembly(Object.assign({}, this.services, module.services), this.modules);
  }
}

/** The one list. It touches neither the database nor the network. */
export function buildModules(platform: Platform) {
  const modules: Module[] = [];
  const { services } = new Assembly({ ...platform, offers: new Offers(modules) }, modules)
    .add(platformModule)
    .add(signals)
    .add(accounts)
    .add(https)
    .add(vehicles)
    .add(connection)
    .add(history)
    .add(prices)
    .add(places)
    .add(costs)
    .add(insight)
    .add(notify)
    .add(rules)
    .add(plans)
    .add(care)
    .add(changes)
    .add(webhooks)
    .add(transfer)
    .add(integrations)
    .add(helix)
    .add(setup)
    .add(system);
  platform.db.orm.discoverEntity(modules.flatMap(({ entities = {} }) => Object.values(entities)));
  for (const step of modules.flatMap(({ steps = [] }) => steps)) services.worker.addStep(step);
  return { services, modules };
}

export type Application = ReturnType<typeof buildModules>;
