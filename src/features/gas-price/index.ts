export { pollGasPriceIfDue } from './prices.js';
export { gasPriceRouter } from './router.js';
