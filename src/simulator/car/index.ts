export { SimulatedCar } from './car.js';
export type { CarOptions } from './factory.js';
export type { CarSignal, CarState, Truth } from './state.js';
