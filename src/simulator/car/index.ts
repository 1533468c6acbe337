export { type CarOptions, SimulatedCar } from './car.js';
export type { CommandResult } from './commands.js';
export type { ModelName } from './models.js';
export { PLACES, type PlaceName } from './roads.js';
export type { CarSignal, CarState, Routine, Truth } from './state.js';
