export { Alerts } from './alerts.js';
export { alertsRouter } from './router.js';
export { alertRulesRouter, specOf } from './rules-router.js';
export { Alert, RuleInput, type RuleRow } from './schema.js';
export { alertStep } from './step.js';
export { startAlertUpkeep } from './upkeep.js';
