import { describeReplays } from '../e2e/support/replay.js';
import { RECORDINGS } from '../support/expected.js';

describeReplays(RECORDINGS);
