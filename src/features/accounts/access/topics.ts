import { defineTopic } from '../../../platform/bus/index.js';

/** A call has succeeded that may have written something. */
export const mutationRan = defineTopic('mutationRan');
