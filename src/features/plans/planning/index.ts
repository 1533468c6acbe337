export { windowFeeOf } from './fee.js';
export { type ModelNeeds, modelOf } from './model.js';
