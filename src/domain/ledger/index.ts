export { type Block, blocksOf, type Session } from './blocks.js';
export type { Amounts, Entry, ParkedCause, Span } from './entry.js';
export { entriesOf, type Leg, legsOf } from './legs.js';
export { type Balance, balancesOf, carrying, emptyTally, post, type Tally, totalOf } from './tally.js';
export { anyOn, TRACE_FIELDS, Tracer } from './trace.js';
