export { RateLimiter } from './limiter.js';
export { networkOf } from './network.js';
