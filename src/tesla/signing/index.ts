export { type Answer, readAnswer, readCorrection, readGreeting, type Setback } from './answers.js';
export { identityOf } from './keys.js';
export { type Domain, type Envelope, encodeHandshake } from './messages.js';
export { type Payload, payloadOf } from './payloads.js';
export { isSpent, type Session, sign } from './session.js';
