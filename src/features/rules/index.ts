import type { Services } from '../../platform/services.js';
import type { Module } from '../module.js';
import { Alerts } from './alerts/alerts.js';
import { alertsRouter } from './alerts/router.js';
import { alertRulesRouter } from './alerts/rules-router.js';
import { alertStep } from './alerts/step.js';
import { startAlertUpkeep } from './alerts/upkeep.js';
import { automationsRouter } from './automations/router.js';
import { startAutomations } from './automations/upkeep.js';
import { CommandQueue } from './command-queue/queue.js';
import * as entities from './entities.js';
import type { Needs } from './needs.js';

export { specOf } from './alerts/rules-router.js';
export { Alert, alertRaised, alertRulesChanged, RuleInput, type RuleRow } from './alerts/schema.js';
export { AutomationInput, type AutomationRow } from './automations/schema.js';
export { checkAutomation, toAutomation } from './automations/store.js';
export {
  type CommandAction,
  checkAction,
  openAction,
  publicAction,
  sealAction,
} from './command-queue/command-action.js';
export * from './entities.js';

export interface Rules {
  commandQueue: CommandQueue;
  alerts: Alerts;
}

export function rules(needs: Needs): Module<Rules> {
  const parts = { ...needs } as unknown as Services;
  const commandQueue = new CommandQueue(parts);
  const alerts = new Alerts(parts);
  Object.assign(parts, { commandQueue, alerts });
  return {
    services: { commandQueue, alerts },
    entities,
    routers: { alerts: alertsRouter, alertRules: alertRulesRouter, automations: automationsRouter },
    steps: [alertStep(parts)],
    legacyStart: () => {
      startAutomations(parts);
      startAlertUpkeep(parts);
    },
    stop: () => commandQueue.drain(),
  };
}
