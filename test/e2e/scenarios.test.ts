import { SCENARIOS } from '../support/expected.js';
import { describeReplays } from './support/replay.js';

describeReplays(SCENARIOS);
