export { Alerts, type Fired } from './alerts.js';
export { alertsRouter } from './router.js';
export { alertRulesRouter, specOf } from './rules-router.js';
export { Alert, alertRule, RuleInput, type RuleRow } from './schema.js';
export { alertStep } from './step.js';
export { startAlertUpkeep } from './upkeep.js';
