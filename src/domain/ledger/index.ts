export { blocksOf, type Session } from './blocks.js';
export type { Amounts, ParkedCause, Span } from './entry.js';
export { entriesOf, legsOf } from './legs.js';
export { type Balance, balancesOf, costsIn, emptyTally, post, type Tally, totalOf } from './tally.js';
export { anyOn, TRACE_FIELDS, Tracer } from './trace.js';
