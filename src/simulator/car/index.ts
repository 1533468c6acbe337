export { type CarOptions, SimulatedCar } from './car.js';
export type { CarSignal, CarState } from './state.js';
