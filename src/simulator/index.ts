export { SimulatedCar } from './car/index.js';
export { startVendorSimulator, type VendorSimulator, type VendorSimulatorOptions } from './tesla/index.js';
