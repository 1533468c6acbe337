import { HOUR } from '../../domain/time.js';
import { dependences } from '../accounts/index.js';
import type { Module } from '../module.js';
import { Alerts } from './alerts/alerts.js';
import { ruleDependence } from './alerts/dependence.js';
import { alertsRouter } from './alerts/router.js';
import { AlertRules } from './alerts/rules.js';
import { alertRulesRouter } from './alerts/rules-router.js';
import { AlertStep } from './alerts/step.js';
import { alertUpkeep } from './alerts/upkeep.js';
import { Automations, skipPendingRuns } from './automations/automations.js';
import { automationDependence } from './automations/dependence.js';
import { keepWebhookTokens } from './automations/keep.js';
import { automationsRouter } from './automations/router.js';
import { Runs } from './automations/runs.js';
import { Triggers } from './automations/triggers.js';
import { CommandJobs } from './command-jobs/jobs.js';
import { commandJobsRouter } from './command-jobs/router.js';
import { CommandQueue } from './command-queue/queue.js';
import { dependantsRouter } from './dependants-router.js';
import * as entities from './entities.js';
import type { Needs } from './needs.js';

export { chargePauses } from './alerts/raise.js';
export { insertRule, specOf } from './alerts/rules.js';
export { Alert, alertRaised, alertRulesChanged, RuleInput } from './alerts/schema.js';
export { AutomationInput } from './automations/schema.js';
export { type CommandAction, checkAction, openAction, publicAction } from './command-queue/command-action.js';
export * from './entities.js';

export interface Rules {
  commandQueue: CommandQueue;
  automations: Automations;
}

export function rules(needs: Needs): Module<Rules> {
  const commandQueue = new CommandQueue(needs);
  const automations = new Automations({ ...needs, commandQueue });
  const runs = new Runs({ ...needs, automations, commandQueue });
  const triggers = new Triggers(needs);
  const alerts = new Alerts(needs);
  const alertRules = new AlertRules(needs);
  return {
    services: { commandQueue, automations },
    entities,
    keepLive: keepWebhookTokens,
    routers: {
      alerts: alertsRouter(needs),
      alertRules: alertRulesRouter(needs, alertRules, alerts),
      dependants: dependantsRouter(needs),
      commandJobs: commandJobsRouter(needs, new CommandJobs(needs, commandQueue)),
      automations: automationsRouter(automations, runs, triggers),
    },
    hooks: [
      dependences.with(ruleDependence(needs, alertRules)),
      dependences.with(automationDependence(needs, automations)),
    ],
    steps: [new AlertStep({ ...needs, commandQueue, triggers }, alerts)],
    jobs: [
      { kind: 'automations', concurrency: 4, run: (id, signal) => runs.performPending(id, signal) },
      { kind: 'commands', concurrency: 50, run: (id, signal) => commandQueue.sendDue(id, signal) },
    ],
    recurring: [
      triggers.byCron(),
      { name: 'automation-retention', every: HOUR, exclusive: true, run: () => runs.prune() },
      ...alertUpkeep(needs, alerts),
    ],
    settleRestored: async (tx, reason) => {
      await commandQueue.cancelAll(tx, reason);
      await skipPendingRuns(tx, reason);
    },
  };
}
