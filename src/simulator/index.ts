export { SimulatedCar } from './car/index.js';
export { startTeslaSimulator, type TeslaSimulator, type TeslaSimulatorOptions } from './tesla/index.js';
