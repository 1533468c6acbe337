export { SimulatedCar } from './car/index.js';
export { LIES, type Lie, type Told, tellLies } from './lies.js';
export { startTeslaSimulator, type TeslaSimulator, type TeslaSimulatorOptions } from './tesla/index.js';
