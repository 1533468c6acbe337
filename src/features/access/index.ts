export { INSTALL_USER_ID, OpenGate } from './gate.js';
