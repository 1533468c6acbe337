export { MAX_FRAME_BYTES } from './envelope.js';
export { decodeFrame } from './frame.js';
export { commonName, identifyCar } from './identity.js';
