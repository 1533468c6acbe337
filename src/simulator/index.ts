export { SimulatedCar } from './car/index.js';
export { startVendorSimulator, type VendorSimulator, type VendorSimulatorOptions } from './vendor/index.js';
