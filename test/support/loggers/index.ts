export { CLOCK_CHANGE, type Recording, record } from './recording.js';
export { TESLAFI_SECONDS, writeTeslaFi } from './teslafi.js';
export { TESLALOGGER_PRICES, TESLALOGGER_SECONDS, teslaLoggerRows } from './teslalogger.js';
export { TESLAMATE_SECONDS, writeTeslaMate } from './teslamate.js';
export { TESSIE_PRICES, TESSIE_SECONDS, writeTessie } from './tessie.js';
export { zip } from './zip.js';
