export { carName } from '../../kit';

export const LOW_BATTERY_PERCENT = 20;
